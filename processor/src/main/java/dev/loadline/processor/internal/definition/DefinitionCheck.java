package dev.loadline.processor.internal.definition;

import dev.loadline.processor.dataset.Channel;
import dev.loadline.processor.dataset.DatasetException;
import dev.loadline.processor.dataset.DatasetException.Problem;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.dataset.Unload;
import dev.loadline.processor.internal.watch.WatchCheck;
import dev.loadline.processor.trigger.RowTrigger;
import dev.loadline.store.Column;
import dev.loadline.store.Table;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.value.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds every way in which a dataset's parts do not fit together. */
public final class DefinitionCheck {

  private static final Pattern DATASET_NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,199}");
  private static final int MOST_SEGMENTS = 256;

  private final Definition dataset;
  private final List<Problem> problems = new ArrayList<>();

  private DefinitionCheck(Definition dataset) {
    this.dataset = dataset;
  }

  /** The dataset with its triggers bound, or a {@link DatasetException} with all the problems. */
  public static Definition check(Definition declared) {
    Map<String, NamedTrigger> triggers = new LinkedHashMap<>(declared.triggers());
    Map<String, List<Problem>> unbound = new HashMap<>();
    triggers.replaceAll((name, trigger) -> bound(trigger, declared, unbound));
    Definition dataset = declared.withTriggers(triggers);
    DefinitionCheck check = new DefinitionCheck(dataset);
    check.basics();
    check.segments();
    dataset.topics().values().forEach(check::topic);
    dataset.aliases().forEach(check::alias);
    dataset.orderings().forEach(check::ordering);
    for (NamedTrigger trigger : triggers.values()) {
      if (unbound.containsKey(trigger.name())) {
        check.problems.addAll(unbound.get(trigger.name()));
      } else {
        check.trigger(trigger);
      }
    }
    dataset.rowTriggers().forEach(check::rowTrigger);
    if (check.problems.isEmpty()) {
      check.problems.addAll(WatchCheck.problems(dataset));
    }
    if (!check.problems.isEmpty()) {
      throw new DatasetException(check.problems);
    }
    return dataset;
  }

  /** One that cannot be bound stays as it is, and its problems go into {@code unbound}. */
  private static NamedTrigger bound(
      NamedTrigger trigger, Definition declared, Map<String, List<Problem>> unbound) {
    try {
      return trigger.logic() instanceof Binding binding
          ? NamedTrigger.of(
              trigger.name(), binding.bind(trigger.name(), declared), trigger.options())
          : trigger;
    } catch (DatasetException e) {
      unbound.put(trigger.name(), e.problems());
      return trigger;
    }
  }

  private void basics() {
    if (!DATASET_NAME.matcher(dataset.name()).matches()) {
      at("name")
          .report(
              "%s cannot name a dataset, since Kafka topics are named after it. Use letters, digits, '.', '_' and '-'."
                  .formatted(Names.quote(dataset.name())));
    }
    if (!dataset.idRetention().isPositive()) {
      at("rememberIds").report("Ids must be remembered for more than no time.");
    }
    if (dataset.tables().isEmpty()) {
      at("tables").report("A dataset needs at least one table.");
    }
    Set<String> seen = new HashSet<>();
    for (String table : dataset.tables().keySet()) {
      if (Catalog.isHidden(table)) {
        at("tables", table)
            .report(
                "Names that start with "
                    + Names.quote(Catalog.HIDDEN_PREFIX)
                    + " are Loadline's own.");
      }
      if (!seen.add(Names.fold(table))) {
        at("tables", table).report("Table " + table + " differs from another only in letter case.");
      }
    }
  }

  private void segments() {
    if (dataset.segments() > MOST_SEGMENTS
        || Integer.bitCount(dataset.segments()) != 1
        || dataset.segments() < 1) {
      at("segments")
          .report(
              "segments is %s, but must be a power of two from 1 to %s."
                  .formatted(dataset.segments(), MOST_SEGMENTS));
    } else if (dataset.segments() > 1) {
      dataset.tables().values().forEach(this::sharesThePartitionColumn);
    }
  }

  private void sharesThePartitionColumn(Table table) {
    Optional<Column> own = table.partitionBy().map(table::column);
    if (own.isEmpty() || !own.equals(dataset.routingColumn())) {
      at("tables", table.name(), "partitionBy")
          .report(
              "With %s segments every table needs the same partitionBy%s, since its value picks the segment. Table %s has %s."
                  .formatted(
                      dataset.segments(),
                      dataset.routingColumn().map(c -> ", " + describe(c)).orElse(""),
                      table,
                      own.map(DefinitionCheck::describe).orElse("none")));
    }
  }

  private void topic(Topic topic) {
    Place place = at("topics", topic.name());
    place.isPlain(topic.name());
    if (topic.channels().isEmpty()) {
      place.report("Topic " + topic.name() + " feeds no table. Give it a table or channels.");
    }
    if (topic.maxRejects() < 0 || topic.maxRejects() > Definition.MOST_REJECTS) {
      place.in("maxRejects").report("maxRejects lies between 0 and " + Definition.MOST_REJECTS + ".");
    }
    for (int i = 0; i < topic.channels().size(); i++) {
      channel(topic.channels().get(i), place.in("channels").in(String.valueOf(i)));
    }
    if (dataset.tables().keySet().containsAll(topic.tables())) {
      optionalColumns(topic, place.in("optionalColumns"));
    }
  }

  private void optionalColumns(Topic topic, Place place) {
    List<Column> columns =
        topic.tables().stream().flatMap(name -> dataset.table(name).columns().stream()).toList();
    Set<String> known = new LinkedHashSet<>(columns.stream().map(Column::name).toList());
    topic.channels().forEach(channel -> known.addAll(channel.reads()));
    for (String optional : topic.optionalColumns()) {
      place.knows("column", optional, known);
      if (columns.stream().anyMatch(c -> c.name().equals(optional) && !c.nullable())) {
        place.report(optional + " cannot be optional, since it is never null.");
      }
    }
  }

  private void channel(Channel channel, Place place) {
    if (!place.in("table").knows("table", channel.table(), dataset.tables().keySet())) {
      return;
    }
    List<String> columns = dataset.table(channel.table()).columnNames();
    // Code may read a field under any name.
    if (!ChannelCode.isIn(channel)) {
      channel
          .renames()
          .forEach((from, to) -> place.in("rename").in(from).knows("column", to, columns));
    }
    channel
        .calculators()
        .keySet()
        .forEach(c -> place.in("calculate").in(c).knows("column", c, columns));
    if (dataset.segments() > 1 && channel.unload().equals(Optional.of(Unload.Rows.ALL))) {
      place
          .in("unload")
          .report(
              "unload: all needs segments: 1, since a load reaches one segment and could empty only that one.");
    }
  }

  private void alias(String alias, List<String> members) {
    Place place = at("aliases", alias);
    place.isPlain(alias);
    if (dataset.topics().containsKey(alias)) {
      place.report(alias + " names both an alias and a topic.");
    } else if (members.isEmpty()) {
      place.report("Alias " + alias + " names no topic.");
    } else if (dataset.reachable(members).contains(alias)) {
      place.report("Alias " + alias + " contains itself.");
    }
    members.forEach(member -> place.knows("topic", member, dataset.requestableNames()));
  }

  private void ordering(Definition.Ordering ordering) {
    Place place = at("topics", ordering.topic(), "after");
    place.knows("topic", ordering.topic(), dataset.topics().keySet());
    place.knows("topic", ordering.earlier(), dataset.requestableNames());
    if (ordering.topic().equals(ordering.earlier())) {
      place.report("Topic " + ordering.topic() + " cannot come after itself.");
    }
  }

  private void trigger(NamedTrigger trigger) {
    Place place = at("triggers", trigger.name());
    place.isPlain(trigger.name());
    int before = problems.size();
    if (trigger.inputs().isEmpty()) {
      place.report("Trigger " + trigger.name() + " has no input table, so it would never fire.");
    }
    trigger.inputs().forEach(table -> place.knows("table", table, dataset.tables().keySet()));
    trigger.outputs().forEach(table -> place.knows("table", table, dataset.tables().keySet()));
    if (problems.size() == before && trigger.logic() instanceof SelfChecking builtIn) {
      builtIn.problems(dataset).forEach(place::report);
    }
    Set<String> names = dataset.triggers().keySet();
    trigger.options().after().forEach(other -> place.in("after").knows("trigger", other, names));
    trigger.options().before().forEach(other -> place.in("before").knows("trigger", other, names));
  }

  private void rowTrigger(String name, RowTrigger trigger) {
    Place place = at("tables", name, "onWrite");
    if (place.knows("table", name, dataset.tables().keySet())) {
      Table table = dataset.table(name);
      for (String column : trigger.columns()) {
        if (place.knows("column", column, table.columnNames())
            && !table.column(column).nullable()) {
          place.report("onWrite cannot set " + column + ", which is part of the key or notNull.");
        }
      }
    }
  }

  private static String describe(Column column) {
    return column.name() + " (" + column.type() + ")";
  }

  private Place at(String... path) {
    return new Place(List.of(path), problems);
  }

  /** A spot in the dataset at which problems are reported. */
  private record Place(List<String> path, List<Problem> problems) {

    Place in(String key) {
      List<String> deeper = new ArrayList<>(path);
      deeper.add(key);
      return new Place(List.copyOf(deeper), problems);
    }

    void report(String message) {
      problems.add(new Problem(path, message));
    }

    boolean knows(String kind, String name, Collection<String> known) {
      if (!known.contains(name)) {
        report("There is no " + kind + " " + Names.quote(name) + "." + Names.hint(name, known));
      }
      return known.contains(name);
    }

    void isPlain(String name) {
      if (!Names.isPlain(name)) {
        report(Names.quote(name) + " is empty, or has control characters or outer spaces.");
      }
    }
  }
}

package dev.loadline.processor.internal.dataset.check;

import dev.loadline.processor.dataset.DatasetException;
import dev.loadline.processor.dataset.DatasetException.Problem;
import dev.loadline.processor.internal.dataset.Binding;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.dataset.NamedTrigger;
import dev.loadline.processor.internal.dataset.builtin.SelfChecking;
import dev.loadline.processor.internal.watch.plan.WatchCheck;
import dev.loadline.processor.trigger.RowTrigger;
import dev.loadline.store.Column;
import dev.loadline.store.Table;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.type.SchemaEdits;
import dev.loadline.store.internal.value.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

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
    check.edits();
    TopicCheck topics = new TopicCheck(dataset);
    dataset.topics().forEach((name, topic) -> topics.check(topic, check.at("topics", name)));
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

  /** An entry that stays must not act a second time. */
  private void edits() {
    SchemaEdits edits = dataset.edits();
    for (Table table : dataset.tables().values()) {
      String name = table.name();
      requireKept(name, edits.drops(name), edits.earlierNamesOf(name), edits.namesOf(name));
      for (String column : table.columnNames()) {
        requireKept(
            name + "." + column,
            edits.drops(name, column),
            edits.earlierNamesOf(name, column),
            edits.namesOf(name, column));
      }
    }
  }

  private void requireKept(
      String declared, boolean isDropped, List<String> earlier, List<String> later) {
    if (isDropped) {
      at("dropped")
          .report(declared + " is dropped, and declared too. Take it out of one of the two.");
    }
    if (!Collections.disjoint(earlier, later)) {
      at("renamed")
          .report(
              "The new names of "
                  + declared
                  + " lead back to it. Take out those that have been applied.");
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
      dataset.triggers().values().forEach(this::keepsCopiesEqual);
    }
  }

  private void sharesThePartitionColumn(Table table) {
    Optional<Column> own = table.partitionBy().map(table::column);
    if (own.isPresent() && !own.equals(dataset.routingColumn())) {
      at("tables", table.name(), "partitionBy")
          .report(
              "With %s segments every partitionBy must be the same, %s, since its value picks the segment. Table %s has %s. Without one it would be a reference table, of which each segment has a copy."
                  .formatted(
                      dataset.segments(),
                      describe(dataset.routingColumn().orElseThrow()),
                      table,
                      describe(own.get())));
    }
  }

  private void keepsCopiesEqual(NamedTrigger trigger) {
    Optional<String> copied =
        trigger.outputs().stream().filter(dataset::isReference).min(String::compareTo);
    Optional<String> partitioned =
        Stream.concat(trigger.inputs().stream(), trigger.outputs().stream())
            .filter(table -> dataset.tables().containsKey(table) && !dataset.isReference(table))
            .min(String::compareTo);
    if (copied.isPresent() && partitioned.isPresent()) {
      at("triggers", trigger.name())
          .report(
              "Trigger %s writes the reference table %s and uses %s, of which each segment sees only its share, so the copies would differ. Give %2$s the partitionBy of %3$s, or use segments: 1."
                  .formatted(trigger.name(), copied.get(), partitioned.get()));
    }
  }

  private void alias(String alias, List<String> members) {
    ProblemReporter reporter = at("aliases", alias);
    reporter.isPlain(alias);
    if (dataset.topics().containsKey(alias)) {
      reporter.report(alias + " names both an alias and a topic.");
    } else if (members.isEmpty()) {
      reporter.report("Alias " + alias + " names no topic.");
    } else if (dataset.reachable(members).contains(alias)) {
      reporter.report("Alias " + alias + " contains itself.");
    }
    members.forEach(member -> reporter.knows("topic", member, dataset.requestableNames()));
  }

  private void ordering(Definition.Ordering ordering) {
    ProblemReporter reporter = at("topics", ordering.topic(), "after");
    reporter.knows("topic", ordering.topic(), dataset.topics().keySet());
    reporter.knows("topic", ordering.earlier(), dataset.requestableNames());
    if (ordering.topic().equals(ordering.earlier())) {
      reporter.report("Topic " + ordering.topic() + " cannot come after itself.");
    }
  }

  private void trigger(NamedTrigger trigger) {
    ProblemReporter reporter = at("triggers", trigger.name());
    reporter.isPlain(trigger.name());
    int before = problems.size();
    if (trigger.inputs().isEmpty()) {
      reporter.report("Trigger " + trigger.name() + " has no input table, so it would never fire.");
    }
    trigger.inputs().forEach(table -> reporter.knows("table", table, dataset.tables().keySet()));
    trigger.outputs().forEach(table -> reporter.knows("table", table, dataset.tables().keySet()));
    if (problems.size() == before && trigger.logic() instanceof SelfChecking builtIn) {
      builtIn.problems(dataset).forEach(reporter::report);
    }
    Set<String> names = dataset.triggers().keySet();
    trigger.options().after().forEach(other -> reporter.in("after").knows("trigger", other, names));
    trigger
        .options()
        .before()
        .forEach(other -> reporter.in("before").knows("trigger", other, names));
  }

  private void rowTrigger(String name, RowTrigger trigger) {
    ProblemReporter reporter = at("tables", name, "onWrite");
    if (reporter.knows("table", name, dataset.tables().keySet())) {
      Table table = dataset.table(name);
      for (String column : trigger.columns()) {
        if (reporter.knows("column", column, table.columnNames())
            && !table.column(column).nullable()) {
          reporter.report(
              "onWrite cannot set " + column + ", which is part of the key or notNull.");
        }
      }
    }
  }

  private static String describe(Column column) {
    return column.name() + " (" + column.type() + ")";
  }

  private ProblemReporter at(String... path) {
    return new ProblemReporter(List.of(path), problems);
  }
}

package dev.loadline.processor.internal.watch.plan;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.dataset.Channel;
import dev.loadline.processor.dataset.DatasetException.Problem;
import dev.loadline.processor.dataset.Retention;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.dataset.Unload;
import dev.loadline.processor.dataset.Watch;
import dev.loadline.processor.internal.command.WatchParameters;
import dev.loadline.processor.internal.command.request.Request;
import dev.loadline.processor.internal.command.request.UnloadRules;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.follow.log.LogSource;
import dev.loadline.processor.source.Source;
import dev.loadline.store.Column;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Table;
import dev.loadline.store.internal.value.Names;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the watches and retention rules whose commands could never run, or would do harm. */
public final class WatchCheck {
  /** A name goes into command ids, which are short. */
  private static final int LONGEST_NAME = 100;

  private final Definition dataset;
  private final List<String> path;
  private final List<Problem> problems = new ArrayList<>();

  private WatchCheck(Definition dataset, String section, String name) {
    this.dataset = dataset;
    path = List.of(section, name);
  }

  /** The dataset's tables and topics must be sound. */
  public static List<Problem> problems(Definition dataset) {
    List<Problem> problems =
        Stream.concat(
                dataset.watches().values().stream()
                    .map(watch -> new WatchCheck(dataset, "watches", watch.name()).check(watch)),
                dataset.retentions().values().stream()
                    .map(rule -> new WatchCheck(dataset, "retention", rule.name()).check(rule)))
            .flatMap(List::stream)
            .toList();
    return problems.isEmpty()
        ? DuePlan.of(dataset).stream().flatMap(WatchCheck::problemOf).toList()
        : problems;
  }

  private static Stream<Problem> problemOf(DuePlan plan) {
    return plan
        .problem()
        .map(why -> new Problem(List.of(plan.section(), plan.name(), "due"), why))
        .stream();
  }

  public static List<Problem> warnings(Definition dataset) {
    List<Problem> warnings = new ArrayList<>();
    for (Watch watch : dataset.watches().values()) {
      WatchPlan plan = new WatchPlan(dataset, watch);
      for (Topic topic : plan.topics()) {
        if (topic.source() instanceof Watchable && !plan.watched().contains(topic)) {
          warnings.add(
              new Problem(
                  List.of("watches", watch.name(), "topics"),
                  "Topic %s has no placeholder, so watch %s reads it with each scope, but does not fire for its files. For that, give it a watch of its own."
                      .formatted(topic.name(), watch.name())));
        }
      }
    }
    return warnings;
  }

  private List<Problem> check(Watch watch) {
    nameAndTopics(watch.name(), watch.topics());
    if (!watch.operation().fetches()) {
      report("operation", "A watch's operation is LOAD or REPLACE, not " + watch.operation() + ".");
    }
    if (watch.deletes() == Watch.Deletes.UNLOAD && watch.operation() == OperationType.LOAD) {
      report(
          "deletes",
          "A LOAD removes no rows, so it cannot mirror a folder. Use operation: REPLACE, or leave deletes out.");
    }
    notNegative("waitAfterLastChange", watch.waitAfterLastChange());
    notNegative("maxWait", watch.maxWait());
    notNegative("minInterval", watch.minInterval());
    watch.deadline().ifPresent(deadline -> notNegative("deadline", deadline));
    if (problems.isEmpty()) {
      WatchPlan plan = new WatchPlan(dataset, watch);
      sources(plan);
      if (problems.isEmpty()) {
        archive(plan);
        command(plan);
      }
    }
    return problems;
  }

  private void sources(WatchPlan plan) {
    if (plan.watched().isEmpty()) {
      report(
          "topics", "None of " + plan.watch().topics() + " reads files, so none can be watched.");
    }
    for (Topic topic : plan.topics()) {
      if (topic.source().equals(Source.inline())) {
        report("topics", "Topic " + topic.name() + " is inline, and a watch has no rows to send.");
      }
      if (topic.source() instanceof LogSource) {
        report(
            "topics",
            "Topic " + topic.name() + " follows its Kafka topic by itself. Leave it out.");
      }
    }
    for (Topic topic : plan.watched()) {
      topic.tables().stream()
          .flatMap(table -> dataset.table(table).partitionBy().stream())
          .filter(key -> topic.source().placeholders().containsKey(key) || dataset.segments() > 1)
          .filter(key -> !plan.keys().contains(key))
          .findFirst()
          .ifPresent(
              key ->
                  report(
                      "topics",
                      "The watch cannot tell which %s a file of topic %s is for. Put {%1$s} in the path of each of its topics, and %1$s in each of their tables."
                          .formatted(key, topic.name())));
    }
  }

  private void archive(WatchPlan plan) {
    Watch watch = plan.watch();
    if (watch.archive().isEmpty()) {
      return;
    }
    for (Topic topic : plan.watched()) {
      if (((Watchable) topic.source()).liesIn(watch.archive().get())) {
        report(
            "archive",
            "The files of topic %s arrive inside the archive. Choose another folder."
                .formatted(topic.name()));
      }
      for (Watch other : dataset.watches().values()) {
        if (!other.equals(watch) && dataset.resolve(other.topics()).contains(topic)) {
          report(
              "archive",
              "The archive would take the files of topic %s away from watch %s. Leave the topic to one watch."
                  .formatted(topic.name(), other.name()));
        }
      }
      dataset.topics().values().stream()
          .filter(other -> other.source() instanceof Watchable && !plan.watched().contains(other))
          .forEach(other -> takesNoFilesOf(other, topic, plan));
    }
  }

  private void takesNoFilesOf(Topic other, Topic archived, WatchPlan plan) {
    WatchedFiles others =
        ((Watchable) other.source()).watchedFolder(plan.typesIn(other), Optional.empty());
    PathOverlap.of(plan.filesOf(archived), others)
        .ifPresent(
            file ->
                report(
                    "archive",
                    "The paths of topics %s and %s both match a file such as %s, which the archive would take away from %2$s. Tell their files apart, or add %2$s to the watch's topics."
                        .formatted(archived.name(), other.name(), Names.quote(file.toString()))));
  }

  private void command(WatchPlan plan) {
    Map<String, Object> values = new HashMap<>();
    plan.keys()
        .forEach(key -> values.put(key, any(plan.typesIn(plan.watched().getFirst()).apply(key))));
    Command command = plan.command(plan.scopeOf(values)).build();
    runs(command);
    if (problems.isEmpty() && command.operation().unloads()) {
      Request request = Request.check(command, WatchParameters.NONE, dataset);
      for (Topic topic : plan.watched()) {
        topic.channels().forEach(channel -> sparesOtherScopes(request, topic, channel));
      }
    }
  }

  private void sparesOtherScopes(Request request, Topic topic, Channel channel) {
    UnloadRules.ignoredKey(request, dataset, channel)
        .ifPresent(
            key ->
                report(
                    "topics",
                    "Watch %s reloads one %s at a time, but the unload of topic %s takes the rows of every %2$s, so %s would keep only those that came last. Leave unload out, or make it a condition that reads scope.%2$s. If only the last delivery is meant to stay, have each overwrite the same file."
                        .formatted(path.getLast(), key, topic.name(), channel.table())));
  }

  private List<Problem> check(Retention rule) {
    nameAndTopics(rule.name(), rule.topics());
    if (rule.days() < 0) {
      report("days", "days cannot be negative.");
    }
    for (Topic topic : dataset.resolve(rule.topics())) {
      for (var channel : topic.channels()) {
        Optional<Unload> unload = channel.unload();
        if (unload.equals(Optional.of(Unload.Rows.ALL))) {
          report(
              "topics",
              "Topic %s has unload: all, so unloading an old date would empty %s."
                  .formatted(topic.name(), channel.table()));
        } else if (!unload.equals(Optional.of(Unload.Rows.NONE))) {
          hasDate(dataset.table(channel.table()), rule.column());
        }
      }
    }
    if (problems.isEmpty()) {
      runs(
          Command.of(OperationType.UNLOAD, rule.topics())
              .scope(rule.column(), LocalDate.EPOCH)
              .build());
    }
    return problems;
  }

  private void hasDate(Table table, String name) {
    Column column = table.findColumn(name).orElse(null);
    if (column == null) {
      report(
          "column",
          "Table %s has no column %s.%s"
              .formatted(table, Names.quote(name), Names.hint(name, table.columnNames())));
    } else if (!column.type().equals(ColumnType.DATE)) {
      report(
          "column",
          "Retention needs a date, but %s.%s has the type %s."
              .formatted(table, name, column.type()));
    }
  }

  private void nameAndTopics(String name, List<String> topics) {
    if (!Names.isPlain(name) || name.length() > LONGEST_NAME) {
      problems.add(
          new Problem(
              path,
              "%s is empty, longer than %s characters, or has control characters or outer spaces."
                  .formatted(Names.quote(name), LONGEST_NAME)));
    }
    if (topics.isEmpty()) {
      report("topics", "Name at least one topic.");
    }
    List<String> known = dataset.requestableNames();
    for (String topic : topics) {
      if (!known.contains(topic)) {
        report(
            "topics", "There is no topic " + Names.quote(topic) + "." + Names.hint(topic, known));
      }
    }
  }

  private void notNegative(String key, Duration time) {
    if (time.isNegative()) {
      report(key, key + " cannot be negative.");
    }
  }

  private void runs(Command command) {
    try {
      Request.check(command, WatchParameters.NONE, dataset);
    } catch (LoadException refusal) {
      String reason = String.valueOf(refusal.getMessage()).replace(" Nothing was changed.", "");
      report("topics", "The commands of " + path.getLast() + " would be refused. " + reason);
    }
  }

  private static Object any(ColumnType type) {
    return switch (type.kind()) {
      case DATE -> LocalDate.EPOCH;
      case TIMESTAMP -> LocalDate.EPOCH.atStartOfDay();
      case INSTANT -> Instant.EPOCH;
      case BOOLEAN -> true;
      default -> type.convert("0");
    };
  }

  private void report(String key, String message) {
    problems.add(new Problem(List.of(path.getFirst(), path.getLast(), key), message));
  }
}

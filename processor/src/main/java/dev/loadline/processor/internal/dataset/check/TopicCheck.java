package dev.loadline.processor.internal.dataset.check;

import dev.loadline.processor.command.Expect;
import dev.loadline.processor.dataset.Channel;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.dataset.Unload;
import dev.loadline.processor.internal.dataset.ChannelCode;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.follow.log.LogSource;
import dev.loadline.store.Column;
import dev.loadline.store.ColumnType;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds what does not fit between a topic, its channels and the tables. */
record TopicCheck(Definition dataset) {

  void check(Topic topic, ProblemReporter reporter) {
    reporter.isPlain(topic.name());
    if (topic.channels().isEmpty()) {
      reporter.report("Topic " + topic.name() + " feeds no table. Give it a table or channels.");
    }
    if (topic.maxRejects() < 0 || topic.maxRejects() > Definition.MOST_REJECTS) {
      reporter
          .in("maxRejects")
          .report("maxRejects lies between 0 and " + Definition.MOST_REJECTS + ".");
    }
    for (int i = 0; i < topic.channels().size(); i++) {
      channel(topic.channels().get(i), reporter.in("channels").in(String.valueOf(i)));
    }
    if (dataset.tables().keySet().containsAll(topic.tables())) {
      optionalColumns(topic, reporter.in("optionalColumns"));
      topic
          .fileColumn()
          .ifPresent(name -> origin(topic, name, ColumnType.STRING, reporter.in("fileColumn")));
      topic
          .rowColumn()
          .ifPresent(name -> origin(topic, name, ColumnType.LONG, reporter.in("rowColumn")));
    }
    if (topic.source() instanceof LogSource) {
      log(topic, reporter);
    }
  }

  private void log(Topic topic, ProblemReporter reporter) {
    if (dataset.watches().containsKey(topic.name())) {
      reporter.report(
          "A watch is named %s too, and pause and resume could not tell the two apart. Rename one."
              .formatted(topic.name()));
    }
    if (!topic.expect().equals(Expect.NOTHING)) {
      reporter.in("expect").report("expect is about whole deliveries, and a Kafka topic has none.");
    }
    if (!topic.optionalColumns().isEmpty()
        && dataset.segments() > 1
        && !topic.tables().stream().allMatch(dataset::isReference)) {
      reporter
          .in("optionalColumns")
          .report(
              "One segment reads the Kafka topic, and cannot keep values that are stored in another. Use absentAsNull, a reference table or segments: 1.");
    }
  }

  private void origin(Topic topic, String name, ColumnType type, ProblemReporter reporter) {
    List<Column> columns = columnsOf(topic);
    reporter.knows("column", name, columns.stream().map(Column::name).toList());
    if (columns.stream().anyMatch(c -> c.name().equals(name) && !c.type().equals(type))) {
      reporter.report("%s tells where a row came from, so make it a %s.".formatted(name, type));
    }
    if (!topic.source().readsFiles()) {
      reporter.report(
          "%s tells where in the files a row came from, but topic %s reads none."
              .formatted(name, topic.name()));
    }
  }

  private List<Column> columnsOf(Topic topic) {
    return topic.tables().stream().flatMap(name -> dataset.table(name).columns().stream()).toList();
  }

  private void optionalColumns(Topic topic, ProblemReporter reporter) {
    List<Column> columns = columnsOf(topic);
    Set<String> known = new LinkedHashSet<>(columns.stream().map(Column::name).toList());
    topic.channels().forEach(channel -> known.addAll(channel.reads()));
    for (String optional : topic.optionalColumns()) {
      reporter.knows("column", optional, known);
      if (columns.stream().anyMatch(c -> c.name().equals(optional) && !c.nullable())) {
        reporter.report(optional + " cannot be optional, since it is never null.");
      }
    }
  }

  private void channel(Channel channel, ProblemReporter reporter) {
    if (!reporter.in("table").knows("table", channel.table(), dataset.tables().keySet())) {
      return;
    }
    List<String> columns = dataset.table(channel.table()).columnNames();
    // Code may read a field under any name.
    if (!ChannelCode.isIn(channel)) {
      channel
          .renames()
          .forEach((from, to) -> reporter.in("rename").in(from).knows("column", to, columns));
    }
    channel
        .calculators()
        .keySet()
        .forEach(c -> reporter.in("calculate").in(c).knows("column", c, columns));
    if (dataset.segments() > 1
        && !dataset.isReference(channel.table())
        && channel.unload().equals(Optional.of(Unload.Rows.ALL))) {
      reporter
          .in("unload")
          .report(
              "unload: all needs a reference table or segments: 1, since a load reaches one segment and could empty only that one.");
    }
  }
}

package dev.loadline.bench.contender;

import dev.loadline.bench.data.DayFile;
import dev.loadline.bench.data.Desks;
import dev.loadline.bench.data.InputFormat;
import dev.loadline.bench.data.Pipeline;
import dev.loadline.bench.data.Shape;
import dev.loadline.bench.data.ShapeColumn;
import dev.loadline.bench.data.ShapeTable;
import dev.loadline.bench.data.TimedTrigger;
import dev.loadline.processor.command.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The dataset file that Loadline runs.
 *
 * @param data the folder with a folder for each day
 * @param changes whether the trades have a change feed
 * @param totals whether it keeps the totals by book
 * @param timed a further trigger, for which it has the {@link Desks}' books too
 * @param pipelines those that it has topics and tables for
 * @param database where plain loads take their rows from, in place of files
 */
public record DatasetText(
    Shape shape,
    Path data,
    int segments,
    boolean changes,
    boolean totals,
    Optional<TimedTrigger> timed,
    List<Pipeline> pipelines,
    Optional<PostgresContender> database,
    List<String> moreSettings,
    List<String> moreTopics) {

  static final String NAME = "bench";

  public DatasetText(Shape shape, Path data) {
    this(
        shape,
        data,
        1,
        false,
        true,
        Optional.empty(),
        List.of(Pipeline.PLAIN),
        Optional.empty(),
        List.of(),
        List.of());
  }

  public DatasetText withSegments(int count) {
    return new DatasetText(
        shape, data, count, changes, totals, timed, pipelines, database, moreSettings, moreTopics);
  }

  /** With further lines at the top of the file, and under {@code topics}. */
  public DatasetText with(List<String> settings, List<String> topics) {
    return new DatasetText(
        shape, data, segments, changes, totals, timed, pipelines, database, settings, topics);
  }

  public DatasetText withChanges() {
    return new DatasetText(
        shape, data, segments, true, totals, timed, pipelines, database, moreSettings, moreTopics);
  }

  public DatasetText withDesks() {
    return new DatasetText(
        shape,
        data,
        segments,
        changes,
        totals,
        Optional.of(TimedTrigger.JOINED_SUM),
        pipelines,
        database,
        moreSettings,
        moreTopics);
  }

  /** With the {@code distinct} that lists the days, and no other trigger but this. */
  public DatasetText under(TimedTrigger trigger) {
    return new DatasetText(
        shape,
        data,
        segments,
        changes,
        false,
        Optional.of(trigger),
        pipelines,
        database,
        moreSettings,
        moreTopics);
  }

  public DatasetText withAllPipelines() {
    return new DatasetText(
        shape,
        data,
        segments,
        changes,
        totals,
        timed,
        List.of(Pipeline.values()),
        database,
        moreSettings,
        moreTopics);
  }

  public DatasetText reading(PostgresContender source) {
    return new DatasetText(
        shape,
        data,
        segments,
        changes,
        totals,
        timed,
        pipelines,
        Optional.of(source),
        moreSettings,
        moreTopics);
  }

  /** A command about the file's day, to the topic that loads the file. */
  public Command.Builder command(Function<String, Command.Builder> operation, DayFile file) {
    String topic = database.isPresent() ? "database" : topic(file.format(), file.pipeline());
    return operation.apply(topic).scope("AsOfDate", file.day());
  }

  /** The same, and it names the file, since a day's folder holds several editions. */
  public Command reading(Function<String, Command.Builder> operation, DayFile file) {
    List<String> files = database.isPresent() ? List.of() : List.of(file.path().toString());
    return command(operation, file).files(files).build();
  }

  Path writeIn(Path folder) throws IOException {
    Set<String> tables = new LinkedHashSet<>();
    Set<String> triggers = new LinkedHashSet<>();
    List<String> topics = new ArrayList<>(List.of("corrections: {inline: {}, table: Trades}"));
    for (Pipeline pipeline : pipelines) {
      pipeline.tables(shape).forEach(table -> tables.add(table(table)));
      triggers.addAll(triggers(pipeline));
      Stream.of(InputFormat.values()).forEach(format -> topics.add(fileTopic(format, pipeline)));
    }
    if (timed.isPresent()) {
      tables.add("Books: {columns: {Book: string, Desk: string}, key: [Book]}");
      tables.add(table(timed.get().table(shape)));
      topics.add(Desks.TOPIC + ": {inline: {}, table: Books}");
      timed
          .filter(trigger -> trigger != TimedTrigger.DISTINCT)
          .ifPresent(trigger -> triggers.add(sqlTrigger(trigger.table(shape), trigger.sql(shape))));
    }
    topics.addAll(moreTopics);
    database.ifPresent(source -> topics.add(databaseTopic(source)));
    return Files.writeString(
        folder.resolve("loadline.yaml"),
        "name: %s\nsegments: %d\nhttp: {port: 0}\n".formatted(NAME, segments)
            + String.join("\n", moreSettings).indent(0)
            + section("tables", tables)
            + section("topics", topics)
            + section("triggers", triggers));
  }

  private static String topic(InputFormat format, Pipeline pipeline) {
    return (pipeline + "_" + format).toLowerCase(Locale.ROOT);
  }

  private static String section(String name, Collection<String> entries) {
    return name + ":\n" + String.join("\n", entries).indent(2);
  }

  private String table(ShapeTable table) {
    return "%s: {columns: {%s}, key: [%s], partitionBy: AsOfDate, changes: %s%s}"
        .formatted(
            table.name(),
            ShapeColumn.list(
                table.columns(), column -> column.name() + ": " + column.type().loadline()),
            ShapeColumn.list(table.key(), ShapeColumn::name),
            changes && table.equals(shape.trades()),
            table.indexOf("Modified") < 0 ? "" : ", onWrite: {Modified: CURRENT_TIMESTAMP}");
  }

  private String fileTopic(InputFormat format, Pipeline pipeline) {
    String source =
        (format == InputFormat.GZIP ? InputFormat.CSV : format).name().toLowerCase(Locale.ROOT);
    return "%s: {%s: {path: \"%s/{AsOfDate}/*%s\"}, channels: [%s]}"
        .formatted(topic(format, pipeline), source, data, format.extension(), channels(pipeline));
  }

  private String databaseTopic(PostgresContender source) {
    return "database: {jdbc: {url: \"%s\", query: \"%s\"}, channels: [%s]}"
        .formatted(
            source.url(),
            "SELECT * FROM Trades WHERE AsOfDate = :AsOfDate",
            channels(Pipeline.PLAIN));
  }

  private String channels(Pipeline pipeline) {
    StringJoiner expressions =
        new StringJoiner(", ", ", where: \"" + Pipeline.FILTER + "\", calculate: {", "}");
    Pipeline.CALCULATIONS.forEach((column, sql) -> expressions.add(column + ": " + sql));
    return Stream.concat(Stream.of(pipeline.trades(shape)), pipeline.valuations(shape).stream())
        .map(
            table ->
                "{table: %s, unload: scope%s}"
                    .formatted(table.name(), pipeline == Pipeline.CALCULATED ? expressions : ""))
        .collect(Collectors.joining(", "));
  }

  private List<String> triggers(Pipeline pipeline) {
    String trades = pipeline.trades(shape).name();
    String sums =
        "SELECT AsOfDate, Book, count(*) AS Trades, sum(Notional) AS Notional FROM %s GROUP BY AsOfDate, Book"
            .formatted(trades);
    String days =
        "keep%s: {distinct: {from: %s, into: %1$s}}"
            .formatted(pipeline.availability().name(), trades);
    return totals ? List.of(days, sqlTrigger(pipeline.bookTotals(), sums)) : List.of(days);
  }

  private static String sqlTrigger(ShapeTable into, String sql) {
    return "keep%s: {sql: \"%s\", into: %1$s}".formatted(into.name(), sql);
  }
}

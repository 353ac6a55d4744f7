package dev.loadline.it.formats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.connectors.files.CsvSource;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.dataset.Snapshots;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.dataset.Watch;
import dev.loadline.processor.internal.storage.DurableFiles;
import dev.loadline.processor.source.Source;
import dev.loadline.processor.trigger.DataOperationTrigger;
import dev.loadline.sql.Sql;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Writes a store, a journal and a snapshot in today's formats, to the folder that its argument
 * names. A new format gets a new folder: those of released formats are never written again.
 */
final class FormatFixture {

  static final LocalDate MON = LocalDate.of(2026, 1, 5);
  static final LocalDate TUE = MON.plusDays(1);
  static final LocalDate WED = MON.plusDays(2);

  /** Enough for several blocks. */
  static final int PLAIN_ROWS = 1500;

  static final Row EVERY_TYPE =
      Row.from(
          Map.ofEntries(
              Map.entry("Day", MON),
              Map.entry("Id", -1),
              Map.entry("Words", "naïve 数据 \0 🙂"),
              Map.entry("Big", Long.MIN_VALUE),
              Map.entry("Ratio", -1.5e-300),
              Map.entry("Flag", true),
              Map.entry("Amount", new BigDecimal("-9999999999999999.99")),
              Map.entry("Wide", new BigDecimal("1234567890123456789012345678.0123456789")),
              Map.entry("Clock", LocalDateTime.parse("1969-12-31T23:59:59.123456")),
              Map.entry("Moment", Instant.parse("2026-01-05T17:30:00.000001Z")),
              Map.entry("Curve", new double[] {1.5, 0, -3})));

  static final Row WITH_ADDED_COLUMN =
      Row.of("Day", MON, "Id", 1, "Words", null, "Big", 7L, "Added", "later");

  private static final String FIRST_TOTALS =
      "SELECT Day, count(Big) AS Things FROM Things GROUP BY Day";
  private static final String LAST_TOTALS =
      "SELECT Day, count(*) AS Things FROM Things GROUP BY Day";

  private FormatFixture() {}

  public static void main(String[] arguments) throws IOException {
    Path work = Files.createTempDirectory("loadline-format-");
    write(Files.createDirectory(Path.of(arguments[0])), work);
    DurableFiles.delete(work);
  }

  static void write(Path fixture, Path work) throws IOException {
    Files.writeString(
        Files.createDirectories(work.resolve("prices")).resolve("a.csv"),
        "Symbol,Price\nACME,1.25\n");
    try (MemoryNode node = new MemoryNode(work)) {
      node.start(dataset(work, things().column("Dropped", ColumnType.INT), FIRST_TOTALS).build());
      loadAndUnload(node);
      node.start(last(work).dropped("Things.Dropped").build());
      mendAndWatch(node);
      sealAndTry(node);
      node.snapshot();
      succeed(node, Command.load("things").id("after the snapshot").rows(plain(WED, 0)));
      node.stop();
      FixtureFiles.write(node.journal.records(0), fixture.resolve("journal.bin"));
      FixtureFiles.write(node.journal.schemas().readFrom(0), fixture.resolve("declarations.bin"));
    }
    FixtureFiles.zip(work.resolve("store"), fixture.resolve("store.zip"));
    FixtureFiles.zip(work.resolve("snapshots"), fixture.resolve("snapshots.zip"));
  }

  /** The dataset as it stands at the journal's end: with one more column, and another trigger. */
  static Dataset lastDataset(Path work) {
    return last(work).build();
  }

  private static DatasetBuilder last(Path work) {
    return dataset(work, things().column("Added", ColumnType.STRING), LAST_TOTALS);
  }

  static Command.Builder firstCommand() {
    return Command.load("things").id("first").rows(EVERY_TYPE);
  }

  static Command.Builder watchedLoad() {
    return Command.replace("prices").watch("landing").all(true);
  }

  static Row plain(LocalDate day, int id) {
    return Row.of("Day", day, "Id", id, "Words", "one of many rows, number " + id);
  }

  private static void loadAndUnload(MemoryNode node) {
    succeed(node, firstCommand());
    List<Row> many = IntStream.range(0, PLAIN_ROWS).mapToObj(id -> plain(MON, id)).toList();
    succeed(node, Command.replace("things").scope("Day", MON).rows(many));
    succeed(node, Command.load("things").rows(EVERY_TYPE, plain(TUE, 0)));
    succeed(node, Command.unload("things").scope("Day", MON).scope("Id", 0));
    assertThat(node.run(Command.load("no such topic")).status()).isEqualTo(Outcome.Status.FAILED);
  }

  private static void mendAndWatch(MemoryNode node) {
    succeed(node, Command.load("things").id("added").rows(WITH_ADDED_COLUMN));
    succeed(node, Command.unload("things").id("mistake").scope("Day", TUE));
    succeed(node, Command.restoreTo("mistake").scope("Day", TUE));
    succeed(node, Command.replayFrom("first"));
    succeed(node, watchedLoad());
    succeed(node, Command.of(OperationType.PAUSE, List.of()).watch("landing"));
  }

  private static void sealAndTry(MemoryNode node) {
    succeed(node, Command.seal().scope("Day", List.of(MON, TUE)).reason("signed off"));
    succeed(node, Command.unseal().scope("Day", MON).reason("restated"));
    succeed(
        node,
        Command.unload("things").scope("Day", MON).scope("Id", 2).dryRun(true).showDiff(true));
  }

  private static void succeed(MemoryNode node, Command.Builder command) {
    Outcome outcome = node.run(command);
    assertThat(outcome.status()).as("%s", outcome).isEqualTo(Outcome.Status.OK);
  }

  private static DatasetBuilder dataset(Path work, Table.Builder things, String totals) {
    String[] optional = things.build().columnNames().stream().skip(2).toArray(String[]::new);
    return Dataset.named("fixture")
        .snapshots(Snapshots.in(work.resolve("snapshots")).trimJournal(false))
        .addTable(things.build())
        .addTable(byDay("Days").key("Day").build())
        .addTable(byDay("Totals").column("Things", ColumnType.LONG).key("Day").build())
        .addTable(
            Table.named("Prices")
                .column("Symbol", ColumnType.STRING)
                .column("Price", ColumnType.DOUBLE)
                .key("Symbol")
                .build())
        .addTopic(
            Topic.named("things", Source.inline()).into("Things").optionalColumns(optional).build())
        .addTopic(
            Topic.named("prices", CsvSource.at(work, "prices/*.csv").build())
                .into("Prices")
                .build())
        .addWatch(Watch.named("landing", "prices").build())
        .addTrigger("days", DataOperationTrigger.distinct("Things", "Days"))
        .addTrigger("totals", Sql.trigger(totals, "Totals"));
  }

  private static Table.Builder things() {
    return byDay("Things")
        .column("Id", ColumnType.INT)
        .column("Words", ColumnType.STRING)
        .column("Big", ColumnType.LONG)
        .column("Ratio", ColumnType.DOUBLE)
        .column("Flag", ColumnType.BOOLEAN)
        .column("Amount", ColumnType.decimal(18, 2))
        .column("Wide", ColumnType.decimal(38, 10))
        .column("Clock", ColumnType.TIMESTAMP)
        .column("Moment", ColumnType.INSTANT)
        .column("Curve", ColumnType.DOUBLE_ARRAY)
        .key("Day", "Id")
        .publishChanges();
  }

  private static Table.Builder byDay(String name) {
    return Table.named(name).column("Day", ColumnType.DATE).partitionBy("Day");
  }
}

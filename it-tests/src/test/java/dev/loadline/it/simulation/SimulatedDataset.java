package dev.loadline.it.simulation;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.dataset.Channel;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.dataset.Snapshots;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.dataset.Unload;
import dev.loadline.processor.internal.dataset.builtin.SeriesChanges;
import dev.loadline.processor.source.Fetch;
import dev.loadline.processor.source.Header;
import dev.loadline.processor.source.Records;
import dev.loadline.processor.source.Source;
import dev.loadline.processor.trigger.DataOperationTrigger;
import dev.loadline.processor.trigger.Transaction;
import dev.loadline.sql.Sql;
import dev.loadline.store.Aggregate;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Condition;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The simulated dataset. Trades come inline, from files and on a log, and triggers derive Days,
 * Totals, Desks and Runs. Runs counts the operations on each day, so it shows one that was applied
 * twice.
 */
final class SimulatedDataset {

  static final LocalDate MON = LocalDate.of(2026, 1, 5);
  static final List<String> TABLES = List.of("Trades", "Days", "Totals", "Runs", "Books", "Desks");
  static final List<String> PUBLISHED_TABLES = List.of("Trades", "Runs");

  /** The last trigger refuses this book, after every other step has written. */
  static final String FORBIDDEN_BOOK = "XX";

  /** When that trigger meets this book, an operator cancels its command. */
  static final String REGRETTED_BOOK = "CC";

  private SimulatedDataset() {}

  /** The new schema adds a column to Trades, and widens one of Runs, which rewrites that table. */
  static Dataset dataset(World world, TurnScheduler stage, SimulatedLog log, Path folder) {
    Table.Builder trades =
        byDay("Trades")
            .column("Id", ColumnType.STRING)
            .column("Book", ColumnType.STRING)
            .column("Pv", ColumnType.DOUBLE)
            .key("Day", "Id");
    Table.Builder runs =
        byDay("Runs")
            .column(
                "Count",
                world.changesSchema && !world.hasNewSchema ? ColumnType.INT : ColumnType.LONG)
            .key("Day");
    if (world.publishesChanges) {
      trades.publishChanges();
      runs.publishChanges();
    }
    if (world.hasNewSchema) {
      trades.column("Note", ColumnType.STRING);
    }
    DatasetBuilder dataset =
        Dataset.named("risk")
            .segments(world.segments)
            .addTable(trades.build())
            .addTable(runs.build())
            .addTable(byDay("Days").key("Day").build())
            .addTable(
                byDay("Totals")
                    .column("Book", ColumnType.STRING)
                    .column("Pv", ColumnType.DOUBLE)
                    .key("Day", "Book")
                    .build())
            .addTopic(ofTrades("inline", Source.inline(), world))
            .addTopic(ofTrades("files", new Batches(world.files, stage::reach), world))
            .addTrigger("days", DataOperationTrigger.distinct("Trades", "Days"))
            .addTrigger(
                "totals",
                world.hasDesks
                    ? Sql.trigger(
                        "SELECT Day, Book, sum(Pv) AS Pv FROM Trades GROUP BY Day, Book", "Totals")
                    : new BookTotals())
            .addTrigger("runs", new RunCounter(stage, world.trace));
    if (world.hasLog) {
      dataset.addTopic(ofTrades(SimulatedLog.TOPIC, log, world));
    }
    if (world.hasDesks) {
      dataset
          .addTable(
              Table.named("Books")
                  .column("Book", ColumnType.STRING)
                  .column("Desk", ColumnType.STRING)
                  .key("Book")
                  .build())
          .addTable(
              byDay("Desks")
                  .column("Desk", ColumnType.STRING)
                  .column("Pv", ColumnType.DOUBLE)
                  .column("Top", ColumnType.DOUBLE)
                  .key("Day", "Desk")
                  .build())
          .addTopic(Topic.named("books", Source.inline()).into("Books").build())
          .addTrigger(
              "desks",
              Sql.trigger(
                  "SELECT t.Day, b.Desk, sum(t.Pv) AS Pv, max(t.Pv) AS Top FROM Trades t JOIN Books b ON t.Book = b.Book GROUP BY t.Day, b.Desk",
                  "Desks"));
    }
    if (world.takesSnapshots) {
      dataset.snapshots(Snapshots.in(folder.resolve("snapshots")).keep(1).trimJournal(world.trims));
    }
    if (world.hasWatch) {
      FileTraffic.addTo(dataset, folder);
    }
    return dataset.build();
  }

  static Row trade(LocalDate day, String id, String book, double pv) {
    return Row.of("Day", day, "Id", id, "Book", book, "Pv", pv);
  }

  /** As the model has it, whichever schema stored it. */
  static Row inFirstSchema(Row row) {
    return row.columns().contains("Note") && row.get("Note") == null
        ? trade(row.getDate("Day"), row.getString("Id"), row.getString("Book"), row.getDouble("Pv"))
        : row.columns().contains("Count")
            ? row.with("Count", ((Number) row.get("Count")).longValue())
            : row;
  }

  private static Topic ofTrades(String name, Source source, World world) {
    return Topic.named(name, source)
        .channel(Channel.into("Trades").unload(Unload.Rows.SCOPE).build())
        .optionalColumns(world.hasNewSchema ? new String[] {"Note"} : new String[0])
        .build();
  }

  private static Table.Builder byDay(String name) {
    return Table.named(name).column("Day", ColumnType.DATE).partitionBy("Day");
  }

  private record BookTotals(Set<String> inputs, Set<String> outputs)
      implements DataOperationTrigger {

    BookTotals() {
      this(Set.of("Trades"), Set.of("Totals"));
    }

    @Override
    public void run(Transaction transaction, OperationContext context) {
      transaction.replace(
          "Totals",
          Condition.all(),
          transaction.query("Trades").aggregate(List.of("Day", "Book"), Aggregate.sum("Pv")));
    }
  }

  private record RunCounter(
      Set<String> inputs, Set<String> outputs, TurnScheduler stage, SimulationTrace trace)
      implements DataOperationTrigger {

    RunCounter(TurnScheduler stage, SimulationTrace trace) {
      this(Set.of("Totals"), Set.of("Runs"), stage, trace);
    }

    @Override
    public void run(Transaction transaction, OperationContext context) {
      context
          .scope()
          .value("Day")
          .ifPresent(
              day -> {
                int before =
                    transaction
                        .find("Runs", day)
                        .map(row -> ((Number) row.get("Count")).intValue())
                        .orElse(0);
                transaction.upsert("Runs", Row.of("Day", day, "Count", before + 1));
              });
      if (context instanceof SeriesChanges.Carrier carrier
          && carrier.series() != null
          && carrier.series().current() > 0
          && !carrier.series().followers().isEmpty()) {
        trace.met("a trigger follows a series");
      }
      stage.reach(FaultPoint.IN_TRIGGER);
      List<Object> books =
          transaction.query("Totals").list().stream().map(total -> total.get("Book")).toList();
      if (books.contains(FORBIDDEN_BOOK)) {
        throw new IllegalStateException("Nobody may trade in " + FORBIDDEN_BOOK);
      }
      if (books.contains(REGRETTED_BOOK)) {
        stage.actor().node().cancel(StreamPosition.parse(context.commandId()));
      }
    }
  }

  /** Reads the file of the scope's batch, cell by cell and as text. */
  private record Batches(Map<String, List<String>> files, Consumer<FaultPoint> reach)
      implements Source {

    @Override
    public Map<String, ColumnType> placeholders() {
      return Map.of("Batch", ColumnType.STRING);
    }

    @Override
    public void fetch(Fetch fetch) {
      String batch = (String) fetch.operation().scope().value("Batch").orElseThrow();
      List<String> lines = files.get(batch);
      if (lines == null) {
        return;
      }
      Records records =
          fetch.open(
              Header.of(List.of("Id", "Book", "Pv"))
                  .inFile(batch + ".csv", Map.of("Batch", batch)));
      for (int line = 0; line < lines.size(); line++) {
        String[] cells = lines.get(line).split(",", -1);
        for (int field = 0; field < cells.length; field++) {
          records.text(field, cells[field].toCharArray(), 0, cells[field].length(), false);
        }
        records.endRecord(line + 2);
      }
      reach.accept(FaultPoint.FETCHING);
      records.end(Integer.toHexString(lines.hashCode()));
    }
  }
}

package dev.loadline.processor.simulation;

import dev.loadline.processor.dataset.Channel;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.dataset.Unload;
import dev.loadline.processor.fixture.Trading;
import dev.loadline.processor.source.Fetch;
import dev.loadline.processor.source.Header;
import dev.loadline.processor.source.Records;
import dev.loadline.processor.source.Source;
import dev.loadline.processor.trigger.DataOperationTrigger;
import dev.loadline.processor.trigger.Transaction;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The simulated dataset. Trades come inline, from files and on a log, and triggers derive Days,
 * Totals and Runs. Runs counts the operations on each day, so it shows one that was applied twice.
 */
final class SimulatedDataset {

  static final List<String> TABLES = List.of("Trades", "Days", "Totals", "Runs");
  static final List<String> PUBLISHED_TABLES = List.of("Trades", "Runs");

  /** The last trigger refuses this book, after every other step has written. */
  static final String FORBIDDEN_BOOK = "XX";

  private SimulatedDataset() {}

  static Dataset dataset(World world, SimulatedLog log, Consumer<FaultPoint> reach) {
    Table.Builder trades = Trading.tradesTable();
    Table.Builder runs =
        Table.named("Runs")
            .column("Day", ColumnType.DATE)
            .column("Count", ColumnType.LONG)
            .key("Day")
            .partitionBy("Day");
    if (world.publishesChanges) {
      trades.publishChanges();
      runs.publishChanges();
    }
    Channel byScope = Channel.into("Trades").unload(Unload.Rows.SCOPE).build();
    DatasetBuilder dataset = Trading.tables(trades);
    if (world.hasLog) {
      dataset.addTopic(Topic.named(SimulatedLog.TOPIC, log).channel(byScope).build());
    }
    return dataset
        .addTable(runs.build())
        .segments(world.segments)
        .addTopic(Topic.named("inline", Source.inline()).channel(byScope).build())
        .addTopic(Topic.named("files", new Batches(world.files, reach)).channel(byScope).build())
        .addTrigger("days", DataOperationTrigger.distinct("Trades", "Days"))
        .addTrigger("totals", Trading.bookTotals())
        .addTrigger(
            "runs",
            Trading.trigger(
                "Totals",
                "Runs",
                (transaction, context) -> {
                  context.scope().value("Day").ifPresent(day -> count(transaction, day));
                  reach.accept(FaultPoint.IN_TRIGGER);
                  refuseForbiddenBook(transaction);
                }))
        .build();
  }

  private static void count(Transaction transaction, Object day) {
    long before = transaction.find("Runs", day).map(row -> row.getLong("Count")).orElse(0L);
    transaction.upsert("Runs", Row.of("Day", day, "Count", before + 1));
  }

  private static void refuseForbiddenBook(Transaction transaction) {
    if (transaction.query("Totals").list().stream()
        .anyMatch(total -> FORBIDDEN_BOOK.equals(total.get("Book")))) {
      throw new IllegalStateException("Nobody may trade in " + FORBIDDEN_BOOK);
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

package dev.loadline.processor.internal.loader;

import static dev.loadline.processor.rules.Trading.bookTotals;
import static dev.loadline.processor.rules.Trading.day;
import static dev.loadline.processor.rules.Trading.inline;
import static dev.loadline.processor.rules.Trading.tradesTable;
import static dev.loadline.processor.rules.Trading.trigger;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.internal.history.HistoryPage;
import dev.loadline.processor.trigger.DataOperationTrigger;
import dev.loadline.processor.trigger.RowTrigger;
import dev.loadline.store.Aggregate;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Condition;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** Triggers and commands that the tests of replay and restore share. */
final class Rewinding {
  private Rewinding() {}

  /** Book totals that are one too high. */
  static DataOperationTrigger wrongTotals() {
    return trigger(
        "Trades",
        "Totals",
        (tx, context) ->
            tx.replace(
                "Totals",
                Condition.all(),
                tx.query("Trades").aggregate(List.of("Day", "Book"), Aggregate.sum("Pv")).stream()
                    .map(row -> row.with("Pv", row.getDouble("Pv") + 1))
                    .toList()));
  }

  /** Adds Tally, which counts the operations that changed each day, and so depends on history. */
  static DatasetBuilder withTally(DatasetBuilder dataset) {
    return dataset
        .addTable(
            Table.named("Tally")
                .column("Day", ColumnType.DATE)
                .column("Count", ColumnType.INT)
                .key("Day")
                .partitionBy("Day")
                .build())
        .addTrigger(
            "tally",
            trigger(
                "Trades",
                "Tally",
                (tx, context) -> {
                  for (Object day : tx.changedPartitions("Trades")) {
                    int count =
                        tx.find("Tally", day).map(row -> (Integer) row.get("Count")).orElse(0);
                    tx.upsert("Tally", Row.of("Day", day, "Count", count + 1));
                  }
                }));
  }

  /** Doubles each trade that comes, so that a second pass over a row would show. */
  static DataOperationTrigger doubling() {
    return trigger(
        "Trades",
        "Trades",
        (tx, context) ->
            tx.added("Trades")
                .list()
                .forEach(row -> tx.upsert("Trades", row.with("Pv", row.getDouble("Pv") * 2))));
  }

  /** Stamps rows with a number that it never gives twice, so that a second call would show. */
  static RowTrigger serialNumbers() {
    AtomicInteger next = new AtomicInteger();
    return new RowTrigger() {
      @Override
      public Set<String> columns() {
        return Set.of("Stamp");
      }

      @Override
      public Row onWrite(Optional<Row> before, Row incoming, OperationContext context) {
        return incoming.with("Stamp", next.incrementAndGet());
      }
    };
  }

  /** Trades and Totals, both with stamps. */
  static DatasetBuilder stamped() {
    return Dataset.named("risk")
        .addTable(tradesTable().column("Stamp", ColumnType.INT).build())
        .addTable(
            Table.named("Totals")
                .column("Day", ColumnType.DATE)
                .column("Book", ColumnType.STRING)
                .column("Pv", ColumnType.DOUBLE)
                .column("Stamp", ColumnType.INT)
                .key("Day", "Book")
                .partitionBy("Day")
                .build())
        .addTopic(inline("trades", "Trades"))
        .addTrigger("totals", bookTotals())
        .onWrite("Trades", serialNumbers())
        .onWrite("Totals", serialNumbers());
  }

  static Command.Builder restoreAll(String point) {
    return Command.restoreTo(point).all(true);
  }

  static Outcome succeed(SteppedNode node, Command.Builder command) {
    Outcome outcome = node.run(command);
    assertThat(outcome.errors()).isEmpty();
    return outcome;
  }

  static HistoryPage history(SteppedNode node, HistoryPage.Selection selection) {
    try (Reading reading = node.loader.read(Duration.ZERO)) {
      return reading.history(selection);
    }
  }

  static long rowsChanged(Outcome outcome) {
    return outcome.tables().values().stream()
        .mapToLong(rows -> rows.written() + rows.deleted())
        .sum();
  }

  static String refusal(Outcome outcome) {
    assertThat(outcome.failed()).isTrue();
    return outcome.errors().getFirst().code() + " " + outcome.errors().getFirst().message();
  }
}

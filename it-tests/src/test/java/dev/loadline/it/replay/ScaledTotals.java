package dev.loadline.it.replay;

import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.trigger.DataOperationTrigger;
import dev.loadline.processor.trigger.Transaction;
import dev.loadline.store.Aggregate;
import dev.loadline.store.Condition;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;

/**
 * Sums each day's quantities, times the environment's FACTOR. In the operation whose id is the
 * environment's HOLD, it says so and waits to be killed.
 */
public final class ScaledTotals implements DataOperationTrigger {
  static final String HOLDING = "The trigger holds still.";

  @Override
  public Set<String> inputs() {
    return Set.of("Trades");
  }

  @Override
  public Set<String> outputs() {
    return Set.of("Totals");
  }

  @Override
  public void run(Transaction transaction, OperationContext context) throws InterruptedException {
    if (context.commandId().equals(System.getenv("HOLD"))) {
      System.err.println(HOLDING);
      new CountDownLatch(1).await();
    }
    long factor = Long.parseLong(System.getenv("FACTOR"));
    Condition days = Condition.in("Day", transaction.changedPartitions("Trades"));
    transaction.replace(
        "Totals",
        days,
        transaction
            .query("Trades")
            .where(days)
            .aggregate(List.of("Day"), Aggregate.sum("Qty"))
            .stream()
            .map(row -> row.with("Qty", factor * row.getLong("Qty")))
            .toList());
  }
}

package dev.loadline.it.promises.plugin;

import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.trigger.DataOperationTrigger;
import dev.loadline.processor.trigger.Transaction;
import dev.loadline.store.Aggregate;
import dev.loadline.store.Condition;
import dev.loadline.store.Query;
import java.util.List;
import java.util.Set;

/** Keeps each day's number of trades and their sum. */
public final class DayTotals implements DataOperationTrigger {

  @Override
  public Set<String> inputs() {
    return Set.of("Trades");
  }

  @Override
  public Set<String> outputs() {
    return Set.of("Totals");
  }

  @Override
  public void run(Transaction transaction, OperationContext context) {
    for (Object day : transaction.changedPartitions("Trades")) {
      Query trades = transaction.query("Trades").where("Day", day);
      transaction.replace(
          "Totals",
          Condition.equal("Day", day),
          trades.aggregate(
              List.of("Day"), Aggregate.count().as("Trades"), Aggregate.sum("Amount")));
    }
  }
}

package com.example.orders;

import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.trigger.DataOperationTrigger;
import dev.loadline.processor.trigger.Transaction;
import dev.loadline.store.Condition;
import java.util.Set;

/**
 * Lists the orders of 1,000 or more. It derives them afresh, and only the difference is stored.
 * {@link LargeOrderAlerts} follows its table.
 */
public final class LargeOrders implements DataOperationTrigger {

  @Override
  public Set<String> inputs() {
    return Set.of("Orders");
  }

  @Override
  public Set<String> outputs() {
    return Set.of("LargeOrders");
  }

  @Override
  public void run(Transaction transaction, OperationContext context) {
    transaction.replace(
        "LargeOrders",
        Condition.all(),
        transaction
            .query("Orders")
            .where(Condition.atLeast("Amount", 1000))
            .distinct("Day", "OrderId", "Amount"));
  }
}

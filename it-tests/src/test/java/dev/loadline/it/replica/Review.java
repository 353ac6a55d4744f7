package dev.loadline.it.replica;

import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.trigger.DataOperationTrigger;
import dev.loadline.processor.trigger.Transaction;
import dev.loadline.store.Row;
import java.util.Set;

/** Has each large trade that an operation writes reviewed again. */
public final class Review implements DataOperationTrigger {
  @Override
  public Set<String> inputs() {
    return Set.of("Trades");
  }

  @Override
  public Set<String> outputs() {
    return Set.of("Trades");
  }

  @Override
  public void run(Transaction transaction, OperationContext context) {
    for (Row trade : transaction.added("Trades").list()) {
      if (trade.getInt("Quantity") > 5) {
        transaction.upsert("Trades", trade.with("Reviewed", false));
      }
    }
  }
}

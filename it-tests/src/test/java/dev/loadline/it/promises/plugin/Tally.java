package dev.loadline.it.promises.plugin;

import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.trigger.DataOperationTrigger;
import dev.loadline.processor.trigger.Transaction;
import dev.loadline.store.Row;
import java.util.Set;

/**
 * Counts each day's loads, and adds up the day's total after each. Upserts can be repeated without
 * a trace, and a replace hides what went before it; here a load that ran twice, never, or on the
 * wrong rows shows for good.
 */
public final class Tally implements DataOperationTrigger {

  @Override
  public Set<String> inputs() {
    return Set.of("Totals");
  }

  @Override
  public Set<String> outputs() {
    return Set.of("Tally");
  }

  @Override
  public void run(Transaction transaction, OperationContext context) {
    if (context.operationType() == OperationType.UNLOAD) {
      return;
    }
    Object day = context.scope().value("Day").orElseThrow();
    long total = transaction.find("Totals", day).orElseThrow().getLong("Amount");
    Row before =
        transaction.find("Tally", day).orElse(Row.of("Day", day, "Loads", 0L, "Amounts", 0L));
    transaction.upsert(
        "Tally",
        before
            .with("Loads", before.getLong("Loads") + 1)
            .with("Amounts", before.getLong("Amounts") + total));
  }
}

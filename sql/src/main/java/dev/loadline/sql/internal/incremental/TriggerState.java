package dev.loadline.sql.internal.incremental;

import dev.loadline.processor.internal.dataset.builtin.Stateful;
import dev.loadline.processor.internal.dataset.builtin.TriggerMemory;
import dev.loadline.sql.internal.plan.Statement;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import org.apache.calcite.plan.RelOptUtil;

/**
 * A trigger's hidden table. Its one row says that the trigger has been over this segment's whole
 * input, so that only changes have to be followed.
 */
final class TriggerState {
  /** Raise it when stored results may be wrong, and every trigger is backfilled. */
  private static final int FORMAT = 2;

  private static final String DONE = "Done";

  private final Table table;

  /** The table changes with anything that would make the stored results stale. */
  TriggerState(String trigger, Statement statement, String fingerprint) {
    String meaning = FORMAT + "\n" + fingerprint + "\n" + RelOptUtil.toString(statement.plan());
    table =
        Table.named(Stateful.tableName(trigger, meaning))
            .column(DONE, ColumnType.BOOLEAN)
            .key(DONE)
            .build();
  }

  Table table() {
    return table;
  }

  /**
   * Whether the whole input has to be gone over: on a rebuild, and the first time. If so, the
   * caller must do that before it returns.
   */
  boolean startsAfresh(TriggerFiring firing) {
    TriggerMemory memory = firing.tables().memory();
    if (memory.get(this) != null) {
      return firing.isRebuild();
    }
    memory.put(this, () -> 0);
    if (firing.transaction().find(table.name(), true).isPresent()) {
      return firing.isRebuild();
    }
    firing.transaction().upsert(table.name(), Row.of(DONE, true));
    return true;
  }
}

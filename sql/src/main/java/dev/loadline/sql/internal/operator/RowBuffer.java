package dev.loadline.sql.internal.operator;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import java.util.List;

/**
 * Rows to be read again: in memory, and past the budget in the spill file. One thread adds them.
 */
final class RowBuffer implements AutoCloseable {

  private final HeldRows held;
  private final SpillFile.Run spilled;

  RowBuffer(Execution run) {
    held = new HeldRows(run);
    spilled = run.newSpill();
  }

  /** Takes a materialized batch. */
  void add(Batch batch) {
    held.add(batch, 0);
    if (held.isFull()) {
      held.batches().forEach(spilled::add);
      held.clear();
    }
  }

  boolean isEmpty() {
    return held.rows() + spilled.rows() == 0;
  }

  /** A new cursor, for any thread. */
  Batches batches() {
    Batches last = Batches.of(List.copyOf(held.batches()));
    return spilled.rows() == 0 ? last : Batches.concat(List.of(spilled.batches(), last));
  }

  @Override
  public void close() {
    held.close();
  }
}

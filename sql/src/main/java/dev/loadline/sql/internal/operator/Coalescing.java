package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.BatchList;
import dev.loadline.store.internal.batch.Batches;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Joins small batches into larger ones. It starts with none and reads ever further ahead, so a
 * reader that wants few rows causes little work. A failure shows after the rows before it.
 */
final class Coalescing implements Batches {

  private static final int ENOUGH_ROWS = 4096;
  private static final long ENOUGH_BYTES = 256 << 10;

  private final Batches input;
  private int wanted = 1;
  private @Nullable Batch ahead;
  private @Nullable StatementException failure;

  /** Every column of the input's batches may be asked for. */
  Coalescing(Batches input) {
    this.input = input;
  }

  @Override
  public @Nullable Batch next() {
    List<Batch> batches = new ArrayList<>();
    long bytes = 0;
    for (int rows = 0; rows < wanted && bytes < ENOUGH_BYTES && failure == null; ) {
      Batch batch = ahead == null ? pull() : ahead;
      ahead = null;
      if (batch == null) {
        break;
      }
      if (rows > 0 && batch.size() >= ENOUGH_ROWS) {
        ahead = batch;
        break;
      }
      batches.add(batch);
      rows += batch.size();
      bytes += batch.size() < wanted ? batch.rowBytes() : 0;
    }
    wanted = Math.min(2 * wanted, ENOUGH_ROWS);
    if (batches.isEmpty() && failure != null) {
      throw failure;
    }
    return batches.isEmpty() ? null : BatchList.joined(batches);
  }

  private @Nullable Batch pull() {
    try {
      return input.next();
    } catch (StatementException e) {
      failure = e;
      return null;
    }
  }
}

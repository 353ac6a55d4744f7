package dev.loadline.sql.internal.scalar;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Vector;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The positions in a batch at {@code rows[0]} up to {@code rows[count]}, which rise. */
@SuppressWarnings("ArrayRecordComponent")
public record RowSelection(int[] rows, int count) {

  private static final int[] RISING = IntStream.range(0, Batch.MOST_ROWS).toArray();

  /** Nobody may change its array. */
  public static RowSelection all(int size) {
    return new RowSelection(
        size <= RISING.length ? RISING : IntStream.range(0, size).toArray(), size);
  }

  /** Those of the first rows whose boolean is neither false nor null. */
  public static RowSelection whereTrue(Vector truths, int size) {
    return all(size).whereIs(1, truths.values()).without(truths.nulls());
  }

  /** The rows whose boolean is this one: 1 or 0. */
  RowSelection whereIs(int truth, long[] values) {
    int[] kept = new int[count];
    int found = 0;
    for (int i = 0; i < count; i++) {
      kept[found] = rows[i];
      found += ~((int) values[rows[i]] ^ truth) & 1;
    }
    return new RowSelection(kept, found);
  }

  /** It asks about each row once, in order. */
  public RowSelection where(IntPredicate wanted) {
    int[] kept = new int[count];
    int found = 0;
    for (int i = 0; i < count; i++) {
      kept[found] = rows[i];
      found += wanted.test(rows[i]) ? 1 : 0;
    }
    return new RowSelection(kept, found);
  }

  /** Without the rows whose flag is set. No array means no flags. */
  RowSelection without(boolean @Nullable [] flags) {
    if (flags == null) {
      return this;
    }
    int[] kept = new int[count];
    int found = 0;
    for (int i = 0; i < count; i++) {
      kept[found] = rows[i];
      found += flags[rows[i]] ? 0 : 1;
    }
    return new RowSelection(kept, found);
  }
}

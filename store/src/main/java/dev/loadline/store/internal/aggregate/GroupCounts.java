package dev.loadline.store.internal.aggregate;

import dev.loadline.store.internal.batch.Vector;
import java.util.Arrays;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** A count for each group. As an aggregate, it counts the rows in which no argument is null. */
public final class GroupCounts implements MergeableAccumulator {
  private long[] counts = {};

  /** The length for an array by group that has to hold so many. */
  public static int capacity(int length, int groups) {
    return groups <= length ? length : Math.max(groups, length + length / 2);
  }

  public long get(int group) {
    return counts[group];
  }

  @Override
  public void grow(int groups) {
    if (groups > counts.length) {
      counts = Arrays.copyOf(counts, capacity(counts.length, groups));
    }
  }

  @Override
  public void add(int[] groups, Vector[] arguments, int rows) {
    add(groups, arguments, rows, 1);
  }

  @Override
  public void subtract(int[] groups, Vector[] arguments, int rows, IntConsumer inDoubt) {
    add(groups, arguments, rows, -1);
  }

  /** Adds the rows for a sign of 1, and takes them out for -1. */
  public void add(int[] groups, Vector[] arguments, int rows, int sign) {
    long[] all = counts;
    boolean[] skipped = anyNull(arguments, rows);
    if (skipped == null && all.length == 1) {
      all[0] += (long) sign * rows;
    } else if (skipped == null) {
      for (int row = 0; row < rows; row++) {
        all[groups[row]] += sign;
      }
    } else {
      for (int row = 0; row < rows; row++) {
        all[groups[row]] += skipped[row] ? 0 : sign;
      }
    }
  }

  private static boolean @Nullable [] anyNull(Vector[] arguments, int rows) {
    boolean[] any = null;
    for (Vector argument : arguments) {
      boolean[] nulls = argument.nulls();
      if (any == null || nulls == null) {
        any = any == null ? nulls : any;
        continue;
      }
      any = Arrays.copyOf(any, rows);
      for (int row = 0; row < rows; row++) {
        any[row] |= nulls[row];
      }
    }
    return any;
  }

  @Override
  public void clear(int group) {
    counts[group] = 0;
  }

  @Override
  public void result(int group, Vector out) {
    out.integer(counts[group]);
  }

  @Override
  public Vector[] state(int from, int to) {
    return new Vector[] {longs(counts, from, to)};
  }

  /** It reads only the first vector. */
  @Override
  public void merge(int[] groups, Vector[] state, int rows) {
    long[] more = state[0].values();
    for (int row = 0; row < rows; row++) {
      counts[groups[row]] += more[row];
    }
  }

  @Override
  public long heapBytes() {
    return 32 + 8L * counts.length;
  }

  static Vector longs(long[] values, int from, int to) {
    return Vector.ofLongs(Arrays.copyOfRange(values, from, to));
  }
}

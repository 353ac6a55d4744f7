package dev.loadline.store.internal.aggregate;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/**
 * Passes each of a group's different arguments on once. It counts their rows, so that they can
 * leave again.
 */
public final class DistinctAccumulator implements GroupedAccumulator {
  private final GroupedAccumulator inner;
  private final GroupTable values;
  private long[] rowCounts = {};

  /** How often each group has been cleared. It is part of the values' keys. */
  private int[] clearings = {};

  public DistinctAccumulator(GroupedAccumulator inner, List<ColumnType> arguments) {
    this.inner = inner;
    values = new GroupTable(Stream.concat(arguments.stream(), Stream.of(ColumnType.LONG)).toList());
  }

  @Override
  public void grow(int groups) {
    inner.grow(groups);
    if (groups > clearings.length) {
      clearings = Arrays.copyOf(clearings, GroupCounts.capacity(clearings.length, groups));
    }
  }

  @Override
  public void add(int[] groups, Vector[] arguments, int rows) {
    count(groups, arguments, rows, 1, group -> {});
  }

  @Override
  public void subtract(int[] groups, Vector[] arguments, int rows, IntConsumer inDoubt) {
    count(groups, arguments, rows, -1, inDoubt);
  }

  private void count(int[] groups, Vector[] arguments, int rows, int sign, IntConsumer inDoubt) {
    long[] owners = new long[rows];
    Arrays.setAll(owners, row -> (long) clearings[groups[row]] << Integer.SIZE | groups[row]);
    Vector[] keys = Arrays.copyOf(arguments, arguments.length + 1);
    keys[arguments.length] = Vector.ofLongs(owners);
    int[] ids = values.add(keys, rows);
    if (values.size() > rowCounts.length) {
      rowCounts = Arrays.copyOf(rowCounts, GroupCounts.capacity(rowCounts.length, values.size()));
    }
    int[] changedGroups = new int[rows];
    int count = 0;
    for (int row = 0; row < rows; row++) {
      rowCounts[ids[row]] += sign;
      if (rowCounts[ids[row]] == Math.max(0, sign)) {
        changedGroups[count] = groups[row];
        ids[count++] = ids[row];
      }
    }
    Vector[] changed = new Vector[arguments.length];
    for (int i = 0; i < changed.length; i++) {
      changed[i] = values.key(i, ids, count);
    }
    if (sign > 0) {
      inner.add(changedGroups, changed, count);
    } else {
      inner.subtract(changedGroups, changed, count, inDoubt);
    }
  }

  @Override
  public void clear(int group) {
    inner.clear(group);
    clearings[group]++;
  }

  @Override
  public void result(int group, Vector out) {
    inner.result(group, out);
  }

  @Override
  public long heapBytes() {
    return inner.heapBytes() + values.heapBytes() + 8L * rowCounts.length + 4L * clearings.length;
  }
}

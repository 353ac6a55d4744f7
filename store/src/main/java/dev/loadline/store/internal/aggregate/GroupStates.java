package dev.loadline.store.internal.aggregate;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Groups with their aggregates. As a batch, a group is a row of its key and then each accumulator's
 * state, which is how it goes to other threads, to disk and to other nodes.
 */
public final class GroupStates {
  private static final int BATCH_ROWS = 8192;
  private static final long BATCH_BYTES = 1 << 20;

  private final GroupTable table;
  private final List<MergeableAccumulator> accumulators;

  /** How many vectors each accumulator's state has, once that is needed. */
  private int @Nullable [] widths;

  public GroupStates(List<ColumnType> keyTypes, List<MergeableAccumulator> accumulators) {
    table = new GroupTable(keyTypes);
    this.accumulators = accumulators;
  }

  public int size() {
    return table.size();
  }

  public MergeableAccumulator accumulator(int index) {
    return accumulators.get(index);
  }

  /** Each row's group, for which all accumulators then have room. */
  public int[] groupsOf(Vector[] keys, int rows) {
    int[] groups = table.add(keys, rows);
    for (MergeableAccumulator accumulator : accumulators) {
      accumulator.grow(table.size());
    }
    return groups;
  }

  /** One column of these groups' keys. */
  public Vector key(int column, int from, int to) {
    return table.key(column, IntStream.range(from, to).toArray(), to - from);
  }

  /** How many groups make a batch of a handy size. */
  public int groupsInABatch() {
    return Math.clamp(BATCH_BYTES * size() / heapBytes(), 1, BATCH_ROWS);
  }

  /** What the function makes of each batch of groups, in order. Nothing may be added meanwhile. */
  public Batches inBatches(BiFunction<Integer, Integer, Batch> ofRange) {
    int step = groupsInABatch();
    Iterator<Batch> each =
        IntStream.iterate(0, from -> from < size(), from -> from + step)
            .mapToObj(from -> ofRange.apply(from, Math.min(size(), from + step)))
            .iterator();
    return () -> each.hasNext() ? each.next() : null;
  }

  public Batches states() {
    return inBatches(this::states);
  }

  /** The groups from one up to another, as rows. */
  public Batch states(int from, int to) {
    List<Vector> columns = new ArrayList<>();
    for (int column = 0; column < keyCount(); column++) {
      columns.add(key(column, from, to));
    }
    accumulators.forEach(each -> Collections.addAll(columns, each.state(from, to)));
    return new Batch(to - from, columns.size(), columns::get, null);
  }

  public int keyCount() {
    return table.types().size();
  }

  /**
   * Adds some {@link #states} of later rows, and gives their groups here. Further columns are
   * ignored.
   */
  public int[] merge(Batch states) {
    if (widths == null) {
      widths = accumulators.stream().mapToInt(each -> each.state(0, 0).length).toArray();
    }
    int next = keyCount();
    int[] groups = groupsOf(states.columns(0, next), states.size());
    for (int i = 0; i < widths.length; next += widths[i++]) {
      accumulators.get(i).merge(groups, states.columns(next, next + widths[i]), states.size());
    }
    return groups;
  }

  public long heapBytes() {
    long bytes = table.heapBytes();
    for (MergeableAccumulator accumulator : accumulators) {
      bytes += accumulator.heapBytes();
    }
    return bytes;
  }
}

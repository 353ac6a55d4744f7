package dev.loadline.store.internal.aggregate;

import dev.loadline.store.internal.batch.Vector;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * An aggregate that follows from a count and some exact sums, so that any row can be taken out
 * again.
 */
public abstract class SummingAccumulator implements MergeableAccumulator {
  private final GroupCounts counts = new GroupCounts();
  private final List<? extends GroupSums> sums;

  protected SummingAccumulator(List<? extends GroupSums> sums) {
    this.sums = sums;
  }

  /** Adds the rows to the sums for a sign of 1, and takes them out for -1. */
  protected abstract void addToSums(int[] groups, Vector[] arguments, int rows, int sign);

  /** How many of the group's rows have no null. */
  protected final long count(int group) {
    return counts.get(group);
  }

  @Override
  public final void grow(int groups) {
    counts.grow(groups);
    sums.forEach(each -> each.grow(groups));
  }

  @Override
  public final void add(int[] groups, Vector[] arguments, int rows) {
    counts.add(groups, arguments, rows, 1);
    addToSums(groups, arguments, rows, 1);
  }

  @Override
  public final void subtract(int[] groups, Vector[] arguments, int rows, IntConsumer inDoubt) {
    counts.add(groups, arguments, rows, -1);
    addToSums(groups, arguments, rows, -1);
  }

  @Override
  public final void clear(int group) {
    counts.clear(group);
    sums.forEach(each -> each.clear(group));
  }

  @Override
  public final Vector[] state(int from, int to) {
    List<Vector> state = new ArrayList<>(List.of(counts.state(from, to)));
    sums.forEach(each -> state.addAll(each.state(from, to)));
    return state.toArray(Vector[]::new);
  }

  @Override
  public final void merge(int[] groups, Vector[] state, int rows) {
    counts.merge(groups, state, rows);
    Iterator<Vector> rest = List.of(state).listIterator(1);
    sums.forEach(each -> each.merge(groups, rest, rows));
  }

  @Override
  public final long heapBytes() {
    long bytes = counts.heapBytes();
    for (GroupSums each : sums) {
      bytes += each.heapBytes();
    }
    return bytes;
  }
}

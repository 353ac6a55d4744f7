package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.aggregate.ExtremeAccumulator;
import dev.loadline.store.internal.aggregate.GroupCounts;
import dev.loadline.store.internal.aggregate.MergeableAccumulator;
import dev.loadline.store.internal.batch.Vector;
import java.util.List;

/** The value of a subquery that stands for one. Its failure waits until the result is asked for. */
final class SingleValueAccumulator implements MergeableAccumulator {
  private static final Vector[] ROWS = {};

  private final GroupCounts counts = new GroupCounts();
  private final ExtremeAccumulator values;

  SingleValueAccumulator(ColumnType type) {
    values = new ExtremeAccumulator(ExtremeAccumulator.FIRST, List.of(type));
  }

  @Override
  public void grow(int groups) {
    counts.grow(groups);
    values.grow(groups);
  }

  @Override
  public void add(int[] groups, Vector[] arguments, int rows) {
    counts.add(groups, ROWS, rows);
    values.add(groups, arguments, rows);
  }

  @Override
  public void clear(int group) {
    counts.clear(group);
    values.clear(group);
  }

  @Override
  public void result(int group, Vector out) {
    if (counts.get(group) > 1) {
      throw new StatementException("A subquery that stands for one value returned several rows.");
    }
    values.result(group, out);
  }

  @Override
  public Vector[] state(int from, int to) {
    return new Vector[] {counts.state(from, to)[0], values.state(from, to)[0]};
  }

  @Override
  public void merge(int[] groups, Vector[] state, int rows) {
    counts.merge(groups, state, rows);
    values.merge(groups, new Vector[] {state[1]}, rows);
  }

  @Override
  public long heapBytes() {
    return counts.heapBytes() + values.heapBytes();
  }
}

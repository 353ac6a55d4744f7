package dev.loadline.store.internal.aggregate;

import dev.loadline.store.internal.batch.Vector;

/**
 * An accumulator whose groups can go to another thread, to disk or to another node, and be merged
 * there.
 */
public interface MergeableAccumulator extends GroupedAccumulator {
  /**
   * What it knows of these groups, as a row for each. The number and types of the vectors never
   * vary.
   */
  Vector[] state(int from, int to);

  /** Adds what {@link #state} gave for rows that come after all those that it has had. */
  void merge(int[] groups, Vector[] state, int rows);
}

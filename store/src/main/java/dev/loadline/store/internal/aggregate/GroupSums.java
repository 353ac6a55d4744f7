package dev.loadline.store.internal.aggregate;

import dev.loadline.store.internal.batch.Vector;
import java.math.BigDecimal;
import java.util.Iterator;
import java.util.List;

/**
 * An exact sum for each group. What is left does not depend on the order in which values came and
 * went.
 */
public interface GroupSums {
  void grow(int groups);

  /** Adds the values that are not null for a sign of 1, and takes them out for -1. */
  void add(int[] groups, Vector values, int rows, int sign);

  void clear(int group);

  /** The nearest double, or an {@link ArithmeticException} if finite values add up to too much. */
  double rounded(int group);

  /** The sum of the finite values. */
  BigDecimal exact(int group);

  /**
   * Appends the sum, or throws an {@link ArithmeticException} if the vector's type cannot hold it.
   */
  void write(int group, Vector out);

  /** As {@link MergeableAccumulator#state}. */
  List<Vector> state(int from, int to);

  /** Takes its own vectors of a state off the iterator. */
  void merge(int[] groups, Iterator<Vector> state, int rows);

  long heapBytes();
}

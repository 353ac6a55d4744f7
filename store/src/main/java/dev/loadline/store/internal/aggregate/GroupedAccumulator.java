package dev.loadline.store.internal.aggregate;

import dev.loadline.store.internal.batch.Vector;
import java.util.Arrays;
import java.util.function.IntConsumer;

/**
 * One aggregate of all groups. Rows come as a vector for each argument, with the group of row r at
 * {@code groups[r]}. One thread at a time may change it.
 */
public interface GroupedAccumulator {
  /** Makes room for the groups below this number. A new group has no rows. */
  void grow(int groups);

  void add(int[] groups, Vector[] arguments, int rows);

  /**
   * Takes out rows that were added.
   *
   * @param inDoubt hears, perhaps more than once, of each group for which that cannot be done. Such
   *     a group has to be cleared, and its remaining rows added again
   */
  default void subtract(int[] groups, Vector[] arguments, int rows, IntConsumer inDoubt) {
    Arrays.stream(groups, 0, rows).forEach(inDoubt);
  }

  /** Forgets a group's rows. */
  void clear(int group);

  /**
   * Appends the group's result so far. It changes nothing, so several threads may ask at once.
   *
   * @throws ArithmeticException if the vector's type cannot hold it
   */
  void result(int group, Vector out);

  /** About how much heap it takes. It is quick to ask. */
  long heapBytes();
}

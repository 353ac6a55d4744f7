package dev.loadline.sql.internal.incremental;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.BatchList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of a step, each of which belongs to one command of a series, in the commands' order.
 *
 * @param rows have the step's columns and then the command's number; null if there are none
 * @param ends for each command, the place after its last row
 */
@SuppressWarnings("ArrayRecordComponent")
record NumberedRows(@Nullable Batch rows, int[] ends) {

  /**
   * @param batches have few enough rows for one
   * @param needed the only columns that may be asked for, of which the number is the last
   */
  static NumberedRows sort(List<Batch> batches, int[] needed, int commands) {
    int[] next = new int[commands + 1];
    if (batches.isEmpty()) {
      return new NumberedRows(null, Arrays.copyOf(next, commands));
    }
    Batch all =
        BatchList.joined(batches.stream().map(each -> each.pick(needed).materialized()).toList());
    long[] numbers = all.column(needed.length - 1).values();
    for (int row = 0; row < all.size(); row++) {
      next[(int) numbers[row] + 1]++;
    }
    for (int command = 0; command < commands; command++) {
      next[command + 1] += next[command];
    }
    int[] order = new int[all.size()];
    for (int row = 0; row < all.size(); row++) {
      order[next[(int) numbers[row]]++] = row;
    }
    return new NumberedRows(
        all.select(order, order.length).materialized().spread(batches.getFirst().width(), needed),
        Arrays.copyOf(next, commands));
  }

  int start(int command) {
    return command == 0 ? 0 : ends[command - 1];
  }

  /** None, or one batch. */
  List<Batch> of(int command) {
    return rows == null || start(command) == ends[command]
        ? List.of()
        : List.of(rows.slice(start(command), ends[command]));
  }
}

package dev.loadline.sql.internal.operator;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.sort.SortedRows;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A window's rows in its order, in memory or spilled. Any thread may use it.
 *
 * @param samePartition the positions whose row is in the partition of the one before
 * @param peers those whose row also has its place in the order
 */
record WindowRows(PagedRows pages, BitSet samePartition, BitSet peers) {

  private static final int ROWS_IN_A_PART = 1 << 15;

  /** The positions from one up to another, which are whole partitions. */
  record Stretch(int from, int to) {}

  /** The sorter has all rows, and sorts by the partition's keys and then by the order's. */
  static WindowRows of(Sorter sorter, List<SortKey> partition, List<SortKey> order, Execution run) {
    if (sorter.hasSpilled()) {
      return spilled(sorter.merged(), partition, order, run);
    }
    List<Batch> batches = List.copyOf(sorter.held().batches());
    SortedRows partitions = Sorter.sort(batches, partition, run);
    SortedRows sorted = Sorter.sortTies(partitions, batches, order, run);
    int[] addresses = sorted.addresses();
    return new WindowRows(
        PagedRows.inMemory(batches, addresses, addresses.length, Sorter.PAGE_BYTES),
        partitions.repeats(),
        sorted.repeats());
  }

  private static WindowRows spilled(
      Batches sorted, List<SortKey> partition, List<SortKey> order, Execution run) {
    BitSet samePartition = new BitSet();
    BitSet peers = new BitSet();
    UnaryOperator<Batch> compared =
        new UnaryOperator<>() {
          private @Nullable Batch previous;
          private int position;

          @Override
          public Batch apply(Batch batch) {
            for (int row = 0;
                row < batch.size() && position < Integer.MAX_VALUE;
                row++, position++) {
              Batch before = row == 0 ? previous : batch;
              if (before != null) {
                int last = row == 0 ? before.size() - 1 : row - 1;
                boolean same = SortKey.compare(partition, before, last, batch, row) == 0;
                samePartition.set(position, same);
                peers.set(position, same && SortKey.compare(order, before, last, batch, row) == 0);
              }
            }
            previous = batch;
            return batch;
          }
        };
    return new WindowRows(PagedRows.spilled(sorted.map(compared), run), samePartition, peers);
  }

  List<Stretch> stretches() {
    List<Stretch> stretches = new ArrayList<>();
    for (int from = 0; from < pages.size(); from = stretches.getLast().to) {
      int least = from + Math.min(ROWS_IN_A_PART, pages.size() - from);
      stretches.add(new Stretch(from, samePartition.nextClearBit(least)));
    }
    return stretches;
  }
}

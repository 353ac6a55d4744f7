package dev.loadline.store.internal.sort;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.BatchList;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.block.BlockWriter;
import dev.loadline.store.internal.parallel.WorkerPool;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Learns the sizes of a load's rows, and cuts sorted ones into stretches of a block each. */
final class BlockCutter {

  /** If a row may be so many times as long as the mean, that says too little of a block's size. */
  private static final int SKEWED = 3;

  /** Packing takes several copies of a row, so rows this long get one thread. */
  private static final int HUGE_ROW = 1 << 20;

  private long rows;
  private long bytes;

  /** No row is longer. */
  private long longestRow;

  /** The rows from one place in the addresses up to another, and about their bytes. */
  record Stretch(int from, int to, long bytes) {
    int rows() {
      return to - from;
    }
  }

  /** Takes note of a batch, and gives the bytes of its longest column of short texts. */
  long measure(Batch batch) {
    int size = batch.size();
    long longest = (long) Long.BYTES * batch.width();
    long shortTexts = 0;
    rows += size;
    bytes += longest * size;
    for (int id = 0; id < batch.width(); id++) {
      if (batch.column(id).form().hasBytes()) {
        long[] spans = batch.column(id).values();
        long sum = 0;
        long most = 0;
        for (int row = 0; row < size; row++) {
          sum += Vector.length(spans[row]);
          most = Math.max(most, Vector.length(spans[row]));
        }
        bytes += sum;
        longest += most;
        shortTexts =
            Math.max(shortTexts, Math.min(sum, (long) BlockScatter.LONGEST_MEAN_TEXT * size));
      }
    }
    longestRow = Math.max(longestRow, longest);
    return shortTexts;
  }

  /** Of all rows so far. */
  long bytes() {
    return bytes;
  }

  WorkerPool threadsAmong(WorkerPool workerPool) {
    return longestRow < HUGE_ROW ? workerPool : WorkerPool.ALONE;
  }

  /** For rows that it has measured, in the order of these addresses. */
  Cuts cuts(BatchList all, int[] addresses) {
    long mean = bytes / Math.max(1, rows);
    return new Cuts(addresses, mean, longestRow > SKEWED * mean ? lengthsOf(all) : null);
  }

  private static int[][] lengthsOf(BatchList all) {
    return all.batches().stream().map(BlockCutter::lengthsOf).toArray(int[][]::new);
  }

  private static int[] lengthsOf(Batch batch) {
    int[] lengths = new int[batch.size()];
    Arrays.fill(lengths, Long.BYTES * batch.width());
    for (int id = 0; id < batch.width(); id++) {
      Vector column = batch.column(id);
      for (int row = 0; row < lengths.length && column.form().hasBytes(); row++) {
        lengths[row] =
            (int) Math.min(Integer.MAX_VALUE, lengths[row] + Vector.length(column.values()[row]));
      }
    }
    return lengths;
  }

  /**
   * @param lengths of each row, by batch; null if the mean will do
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Cuts(int[] addresses, long mean, int @Nullable [][] lengths) {

    List<Stretch> between(int from, int to) {
      int mostRows = BlockWriter.rowsInABlock(lengths == null ? mean : 1);
      int evenRows = Math.ceilDiv(to - from, Math.ceilDiv(to - from, mostRows));
      List<Stretch> stretches = new ArrayList<>();
      for (int start = from; start < to; start = stretches.getLast().to) {
        int end = Math.min(to, start + evenRows);
        stretches.add(
            lengths == null
                ? new Stretch(start, end, mean * (end - start))
                : measured(lengths, start, end));
      }
      return stretches;
    }

    private Stretch measured(int[][] byBatch, int from, int latestEnd) {
      long bytes = 0;
      int end = from;
      for (; end < latestEnd && bytes < BlockWriter.TARGET_BYTES; end++) {
        bytes += byBatch[BatchList.batchOf(addresses[end])][BatchList.rowOf(addresses[end])];
      }
      return new Stretch(from, end, bytes);
    }
  }
}

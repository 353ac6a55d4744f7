package dev.loadline.processor.internal.ingest.split;

import dev.loadline.processor.source.Records;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads all splits of one set of records. */
public final class SplitReader {

  private SplitReader() {}

  /**
   * Says how many records there were, rejected ones included. It returns, or throws, only once no
   * split is being read. Records that are no {@link BatchSink} get them cell by cell.
   */
  public static long read(Splits splits, Records into) throws IOException {
    SplitQueue queue = new SplitQueue(sinkOf(into));
    try {
      for (Split split = next(splits, queue); split != null; split = next(splits, queue)) {
        queue.add(split);
      }
      return queue.drain();
    } finally {
      queue.cancel();
    }
  }

  /** The same for records that are read already. */
  public static long read(SourceBatch batch, Records into) {
    sinkOf(into).prepare(batch).run();
    return batch.count();
  }

  private static BatchSink sinkOf(Records records) {
    return records instanceof BatchSink own ? own : new CellReplay(records);
  }

  private static @Nullable Split next(Splits splits, SplitQueue queue) throws IOException {
    try {
      return splits.next();
    } catch (IOException | RuntimeException e) {
      // A fault among the earlier records comes first.
      queue.drain();
      throw e;
    }
  }
}

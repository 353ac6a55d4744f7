package dev.loadline.processor.internal.fetch;

import dev.loadline.store.internal.crew.Crew;
import java.util.Optional;

/**
 * Records that a source may also give in batches, which other threads fill. Taking a batch has the
 * effect of giving its records one by one. All methods are for the fetch's thread.
 */
public interface BulkRecords {
  /** The threads that may fill batches. */
  Crew crew();

  /** A batch for about so many bytes of text, or none if the topic needs each record on its own. */
  Optional<RecordBatch> newBatch(int bytes);

  /** Takes the next records, whose lines were counted from {@code firstLine}. */
  void take(RecordBatch batch, long firstLine);
}

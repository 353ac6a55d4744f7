package dev.loadline.store.internal.query;

import dev.loadline.store.Query;
import dev.loadline.store.Table;
import dev.loadline.store.internal.batch.Batch;
import java.util.List;
import java.util.Optional;

/** Works out another node's task on rows that lie here. */
public interface Summarizer {
  /** A larger summary is not sent. */
  long MOST_BYTES = 32 << 20;

  /**
   * Some lists of batches, whose meaning the task gives. It declines a task that it does not
   * understand, that fails, or that takes too long or gives too much.
   *
   * @param tables all that this node has
   */
  Optional<List<List<Batch>>> summarize(byte[] task, List<Table> tables, Query rows);
}

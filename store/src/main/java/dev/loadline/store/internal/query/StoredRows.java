package dev.loadline.store.internal.query;

import dev.loadline.store.Row;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.codec.TableLayout;
import java.util.Iterator;
import java.util.List;

/** A query that also gives its rows as batches, for those who read many of them. */
public interface StoredRows {
  TableLayout layout();

  /** The rows in key order. A column is fetched only once it is asked for. */
  Batches batches();

  /**
   * The same rows, one partition after another, in parts of a few megabytes for threads to share.
   */
  List<Batches> parts();

  /**
   * The columns' combinations, as {@code distinct} gives them, but in bounded memory: they come in
   * parts, and one may come again in a later part.
   */
  Iterator<List<Row>> distinctInParts(List<String> columns);

  /** About how many rows its partitions have, whatever else it asks of a row. It reads none. */
  long estimatedRows();

  /** A few batches from different places among those same rows. Some may be out of date. */
  List<Batch> sample();
}

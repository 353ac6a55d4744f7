package dev.loadline.connectors.internal.parquet;

import dev.hardwood.reader.ColumnReader;
import dev.hardwood.reader.ColumnReaders;
import dev.hardwood.reader.RowGroupPredicate;
import dev.loadline.connectors.internal.files.BadContentException;
import dev.loadline.store.internal.batch.Batch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Some of a file's columns, a batch of rows at a time. They add up to the rows of its footer. */
final class ParquetBatches implements AutoCloseable {

  private final Deque<RowGroupSpans.Span> spans;
  private final Function<RowGroupPredicate, ColumnReaders> starter;
  private final boolean decodes;
  private final Map<Integer, ColumnReader> byColumn = new HashMap<>();
  private @Nullable ColumnReaders readers;

  /** Those of the next span, if it has started to decode. */
  private @Nullable ColumnReaders early;

  private long rowsLeft;

  /**
   * @param starter starts to decode a span
   */
  ParquetBatches(
      List<RowGroupSpans.Span> spans,
      Function<RowGroupPredicate, ColumnReaders> starter,
      long rows) {
    this.spans = new ArrayDeque<>(spans);
    this.starter = starter;
    this.decodes = !spans.isEmpty();
    this.rowsLeft = rows;
  }

  static ParquetBatches withoutCells(long rows) {
    return new ParquetBatches(
        List.of(),
        span -> {
          throw new IllegalStateException("There is nothing to decode.");
        },
        rows);
  }

  /** Moves to the next batch and tells its size, which is 0 after the last. */
  int next() throws BadContentException {
    int size;
    try {
      size = decodes ? decode() : Math.clamp(rowsLeft, 0, Batch.MOST_ROWS);
    } catch (RuntimeException | OutOfMemoryError e) {
      throw ParquetEnvelope.damaged(e);
    }
    rowsLeft -= size;
    if (rowsLeft < 0 || (size == 0 && rowsLeft > 0)) {
      throw ParquetEnvelope.damaged("its columns do not have the rows that its footer counts");
    }
    return size;
  }

  /** How many rows come after this batch. */
  long rowsLeft() {
    return rowsLeft;
  }

  /** The column's part of this batch. */
  ColumnSlice slice(ParquetField.Stored field) throws BadContentException {
    try {
      return new ColumnSlice(
          Objects.requireNonNull(byColumn.get(field.column().columnIndex())), field);
    } catch (RuntimeException | OutOfMemoryError e) {
      throw ParquetEnvelope.damaged(e);
    }
  }

  @Override
  public void close() {
    try (var unused = early) {
      early = null;
      closeSpan();
    }
  }

  private void closeSpan() {
    if (readers != null) {
      readers.close();
      readers = null;
      byColumn.clear();
    }
  }

  private int decode() {
    while (readers == null || !readers.nextBatch()) {
      closeSpan();
      if (spans.isEmpty()) {
        return 0;
      }
      RowGroupSpans.Span span = spans.remove();
      readers = early == null ? starter.apply(span.groups()) : early;
      early = null;
      if (span.isSmall() && !spans.isEmpty() && spans.element().isSmall()) {
        early = starter.apply(spans.element().groups());
      }
      for (int i = 0; i < readers.getColumnCount(); i++) {
        ColumnReader reader = readers.getColumnReader(i);
        byColumn.put(reader.getColumnSchema().columnIndex(), reader);
      }
    }
    return readers.getRecordCount();
  }
}

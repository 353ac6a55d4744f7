package dev.loadline.connectors.internal.parquet;

import dev.hardwood.reader.ColumnReader;
import dev.hardwood.reader.ColumnReaders;
import dev.hardwood.schema.ColumnSchema;
import dev.loadline.connectors.internal.files.BadContentException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Some of a file's columns, a batch of rows at a time. They add up to the rows of its footer. */
final class Batches implements AutoCloseable {

  /** Null if there is nothing to decode. */
  private final @Nullable ColumnReaders readers;

  private final Map<Integer, ColumnReader> byColumn = new HashMap<>();
  private long rowsLeft;

  Batches(@Nullable ColumnReaders readers, long rows) {
    this.readers = readers;
    this.rowsLeft = rows;
    for (int i = 0; readers != null && i < readers.getColumnCount(); i++) {
      ColumnReader reader = readers.getColumnReader(i);
      byColumn.put(reader.getColumnSchema().columnIndex(), reader);
    }
  }

  /** Moves to the next batch and tells its size, which is 0 after the last. */
  int next() throws BadContentException {
    int size;
    try {
      if (readers == null) {
        size = Math.clamp(rowsLeft, 0, Integer.MAX_VALUE);
      } else {
        size = readers.nextBatch() ? readers.getRecordCount() : 0;
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      throw Envelope.damaged(e);
    }
    rowsLeft -= size;
    if (rowsLeft < 0 || (size == 0 && rowsLeft > 0)) {
      throw Envelope.damaged("its columns do not have the rows that its footer counts");
    }
    return size;
  }

  /** The column's part of this batch. */
  Slice slice(Field.Stored field) throws BadContentException {
    ColumnSchema column = field.column();
    try {
      return new Slice(Objects.requireNonNull(byColumn.get(column.columnIndex())), field);
    } catch (RuntimeException | OutOfMemoryError e) {
      throw Envelope.damaged(e);
    }
  }

  @Override
  public void close() {
    if (readers != null) {
      readers.close();
    }
  }
}

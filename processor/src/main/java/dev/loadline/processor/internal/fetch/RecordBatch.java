package dev.loadline.processor.internal.fetch;

import dev.loadline.processor.internal.text.Utf8CellParser;
import dev.loadline.store.internal.codec.EncodedRows;
import java.util.Arrays;

/**
 * Consecutive records of a source, turned straight into rows on any one thread. It takes only a
 * record with which nothing is the matter, whatever came before. The source gives any other the
 * ordinary way, where every error and note is made.
 */
public final class RecordBatch {
  private final ColumnReader[] readers;
  private final Utf8CellParser[] parsers;
  private final int[] fields;
  private final boolean[] nullable;
  private final ScopeBounds bounds;
  private final EncodedRows rows;
  private int[] lines = new int[1024];
  private int size;

  RecordBatch(ChannelColumns columns, EncodedRows rows) {
    readers = columns.readers().toArray(ColumnReader[]::new);
    parsers =
        Arrays.stream(readers).map(each -> each.parser().forUtf8()).toArray(Utf8CellParser[]::new);
    fields = Arrays.stream(readers).mapToInt(ColumnReader::field).toArray();
    nullable = new boolean[readers.length];
    for (int id = 0; id < readers.length; id++) {
      nullable[id] = columns.table().columnsById().get(id).nullable();
    }
    bounds = columns.bounds();
    this.rows = rows;
  }

  /** Says whether it took the record. Once it has not, give it no other. */
  public boolean add(Utf8Record record, int line) {
    for (int id = 0; id < readers.length; id++) {
      int field = fields[id];
      boolean written =
          field == ColumnReader.NO_FIELD
              ? fill(readers[id])
              : parsers[id].parse(
                  record.bytes,
                  record.starts[field],
                  record.ends[field],
                  record.quoted[field],
                  rows);
      if (!written || (!nullable[id] && rows.lastCellIsNull())) {
        return false;
      }
    }
    rows.endRow();
    if (!bounds.admit(rows.get(size))) {
      return false;
    }
    if (size == lines.length) {
      lines = Arrays.copyOf(lines, 2 * size);
    }
    lines[size++] = line;
    return true;
  }

  public int size() {
    return size;
  }

  EncodedRows rows() {
    return rows;
  }

  int line(int index) {
    return lines[index];
  }

  private boolean fill(ColumnReader reader) {
    byte[] fill = reader.fill();
    if (fill != null) {
      rows.restore(fill);
    } else {
      rows.value(null);
    }
    return fill != null || reader.mayLack();
  }
}

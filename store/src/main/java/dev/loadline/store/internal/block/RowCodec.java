package dev.loadline.store.internal.block;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.batch.VectorForm;
import dev.loadline.store.internal.bytes.ByteSink;
import dev.loadline.store.internal.codec.Cells;
import dev.loadline.store.internal.codec.Entry;
import java.util.List;

/** Turns a batch's rows into entries, and back. */
public final class RowCodec {

  private RowCodec() {}

  /** The entries as a batch. A column that they lack is null. */
  public static Batch toBatch(List<Entry> entries, BlockSchema schema) {
    Vector[] columns = schema.newVectors(entries.size());
    boolean[] deleted = null;
    for (int row = 0; row < entries.size(); row++) {
      Entry entry = entries.get(row);
      int at = entry.from();
      for (Vector column : columns) {
        if (at < entry.end()) {
          at = readCell(entry.bytes(), at, column);
        } else {
          column.addNull();
        }
      }
      if (entry.deleted()) {
        deleted = deleted == null ? new boolean[entries.size()] : deleted;
        deleted[row] = true;
      }
    }
    return Batch.of(columns, deleted);
  }

  /** A row as an entry, whose bytes it appends to the sink. */
  public static Entry toEntry(Batch batch, int row, int keySize, ByteSink out) {
    int from = out.size();
    for (int id = 0; id < keySize; id++) {
      writeCell(out, batch.column(id), row, true);
    }
    int keyEnd = out.size();
    int end = keyEnd;
    boolean deleted = batch.isDeleted(row);
    for (int id = keySize; id < batch.width() && !deleted; id++) {
      Vector column = batch.column(id);
      writeCell(out, column, row, false);
      end = column.isNull(row) ? end : out.size();
    }
    out.truncate(end);
    return new Entry(out.array(), from, keyEnd, end, deleted);
  }

  /** The key cells of a row's first columns. */
  public static byte[] key(Batch batch, int row, int columns) {
    ByteSink key = new ByteSink(48);
    for (int id = 0; id < columns; id++) {
      writeCell(key, batch.column(id), row, true);
    }
    return key.toArray();
  }

  static void writeCell(ByteSink out, Vector column, int row, boolean inKey) {
    long value = column.values()[row];
    if (column.isNull(row)) {
      out.put(Cells.NULL);
      return;
    }
    switch (column.form()) {
      case INTEGER -> Cells.putInteger(out, value);
      case TIME, WIDE -> writeNumber(out, column.form(), value, column.extras()[row]);
      case REAL -> Cells.putReal(out, column.realAt(row), inKey);
      case TEXT ->
          Cells.putText(out, column.bytes(), Vector.start(value), Vector.end(value), inKey);
      case ARRAY -> Cells.putSized(out, column.bytes(), Vector.start(value), Vector.end(value));
    }
  }

  static void writeNumber(ByteSink out, VectorForm form, long value, long extra) {
    if (form == VectorForm.TIME) {
      Cells.putTime(out, value, (int) extra);
    } else if (form == VectorForm.INTEGER || extra == value >> 63) {
      Cells.putInteger(out, value);
    } else {
      Cells.putInteger(out, Vector.wide(extra, value));
    }
  }

  /** Gives the cell's end. */
  private static int readCell(byte[] bytes, int at, Vector column) {
    int end = Cells.end(bytes, at);
    if (bytes[at] == Cells.NULL) {
      column.addNull();
      return end;
    }
    switch (column.form()) {
      case INTEGER -> column.integer(Cells.integer(bytes, at, end));
      case REAL -> column.real(Cells.real(bytes, at));
      case TIME, WIDE -> {
        if (column.form() == VectorForm.WIDE && end - at <= Long.BYTES) {
          column.integer(Cells.integer(bytes, at, end));
        } else {
          column.value(Cells.read(bytes, at, column.type()));
        }
      }
      case TEXT, ARRAY -> {
        if (bytes[at] == Cells.KEY_TEXT) {
          byte[] utf8 = Cells.keyText(bytes, at, end);
          column.text(utf8, 0, utf8.length);
        } else {
          column.text(bytes, Cells.contentStart(bytes, at), end);
        }
      }
    }
    return end;
  }
}

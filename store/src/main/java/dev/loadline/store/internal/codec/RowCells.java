package dev.loadline.store.internal.codec;

import dev.loadline.store.ColumnType;
import org.jspecify.annotations.Nullable;

/** Finds the cells of one row after another, each row in a single walk. */
public final class RowCells {
  private static final byte[] TRAILING_NULL = {Cells.NULL};

  private final TableLayout layout;
  private final int first;

  /** By id, and one more for the last cell's end. From the row's end on, they are that end. */
  private final int[] starts;

  private byte[] bytes = {};
  private int end;

  /** Only the columns with these ids can be asked for. */
  public RowCells(TableLayout layout, int... columns) {
    this.layout = layout;
    int lowest = layout.keySize();
    int highest = -1;
    for (int id : columns) {
      lowest = Math.min(lowest, id);
      highest = Math.max(highest, id);
    }
    first = lowest < layout.keySize() ? 0 : layout.keySize();
    starts = new int[Math.max(first, highest + 1) + 1];
  }

  public void moveTo(Entry row) {
    bytes = row.bytes();
    end = row.end();
    int at = first == 0 ? row.from() : row.keyEnd();
    starts[first] = at;
    for (int id = first + 1; id < starts.length; id++) {
      at = at < end ? Cells.end(bytes, at) : end;
      starts[id] = at;
    }
  }

  public @Nullable Object read(int column) {
    ColumnType type = layout.columnsById().get(column).type();
    return isNull(column) ? null : Cells.read(bytes, starts[column], type);
  }

  public boolean isNull(int column) {
    return starts[column] == end || bytes[starts[column]] == Cells.NULL;
  }

  /** Whether an int, a long or an unscaled decimal can be had from {@link #integer}. */
  public boolean fitsLong(int column) {
    return starts[column + 1] - starts[column] <= Long.BYTES;
  }

  public long integer(int column) {
    return Cells.integer(bytes, starts[column], starts[column + 1]);
  }

  public double real(int column) {
    return Cells.real(bytes, starts[column]);
  }

  /** Adds the cell's bytes. Those of two rows are equal only if their values are. */
  void copy(int column, CellIndex.Words out) {
    if (starts[column] == end) {
      out.add(TRAILING_NULL, 0, 1);
    } else {
      out.add(bytes, starts[column], starts[column + 1]);
    }
  }
}

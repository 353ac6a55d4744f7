package dev.loadline.store.internal.codec;

import dev.loadline.store.internal.value.CellWriter;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Rows of one table, encoded back to back as their cells come. A row gives a cell for each column,
 * in the order of the ids.
 */
public final class EncodedRows implements CellWriter {
  private final TableLayout layout;
  private final int keySize;
  private final ByteSink bytes;
  private int[] keyEnds = new int[256];
  private int[] ends = new int[256];
  private int size;

  // Of the row that is being written.
  private int column;
  private int keyEnd;
  private int lastValueEnd;

  public EncodedRows(TableLayout layout, int capacity) {
    this.layout = layout;
    keySize = layout.keySize();
    bytes = new ByteSink(capacity);
  }

  @Override
  public void value(@Nullable Object value) {
    if (value == null) {
      bytes.put(Cells.NULL);
      column++;
    } else {
      Cells.put(bytes, layout.columnsById().get(column).type().convert(value), column < keySize);
      endCell();
    }
  }

  @Override
  public void text(char[] chars, int offset, int length) {
    value(new String(chars, offset, length));
  }

  /** A string, in UTF-8 that the caller has checked. */
  public void text(byte[] utf8, int from, int to) {
    Cells.putText(bytes, utf8, from, to, column < keySize);
    endCell();
  }

  @Override
  public void integer(long number) {
    Cells.putInteger(bytes, number);
    endCell();
  }

  @Override
  public void real(double number) {
    Cells.putReal(bytes, number, column < keySize);
    endCell();
  }

  @Override
  public void time(long epochSecond, int nano) {
    Cells.putTime(bytes, epochSecond, nano);
    endCell();
  }

  /** A cell that {@link RowBuilder#save} gave for this column, and that is not null. */
  public void restore(byte[] saved) {
    bytes.put(saved, 0, saved.length);
    endCell();
  }

  public boolean lastCellIsNull() {
    return lastValueEnd != bytes.size();
  }

  /** Ends the row, whose key has no null. */
  public void endRow() {
    if (size == ends.length) {
      keyEnds = Arrays.copyOf(keyEnds, 2 * size);
      ends = Arrays.copyOf(ends, 2 * size);
    }
    bytes.truncate(lastValueEnd);
    keyEnds[size] = keyEnd;
    ends[size++] = lastValueEnd;
    column = 0;
  }

  /** Forgets all rows, whose entries must no longer be in use. */
  public void clear() {
    bytes.truncate(0);
    size = 0;
    column = 0;
    lastValueEnd = 0;
  }

  /** A row that has ended. */
  public Entry get(int index) {
    return new Entry(
        bytes.array(), index == 0 ? 0 : ends[index - 1], keyEnds[index], ends[index], false);
  }

  private void endCell() {
    lastValueEnd = bytes.size();
    if (++column == keySize) {
      keyEnd = lastValueEnd;
    }
  }
}

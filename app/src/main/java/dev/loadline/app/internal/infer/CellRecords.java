package dev.loadline.app.internal.infer;

import dev.loadline.processor.source.Header;
import dev.loadline.processor.source.Records;
import dev.loadline.store.internal.text.Spaces;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Holds a record's cells until it ends, since those of a rejected one say nothing. */
abstract class CellRecords implements Records {

  /** A cell with no value that a column could take. */
  enum NoValue {
    ABSENT,
    EMPTY,
    UNFIT
  }

  /** A cell that came as text, not as a value. */
  record Written(String text) {}

  private final Object[] cells;

  CellRecords(Header header) {
    cells = new Object[header.fields().size()];
    Arrays.fill(cells, NoValue.ABSENT);
  }

  /** Takes a cell for each field. The array is used again. */
  abstract void record(Object[] cells, long line);

  @Override
  public void text(int field, char[] chars, int offset, int length, boolean quoted) {
    int from = Spaces.skipLeading(chars, offset, offset + length);
    int to = Spaces.skipTrailing(chars, from, offset + length);
    cells[field] = from == to ? NoValue.EMPTY : new Written(new String(chars, from, to - from));
  }

  @Override
  public void value(int field, @Nullable Object value) {
    cells[field] = value == null ? NoValue.EMPTY : value;
  }

  @Override
  public void unfit(int field, String problem) {
    cells[field] = NoValue.UNFIT;
  }

  @Override
  public void endRecord(long line) {
    record(cells, line);
    Arrays.fill(cells, NoValue.ABSENT);
  }

  @Override
  public void reject(long line, String reason) {
    Arrays.fill(cells, NoValue.ABSENT);
  }

  @Override
  public void add(@Nullable Object... values) {
    for (int field = 0; field < values.length; field++) {
      value(field, values[field]);
    }
    endRecord(0);
  }

  @Override
  public void note(String text) {}

  @Override
  public void end(String checksum) {}
}

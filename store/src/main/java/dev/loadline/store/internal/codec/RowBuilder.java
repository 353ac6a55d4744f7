package dev.loadline.store.internal.codec;

import dev.loadline.store.Column;
import dev.loadline.store.Row;
import dev.loadline.store.internal.value.ArrayRow;
import dev.loadline.store.internal.value.CellWriter;
import dev.loadline.store.internal.value.Names;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Encodes one row after another, from cells given in any order. A cell not given is null. */
public final class RowBuilder {

  private final TableLayout layout;
  private final ByteSink cells = new ByteSink(256);
  private final Cell[] byId;
  private final int keySize;

  // Rows that follow one another mostly have the same columns.
  private List<String> lastNames = List.of();
  private int[] lastIds = {};

  public RowBuilder(TableLayout layout) {
    this.layout = layout;
    keySize = layout.keySize();
    byId = new Cell[layout.columnsById().size()];
    Arrays.setAll(byId, id -> new Cell(layout.columnsById().get(id), id < layout.keySize()));
  }

  /** Encodes a whole row, or throws an {@link IllegalArgumentException} that names the column. */
  public Entry encode(Row row) {
    clear();
    List<String> names = row.columns();
    int[] ids = idsOf(names);
    for (int i = 0; i < ids.length; i++) {
      Object value = row instanceof ArrayRow array ? array.at(i) : row.get(names.get(i));
      byId[ids[i]].converted(value == null ? null : layout.convert(ids[i], value));
    }
    Optional<Column> missing = firstMissing(false);
    if (missing.isPresent()) {
      throw new IllegalArgumentException(
          "%s.%s cannot be null, but is in the row %s."
              .formatted(
                  layout.table(),
                  missing.get().name(),
                  Names.printable(Names.shortened(row.toString()))));
    }
    ByteSink bytes = new ByteSink(cells.size() + byId.length);
    writeKey(bytes);
    int keyEnd = bytes.size();
    writeRest(bytes);
    return new Entry(bytes.array(), 0, keyEnd, bytes.size(), false);
  }

  private int[] idsOf(List<String> names) {
    if (!Objects.equals(names, lastNames)) {
      int[] ids = new int[names.size()];
      Arrays.setAll(ids, i -> layout.idOf(names.get(i)));
      lastIds = ids;
      lastNames = List.copyOf(names);
    }
    return lastIds;
  }

  public void clear() {
    cells.truncate(0);
    for (Cell cell : byId) {
      cell.end = cell.start;
    }
  }

  public CellWriter cell(int column) {
    return byId[column];
  }

  public @Nullable Object get(int column) {
    Cell cell = byId[column];
    return cell.isNull() ? null : Cells.read(cells.array(), cell.start, cell.column.type());
  }

  /** The cell's bytes, for {@link #holds} and {@link #restore} on later rows. */
  public byte[] save(int column) {
    return Arrays.copyOfRange(cells.array(), byId[column].start, byId[column].end);
  }

  public boolean holds(int column, byte[] saved) {
    Cell cell = byId[column];
    return !cell.isNull()
        && Arrays.equals(cells.array(), cell.start, cell.end, saved, 0, saved.length);
  }

  public void restore(int column, byte[] saved) {
    int start = cells.size();
    cells.put(saved, 0, saved.length);
    byId[column].began(start);
  }

  /** The first column that is null but may not be. A deletion needs its key only. */
  public Optional<Column> firstMissing(boolean keyOnly) {
    for (int id = 0; id < (keyOnly ? keySize : byId.length); id++) {
      if (byId[id].isNull() && !byId[id].column.nullable()) {
        return Optional.of(byId[id].column);
      }
    }
    return Optional.empty();
  }

  private void writeCell(int column, ByteSink out) {
    Cell cell = byId[column];
    if (cell.isNull()) {
      out.put(Cells.NULL);
    } else {
      out.put(cells.array(), cell.start, cell.end);
    }
  }

  public void writeKey(ByteSink out) {
    for (int id = 0; id < keySize; id++) {
      writeCell(id, out);
    }
  }

  /** Writes the cells after the key, less the trailing nulls. */
  public void writeRest(ByteSink out) {
    int last = byId.length - 1;
    while (last >= keySize && byId[last].isNull()) {
      last--;
    }
    for (int id = keySize; id <= last; id++) {
      writeCell(id, out);
    }
  }

  private final class Cell implements CellWriter {

    private final Column column;
    private final boolean inKey;
    private int start;
    private int end;

    Cell(Column column, boolean inKey) {
      this.column = column;
      this.inKey = inKey;
    }

    @Override
    public void value(@Nullable Object value) {
      converted(value == null ? null : column.type().convert(value));
    }

    private void converted(@Nullable Object value) {
      int at = cells.size();
      if (value != null) {
        Cells.put(cells, value, inKey);
      }
      began(at);
    }

    @Override
    public void text(char[] chars, int offset, int length) {
      int at = cells.size();
      if (Cells.putAscii(cells, chars, offset, length, inKey)) {
        began(at);
      } else {
        value(new String(chars, offset, length));
      }
    }

    @Override
    public void integer(long number) {
      int at = cells.size();
      Cells.putInteger(cells, number);
      began(at);
    }

    @Override
    public void real(double number) {
      int at = cells.size();
      Cells.putReal(cells, number, inKey);
      began(at);
    }

    @Override
    public void time(long epochSecond, int nano) {
      int at = cells.size();
      Cells.putTime(cells, epochSecond, nano);
      began(at);
    }

    private void began(int at) {
      start = at;
      end = cells.size();
    }

    private boolean isNull() {
      return start == end;
    }
  }
}

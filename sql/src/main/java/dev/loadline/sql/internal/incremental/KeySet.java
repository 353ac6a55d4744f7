package dev.loadline.sql.internal.incremental;

import static java.util.Objects.requireNonNull;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.aggregate.GroupTable;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Some combinations of values for some of a step's columns, which select the rows that have one.
 * Null is a value like any other. A combination may be there more than once.
 */
final class KeySet {
  /** With no column, every row has the one combination that there is. */
  static final KeySet ALL = new KeySet(new int[0], new Vector[0], 1);

  static final KeySet NONE = new KeySet(new int[0], new Vector[0], 0);

  private static final int MOST_KEYS = 1 << 17;
  private static final int MOST_BYTES = 32 << 20;

  /** Repeats among so few do not matter. */
  private static final int FEW = 64;

  private final int[] columns;
  private final Vector[] cells;
  private final int size;
  private @Nullable GroupTable table;

  private KeySet(int[] columns, Vector[] cells, int size) {
    this.columns = columns;
    this.cells = cells;
    this.size = size;
  }

  static KeySet of(int[] columns, Vector[] cells, int size) {
    return size == 0 ? NONE : columns.length == 0 ? ALL : new KeySet(columns, cells, size);
  }

  static KeySet of(int column, Vector cells) {
    return of(new int[] {column}, new Vector[] {cells}, cells.size());
  }

  static KeySet of(int column, ColumnType type, Collection<?> values) {
    Vector cells = new Vector(type, values.size());
    values.forEach(cells::value);
    return of(column, cells);
  }

  /** The keys of these groups. */
  static KeySet of(int[] columns, GroupTable table, int[] groups) {
    Vector[] cells = new Vector[columns.length];
    Arrays.setAll(cells, i -> table.key(i, groups, groups.length));
    return of(columns, cells, groups.length);
  }

  /** The combinations that the rows have, or {@link #ALL} if they are too many. */
  static KeySet of(int[] columns, Batches rows) {
    Batch first = rows.next();
    if (first == null) {
      return NONE;
    }
    Vector[] cells = cells(first, columns);
    Batch next = rows.next();
    if (next == null && first.size() <= FEW) {
      return of(columns, cells, first.size());
    }
    GroupTable table = tableFor(cells, first.size());
    for (; next != null; next = rows.next()) {
      table.add(cells(next, columns), next.size());
      if (table.size() > MOST_KEYS || table.heapBytes() > MOST_BYTES) {
        return ALL;
      }
    }
    return of(columns, table, IntStream.range(0, table.size()).toArray());
  }

  static Vector[] cells(Batch batch, int[] columns) {
    Vector[] cells = new Vector[columns.length];
    for (int i = 0; i < cells.length; i++) {
      cells[i] = batch.column(columns[i]);
    }
    return cells;
  }

  static GroupTable tableFor(Vector[] cells, int rows) {
    GroupTable table = new GroupTable(Stream.of(cells).map(Vector::type).toList());
    table.add(cells, rows);
    return table;
  }

  boolean isAll() {
    return size > 0 && columns.length == 0;
  }

  boolean isEmpty() {
    return size == 0;
  }

  int size() {
    return size;
  }

  int width() {
    return columns.length;
  }

  int[] columns() {
    return columns;
  }

  boolean has(int column) {
    return cells(column) != null;
  }

  @Nullable Vector cells(int column) {
    for (int i = 0; i < columns.length; i++) {
      if (columns[i] == column) {
        return cells[i];
      }
    }
    return null;
  }

  /** A column's different values that are of its type, in order. */
  List<Object> values(int column, ColumnType type) {
    Vector all = requireNonNull(cells(column));
    Set<Object> values = new TreeSet<>(Values::compare);
    for (int row = 0; row < size; row++) {
      Object value = all.get(row);
      if (value != null
          && !(type.equals(ColumnType.INT) && all.values()[row] != (int) all.values()[row])) {
        values.add(type.convert(value));
      }
    }
    return List.copyOf(values);
  }

  /** The same values for other columns. One whose place is -1 is left out, which selects more. */
  KeySet moved(IntUnaryOperator place) {
    int[] places = new int[columns.length];
    Vector[] kept = new Vector[columns.length];
    int count = 0;
    for (int i = 0; i < columns.length; i++) {
      places[count] = place.applyAsInt(columns[i]);
      kept[count] = cells[i];
      count += places[count] < 0 ? 0 : 1;
    }
    return of(Arrays.copyOf(places, count), Arrays.copyOf(kept, count), size);
  }

  /** Keys that select the rows of both, and perhaps more. */
  KeySet union(KeySet other) {
    if (isEmpty() || other.isEmpty()) {
      return isEmpty() ? other : this;
    }
    int[] shared = Arrays.stream(columns).filter(other::has).toArray();
    return of(shared, Batches.of(List.of(asBatch(), other.asBatch())));
  }

  /** The combinations that also have one of the values, which are for one column. */
  KeySet within(KeySet values) {
    if (isEmpty() || values.width() == 0) {
      return values.isAll() ? this : NONE;
    }
    if (!has(values.columns[0])) {
      return times(values);
    }
    int[] found = values.find(asBatch());
    Batch rows = asBatch().filter(row -> found[row] >= 0);
    return of(columns, cells(rows, columns), rows.size());
  }

  /** Each combination with each of the other's, which are for other columns. */
  KeySet times(KeySet other) {
    int count = Math.multiplyExact(size, other.size);
    int[] own = IntStream.range(0, count).map(i -> i / other.size).toArray();
    int[] others = IntStream.range(0, count).map(i -> i % other.size).toArray();
    return of(
        IntStream.concat(Arrays.stream(columns), Arrays.stream(other.columns)).toArray(),
        Stream.concat(
                Stream.of(cells).map(each -> each.select(own, 0, count)),
                Stream.of(other.cells).map(each -> each.select(others, 0, count)))
            .toArray(Vector[]::new),
        count);
  }

  private Batch asBatch() {
    int width = Arrays.stream(columns).max().orElse(0) + 1;
    return new Batch(size, width, column -> requireNonNull(cells(column)), null);
  }

  /** For each row a number that is negative unless the row is selected. */
  int[] find(Batch rows) {
    return table().find(cells(rows, columns), rows.size());
  }

  List<Batches> select(List<Batches> parts) {
    return isAll() ? parts : isEmpty() ? List.of() : filter(parts, true);
  }

  List<Batches> reject(List<Batches> parts) {
    return isAll() ? List.of() : isEmpty() ? parts : filter(parts, false);
  }

  private List<Batches> filter(List<Batches> parts, boolean wanted) {
    // It is built here, since the parts are read on other threads.
    GroupTable known = table();
    List<Batches> filtered = new ArrayList<>(parts.size());
    for (Batches part : parts) {
      filtered.add(
          part.map(
              batch -> {
                int[] found = known.find(cells(batch, columns), batch.size());
                return batch.filter(row -> (found[row] >= 0) == wanted);
              }));
    }
    return filtered;
  }

  private GroupTable table() {
    if (table == null) {
      table = tableFor(cells, size);
    }
    return table;
  }
}

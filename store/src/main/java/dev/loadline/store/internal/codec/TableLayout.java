package dev.loadline.store.internal.codec;

import dev.loadline.store.Column;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.internal.bytes.ByteSink;
import dev.loadline.store.internal.type.BadValueException;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.value.Values;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How one table's rows are stored. A column's id is its cell's place in the row: the key's columns
 * come first, and a new column goes last. A row leaves out its trailing nulls, so adding a column
 * changes no stored row, and equal rows have equal bytes under every schema version.
 */
public final class TableLayout {

  private final int id;
  private final int schemaVersion;
  private final Table table;
  private final List<Column> columnsById;
  private final List<ColumnType> types;
  private final List<String> declaredNames;
  private final Map<String, Integer> ids = new HashMap<>();
  private final int partitionId;

  public TableLayout(int id, int schemaVersion, Table table, List<String> namesById) {
    this.id = id;
    this.schemaVersion = schemaVersion;
    this.table = table;
    columnsById = namesById.stream().map(table::column).toList();
    types = columnsById.stream().map(Column::type).toList();
    declaredNames = table.columnNames();
    namesById.forEach(name -> ids.put(name, ids.size()));
    partitionId = table.partitionBy().map(namesById::indexOf).orElse(-1);
  }

  /** The same ids and types under other names. */
  public TableLayout renamed(String name, UnaryOperator<String> columns) {
    Table.Builder renamed =
        Table.named(name).key(table.key().stream().map(columns).toArray(String[]::new));
    for (Column column : table.columns()) {
      renamed.column(columns.apply(column.name()), column.type());
      if (!column.nullable()) {
        renamed.notNull(columns.apply(column.name()));
      }
    }
    table.partitionBy().map(columns).ifPresent(renamed::partitionBy);
    if (table.publishesChanges()) {
      renamed.publishChanges();
    }
    return new TableLayout(
        id,
        schemaVersion,
        renamed.build(),
        columnsById.stream().map(Column::name).map(columns).toList());
  }

  TableLayout under(int version) {
    return new TableLayout(id, version, table, columnsById.stream().map(Column::name).toList());
  }

  public int id() {
    return id;
  }

  public int schemaVersion() {
    return schemaVersion;
  }

  public Table table() {
    return table;
  }

  public List<Column> columnsById() {
    return columnsById;
  }

  /** By id. */
  public List<ColumnType> types() {
    return types;
  }

  public int keySize() {
    return table.key().size();
  }

  /** The column's id, or an {@link IllegalArgumentException} that suggests the nearest name. */
  public int idOf(String column) {
    Integer known = ids.get(column);
    return known != null ? known : Objects.requireNonNull(ids.get(table.column(column).name()));
  }

  /** The partition column's id, or -1. */
  public int partitionId() {
    return partitionId;
  }

  /** Whether listing the partitions one after the other gives the rows in key order. */
  public boolean partitionsFollowKeyOrder() {
    return partitionId <= 0;
  }

  /** The value in the column's Java type, or an exception whose message names the column. */
  public Object convert(int column, Object value) {
    try {
      return columnsById.get(column).type().convert(value);
    } catch (BadValueException e) {
      throw new IllegalArgumentException(
          table + "." + columnsById.get(column).name() + ": " + e.getMessage() + ".", e);
    }
  }

  /** The bytes of a key, or of its first columns. */
  public byte[] keyPrefix(List<?> values) {
    ByteSink key = new ByteSink(32);
    for (int column = 0; column < values.size(); column++) {
      Cells.put(key, convert(column, values.get(column)), true);
    }
    return key.toArray();
  }

  /** The bytes of a whole key. */
  public byte[] key(@Nullable Object... values) {
    if (values.length != keySize() || Arrays.asList(values).contains(null)) {
      throw new IllegalArgumentException(
          "A key of %s is a value for each of %s, not %s."
              .formatted(
                  table,
                  table.key(),
                  "[" + Names.list(Arrays.stream(values).map(Values::text).toList()) + "]"));
    }
    return keyPrefix(Arrays.asList(values));
  }

  public Partition partitionOf(Entry entry) {
    if (partitionId < 0) {
      return Partition.firstOf(id);
    }
    int start = cellStart(entry, partitionId);
    return new Partition(
        id, Arrays.copyOfRange(entry.bytes(), start, Cells.end(entry.bytes(), start)));
  }

  /** The partition for a value of the partition column. */
  public Partition partitionFor(Object value) {
    ByteSink cell = new ByteSink(16);
    Cells.put(cell, convert(partitionId, value), true);
    return new Partition(id, cell.toArray());
  }

  /** The partition column's value in a partition of this table, which must have that column. */
  public Object valueOf(Partition partition) {
    return Objects.requireNonNull(
        Cells.read(partition.cell(), 0, columnsById.get(partitionId).type()));
  }

  /** Where the column's cell starts in the entry's bytes; the entry's end for a trailing null. */
  private int cellStart(Entry entry, int column) {
    boolean inKey = column < keySize();
    int at = inKey ? entry.from() : entry.keyEnd();
    for (int skip = inKey ? column : column - keySize(); skip > 0 && at < entry.end(); skip--) {
      at = Cells.end(entry.bytes(), at);
    }
    return at;
  }

  public @Nullable Object read(Entry entry, int column) {
    int at = cellStart(entry, column);
    return at < entry.end() ? Cells.read(entry.bytes(), at, columnsById.get(column).type()) : null;
  }

  /** One cell's bytes, for any value that the column's type converts. */
  public byte[] cell(int column, Object value) {
    ByteSink cell = new ByteSink(16);
    Cells.put(cell, convert(column, value), column < keySize());
    return cell.toArray();
  }

  /** The entry as a row that decodes a cell when it is asked for. */
  public Row row(Entry entry) {
    return new Row() {
      @Override
      public List<String> columns() {
        return declaredNames;
      }

      @Override
      public @Nullable Object get(String column) {
        return read(entry, idOf(column));
      }
    };
  }
}

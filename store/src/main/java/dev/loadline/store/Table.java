package dev.loadline.store;

import dev.loadline.store.internal.value.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The definition of a table: typed columns, of which some make up the key. */
public final class Table {

  /** A block counts its columns in two bytes, and a load that spills adds one. */
  private static final int MOST_COLUMNS = 65_534;

  private final String name;
  private final List<Column> columns;
  private final List<String> columnNames;
  private final List<String> key;
  private final @Nullable String partitionBy;
  private final boolean publishesChanges;
  private final boolean frozen;

  private Table(Builder builder) {
    name = builder.name;
    key = builder.key;
    partitionBy = builder.partitionBy;
    publishesChanges = builder.publishesChanges;
    frozen = builder.frozen;
    columns =
        builder.columns.stream()
            .map(
                column ->
                    key.contains(column.name()) || builder.notNull.contains(column.name())
                        ? new Column(column.name(), column.type(), false)
                        : column)
            .toList();
    columnNames = columns.stream().map(Column::name).toList();
  }

  public static Builder named(String name) {
    return new Builder(name);
  }

  public String name() {
    return name;
  }

  public List<Column> columns() {
    return columns;
  }

  public List<String> columnNames() {
    return columnNames;
  }

  /** The key's columns, in the order in which they sort the rows. */
  public List<String> key() {
    return key;
  }

  /** The key column whose values cut the table into slices that are cheap to replace and unload. */
  public Optional<String> partitionBy() {
    return Optional.ofNullable(partitionBy);
  }

  /** Whether the journal also keeps the rows that each operation overwrites or removes. */
  public boolean publishesChanges() {
    return publishesChanges;
  }

  /** See {@link Builder#frozen}. */
  public boolean isFrozen() {
    return frozen;
  }

  public Optional<Column> findColumn(String column) {
    int index = columnNames.indexOf(column);
    return index < 0 ? Optional.empty() : Optional.of(columns.get(index));
  }

  /** The named column, or an {@link IllegalArgumentException} that suggests the nearest name. */
  public Column column(String column) {
    return findColumn(column)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "Table %s has no column %s.%s"
                        .formatted(name, Names.quote(column), Names.hint(column, columnNames()))));
  }

  @Override
  public String toString() {
    return name;
  }

  /** Collects a definition, and checks it in {@link #build}. */
  public static final class Builder {

    private final String name;
    private final List<Column> columns = new ArrayList<>();
    private final Set<String> notNull = new HashSet<>();
    private List<String> key = List.of();
    private @Nullable String partitionBy;
    private boolean publishesChanges;
    private boolean frozen;

    private Builder(String name) {
      this.name = name;
    }

    public Builder column(String column, ColumnType type) {
      columns.add(new Column(column, type, true));
      return this;
    }

    /** Sets the key. Its columns are never null. */
    public Builder key(String... keyColumns) {
      key = List.of(keyColumns);
      return this;
    }

    public Builder notNull(String... requiredColumns) {
      notNull.addAll(List.of(requiredColumns));
      return this;
    }

    public Builder partitionBy(String keyColumn) {
      partitionBy = keyColumn;
      return this;
    }

    public Builder publishChanges() {
      publishesChanges = true;
      return this;
    }

    /** Says that its rows are meant to stay as they are, so that its trigger may be removed. */
    public Builder frozen() {
      frozen = true;
      return this;
    }

    /** The table, or an {@link IllegalArgumentException} that says what is wrong with it. */
    public Table build() {
      Table table = new Table(this);
      require(Names.isPlain(name), "needs a name without control characters or outer spaces.");
      require(
          columns.size() <= MOST_COLUMNS,
          "has "
              + columns.size()
              + " columns, and the limit is 65,534. Split it, or hold numbers in a double[].");
      Set<String> seen = new HashSet<>();
      for (Column column : columns) {
        String quoted = Names.quote(column.name());
        require(Names.isPlain(column.name()), "cannot have a column named " + quoted + ".");
        require(
            seen.add(Names.fold(column.name())),
            "has the column " + quoted + " twice. Names must differ in more than letter case.");
      }
      notNull.forEach(table::column);
      require(!key.isEmpty(), "needs a key: the columns that tell its rows apart.");
      require(Set.copyOf(key).size() == key.size(), "names a column twice in its key.");
      for (String column : key) {
        require(
            table.column(column).type().kind() != ColumnType.Kind.DOUBLE_ARRAY,
            "cannot have the double[] column " + column + " in its key.");
      }
      if (partitionBy != null) {
        require(
            key.contains(table.column(partitionBy).name()),
            "is partitioned by " + partitionBy + ", which must be one of its key columns.");
      }
      return table;
    }

    private void require(boolean holds, String otherwise) {
      if (!holds) {
        throw new IllegalArgumentException("Table " + Names.printable(name) + " " + otherwise);
      }
    }
  }
}

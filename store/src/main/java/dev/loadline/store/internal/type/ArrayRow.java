package dev.loadline.store.internal.type;

import dev.loadline.store.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row over an array that nobody else holds, for rows that share one short list of columns. */
public final class ArrayRow extends Row {
  private final List<String> columns;
  private final @Nullable Object[] values;

  /** The list must be unmodifiable, and have a name for each value. */
  public ArrayRow(List<String> columns, @Nullable Object... values) {
    this.columns = columns;
    this.values = values;
  }

  /** Any row's values in the order of its columns. The caller must not change them. */
  public static @Nullable Object[] valuesOf(Row row) {
    return switch (row) {
      case ArrayRow own -> own.values;
      case MapRow map -> map.values().values().toArray();
      default -> row.columns().stream().map(row::get).toArray();
    };
  }

  @Override
  public List<String> columns() {
    return columns;
  }

  /** The value of the column at this place, which the caller must not change. */
  public @Nullable Object at(int index) {
    return values[index];
  }

  @Override
  public @Nullable Object get(String column) {
    int index = columns.indexOf(column);
    if (index < 0) {
      throw MapRow.lacking(this, column);
    }
    return MapRow.unshared(values[index]);
  }
}

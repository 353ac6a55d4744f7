package dev.loadline.sql.internal.catalog;

import dev.loadline.store.ColumnType;

/**
 * The type of a parameter, a result or a column of the catalog.
 *
 * @param isList whether a value is any number of such values, which is held as text
 */
public record ValueType(ColumnType type, boolean isList) {
  public static ValueType of(ColumnType type) {
    return new ValueType(type, false);
  }

  public boolean isArray() {
    return isList || type.kind() == ColumnType.Kind.DOUBLE_ARRAY;
  }

  /** That of its elements, if it is an array. */
  public PostgresType postgres() {
    return PostgresType.of(type);
  }

  public int oid() {
    return postgres().oid(isArray());
  }
}

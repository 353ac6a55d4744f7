package dev.loadline.it.oracle;

import dev.loadline.store.ColumnType;
import java.util.List;

/**
 * The types of random values. Each has few values, so that they meet in joins and groups. Doubles
 * are multiples of a power of two, which PostgreSQL adds without rounding.
 */
@SuppressWarnings("ImmutableEnumChecker")
enum SampleType {
  INT("INTEGER", "int", "1", "2", "0", "3", "-1", "4", "7", "-5"),
  LONG("BIGINT", "long", "1", "2", "0", "-3", "5000000000", "-4294967295"),
  DECIMAL("DECIMAL(20,2)", "decimal(20,2)", "1.00", "2.50", "0.00", "-0.01", "-2.50", "98765.43"),
  DOUBLE("DOUBLE PRECISION", "double", "1", "2.5", "0", "-0.25", "-2.5", "1024.125", "3"),
  TEXT("VARCHAR", "string", "a", "b", "", "ab", "B", "a b ", "é", "ｚ", "😀", "a%"),
  BOOL("BOOLEAN", "boolean", "true", "false"),
  DATE("DATE", "date", "2026-01-30", "2026-01-31", "2026-02-01", "2024-02-29", "1969-12-31"),
  TIME(
      "TIMESTAMP",
      "timestamp",
      "2026-01-31 00:00:00",
      "2026-01-31 23:59:59.999999",
      "2026-02-01 12:30:00.5",
      "1969-12-31 06:00:01"),
  INSTANT(
      "TIMESTAMP WITH ⟨LOCAL ⟩TIME ZONE",
      "instant",
      "2026-01-31 00:00:00",
      "2026-02-01 12:30:00.000001",
      "2025-12-31 23:00:00"),
  VECTOR("DOUBLE PRECISION ARRAY", "double[]", "1,2,3", "0.5,-4,2", "0,0,0", "-1,8,0.25");

  /** Those that can be compared and sorted, with the commonest more than once. */
  static final List<SampleType> SCALARS =
      List.of(INT, INT, INT, INT, TEXT, TEXT, LONG, DECIMAL, DOUBLE, BOOL, DATE, TIME, INSTANT);

  final String sql;
  final ColumnType column;
  final List<String> values;

  SampleType(String sql, String column, String... values) {
    this.sql = sql;
    this.column = ColumnType.parse(column);
    this.values = List.of(values);
  }

  String literal(String value) {
    return switch (this) {
      case INT, DECIMAL -> value.startsWith("-") ? "(" + value + ")" : value;
      case BOOL -> value;
      case LONG, DOUBLE -> "CAST(" + value + " AS " + sql + ")";
      case TEXT -> "'" + value + "'⟦::text⟧";
      case DATE, TIME -> sql + " '" + value + "'";
      case INSTANT -> "CAST(TIMESTAMP '" + value + "' AS " + sql + ")";
      case VECTOR -> "CAST(ARRAY[" + value + "] AS " + sql + ")";
    };
  }

  /** The value as a source would have it. */
  Object cell(String value) {
    return switch (this) {
      case TIME -> value.replace(' ', 'T');
      case INSTANT -> value.replace(' ', 'T') + "Z";
      case VECTOR ->
          List.of(value.split(",", -1)).stream().mapToDouble(Double::parseDouble).toArray();
      default -> value;
    };
  }
}

package dev.loadline.it.oracle;

import static java.util.stream.Collectors.joining;

import dev.loadline.store.Row;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Either engine's rows, each as a text in which equal values read alike. */
record ResultTable(List<String> rows) {

  static ResultTable of(List<Row> rows) {
    return new ResultTable(
        rows.stream().map(row -> line(row.columns().stream().map(row::get))).toList());
  }

  static ResultTable ofValues(List<List<?>> rows) {
    return new ResultTable(rows.stream().map(row -> line(row.stream())).toList());
  }

  static ResultTable of(ResultSet result) throws SQLException {
    List<String> types = new ArrayList<>();
    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
      types.add(result.getMetaData().getColumnTypeName(i));
    }
    List<String> rows = new ArrayList<>();
    while (result.next()) {
      StringJoiner row = new StringJoiner(", ", "(", ")");
      for (int i = 1; i <= types.size(); i++) {
        row.add(text(value(result, i, types.get(i - 1))));
      }
      rows.add(row.toString());
    }
    return new ResultTable(rows);
  }

  /** How these rows differ from PostgreSQL's, if they do. */
  Optional<String> differenceFrom(ResultTable expected, boolean isOrdered) {
    if (rows.equals(expected.rows)) {
      return Optional.empty();
    }
    Map<String, Integer> surplus = new TreeMap<>();
    rows.forEach(row -> surplus.merge(row, 1, Integer::sum));
    expected.rows.forEach(row -> surplus.merge(row, -1, Integer::sum));
    if (surplus.values().stream().allMatch(count -> count == 0)) {
      return isOrdered ? Optional.of("The rows are in another order.") : Optional.empty();
    }
    return Optional.of(
        "Loadline has %s rows, PostgreSQL %s. Too many: %s. Missing: %s."
            .formatted(rows.size(), expected.rows.size(), some(surplus, 1), some(surplus, -1)));
  }

  private static List<String> some(Map<String, Integer> surplus, int sign) {
    return surplus.keySet().stream().filter(row -> surplus.get(row) * sign > 0).limit(4).toList();
  }

  private static @Nullable Object value(ResultSet result, int column, String type)
      throws SQLException {
    Object value = result.getObject(column);
    return value == null
        ? null
        : switch (type) {
          case "date" -> result.getObject(column, LocalDate.class);
          case "timestamp" -> result.getObject(column, LocalDateTime.class);
          case "timestamptz" -> result.getObject(column, OffsetDateTime.class).toInstant();
          default -> value instanceof Array array ? array.getArray() : value;
        };
  }

  private static String line(Stream<?> values) {
    return values.map(ResultTable::text).collect(joining(", ", "(", ")"));
  }

  private static String text(@Nullable Object value) {
    return switch (value) {
      case null -> "NULL";
      case String text -> "'" + text + "'";
      case BigDecimal number -> number.stripTrailingZeros().toPlainString();
      case Double number when Double.isFinite(number) -> text(BigDecimal.valueOf(number));
      case double[] vector -> line(Arrays.stream(vector).boxed());
      case Object[] array -> line(Arrays.stream(array));
      default -> value.toString();
    };
  }
}

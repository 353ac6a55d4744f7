package dev.loadline.store.internal.rocks;

import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.internal.value.Values;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** What a table should hold: a sorted map of its rows. */
final class ModelTable {
  final Table table;
  private final Map<Object[], Row> rows =
      new TreeMap<>((left, right) -> Arrays.compare(left, right, Values::compare));

  ModelTable(Table table) {
    this.table = table;
  }

  /** A copy under this definition, which may have more columns. */
  ModelTable as(Table wider) {
    ModelTable copy = new ModelTable(wider);
    rows.values().forEach(copy::put);
    return copy;
  }

  ModelTable copy() {
    return where(row -> true);
  }

  ModelTable where(Predicate<Row> test) {
    ModelTable copy = new ModelTable(table);
    copy.rows.putAll(rows);
    copy.rows.values().removeIf(test.negate());
    return copy;
  }

  /** The rows that the other lacks or holds differently. */
  ModelTable minus(ModelTable other) {
    return where(row -> !row.equals(other.find(keyOf(row))));
  }

  void put(Row row) {
    Map<String, Object> values = row.toMap();
    table.columnNames().forEach(column -> values.putIfAbsent(column, null));
    table.key().forEach(column -> values.replace(column, -0.0, 0.0));
    rows.put(keyOf(row), Row.from(values));
  }

  void remove(Row row) {
    rows.remove(keyOf(row));
  }

  Row find(Object[] key) {
    return rows.get(key);
  }

  Object[] keyOf(Row row) {
    return table.key().stream().map(row::get).toArray();
  }

  List<Row> rows() {
    return List.copyOf(rows.values());
  }
}

package dev.loadline.it.oracle;

import static java.util.stream.Collectors.joining;

import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table that both engines have. Tables share some names of columns, for USING and NATURAL. One
 * whose key starts with the day {@code d} is partitioned by it.
 */
record SampleTable(String name, List<String> key, Map<String, SampleType> columns) {

  static final SampleTable A =
      of(
          "a",
          2,
          "d DATE, id INT, k INT, x INT, s TEXT, m DECIMAL, f DOUBLE, p BOOL, t TIME, z INSTANT, n LONG, v VECTOR");
  static final SampleTable B = of("b", 1, "k INT, y INT, g TEXT, r DECIMAL, w DOUBLE");
  static final SampleTable C = of("c", 2, "d DATE, k LONG, u INT, o DOUBLE");
  static final SampleTable E = of("e", 1, "g TEXT, k INT, y INT, q BOOL");
  static final List<SampleTable> ALL = List.of(B, A, C, E);

  /** With a gap, and over the end of a month. */
  static final List<LocalDate> DAYS =
      Stream.of(0, 1, 2, 4, 5).map(LocalDate.parse("2026-01-30")::plusDays).toList();

  private static SampleTable of(String name, int keyColumns, String declaration) {
    Map<String, SampleType> columns = new LinkedHashMap<>();
    for (String column : declaration.split(", ", -1)) {
      String[] words = column.split(" ", -1);
      columns.put(words[0], SampleType.valueOf(words[1]));
    }
    return new SampleTable(name, List.copyOf(columns.keySet()).subList(0, keyColumns), columns);
  }

  boolean isPartitioned() {
    return key.contains("d");
  }

  Table declaration() {
    Table.Builder table = Table.named(name).key(key.toArray(String[]::new));
    columns.forEach((column, type) -> table.column(column, type.column));
    return (isPartitioned() ? table.partitionBy("d") : table).build();
  }

  String creation() {
    return new TwoDialects(
            "CREATE TEMPORARY TABLE %s (%s, PRIMARY KEY (%s))"
                .formatted(
                    name,
                    columns.entrySet().stream()
                        .map(column -> column.getKey() + " " + column.getValue().sql)
                        .collect(joining(", ")),
                    String.join(", ", key)))
        .postgres();
  }

  /** Up to so many rows of one day, with ids below a bound, and no key twice. */
  List<Row> rows(SplittableRandom random, LocalDate day, int count, int ids) {
    Map<List<Object>, Row> rows = new LinkedHashMap<>();
    int nulls = List.of(0, 15, 15, 50).get(random.nextInt(4));
    for (int i = 0; i < count; i++) {
      Map<String, @Nullable Object> cells = new LinkedHashMap<>();
      columns.forEach(
          (column, type) ->
              cells.put(
                  column,
                  switch (column) {
                    case "d" -> day;
                    case "id" -> random.nextInt(ids);
                    default ->
                        !key.contains(column) && random.nextInt(100) < nulls
                            ? null
                            : type.column.convert(value(column, random));
                  }));
      Row row = Row.from(cells);
      List<Object> identity = new ArrayList<>();
      key.forEach(column -> identity.add(row.get(column)));
      rows.put(identity, row);
    }
    return List.copyOf(rows.values());
  }

  private Object value(String column, SplittableRandom random) {
    SampleType type = columns.get(column);
    if (column.equals("k")) {
      return random.nextInt(6);
    }
    if (type == SampleType.DOUBLE && random.nextInt(40) == 0) {
      return column.equals("o") ? Double.NaN : -0.0;
    }
    // The first values are the commonest.
    return type.cell(
        type.values.get(
            random.nextInt(1 + random.nextInt(type.values.size() * 2)) % type.values.size()));
  }
}

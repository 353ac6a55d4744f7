package dev.loadline.it.oracle;

import static java.util.stream.Collectors.joining;

import dev.loadline.it.oracle.Visible.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Makes one random trigger, in one of the shapes that a strategy is for, or near to one. */
final class TriggerGenerator {

  /** Each keeps at most one row for each of {@code a}'s. A table's alias starts with its name. */
  private static final List<String> JOINS =
      List.of(
          "a JOIN b ON b.k = a.k",
          "a LEFT JOIN b ON a.k = b.k",
          "a JOIN b USING (k)",
          "b RIGHT JOIN a USING (k)",
          "b JOIN a ON a.x = b.k AND a.k <> b.y",
          "a LEFT JOIN b ON a.k + 1 = b.k AND b.y > 0",
          "a JOIN e ON e.g = a.s",
          "a JOIN b USING (k) JOIN e USING (g)",
          "a LEFT JOIN b ON a.k = b.k LEFT JOIN e ON e.g = b.g",
          "a LEFT JOIN b ON a.k = b.k JOIN e ON e.g = a.s",
          "a JOIN c USING (d, k)",
          "a LEFT JOIN c ON c.d = a.d AND c.k = a.k",
          "a LEFT JOIN b USING (k) LEFT JOIN c USING (d, k)",
          "a LEFT JOIN a a2 ON a2.id = a.id AND a2.d = a.d - INTERVAL '1' DAY",
          "a JOIN a a2 ON a2.id = a.id AND a.d = a2.d + INTERVAL '1' DAY",
          "a LEFT JOIN c ON c.k = a.k AND c.d = a.d + INTERVAL '2' DAY");

  /** These may repeat a row of {@code a}, or have none, so they are only grouped. */
  private static final List<String> WIDER_JOINS =
      List.of(
          "a JOIN e ON e.k = a.k",
          "a LEFT JOIN e ON e.k = a.k",
          "a JOIN c ON c.k = a.k",
          "a FULL JOIN c USING (d, k)",
          "a RIGHT JOIN b USING (k)",
          "a FULL JOIN b USING (k) FULL JOIN e USING (k)");

  private static final List<String> SUBQUERIES =
      List.of(
          "EXISTS (SELECT 1 FROM b b9 WHERE b9.k = a.k AND b9.y > 0)",
          "NOT EXISTS (SELECT 1 FROM c c9 WHERE c9.d = a.d AND c9.k = a.k)",
          "a.k IN (SELECT k FROM e)",
          "a.x NOT IN (SELECT y FROM b)",
          "a.x >= (SELECT max(u) FROM c c9 WHERE c9.d = a.d)",
          "a.d = (SELECT max(d) FROM a)");

  private static final List<String> ROW_KEY = List.of("a.d", "a.id");

  private final ExpressionGenerator expressions = new QueryGenerator(Map.of()).expressions;

  /** Its columns are {@code k1}, {@code k2} and so on for the key, and then the values. */
  record Derived(String sql, int keys, boolean isPartitioned) {}

  Derived trigger(Choices c) {
    int shape = c.below(10);
    Choices source = c.part();
    String from =
        !source.percent(shape >= 6 ? 20 : 60)
            ? "a"
            : source.among(shape < 4 && source.percent(25) ? WIDER_JOINS : JOINS);
    Visible row = visible(from);
    List<String> conditions = new ArrayList<>();
    Choices filter = c.part();
    if (filter.percent(35)) {
      conditions.add(
          filter.percent(25)
              ? filter.among(SUBQUERIES)
              : expressions.condition(row, filter.part()));
    }
    String rows = " FROM " + from + (conditions.isEmpty() ? "" : " WHERE " + conditions.getFirst());
    Choices rest = c.part();
    return switch (shape) {
      case 0, 1, 2, 3 -> grouped(rows, row, !from.matches(".*(FULL|RIGHT) JOIN [bce].*"), rest);
      case 4, 5 -> byRow(rows, List.of(value(row, rest.part()), value(row, rest.part())), rest);
      case 6, 7 -> topRows(rows, row, rest);
      default -> byRow(rows, List.of(overDays(row, rest.part())), rest);
    };
  }

  private Derived grouped(String rows, Visible row, boolean hasDays, Choices c) {
    List<String> keys = new ArrayList<>();
    boolean byDay = !c.percent(35) && hasDays;
    if (byDay) {
      keys.add("a.d");
    }
    Choices by = c.part();
    for (int i = by.below(3); i > 0; i--) {
      Term key = expressions.column(row, by.part());
      if (key.type() != SampleType.DOUBLE) {
        keys.add(
            "coalesce(%s, %s)"
                .formatted(key.sql(), key.type().literal(key.type().values.getFirst())));
      }
    }
    if (!keys.isEmpty() && c.percent(8)) {
      return new Derived(
          "SELECT DISTINCT " + list(keys, List.of()) + rows, keys.size(), byDay && !c.percent(25));
    }
    List<String> values = new ArrayList<>();
    Choices aggregates = c.part();
    for (int i = aggregates.below(3); i >= 0; i--) {
      values.add(expressions.anyAggregate(row, aggregates.part()).sql());
    }
    String group = keys.isEmpty() ? "" : " GROUP BY " + String.join(", ", keys);
    Choices having = c.part();
    if (having.percent(20)) {
      Term total = expressions.anyAggregate(row, having.part());
      group +=
          " HAVING "
              + total.sql()
              + " >= "
              + total.type().literal(having.part().among(total.type().values));
    }
    return new Derived(
        "SELECT " + list(keys.isEmpty() ? List.of("1") : keys, values) + rows + group,
        Math.max(1, keys.size()),
        byDay && !c.percent(25));
  }

  private static Derived byRow(String rows, List<String> values, Choices c) {
    return new Derived("SELECT " + list(ROW_KEY, values) + rows, 2, !c.percent(25));
  }

  /** The latest row for a key, or its first few by some value. */
  private Derived topRows(String rows, Visible row, Choices c) {
    String by = c.among("a.id", "a.id", "a.d", "a.k", "a.d, a.s", "a.s, a.p");
    String order =
        c.percent(50)
            ? expressions.column(row, c.part()).sql() + ExpressionGenerator.direction(c.part())
            : "a.d DESC";
    String function = c.among("row_number()", "row_number()", "rank()", "dense_rank()");
    String place =
        "%s OVER (PARTITION BY %s ORDER BY %s%s)"
            .formatted(function, by, order, function.startsWith("row") ? ", a.d, a.id" : "");
    String kept = c.among(" = 1", " = 1", " <= 2", " < 4", " = 2");
    boolean byId = by.equals("a.id") && function.startsWith("row") && kept.startsWith(" =");
    String list =
        byId
            ? list(List.of("a.id"), List.of("a.d", value(row, c.part())))
            : list(ROW_KEY, List.of(value(row, c.part())));
    String columns = byId ? "k1, v1, v2" : "k1, k2, v1";
    String nested =
        "SELECT %s%s FROM (SELECT %s, %s AS place%s) ranked WHERE place%s"
            .formatted(columns, "%s", list, place, rows, kept);
    String sql =
        c.percent(50)
            ? nested.replaceFirst("%s", c.among("", ", place"))
            : "⟨SELECT %s%s QUALIFY %s%s⟩⟦%s⟧"
                .formatted(list, rows, place, kept, nested.replaceFirst("%s", ""));
    return new Derived(sql, byId ? 1 : 2, !byId && !c.percent(25));
  }

  /** LAG, running totals and their like, or any window. */
  private String overDays(Visible row, Choices c) {
    if (c.percent(20)) {
      return expressions.window(row, ROW_KEY, c.part()).sql();
    }
    String window =
        c.among(
            "PARTITION BY a.id ORDER BY a.d",
            "PARTITION BY a.id ORDER BY a.d",
            "PARTITION BY a.k ORDER BY a.d, a.id",
            "PARTITION BY a.id ORDER BY a.d DESC",
            "ORDER BY a.d, a.id");
    Choices call = c.part();
    if (c.percent(50)) {
      return "%s(%s%s) OVER (%s)"
          .formatted(
              call.among("lag", "lag", "lead"),
              value(row, call.part()),
              call.among("", "", ", 2"),
              window);
    }
    String frame =
        c.among(
            "",
            "",
            " ROWS UNBOUNDED PRECEDING",
            " ROWS 1 PRECEDING",
            " ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING");
    return expressions.framed(row, window + frame, call).sql();
  }

  private String value(Visible row, Choices c) {
    return expressions.any(row, 1, c).sql();
  }

  private static String list(List<String> keys, List<String> values) {
    return IntStream.range(0, keys.size() + values.size())
        .mapToObj(
            i ->
                i < keys.size()
                    ? keys.get(i) + " AS k" + (i + 1)
                    : values.get(i - keys.size()) + " AS v" + (i - keys.size() + 1))
        .collect(joining(", "));
  }

  private static Visible visible(String from) {
    List<Term> terms = new ArrayList<>();
    for (String alias : List.of("a", "a2", "b", "c", "e")) {
      if (List.of(from.split(" ", -1)).contains(alias)) {
        SampleTable.ALL.stream()
            .filter(table -> alias.startsWith(table.name()))
            .forEach(
                table ->
                    table
                        .columns()
                        .forEach((name, type) -> terms.add(new Term(alias + "." + name, type))));
      }
    }
    return new Visible(terms, List.of(), 10_000, 0);
  }
}

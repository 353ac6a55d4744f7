package dev.loadline.it.oracle;

import static dev.loadline.it.oracle.SampleType.INT;
import static dev.loadline.it.oracle.SampleType.LONG;
import static java.util.stream.Collectors.joining;

import dev.loadline.it.oracle.FromGenerator.From;
import dev.loadline.it.oracle.Visible.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes one random statement, in {@link TwoDialects}. It has only one right answer. */
final class QueryGenerator {

  final ExpressionGenerator expressions = new ExpressionGenerator(this);
  private final FromGenerator tables;
  private int names;

  /**
   * @param rows at most how many it gives
   */
  record Select(String sql, double rows, boolean isOrdered) {}

  /** The clauses from FROM to HAVING, and what the select list may use after them. */
  private record Body(String sql, Visible visible, List<String> identity, double rows) {}

  QueryGenerator(Map<SampleTable, Integer> sizes) {
    tables = new FromGenerator(this, expressions, sizes);
  }

  Select statement(Choices c) {
    Visible nothing = Visible.nothing(2);
    Choices query = c.part();
    if (c.percent(6)) {
      From from = tables.from(nothing, query.part());
      return new Select(
          "SELECT * FROM " + from.sql() + where(from.within(nothing), query.part()),
          from.rows(),
          false);
    }
    Choices columns = c.part();
    return query(
        Stream.generate(() -> columns.among(SampleType.SCALARS))
            .limit(1 + columns.below(3))
            .toList(),
        nothing,
        query);
  }

  /** Its columns are {@code c1}, {@code c2} and so on. */
  Select query(List<SampleType> types, Visible around, Choices c) {
    int kind = c.below(100);
    Select query = select(types, around, c.part());
    Choices more = c.part();
    if (kind >= 90) {
      for (int i = more.percent(25) ? 2 : 1; i > 0; i--) {
        Select other = select(types, around, more.part());
        String operator = more.among(" UNION ", " INTERSECT ", " EXCEPT ") + more.among("", "ALL ");
        query =
            new Select(query.sql() + operator + other.sql(), query.rows() + other.rows(), false);
      }
    } else if (kind >= 86 && query.rows() < 1000) {
      query = usedTwice(query, more);
    }
    Choices order = c.part();
    if (!order.percent(around.nesting() == 2 ? 30 : 10)) {
      return query;
    }
    String by =
        IntStream.rangeClosed(1, types.size())
            .mapToObj(i -> order.among("", "c") + i + ExpressionGenerator.direction(order.part()))
            .collect(joining(", ", " ORDER BY ", ""));
    String limit =
        order.among("", " LIMIT 1", " LIMIT 3", " LIMIT 2 OFFSET 1", " OFFSET 2", " LIMIT 0");
    return new Select(query.sql() + by + limit, query.rows(), true);
  }

  /** A query with one column and at most one row. */
  String scalar(SampleType type, Visible around, Choices c) {
    int kind = c.below(10);
    if (kind == 9) {
      return "SELECT " + expressions.of(type, around, 2, c.part());
    }
    if (kind >= 6) {
      return select(List.of(type), around, c.part()).sql()
          + " ORDER BY 1"
          + ExpressionGenerator.direction(c.part())
          + " LIMIT 1";
    }
    From from = tables.from(around, c.part());
    Visible row = from.within(around);
    return "SELECT %s FROM %s%s"
        .formatted(expressions.aggregate(type, row, c.part()), from.sql(), where(row, c.part()));
  }

  private Select usedTwice(Select query, Choices c) {
    String name = "w" + ++names;
    String use =
        c.among(
            "SELECT * FROM %1$s",
            "SELECT * FROM %1$s UNION ALL SELECT * FROM %1$s",
            "SELECT * FROM %1$s WHERE c1 IN (SELECT c1 FROM %1$s)",
            "SELECT l.* FROM %1$s l WHERE EXISTS (SELECT 1 FROM %1$s r WHERE r.c1 < l.c1)");
    return new Select(
        "WITH " + name + " AS (" + query.sql() + ") " + use.formatted(name),
        2 * query.rows(),
        false);
  }

  private Select select(List<SampleType> types, Visible around, Choices c) {
    From from = tables.from(around, c.part());
    Visible row = from.within(around);
    Body body =
        new Body(" FROM " + from.sql() + where(row, c.part()), row, from.identity(), from.rows());
    Choices grouping = c.part();
    if (grouping.percent(30)) {
      body = grouped(body, types, grouping);
    }
    Choices windows = c.part();
    Visible visible = body.visible();
    List<Term> preferred = new ArrayList<>();
    String qualify = "";
    if (windows.percent(18)) {
      // Two windows could each number equal rows in another order.
      Term window = expressions.window(visible, body.identity(), windows.part());
      if (windows.percent(25)) {
        qualify =
            expressions.condition(new Visible(List.of(window), List.of(), 1, 0), windows.part());
        qualify = qualify.contains(" OVER ") ? qualify : "";
      } else {
        preferred.add(window);
      }
      if (windows.percent(30)) {
        preferred.add(expressions.window(visible, List.of(), windows.part()));
      }
    }
    List<String> items = new ArrayList<>();
    for (SampleType type : types) {
      items.add(item(type, visible, preferred, c.part()) + " AS c" + (items.size() + 1));
    }
    String select = c.percent(12) ? "SELECT DISTINCT " : "SELECT ";
    String list = String.join(", ", items);
    if (qualify.isEmpty() && types.size() > 1 && c.percent(6)) {
      String order = types.size() > 2 ? "c2 DESC, c3" : "c2 DESC";
      return new Select(
          "SELECT * FROM (SELECT DISTINCT ON (c1) %s%s ORDER BY c1, %s) firsts"
              .formatted(list, body.sql(), order),
          body.rows(),
          false);
    }
    if (qualify.isEmpty()) {
      return new Select(select + list + body.sql(), body.rows(), false);
    }
    String columns =
        IntStream.rangeClosed(1, types.size()).mapToObj(i -> "c" + i).collect(joining(", "));
    return new Select(
        "%s⟦%s FROM (SELECT %s AS kept, ⟧%s%s⟨ QUALIFY %3$s⟩⟦) qualified WHERE kept⟧"
            .formatted(select, columns, qualify, list, body.sql()),
        body.rows(),
        false);
  }

  /** Shows the next of the preferred values, if there is one. */
  private String item(SampleType type, Visible visible, List<Term> preferred, Choices c) {
    if (preferred.isEmpty()) {
      return expressions.of(type, visible, 2, c);
    }
    Term term = preferred.removeFirst();
    if (term.type() == type) {
      return term.sql();
    }
    if (term.type() == LONG && type == INT) {
      return "CAST(" + term.sql() + " % 1000 AS INTEGER)";
    }
    return "CASE WHEN %s > %s THEN %s END"
        .formatted(
            term.sql(),
            ExpressionGenerator.literal(term.type(), c.part()),
            expressions.of(type, visible, 0, c.part()));
  }

  private String where(Visible row, Choices c) {
    List<String> conditions = new ArrayList<>();
    Choices correlation = c.part();
    if (correlation.percent(60)) {
      FromGenerator.equality(row.own(), row.outer(), correlation).ifPresent(conditions::add);
    }
    Choices join = c.part();
    if (join.percent(12)) {
      FromGenerator.equality(row.own(), row.own(), join).ifPresent(conditions::add);
    }
    Choices filter = c.part();
    if (filter.percent(50)) {
      conditions.add(expressions.condition(row, filter.part()));
    }
    return conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions);
  }

  private Body grouped(Body body, List<SampleType> types, Choices c) {
    Visible row = body.visible();
    List<Term> keys = new ArrayList<>();
    Choices by = c.part();
    for (int i = by.below(4); i > 0; i--) {
      Term key = expressions.column(row, by.part());
      if (key.type() == INT && by.percent(20)) {
        key = new Term("(" + key.sql() + " % 2)", INT);
      }
      String name = key.name();
      if (keys.stream().noneMatch(other -> other.name().equals(name))) {
        keys.add(key);
      }
    }
    List<Term> terms = new ArrayList<>(keys);
    List<String> identity = new ArrayList<>(keys.stream().map(Term::sql).toList());
    String list = String.join(", ", identity);
    String clause = keys.isEmpty() ? "" : " GROUP BY " + list;
    Choices sets = c.part();
    if (!keys.isEmpty() && sets.percent(25)) {
      clause =
          sets.among(
                  " GROUP BY ROLLUP (%1$s)",
                  " GROUP BY CUBE (%1$s)",
                  " GROUP BY GROUPING SETS ((%1$s), ())",
                  " GROUP BY GROUPING SETS ((%2$s), (%1$s))",
                  " GROUP BY %2$s, ROLLUP (%1$s)")
              .formatted(list, keys.getLast().sql());
      terms.add(new Term("grouping(" + list + ")⟦::bigint⟧", LONG));
      identity.add(terms.getLast().sql());
    }
    for (SampleType type : types) {
      terms.add(new Term(expressions.aggregate(type, row, c.part()), type));
    }
    terms.add(expressions.anyAggregate(row, c.part()));
    Visible group = row.with(terms);
    Choices having = c.part();
    if (having.percent(30)) {
      clause += " HAVING " + expressions.condition(group, having.part());
    }
    return new Body(body.sql() + clause, group, identity, body.rows());
  }
}

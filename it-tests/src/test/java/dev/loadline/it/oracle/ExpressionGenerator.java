package dev.loadline.it.oracle;

import static dev.loadline.it.oracle.SampleType.BOOL;
import static dev.loadline.it.oracle.SampleType.DECIMAL;
import static dev.loadline.it.oracle.SampleType.DOUBLE;
import static dev.loadline.it.oracle.SampleType.INT;
import static dev.loadline.it.oracle.SampleType.LONG;
import static dev.loadline.it.oracle.SampleType.SCALARS;
import static dev.loadline.it.oracle.SampleType.VECTOR;
import static java.util.stream.Collectors.joining;

import dev.loadline.it.oracle.Visible.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Random expressions, aggregates and windows, whose values the rows alone decide. */
final class ExpressionGenerator {

  private static final Pattern HOLE = Pattern.compile("\\{([^}]*)}");
  private static final Pattern AGAIN = Pattern.compile("\\$(\\d)");
  private static final List<String> BOUNDS =
      List.of(
          "UNBOUNDED PRECEDING AND CURRENT ROW",
          "UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING",
          "CURRENT ROW AND UNBOUNDED FOLLOWING",
          "1 PRECEDING AND CURRENT ROW",
          "2 PRECEDING AND 1 FOLLOWING",
          "3 PRECEDING AND 1 PRECEDING",
          "1 FOLLOWING AND 2 FOLLOWING");

  private final QueryGenerator queries;

  ExpressionGenerator(QueryGenerator queries) {
    this.queries = queries;
  }

  String of(SampleType type, Visible visible, int depth, Choices c) {
    int kind = c.below(100);
    if (type == VECTOR || kind < (type == BOOL ? 5 : 45) || depth <= (type == BOOL ? -1 : 0)) {
      return leaf(type, visible, c.part());
    }
    if (kind >= (type == BOOL ? 78 : 88) && visible.nesting() > 0) {
      return subquery(type, visible, c);
    }
    return fill(c.among(Forms.SCALARS.get(type)), type, visible, depth - 1, "", c);
  }

  String condition(Visible visible, Choices c) {
    return of(BOOL, visible, 2, c);
  }

  Term any(Visible visible, int depth, Choices c) {
    SampleType type = typeOf(visible, c.part());
    return new Term(of(type, visible, depth, c.part()), type);
  }

  /** A value of the query's own row, which is never a constant. */
  Term column(Visible visible, Choices c) {
    return c.named(
        visible.own().stream().filter(term -> term.type() != VECTOR).toList(), Term::sql);
  }

  String aggregate(SampleType type, Visible visible, Choices c) {
    Visible row = visible.ownOnly();
    Choices filter = c.part();
    if (type == LONG && filter.percent(10)) {
      return "sum(10 / %1$s) FILTER (WHERE %1$s <> 0)⟦::bigint⟧"
          .formatted(leaf(INT, row, filter.part()));
    }
    String suffix =
        filter.percent(20)
            ? " FILTER (WHERE " + condition(row.withoutSubqueries(), filter.part()) + ")"
            : "";
    Visible arguments = c.percent(10) ? row : row.withoutSubqueries();
    return fill(c.among(Forms.AGGREGATES.get(type)), type, arguments, 1, suffix, c);
  }

  Term anyAggregate(Visible visible, Choices c) {
    SampleType type = c.percent(50) ? c.among(SCALARS) : LONG;
    return new Term(aggregate(type, visible, c.part()), type);
  }

  /**
   * @param identity values that put the rows in one order, or none if only windows that treat ties
   *     alike will do
   */
  Term window(Visible visible, List<String> identity, Choices c) {
    Visible row = visible.withoutSubqueries();
    List<String> partition = new ArrayList<>();
    Choices parts = c.part();
    for (int i = parts.below(3); i > 0; i--) {
      partition.add(column(row, parts.part()).sql());
    }
    Term sorted = column(row, c.part());
    String by = partition.isEmpty() ? "" : "PARTITION BY " + String.join(", ", partition) + " ";
    String order = by + "ORDER BY " + sorted.sql() + direction(c.part());
    String total = order + identity.stream().map(each -> ", " + each).collect(joining());
    Term value = any(row, 1, c.part());
    Choices call = c.part();
    // Without a bound before it or after it, a frame takes the square of the rows' time.
    List<String> bounds = new ArrayList<>(BOUNDS);
    if (visible.rows() > 1000) {
      bounds.remove(2);
    }
    String frame = " BETWEEN " + c.among(bounds);
    return switch (c.below(identity.isEmpty() ? 5 : 10)) {
      case 0 -> new Term(call.among("rank()", "dense_rank()") + over(order), LONG);
      case 1 -> framed(row, by.strip(), call);
      case 2 -> framed(row, order, call);
      case 3 ->
          framed(
              row,
              order + (sorted.type() == INT && visible.rows() < 1000 ? " RANGE" + frame : ""),
              call);
      case 4 ->
          new Term(
              "(floor(%s%s * 64) / 64)"
                  .formatted(call.among("percent_rank()", "cume_dist()"), over(order)),
              DOUBLE);
      case 5, 6 ->
          new Term(
              call.among("row_number()", "row_number()", "ntile(3)") + over(total) + "⟦::bigint⟧",
              LONG);
      case 7 -> framed(row, total + " ROWS" + frame, call);
      case 8 -> {
        String rest = call.among("", ", 2", ", 0", ", 1, " + literal(value.type(), call.part()));
        yield new Term(
            call.among("lag(", "lead(") + value.sql() + rest + ")" + over(total), value.type());
      }
      default ->
          new Term(
              call.among("first_value(%s)", "last_value(%s)", "nth_value(%s, 2)")
                      .formatted(value.sql())
                  + over(total + call.among("", " ROWS" + frame)),
              value.type());
    };
  }

  static String direction(Choices c) {
    return c.among("", "", " DESC", " DESC", " NULLS FIRST", " DESC NULLS LAST");
  }

  static String literal(SampleType type, Choices c) {
    return c.percent(8) ? "CAST(NULL AS " + type.sql + ")" : type.literal(c.among(type.values));
  }

  /** Mostly one that a visible value has. */
  private static SampleType typeOf(Visible visible, Choices c) {
    List<Term> terms = visible.own().stream().filter(term -> term.type() != VECTOR).toList();
    return terms.isEmpty() || c.percent(25) ? c.among(SCALARS) : c.named(terms, Term::sql).type();
  }

  Term framed(Visible row, String window, Choices c) {
    SampleType type = c.percent(50) ? c.among(SCALARS) : LONG;
    String form =
        c.among(
                Forms.AGGREGATES.get(type).stream()
                    .filter(each -> !each.contains("ORDER BY"))
                    .toList())
            .replace("{|DISTINCT }", "");
    return new Term(fill(form, type, row, 1, over(window), c), type);
  }

  private static String over(String window) {
    return " OVER (" + window + ")";
  }

  private static String leaf(SampleType type, Visible visible, Choices c) {
    List<Term> own = visible.own().stream().filter(term -> term.type() == type).toList();
    List<Term> outer = visible.outer().stream().filter(term -> term.type() == type).toList();
    List<Term> terms = (c.percent(30) || own.isEmpty()) && !outer.isEmpty() ? outer : own;
    return c.percent(12) || terms.isEmpty()
        ? literal(type, c.part())
        : c.named(terms, Term::sql).sql();
  }

  private String subquery(SampleType type, Visible visible, Choices c) {
    Visible inside = visible.inside();
    if (type != BOOL) {
      return "(" + queries.scalar(type, inside, c.part()) + ")";
    }
    Term left = any(visible.withoutSubqueries(), 1, c.part());
    if (c.percent(8)) {
      Term next = any(visible.withoutSubqueries(), 0, c.part());
      return "((%s, %s) %s (%s))"
          .formatted(
              left.sql(),
              next.sql(),
              c.among("IN", "NOT IN"),
              queries.query(List.of(left.type(), next.type()), inside, c.part()).sql());
    }
    String rows = "(" + queries.query(List.of(left.type()), inside, c.part()).sql() + ")";
    return switch (c.below(3)) {
      case 0 -> "(" + c.among("EXISTS ", "NOT EXISTS ") + rows + ")";
      case 1 -> "(" + left.sql() + c.among(" IN ", " NOT IN ") + rows + ")";
      default ->
          "(%s %s %s %s)"
              .formatted(
                  left.sql(),
                  c.among("=", "<>", "<", "<=", ">", ">="),
                  c.among("ANY", "ALL"),
                  rows);
    };
  }

  private String fill(
      String form, SampleType result, Visible visible, int depth, String suffix, Choices c) {
    SampleType any = typeOf(visible, c.part());
    List<String> operands = new ArrayList<>();
    String filled =
        HOLE.matcher(form)
            .replaceAll(
                hole -> {
                  String name = hole.group(1);
                  if (name.equals("?") || name.contains("|")) {
                    return Matcher.quoteReplacement(
                        name.equals("?") ? suffix : c.among(name.split("\\|", -1)));
                  }
                  SampleType type =
                      switch (name.replace("'", "")) {
                        case "T" -> result;
                        case "U" -> any;
                        case "N" -> c.among(List.of(INT, LONG, DECIMAL, DOUBLE));
                        case String named -> SampleType.valueOf(named);
                      };
                  operands.add(
                      name.startsWith("'")
                          ? literal(type, c.part())
                          : of(type, visible, depth, c.part()));
                  return Matcher.quoteReplacement(operands.getLast());
                });
    return AGAIN
        .matcher(filled)
        .replaceAll(
            again -> Matcher.quoteReplacement(operands.get(Integer.parseInt(again.group(1)) - 1)));
  }
}

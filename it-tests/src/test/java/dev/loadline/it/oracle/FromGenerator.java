package dev.loadline.it.oracle;

import static dev.loadline.it.oracle.SampleType.DOUBLE;
import static dev.loadline.it.oracle.SampleType.INT;
import static dev.loadline.it.oracle.SampleType.LONG;
import static dev.loadline.it.oracle.SampleType.VECTOR;
import static java.util.stream.Collectors.joining;

import dev.loadline.it.oracle.Visible.Term;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Random FROM clauses, of a size that both engines answer quickly. */
final class FromGenerator {

  /** Of the product of the tables' sizes, with the rows of the queries around them. */
  private static final double MOST_ROWS = 100_000;

  /** Those of derived tables' columns, so that USING and NATURAL find them. */
  private static final List<Term> NAMES =
      List.of(
          new Term("k", INT),
          new Term("y", INT),
          new Term("g", SampleType.TEXT),
          new Term("d", SampleType.DATE),
          new Term("n", LONG),
          new Term("m", SampleType.DECIMAL),
          new Term("w", DOUBLE),
          new Term("p", SampleType.BOOL));

  private final QueryGenerator queries;
  private final ExpressionGenerator expressions;
  private final Map<SampleTable, Integer> sizes;
  private int aliases;

  /**
   * @param star the columns that {@code *} gives, by their bare names
   * @param qualified the columns of its tables
   * @param identity values that differ between any two rows that differ
   */
  record From(
      String sql, List<Term> star, List<Term> qualified, List<String> identity, double rows) {

    boolean hasOnce(String name) {
      return star.stream().filter(term -> term.sql().equals(name)).count() == 1;
    }

    /** What an expression over these rows may use. */
    Visible within(Visible around) {
      List<Term> bare = star.stream().filter(term -> hasOnce(term.sql())).toList();
      List<Term> outer =
          around.outer().stream()
              .filter(term -> star.stream().noneMatch(own -> own.sql().equals(term.sql())))
              .toList();
      return new Visible(concat(qualified, bare), outer, around.rows() * rows, around.nesting());
    }
  }

  FromGenerator(
      QueryGenerator queries, ExpressionGenerator expressions, Map<SampleTable, Integer> sizes) {
    this.queries = queries;
    this.expressions = expressions;
    this.sizes = sizes;
  }

  From from(Visible around, Choices c) {
    From left = chain(around, c.part());
    if (!c.percent(12)) {
      return left;
    }
    Choices other = c.part();
    From right =
        other.percent(35)
            ? lateral(left, around, other.part())
            : chain(beside(left, around), other.part());
    return product(left, ", ", right, "");
  }

  private From chain(Visible around, Choices c) {
    From left = item(around, c.part());
    for (int i = 0; i < 3; i++) {
      Choices join = c.part();
      if (join.percent(around.nesting() > 1 ? 30 : 12)) {
        left = join(left, around, join);
      }
    }
    return left;
  }

  private From join(From left, Visible around, Choices c) {
    int how = c.below(20);
    String kind =
        c.among(" JOIN ", " JOIN ", " LEFT JOIN ", " LEFT JOIN ", " RIGHT JOIN ", " FULL JOIN ");
    Choices other = c.part();
    if (how == 19) {
      From right = lateral(left, around, other);
      return product(left, c.among(" JOIN ", " LEFT JOIN "), right, " ON true");
    }
    if (how == 18 && left.sql().matches("a \\w+")) {
      From right = table(SampleTable.A);
      String on = " ON %s = %s".formatted(left.identity().getLast(), right.identity().getLast());
      From both = product(left, kind, right, on);
      return new From(both.sql(), both.star(), both.qualified(), both.identity(), left.rows() * 3);
    }
    From right = item(beside(left, around), other);
    List<String> shared =
        left.star().stream()
            .map(Term::sql)
            .distinct()
            .filter(name -> right.star().stream().anyMatch(term -> term.sql().equals(name)))
            .toList();
    List<String> usable =
        shared.stream()
            .filter(name -> left.hasOnce(name) && right.hasOnce(name) && !name.equals("v"))
            .toList();
    if (how == 17) {
      return product(left, " CROSS JOIN ", right, "");
    }
    if (how >= 15 && usable.equals(shared)) {
      return merged(product(left, " NATURAL" + kind, right, ""), shared);
    }
    if (how >= 9 && !usable.isEmpty()) {
      List<String> using =
          Stream.of(c.among(usable), c.among(usable))
              .limit(c.percent(25) ? 2 : 1)
              .distinct()
              .toList();
      return merged(product(left, kind, right, " USING (" + String.join(", ", using) + ")"), using);
    }
    Visible both = product(left, kind, right, "").within(around);
    List<String> conditions = new ArrayList<>();
    if (!c.percent(15) || kind.contains("FULL")) {
      equality(left.qualified(), right.qualified(), c.part()).ifPresent(conditions::add);
    }
    Choices more = c.part();
    if (more.percent(35) || conditions.isEmpty()) {
      conditions.add(
          expressions.condition(more.percent(25) ? both : both.withoutSubqueries(), more.part()));
    }
    return product(left, kind, right, " ON " + String.join(" AND ", conditions));
  }

  /** Of a value on each side, most often of the same name. */
  static Optional<String> equality(List<Term> left, List<Term> right, Choices c) {
    boolean byName = !c.percent(40);
    List<String> pairs = new ArrayList<>();
    for (Term one : left) {
      for (Term other : right) {
        if (byName ? one.name().equals(other.name()) : one.type() == other.type()) {
          if (one.type() != VECTOR && !one.equals(other)) {
            pairs.add(one.sql() + " = " + other.sql());
          }
        }
      }
    }
    return pairs.isEmpty() ? Optional.empty() : Optional.of(c.named(pairs, pair -> pair));
  }

  private From item(Visible around, Choices c) {
    int kind = c.below(100);
    if (kind >= 96) {
      List<Term> columns = columns(c.part());
      List<String> rows = new ArrayList<>();
      for (int i = c.below(3); i >= 0; i--) {
        rows.add(
            columns.stream()
                .map(column -> ExpressionGenerator.literal(column.type(), c.part()))
                .collect(joining(", ", "(", ")")));
      }
      return derived("(VALUES " + String.join(", ", rows) + ")", columns, rows.size());
    }
    if (kind >= 93 && around.nesting() > 0) {
      Visible simpler = new Visible(List.of(), around.outer(), around.rows(), around.nesting() - 1);
      From joined = join(item(simpler, c.part()), simpler, c.part());
      return new From(
          "(" + joined.sql() + ")",
          joined.star(),
          joined.qualified(),
          joined.identity(),
          joined.rows());
    }
    if (kind >= 80 && around.nesting() > 0) {
      return subquery("", around.inside(), c.part());
    }
    List<SampleTable> fitting =
        Stream.concat(SampleTable.ALL.stream(), Stream.of(SampleTable.A))
            .filter(
                table ->
                    table.equals(SampleTable.B) || around.rows() * sizes.get(table) < MOST_ROWS)
            .toList();
    return around.rows() > MOST_ROWS
        ? derived("(VALUES (1))", NAMES.subList(0, 1), 1)
        : table(c.among(fitting));
  }

  private From lateral(From left, Visible around, Choices c) {
    Visible inside = left.within(around).inside();
    List<Term> vectors = left.qualified().stream().filter(term -> term.type() == VECTOR).toList();
    if (c.percent(25) || around.nesting() <= 0) {
      return vectors.isEmpty() || c.percent(30)
          ? derived(
              c.among("unnest(ARRAY[1, NULL, 3])", "generate_series(1, 3)"), NAMES.subList(0, 1), 3)
          : derived("unnest(" + c.among(vectors).sql() + ")", List.of(new Term("w", DOUBLE)), 3);
    }
    return subquery("LATERAL ", inside, c.part());
  }

  private From subquery(String prefix, Visible inside, Choices c) {
    List<Term> columns = columns(c.part());
    QueryGenerator.Select query =
        queries.query(columns.stream().map(Term::type).toList(), inside, c.part());
    return derived(prefix + "(" + query.sql() + ")", columns, query.rows());
  }

  private static List<Term> columns(Choices c) {
    return Stream.generate(() -> c.percent(60) ? c.among(NAMES) : NAMES.getFirst())
        .limit(1 + c.below(3))
        .distinct()
        .toList();
  }

  private From table(SampleTable table) {
    String alias = table.name() + ++aliases;
    List<Term> star = new ArrayList<>();
    table.columns().forEach((name, type) -> star.add(new Term(name, type)));
    return new From(
        table.name() + " " + alias,
        star,
        qualify(alias, star),
        table.key().stream().map(column -> alias + "." + column).toList(),
        Math.max(1, sizes.get(table)));
  }

  private From derived(String sql, List<Term> columns, double rows) {
    String alias = "t" + ++aliases;
    List<Term> qualified = qualify(alias, columns);
    return new From(
        sql + " " + alias + columns.stream().map(Term::sql).collect(joining(", ", "(", ")")),
        columns,
        qualified,
        qualified.stream().map(Term::sql).toList(),
        rows);
  }

  private static List<Term> qualify(String alias, List<Term> columns) {
    return columns.stream().map(term -> new Term(alias + "." + term.sql(), term.type())).toList();
  }

  private static Visible beside(From left, Visible around) {
    return new Visible(List.of(), around.outer(), around.rows() * left.rows(), around.nesting());
  }

  private static From product(From left, String join, From right, String condition) {
    return new From(
        left.sql() + join + right.sql() + condition,
        concat(left.star(), right.star()),
        concat(left.qualified(), right.qualified()),
        concat(left.identity(), right.identity()),
        left.rows() * right.rows());
  }

  /** With each of these columns once, in front, and of the wider type. */
  private static From merged(From both, List<String> names) {
    Map<String, Term> merged = new LinkedHashMap<>();
    for (String name : names) {
      both.star().stream()
          .filter(term -> term.sql().equals(name))
          .forEach(
              term -> merged.merge(name, term, (one, other) -> one.type() == LONG ? one : other));
    }
    List<Term> rest = both.star().stream().filter(term -> !names.contains(term.sql())).toList();
    return new From(
        both.sql(),
        concat(List.copyOf(merged.values()), rest),
        both.qualified(),
        both.identity(),
        both.rows());
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}

package dev.loadline.it.oracle;

import java.util.List;
import java.util.stream.Stream;

/**
 * What a random expression may use.
 *
 * @param own the values of its own query's row
 * @param outer those of the queries around it
 * @param rows for at most how many rows it runs, which bounds the tables of its subqueries
 * @param nesting how many levels of subqueries it may have
 */
record Visible(List<Term> own, List<Term> outer, double rows, int nesting) {

  /** A value, as a query spells it. */
  record Term(String sql, SampleType type) {

    boolean isColumn() {
      return sql.matches("[\\w.]+");
    }

    String name() {
      return sql.substring(sql.indexOf('.') + 1);
    }
  }

  static Visible nothing(int nesting) {
    return new Visible(List.of(), List.of(), 1, nesting);
  }

  /** What a subquery starts with. */
  Visible inside() {
    List<Term> columns =
        Stream.concat(own.stream().filter(Term::isColumn), outer.stream()).toList();
    return new Visible(List.of(), columns, rows, nesting - 1);
  }

  Visible with(List<Term> terms) {
    return new Visible(terms, outer, rows, nesting);
  }

  /** For the argument of an aggregate, which would else be the outer query's. */
  Visible ownOnly() {
    return new Visible(own, List.of(), rows, nesting);
  }

  Visible withoutSubqueries() {
    return new Visible(own, outer, rows, 0);
  }
}

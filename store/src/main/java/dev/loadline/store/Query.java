package dev.loadline.store;

import java.util.List;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * Rows of one table, in key order. Nothing is read until a result is asked for. A cursor, from
 * {@link #iterator} or {@link #stream}, needs no closing and does not see writes made after it was
 * opened.
 */
public interface Query extends Iterable<Row> {

  /** Narrows the query. Conditions on the partition column and the key's start read less. */
  Query where(Condition condition);

  default Query where(String column, Object value) {
    return where(Condition.equal(column, value));
  }

  default Stream<Row> stream() {
    return StreamSupport.stream(spliterator(), false);
  }

  default List<Row> list() {
    return stream().toList();
  }

  default boolean isEmpty() {
    return !iterator().hasNext();
  }

  long count();

  /** Each combination of the columns' values once, in their order, with nulls first. */
  default List<Row> distinct(String... columns) {
    return aggregate(List.of(columns));
  }

  /** One row a group, ordered as {@link #distinct}. With no group columns there is always one. */
  List<Row> aggregate(List<String> groupBy, Aggregate... aggregates);
}

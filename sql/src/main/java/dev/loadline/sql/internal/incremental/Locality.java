package dev.loadline.sql.internal.incremental;

import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.sql.internal.plan.Statement;
import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.store.Query;
import dev.loadline.store.Table;
import dev.loadline.store.internal.transaction.TableChange;
import dev.loadline.store.internal.value.Values;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * How a statement depends on its tables, which decides the slices to work out again.
 *
 * @param sliced the tables of which a partition of the result needs only the same partition
 * @param whole the tables that it needs all of; every table, if the result has no partitions
 * @param obstacle why there are such tables, in words that go on from "because"
 */
record Locality(Map<String, Table> sliced, Set<String> whole, Optional<String> obstacle) {

  /** For a column of a step's rows, which is to hold the partition's value. */
  static Locality of(Statement statement, RelNode step, int column) {
    ConditionTrace trace =
        new ConditionTrace(
            statement.tables(), step.getRowType().getFieldList().get(column).getType());
    boolean exact = trace.follow(step, ImmutableBitSet.of(column));
    if (!exact || !Collections.disjoint(trace.sliced().keySet(), trace.whole())) {
      return none(statement, trace.obstacle().orElseThrow());
    }
    return new Locality(trace.sliced(), trace.whole(), trace.obstacle());
  }

  static Locality none(Statement statement, String obstacle) {
    return new Locality(Map.of(), statement.tables().keySet(), Optional.of(obstacle));
  }

  /** The one that slices the most tables, and of those the first. */
  static <T> T best(List<T> candidates, Function<T, Locality> locality) {
    return Collections.min(
        candidates, Comparator.comparingInt(each -> locality.apply(each).whole.size()));
  }

  String strategy() {
    if (sliced.isEmpty()) {
      return "everything: " + obstacle.orElseThrow();
    }
    return "changed partitions"
        + (whole.isEmpty() ? "" : ": everything when " + String.join(" or ", whole) + " changes");
  }

  /**
   * A segment has only its own partitions, and a copy of each table without any. So no other table
   * may be needed whole, and each row must be one partition's, unless all segments are to have it.
   *
   * @param partitioned whether the rows go into a table with partitions
   */
  void requireFitsSegments(Definition dataset, boolean partitioned) {
    boolean fits =
        whole.stream().allMatch(table -> dataset.table(table).partitionBy().isEmpty())
            && !(sliced.isEmpty() && partitioned);
    if (dataset.segments() > 1 && !fits && dataset.routingColumn().isPresent()) {
      throw new StatementException(
          "With %s segments a statement sees only some values of %s, so each must be worked out alone, but %s. Include %s there, or use segments: 1."
              .formatted(
                  dataset.segments(),
                  dataset.routingColumn().get().name(),
                  obstacle.orElseThrow(),
                  dataset.routingColumn().get().name()));
    }
  }

  /**
   * What the operation has made stale. Where it reads nothing twice, each partition is a slice of
   * its own, so that only one is held at a time.
   */
  List<WorkSlice> stale(TriggerFiring firing, boolean afresh, List<Object> further) {
    boolean everything = afresh || whole.stream().anyMatch(firing::hasChanged);
    if (everything && !whole.isEmpty()) {
      return List.of(WorkSlice.WHOLE);
    }
    Set<Object> values = new TreeSet<>(Values::compare);
    values.addAll(further);
    for (Table table : sliced.values()) {
      values.addAll(
          everything
              ? firing.tables().partitions(table.name())
              : firing.tables().changedPartitions(table.name()));
    }
    Stream<List<Object>> groups =
        whole.isEmpty() || values.isEmpty()
            ? values.stream().map(List::of)
            : Stream.of(List.copyOf(values));
    return groups.<WorkSlice>map(WorkSlice.Partitions::new).toList();
  }

  /** The tables' rows that the slice needs. */
  Function<String, Query> within(WorkSlice slice, Function<String, Query> tables) {
    return name -> {
      Table table = sliced.get(name);
      return table == null
          ? tables.apply(name)
          : tables.apply(name).where(slice.rows(table.partitionBy().orElseThrow()));
    };
  }

  /** Whether whole partitions have changed, and nothing that bears on the others. */
  boolean isBulkWithinSlices(TriggerFiring firing) {
    for (String table : sliced.keySet()) {
      if (firing.tables().change(table) instanceof TableChange.InBulk) {
        return whole.stream().noneMatch(firing::hasChanged);
      }
    }
    return false;
  }
}

package dev.loadline.sql.internal.incremental;

import dev.loadline.sql.internal.operator.AggregateFunction;
import dev.loadline.sql.internal.scalar.Encoding;
import dev.loadline.sql.internal.scalar.RowSelection;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.aggregate.GroupedAccumulator;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * The keys and calls of an aggregate whose groups are kept in {@link GroupPage}s. One key may have
 * partitions' values. It is the same throughout a page, and so is not among the page's keys.
 */
final class GroupCalls {
  /** Takes some rows of one call. */
  interface Feed {
    void accept(int[] groups, Vector[] arguments, int rows);
  }

  private static final Set<SqlKind> MAY_BE_IN_DOUBT =
      Set.of(SqlKind.MIN, SqlKind.MAX, SqlKind.SINGLE_VALUE);

  private final List<AggregateCall> calls;
  private final List<AggregateFunction> functions;
  private final int[][] arguments;
  private final int groupCount;
  private final int pagePlace;
  private final int[] keyPlaces;
  private final int[] keyColumns;
  private final List<ColumnType> types;

  /**
   * @param pagePlace that key's place, or -1
   */
  GroupCalls(Aggregate aggregate, int pagePlace) {
    this.pagePlace = pagePlace;
    calls = aggregate.getAggCallList();
    functions =
        calls.stream()
            .map(call -> AggregateFunction.of(call, aggregate.getInput().getRowType()))
            .toList();
    arguments =
        calls.stream()
            .map(call -> call.getArgList().stream().mapToInt(i -> i).toArray())
            .toArray(int[][]::new);
    groupCount = aggregate.getGroupCount();
    keyPlaces = IntStream.range(0, groupCount).filter(place -> place != pagePlace).toArray();
    keyColumns = Arrays.stream(keyPlaces).map(aggregate.getGroupSet()::nth).toArray();
    types = Encoding.ofFields(aggregate.getRowType()).stream().map(Encoding::type).toList();
  }

  /** Whether rows can come and go in any order. */
  static boolean canFollow(AggregateCall call) {
    return DeltaPlanner.followsRows(call.getAggregation())
        && call.getCollation().getFieldCollations().isEmpty();
  }

  /** Whether no group ever has to be read afresh, as it may when its maximum leaves. */
  boolean giveUpAnyRow() {
    return calls.stream()
        .noneMatch(call -> MAY_BE_IN_DOUBT.contains(call.getAggregation().getKind()));
  }

  /** Whether it has one row, with or without input. */
  boolean isGlobal() {
    return groupCount == 0;
  }

  /** The page's keys among the aggregate's columns. */
  int[] keyPlaces() {
    return keyPlaces;
  }

  /** The same among its input's. */
  int[] keyColumns() {
    return keyColumns;
  }

  List<ColumnType> keyTypes() {
    return Arrays.stream(keyPlaces).mapToObj(types::get).toList();
  }

  GroupedAccumulator[] newAccumulators() {
    return functions.stream()
        .map(AggregateFunction::newAccumulator)
        .toArray(GroupedAccumulator[]::new);
  }

  /** Hands over the rows that pass the call's FILTER. */
  void feed(int call, Batch rows, int[] groups, Feed feed) {
    if (!calls.get(call).hasFilter()) {
      feed.accept(groups, KeySet.cells(rows, arguments[call]), rows.size());
      return;
    }
    RowSelection kept = RowSelection.whereTrue(rows.column(calls.get(call).filterArg), rows.size());
    int[] own = new int[kept.count()];
    Arrays.setAll(own, i -> groups[kept.rows()[i]]);
    feed.accept(
        own, KeySet.cells(rows.select(kept.rows(), kept.count()), arguments[call]), own.length);
  }

  Batch results(
      Vector[] keys, @Nullable Object partition, GroupedAccumulator[] accumulators, int[] groups) {
    Vector[] columns = new Vector[types.size()];
    for (int i = 0; i < keys.length; i++) {
      columns[keyPlaces[i]] = keys[i];
    }
    if (pagePlace >= 0) {
      columns[pagePlace] = Vector.constant(types.get(pagePlace), partition, groups.length);
    }
    for (int i = 0; i < accumulators.length; i++) {
      columns[groupCount + i] = functions.get(i).results(accumulators[i], groups, groups.length);
    }
    return new Batch(groups.length, columns.length, id -> columns[id], null).materialized();
  }
}

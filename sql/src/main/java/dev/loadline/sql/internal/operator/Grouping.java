package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.scalar.Evaluation;
import dev.loadline.sql.internal.scalar.Scalar;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** GROUP BY and DISTINCT. The groups of each grouping set come in the order of their first rows. */
final class Grouping implements RowOperator {

  private static final int BYTES_PER_ACCUMULATOR = 160;

  @SuppressWarnings("ArrayRecordComponent")
  private record Group(@Nullable Object[] key, List<Accumulator> accumulators) {}

  /** An aggregate function's arguments, followed by the keys of its WITHIN GROUP. */
  private record Call(AggregateCall call, List<Scalar> values, Accumulator.Factory factory) {}

  private final RowOperator input;
  private final int[] keyColumns;
  private final List<ImmutableBitSet> sets;
  private final List<Call> calls = new ArrayList<>();

  Grouping(Aggregate aggregate, OperatorCompiler nodes) {
    input =
        nodes.rows(aggregate.getInput(), ImmutableBitSet.of(RelOptUtil.getAllFields(aggregate)));
    keyColumns = aggregate.getGroupSet().toArray();
    sets = aggregate.getGroupSets();
    RelDataType columns = aggregate.getInput().getRowType();
    for (AggregateCall call : aggregate.getAggCallList()) {
      List<RexNode> values =
          Stream.concat(call.getArgList().stream(), call.collation.getKeys().stream())
              .<RexNode>map(column -> RexInputRef.of(column, columns))
              .toList();
      calls.add(new Call(call, nodes.scalars().compile(values), Accumulators.of(call)));
    }
  }

  @Override
  public boolean push(Execution run, Sink sink) {
    try (QueryMemory.Share memory = run.newShare()) {
      List<Groups<Group>> groups = sets.stream().map(set -> groupsOf(set, run, memory)).toList();
      run.drain(input, row -> groups.forEach(set -> add(row, set.of(row), run.evaluation())));
      for (int i = 0; i < sets.size(); i++) {
        for (Group group : groups.get(i).all()) {
          run.evaluation().startRow();
          if (!sink.accept(result(group, sets.get(i)))) {
            return false;
          }
        }
      }
      return true;
    }
  }

  private Groups<Group> groupsOf(ImmutableBitSet set, Execution run, QueryMemory.Share memory) {
    Groups<Group> groups =
        new Groups<>(
            Arrays.stream(keyColumns)
                .map(column -> set.get(column) ? column : Groups.LEFT_OUT)
                .toArray(),
            key -> {
              memory.hold(key);
              memory.hold((calls.size() + 1L) * BYTES_PER_ACCUMULATOR);
              return new Group(
                  key,
                  calls.stream()
                      .map(call -> call.factory.create(memory, run.evaluation()))
                      .toList());
            });
    if (set.isEmpty()) {
      // The grand total is there even when no row is.
      groups.of(Rows.NONE);
    }
    return groups;
  }

  private void add(@Nullable Object[] row, Group group, Evaluation evaluation) {
    for (int i = 0; i < calls.size(); i++) {
      Call each = calls.get(i);
      if (!each.call.hasFilter() || Objects.equals(row[each.call.filterArg], true)) {
        group.accumulators.get(i).add(Rows.evaluate(each.values, row, evaluation));
      }
    }
  }

  private @Nullable Object[] result(Group group, ImmutableBitSet set) {
    @Nullable Object[] row = Arrays.copyOf(group.key, keyColumns.length + calls.size());
    for (int i = 0; i < calls.size(); i++) {
      AggregateCall call = calls.get(i).call;
      row[keyColumns.length + i] =
          call.getAggregation().getKind() == SqlKind.GROUPING
              ? (Object) rolledUp(call.getArgList(), set)
              : group.accumulators.get(i).result();
    }
    return row;
  }

  /** A bit for each column, which is set where the grouping set lacks it. */
  private static long rolledUp(List<Integer> columns, ImmutableBitSet set) {
    long bits = 0;
    for (int column : columns) {
      bits = bits << 1 | (set.get(column) ? 0 : 1);
    }
    return bits;
  }
}

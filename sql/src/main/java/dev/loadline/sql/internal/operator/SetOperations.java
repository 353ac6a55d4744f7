package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.scalar.Encoding;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Batches;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** UNION, INTERSECT and EXCEPT, made of groups, joins and windows, which spill. */
final class SetOperations {

  private SetOperations() {}

  static Operator of(SetOp operation, ImmutableBitSet needed, OperatorCompiler nodes) {
    RelDataType rowType = operation.getRowType();
    if (operation.kind == SqlKind.UNION) {
      return operation.all
          ? new Concatenation(
              operation.getInputs().stream()
                  .map(input -> nodes.of(converted(input, rowType), needed))
                  .toList())
          : nodes.of(
              distinct(operation.copy(operation.getTraitSet(), operation.getInputs(), true)));
    }
    List<ColumnType> types = Encoding.ofFields(rowType).stream().map(Encoding::type).toList();
    RelNode first = converted(operation.getInput(0), rowType);
    Operator result = nodes.of(operation.all ? first : distinct(first));
    for (RelNode input : operation.getInputs().subList(1, operation.getInputs().size())) {
      JoinInput left = side(result, types, operation.all);
      JoinInput right = side(nodes.of(converted(input, rowType)), types, operation.all);
      BitSet nullsMatch = new BitSet();
      nullsMatch.set(0, types.size());
      JoinRelType type = operation.kind == SqlKind.INTERSECT ? JoinRelType.SEMI : JoinRelType.ANTI;
      result = HashJoin.of(new JoinPlan(type, left, right, nullsMatch, null, null));
    }
    return result;
  }

  /** The step's rows, with their values converted to these types. */
  static RelNode converted(RelNode step, RelDataType rowType) {
    RexBuilder rex = step.getCluster().getRexBuilder();
    List<RexNode> columns = new ArrayList<>();
    for (RelDataTypeField field : rowType.getFieldList()) {
      RexNode column = RexInputRef.of(field.getIndex(), step.getRowType());
      columns.add(
          SqlTypeUtil.equalSansNullability(rex.getTypeFactory(), field.getType(), column.getType())
              ? column
              : rex.makeAbstractCast(field.getType(), column, false));
    }
    return columns.stream().allMatch(RexInputRef.class::isInstance)
        ? step
        : new LogicalProject(
            step.getCluster(),
            step.getCluster().traitSet(),
            List.of(),
            step,
            columns,
            RexUtil.createStructType(rex.getTypeFactory(), columns),
            Set.of());
  }

  private static RelNode distinct(RelNode step) {
    ImmutableBitSet all = ImmutableBitSet.range(step.getRowType().getFieldCount());
    return LogicalAggregate.create(step, List.of(), all, null, List.of());
  }

  /** With ALL, equal rows are numbered, so that each matches one at most. */
  private static JoinInput side(Operator rows, List<ColumnType> types, boolean all) {
    int[] columns = IntStream.range(0, types.size()).toArray();
    if (!all) {
      return new JoinInput(rows, types, columns, columns);
    }
    List<SortKey> equal = IntStream.of(columns).mapToObj(SortKey::ascending).toList();
    Operator numbered =
        new Window(rows, types.size(), equal, List.of(), List.of(Ranking.ROW_NUMBER));
    return new JoinInput(numbered, types, columns, IntStream.rangeClosed(0, types.size()).toArray())
        .numbered();
  }

  private record Concatenation(List<Operator> inputs) implements Operator {

    @Override
    public List<Batches> open(Execution run) {
      return open(run, List.of());
    }

    @Override
    public List<Batches> open(Execution run, List<ScanHint> hints) {
      List<List<Batches>> opened = inputs.stream().map(input -> input.open(run, hints)).toList();
      List<Batches> parts = opened.stream().flatMap(List::stream).toList();
      // Inputs of one part each tend to be small, and not worth another thread.
      return opened.stream().allMatch(own -> own.size() < 2)
          ? List.of(Batches.concat(parts))
          : parts;
    }
  }
}

package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.plan.Statement;
import dev.loadline.sql.internal.scalar.Evaluation;
import dev.loadline.sql.internal.scalar.Scalar;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A subquery's filter that compares with the outer row. Its input is read once and held by the
 * values that must be equal, so the subquery costs what a join would. Where the partition column is
 * among them, only the partitions that are asked for are read.
 */
final class Lookup implements RowOperator {

  private final RowOperator input;
  private final List<Scalar> partition = new ArrayList<>();
  private final List<Scalar> innerKey = new ArrayList<>();
  private final List<Scalar> outerKey = new ArrayList<>();
  private final Scalar rest;

  private Lookup(Filter filter, ImmutableBitSet needed, OperatorCompiler nodes) {
    RexBuilder rex = filter.getCluster().getRexBuilder();
    List<RexNode> whileReading = new ArrayList<>();
    List<RexNode> others = new ArrayList<>();
    for (RexNode conjunct : RelOptUtil.conjunctions(filter.getCondition())) {
      JoinKey key = JoinKey.withOuterRow(conjunct).orElse(null);
      RelDataType type = key == null ? null : key.commonType(rex.getTypeFactory());
      if (key == null || type == null) {
        (RexUtil.containsCorrelation(conjunct) ? others : whileReading).add(conjunct);
      } else if (nodes.isPartitionColumn(filter.getInput(), key.right())) {
        partition.add(nodes.scalars().compile(key.left()));
        whileReading.add(conjunct);
      } else {
        outerKey.add(nodes.scalars().as(type, key.left()));
        innerKey.add(nodes.scalars().as(type, key.right()));
      }
    }
    input =
        nodes.filteredRows(
            filter.getInput(),
            RexUtil.composeConjunction(rex, whileReading),
            needed.union(RelOptUtil.InputFinder.bits(filter.getCondition())));
    rest = nodes.scalars().compile(RexUtil.composeConjunction(rex, others));
  }

  /** Empty unless the filter has such a comparison, and its input's rows are the same each time. */
  static Optional<RowOperator> of(Filter filter, ImmutableBitSet needed, OperatorCompiler nodes) {
    return RelOptUtil.conjunctions(filter.getCondition()).stream()
                .anyMatch(conjunct -> JoinKey.withOuterRow(conjunct).isPresent())
            && Statement.steps(filter.getInput()).noneMatch(Lookup::varies)
        ? Optional.of(new Lookup(filter, needed, nodes))
        : Optional.empty();
  }

  private static boolean varies(RelNode step) {
    return (step instanceof TableScan scan && Statement.isRecursive(scan.getTable()))
        || Statement.expressions(step).stream().anyMatch(RexCorrelVariable.class::isInstance);
  }

  @Override
  public boolean push(Execution run, Sink sink) {
    Evaluation evaluation = run.evaluation();
    @Nullable Object[] key = Rows.evaluate(outerKey, Rows.NONE, evaluation);
    if (Arrays.asList(key).contains(null)) {
      return true;
    }
    Object which = List.of(this, Rows.key(Rows.evaluate(partition, Rows.NONE, evaluation)));
    return run.pushAll(
        run.index(which, memory -> index(run, memory)).getOrDefault(Rows.key(key), List.of()),
        row -> !rest.holds(row, evaluation) || sink.accept(row));
  }

  private Map<Object, List<@Nullable Object[]>> index(Execution run, QueryMemory.Share memory) {
    Map<Object, List<@Nullable Object[]>> index = new HashMap<>();
    memory.hold(Rows.evaluate(partition, Rows.NONE, run.evaluation()));
    for (@Nullable Object[] row : run.collect(input, memory)) {
      run.evaluation().startRow();
      Rows.listOf(index, Rows.evaluate(innerKey, row, run.evaluation()), memory).add(row);
    }
    return index;
  }
}

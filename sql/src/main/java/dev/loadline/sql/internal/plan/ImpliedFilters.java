package dev.loadline.sql.internal.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Where a join matches two columns, applies to one the comparisons with constants that the other
 * has passed. So a condition on one table's day skips the partitions of both.
 */
final class ImpliedFilters {

  private ImpliedFilters() {}

  static RelNode add(RelNode written) {
    RelNode step = SubqueryRemoval.withInputs(written, ImpliedFilters::add);
    if (!(step instanceof LogicalJoin join)) {
      return step;
    }
    List<RexNode> left = SubqueryRemoval.columns(join.getLeft());
    List<RexNode> right = SubqueryRemoval.columns(join.getRight());
    List<RexNode> onLeft = new ArrayList<>();
    List<RexNode> onRight = new ArrayList<>();
    for (RexNode conjunct : RelOptUtil.conjunctions(join.getCondition())) {
      if (conjunct instanceof RexCall equal
          && equal.isA(SqlKind.EQUALS)
          && equal.getOperands().getFirst() instanceof RexInputRef one
          && equal.getOperands().getLast() instanceof RexInputRef other
          && (one.getIndex() < left.size()) != (other.getIndex() < left.size())
          && SqlTypeUtil.equalSansNullability(one.getType(), other.getType())) {
        int ofLeft = Math.min(one.getIndex(), other.getIndex());
        int ofRight = Math.max(one.getIndex(), other.getIndex()) - left.size();
        if (!join.getJoinType().generatesNullsOnLeft()) {
          passed(join.getLeft(), ofLeft).forEach(test -> onRight.add(on(right.get(ofRight), test)));
        }
        if (!join.getJoinType().generatesNullsOnRight()) {
          passed(join.getRight(), ofRight).forEach(test -> onLeft.add(on(left.get(ofLeft), test)));
        }
      }
    }
    return onLeft.isEmpty() && onRight.isEmpty()
        ? join
        : join.copy(
            join.getTraitSet(),
            List.of(narrowed(join.getLeft(), onLeft), narrowed(join.getRight(), onRight)));
  }

  private static RelNode narrowed(RelNode side, List<RexNode> tests) {
    List<RexNode> missing = new ArrayList<>(tests.stream().distinct().toList());
    missing.removeIf(
        test -> {
          int column = RelOptUtil.InputFinder.bits(test).nth(0);
          RexNode own = RexInputRef.of(column, side.getRowType());
          return passed(side, column).anyMatch(known -> on(own, known).equals(test));
        });
    return SubqueryRemoval.where(side, missing);
  }

  /** The tests of one column that each value of this one has passed. */
  private static Stream<RexNode> passed(RelNode step, int column) {
    return switch (step) {
      case Filter filter ->
          Stream.concat(
              passed(filter.getInput(), column),
              RelOptUtil.conjunctions(filter.getCondition()).stream()
                  .filter(test -> comparesWithConstants(test, column)));
      case Project project when project.getProjects().get(column) instanceof RexInputRef input ->
          passed(project.getInput(), input.getIndex());
      case Aggregate groups when Aggregate.isSimple(groups) && column < groups.getGroupCount() ->
          passed(groups.getInput(), groups.getGroupSet().nth(column));
      case LogicalJoin join -> passed(join, join.getJoinType(), column);
      case Correlate correlate -> passed(correlate, correlate.getJoinType(), column);
      default -> Stream.empty();
    };
  }

  private static Stream<RexNode> passed(RelNode pair, JoinRelType type, int column) {
    int width = pair.getInput(0).getRowType().getFieldCount();
    if (column < width) {
      return type.generatesNullsOnLeft() ? Stream.empty() : passed(pair.getInput(0), column);
    }
    return type.generatesNullsOnRight() ? Stream.empty() : passed(pair.getInput(1), column - width);
  }

  /** No value makes such a test fail, so it may meet rows that the statement keeps from it. */
  private static boolean comparesWithConstants(RexNode test, int column) {
    if (!(test instanceof RexCall call)) {
      return false;
    }
    if (call.isA(SqlKind.OR) || call.isA(SqlKind.AND)) {
      return call.getOperands().stream().allMatch(part -> comparesWithConstants(part, column));
    }
    List<RexNode> variables =
        call.getOperands().stream()
            .filter(operand -> !RexUtil.isConstant(operand) || RexUtil.containsCorrelation(operand))
            .toList();
    return (call.isA(SqlKind.BINARY_COMPARISON) || call.isA(SqlKind.SEARCH))
        && variables.size() == 1
        && variables.getFirst() instanceof RexInputRef own
        && own.getIndex() == column;
  }

  private static RexNode on(RexNode column, RexNode test) {
    return test.accept(
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef ignored) {
            return column;
          }
        });
  }
}

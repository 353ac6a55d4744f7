package dev.loadline.sql.internal.plan;

import static dev.loadline.sql.internal.plan.SubqueryRemoval.columns;
import static dev.loadline.sql.internal.plan.SubqueryRemoval.project;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalCorrelate;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;

/** Takes the subqueries out of one join's condition. */
final class JoinSubqueries {

  private final LogicalJoin join;
  private final RexBuilder rex;
  private final Side left;
  private final Side right;

  /**
   * @param first where its columns start among the join's
   * @param name by which subqueries know its row
   */
  private record Side(RelNode rows, int first, CorrelationId name) {

    boolean has(int column) {
      return column >= first && column < first + rows.getRowType().getFieldCount();
    }
  }

  JoinSubqueries(LogicalJoin join) {
    this.join = join;
    rex = join.getCluster().getRexBuilder();
    left = new Side(join.getLeft(), 0, join.getCluster().createCorrel());
    right = new Side(join.getRight(), width(join.getLeft()), join.getCluster().createCorrel());
  }

  RelNode removed() {
    if (join.getJoinType() == JoinRelType.INNER) {
      RelNode pairs = joined(left.rows(), right.rows(), rex.makeLiteral(true));
      return SubqueryRemoval.filter(pairs, join.getCondition(), join.getVariablesSet());
    }
    List<RexSubQuery> subqueries = new ArrayList<>();
    join.getCondition()
        .accept(
            new RexShuttle() {
              @Override
              public RexNode visitSubQuery(RexSubQuery query) {
                subqueries.add(query);
                return query;
              }
            });
    if (subqueries.stream().allMatch(query -> isOf(left, query) || isOf(right, query))) {
      return withColumnsOnEachSide(subqueries);
    }
    return switch (join.getJoinType()) {
      case LEFT -> keeping(left, right);
      case RIGHT -> keeping(right, left);
      default -> LogicalUnion.create(List.of(keeping(left, right), unmatchedOnTheRight()), true);
    };
  }

  /** Each subquery becomes a column of the side that it depends on. */
  private RelNode withColumnsOnEachSide(List<RexSubQuery> subqueries) {
    List<RexSubQuery> ofLeft = subqueries.stream().filter(query -> isOf(left, query)).toList();
    List<RexSubQuery> ofRight = subqueries.stream().filter(query -> !isOf(left, query)).toList();
    RelNode first = widened(left, ofLeft);
    RelNode second = widened(right, ofRight);
    RexNode on =
        join.getCondition()
            .accept(
                new RexShuttle() {
                  @Override
                  public RexNode visitInputRef(RexInputRef column) {
                    return left.has(column.getIndex())
                        ? column
                        : RexUtil.shift(column, ofLeft.size());
                  }

                  @Override
                  public RexNode visitSubQuery(RexSubQuery query) {
                    int column =
                        ofLeft.contains(query)
                            ? right.first() + ofLeft.indexOf(query)
                            : width(first) + width(right.rows()) + ofRight.indexOf(query);
                    return new RexInputRef(column, query.getType());
                  }
                });
    return result(joined(first, second, on), 0, width(first));
  }

  private RelNode widened(Side side, List<RexSubQuery> subqueries) {
    SubqueryColumns rows = new SubqueryColumns(side.rows(), Set.of(side.name()));
    List<RexNode> values = columns(side.rows());
    subqueries.forEach(query -> values.add(rows.valueOf(onRowsOf(side, query))));
    return subqueries.isEmpty() ? side.rows() : project(rows.step(), values);
  }

  /** An outer join that looks for the matches of each row of the side that it keeps. */
  private RelNode keeping(Side kept, Side other) {
    RelNode pairs = correlated(kept, matches(other));
    return kept.equals(left)
        ? result(pairs, 0, right.first())
        : result(pairs, width(kept.rows()), 0);
  }

  private RelNode unmatchedOnTheRight() {
    RelNode matches = matches(left);
    List<RexNode> marked = columns(matches);
    marked.add(rex.makeLiteral(true));
    RelNode pairs = correlated(right, project(matches, marked));
    RexNode isUnmatched = rex.makeCall(SqlStdOperatorTable.IS_NULL, columns(pairs).getLast());
    return result(SubqueryRemoval.where(pairs, List.of(isUnmatched)), width(right.rows()), 0);
  }

  private RelNode matches(Side side) {
    return SubqueryRemoval.filter(
        side.rows(), onRowsOf(side, join.getCondition()), Set.of(side.name()));
  }

  private static RelNode correlated(Side outer, RelNode inner) {
    ImmutableBitSet used = OuterColumns.usedBy(inner, Set.of(outer.name()));
    return LogicalCorrelate.create(
        outer.rows(), inner, List.of(), outer.name(), used, JoinRelType.LEFT);
  }

  /** The expression for one side's rows, to which the other side's row is an outer one. */
  private RexNode onRowsOf(Side side, RexNode expression) {
    return expression
        .accept(
            new OuterColumns(join.getVariablesSet(), column -> outer(column.getField().getIndex())))
        .accept(
            new RexShuttle() {
              @Override
              public RexNode visitInputRef(RexInputRef column) {
                return side.has(column.getIndex())
                    ? RexUtil.shift(column, -side.first())
                    : outer(column.getIndex());
              }
            });
  }

  private RexFieldAccess outer(int column) {
    Side side = left.has(column) ? left : right;
    RexNode row = rex.makeCorrel(side.rows().getRowType(), side.name());
    return (RexFieldAccess) rex.makeFieldAccess(row, column - side.first());
  }

  private boolean isOf(Side side, RexSubQuery query) {
    return OuterColumns.usedBy(query, join.getVariablesSet())
        .union(RelOptUtil.InputFinder.bits(query))
        .asList()
        .stream()
        .allMatch(side::has);
  }

  /** The join's columns, from rows in which those of each side start at these places. */
  private RelNode result(RelNode pairs, int leftFirst, int rightFirst) {
    List<RexNode> all = columns(pairs);
    List<RexNode> values = new ArrayList<>(all.subList(leftFirst, leftFirst + right.first()));
    values.addAll(all.subList(rightFirst, rightFirst + width(right.rows())));
    return project(pairs, values, join.getRowType());
  }

  private RelNode joined(RelNode first, RelNode second, RexNode on) {
    RexNode bare = SubqueryRemoval.condition(first, RelOptUtil.conjunctions(on));
    return LogicalJoin.create(first, second, List.of(), bare, Set.of(), join.getJoinType());
  }

  private static int width(RelNode step) {
    return step.getRowType().getFieldCount();
  }
}

package dev.loadline.sql.internal.optimizer;

import static dev.loadline.sql.internal.optimizer.PlanSteps.columns;
import static dev.loadline.sql.internal.optimizer.PlanSteps.width;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * Finds what EXISTS, IN and other subqueries have become in a plan, and makes semi, anti and
 * grouped joins of them. Rows keep their order. A subquery that stays correlated is left as it is.
 */
final class SubqueryJoins {

  private SubqueryJoins() {}

  static RelNode in(RelNode step) {
    RelNode better =
        switch (step) {
          case Filter filter -> absence(filter);
          case Correlate correlate -> decorrelated(correlate);
          case LogicalJoin join when join.getJoinType() == JoinRelType.INNER -> membership(join);
          default -> null;
        };
    if (better != null) {
      return in(better);
    }
    List<RelNode> inputs = new ArrayList<>(step.getInputs());
    for (int i = 0; i < Optimizer.freeInputs(step); i++) {
      inputs.set(i, in(inputs.get(i)));
    }
    return PlanSteps.withInputs(step, inputs);
  }

  private static @Nullable RelNode decorrelated(Correlate correlate) {
    Decorrelation subquery = new Decorrelation(correlate);
    RelNode tested = testedRows(correlate.getRight());
    if (tested == null || correlate.getJoinType() != JoinRelType.INNER) {
      return subquery.asJoin();
    }
    RelNode semi = subquery.asTest(tested, JoinRelType.SEMI);
    List<RexNode> found = List.of(PlanSteps.rex(correlate).makeLiteral(true));
    return semi == null ? null : standingFor(correlate, semi, found);
  }

  /** A left join of which only the rows without a match are kept. */
  private static @Nullable RelNode absence(Filter filter) {
    RelNode pair = filter.getInput();
    List<RexNode> conjuncts = RelOptUtil.conjunctions(filter.getCondition());
    if (!(pair instanceof LogicalJoin || pair instanceof Correlate)
        || !conjuncts.removeIf(conjunct -> isUnmatched(conjunct, pair))) {
      return null;
    }
    RelNode anti = null;
    if (pair instanceof Join join && join.getJoinType() == JoinRelType.LEFT) {
      anti =
          PlanSteps.join(
              join.getLeft(), join.getRight(), JoinRelType.ANTI, List.of(join.getCondition()));
    } else if (pair instanceof Correlate correlate && correlate.getJoinType() == JoinRelType.LEFT) {
      RelNode tested = testedRows(correlate.getRight());
      anti = tested == null ? null : new Decorrelation(correlate).asTest(tested, JoinRelType.ANTI);
    }
    List<RexNode> nulls =
        columns(pair.getInput(1)).stream()
            .<RexNode>map(column -> PlanSteps.rex(pair).makeNullLiteral(column.getType()))
            .toList();
    return anti == null ? null : PlanSteps.filter(standingFor(pair, anti, nulls), conjuncts);
  }

  /** Whether it asks for a null in a column of the right side that has none of its own. */
  private static boolean isUnmatched(RexNode conjunct, RelNode pair) {
    boolean isNegated = conjunct.isA(SqlKind.NOT);
    RexNode test = isNegated ? ((RexCall) conjunct).getOperands().getFirst() : conjunct;
    int first = width(pair.getInput(0));
    return test.isA(isNegated ? SqlKind.IS_NOT_NULL : SqlKind.IS_NULL)
        && ((RexCall) test).getOperands().getFirst() instanceof RexInputRef column
        && column.getIndex() >= first
        && !columns(pair.getInput(1)).get(column.getIndex() - first).getType().isNullable();
  }

  /** An inner join with distinct rows, each of whose columns equals something on the left. */
  private static @Nullable RelNode membership(Join join) {
    if (!(join.getRight() instanceof Aggregate distinct && isDistinct(distinct))) {
      return null;
    }
    int first = width(join.getLeft());
    List<RexNode> conjuncts = RelOptUtil.conjunctions(join.getCondition());
    List<RexNode> twins = new ArrayList<>();
    for (RexNode column : RexUtil.shift(columns(distinct), first)) {
      conjuncts.stream()
          .map(Conjuncts::sides)
          .filter(sides -> sides.contains(column))
          .flatMap(List::stream)
          .filter(side -> RelOptUtil.InputFinder.bits(side).length() <= first)
          .filter(side -> Conjuncts.areInterchangeable(side, column))
          .findFirst()
          .ifPresent(twins::add);
    }
    if (twins.size() < width(distinct)) {
      return null;
    }
    List<RexNode> all = columns(distinct.getInput());
    RelNode members =
        PlanSteps.project(
            distinct.getInput(), distinct.getGroupSet().asList().stream().map(all::get).toList());
    RelNode semi = PlanSteps.join(join.getLeft(), members, JoinRelType.SEMI, conjuncts);
    return standingFor(join, semi, twins);
  }

  /** The rows that an EXISTS asks about, if the step gives one TRUE where there are any. */
  private static @Nullable RelNode testedRows(RelNode step) {
    if (!(step instanceof Aggregate distinct
        && isDistinct(distinct)
        && distinct.getInput() instanceof Project mark
        && width(mark) == 1
        && mark.getProjects().getFirst() instanceof RexLiteral literal
        && literal.isAlwaysTrue())) {
      return null;
    }
    RelNode rows = mark;
    while (rows instanceof Project project) {
      rows = project.getInput();
    }
    return rows;
  }

  private static boolean isDistinct(Aggregate groups) {
    return Aggregate.isSimple(groups)
        && groups.getAggCallList().isEmpty()
        && groups.getGroupCount() > 0;
  }

  private static RelNode standingFor(RelNode pair, RelNode left, List<RexNode> rightColumns) {
    List<RexNode> all = columns(left);
    all.addAll(rightColumns);
    return PlanSteps.project(left, all, pair.getRowType());
  }
}

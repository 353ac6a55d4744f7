package dev.loadline.sql.internal.optimizer;

import static dev.loadline.sql.internal.optimizer.PlanSteps.columns;
import static dev.loadline.sql.internal.optimizer.PlanSteps.width;

import dev.loadline.sql.internal.plan.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Turns one correlated subquery into a join, by lifting its comparisons with the outer row up to
 * the top. Each method gives null where that could change a result or raise an error.
 */
final class Decorrelation {

  /**
   * A step without its references to the outer row.
   *
   * @param step has the columns that it had, and then those that only the conditions need
   * @param conditions select the rows for one outer row
   * @param isNarrowed whether it has only rows that some outer row selects
   */
  private record Lifted(RelNode step, List<RexNode> conditions, boolean isNarrowed) {}

  private final Correlate correlate;
  private final RelNode outer;
  private final RexBuilder rex;

  Decorrelation(Correlate correlate) {
    this.correlate = correlate;
    outer = correlate.getLeft();
    rex = PlanSteps.rex(correlate);
  }

  /** The outer rows for which these rows of the subquery exist, or do not. */
  @Nullable RelNode asTest(RelNode rows, JoinRelType semiOrAnti) {
    return join(lift(rows), semiOrAnti);
  }

  /** The same rows and columns as the correlation. */
  @Nullable RelNode asJoin() {
    RelNode inner = correlate.getRight();
    List<Project> above = new ArrayList<>();
    while (inner instanceof Project project && !project.containsOver()) {
      above.addFirst(project);
      inner = project.getInput();
    }
    if (inner instanceof Aggregate total && total.getGroupSet().isEmpty()) {
      return correlate.getJoinType().projectsRight() ? asGroupedJoin(total, above) : null;
    }
    RelNode join = join(lift(correlate.getRight()), correlate.getJoinType());
    return join == null ? null : PlanSteps.project(join, columns(join), correlate.getRowType());
  }

  /** A subquery with aggregates and no GROUP BY has a row even where nothing matches. */
  private @Nullable RelNode asGroupedJoin(Aggregate total, List<Project> above) {
    RelNode join = join(liftGroups(total), JoinRelType.LEFT);
    if (join == null) {
      return null;
    }
    List<RexNode> values = new ArrayList<>();
    for (AggregateCall call : total.getAggCallList()) {
      RexNode value = rex.makeInputRef(join, width(outer) + values.size());
      if (call.getAggregation().getKind() == SqlKind.COUNT) {
        List<RexNode> orZero = List.of(value, rex.makeZeroLiteral(call.getType()));
        value = rex.makeCall(call.getType(), SqlStdOperatorTable.COALESCE, orZero);
      } else if (!call.getType().isNullable()) {
        return null;
      }
      values.add(value);
    }
    RelNode rows = withOuterColumns(join, values);
    for (Project project : above) {
      List<RexNode> below = columns(rows);
      List<RexNode> shifted =
          PlanSteps.substitute(project.getProjects(), column -> below.get(width(outer) + column));
      rows = withOuterColumns(rows, bound(shifted, 0));
    }
    return PlanSteps.project(rows, columns(rows), correlate.getRowType());
  }

  private RelNode withOuterColumns(RelNode input, List<RexNode> others) {
    List<RexNode> all = columns(outer);
    all.addAll(others);
    return PlanSteps.project(input, all);
  }

  /** Without an equality, a join would do no less than the correlation does. */
  private @Nullable RelNode join(@Nullable Lifted inner, JoinRelType type) {
    if (inner == null) {
      return null;
    }
    long keys = inner.conditions.stream().filter(each -> innerKey(each) != null).count();
    // A key is worked out for every outer row, so no other condition can guard it.
    if (keys == 0 || (keys < inner.conditions.size() && Fallibility.canFail(inner.conditions))) {
      return null;
    }
    List<RexNode> conditions = bound(RexUtil.shift(inner.conditions, width(outer)), 0);
    return PlanSteps.join(outer, inner.step, type, conditions);
  }

  private @Nullable Lifted lift(RelNode step) {
    if (!refersToOuter(step)) {
      return Statement.steps(step).anyMatch(Fallibility::canFail)
          ? null
          : new Lifted(step, List.of(), false);
    }
    return switch (step) {
      case Filter filter -> liftFilter(lift(filter.getInput()), filter.getCondition());
      case Project project -> liftProject(project);
      case Aggregate groups when !groups.getGroupSet().isEmpty() -> liftGroups(groups);
      case LogicalJoin join when join.getJoinType() == JoinRelType.INNER -> liftInnerJoin(join);
      case LogicalJoin join when !join.getJoinType().generatesNullsOnLeft() -> liftLeft(join);
      case Correlate nested -> liftLeft(nested);
      default -> null;
    };
  }

  private @Nullable Lifted liftFilter(@Nullable Lifted input, RexNode condition) {
    if (input == null) {
      return null;
    }
    List<RexNode> own = new ArrayList<>();
    List<RexNode> lifted = new ArrayList<>(input.conditions);
    for (RexNode conjunct : Conjuncts.of(rex, condition)) {
      RexNode key = innerKey(conjunct);
      if (Fallibility.canFail(key == null ? conjunct : key)) {
        return null;
      }
      (RexUtil.containsCorrelation(conjunct) ? lifted : own).add(conjunct);
    }
    return new Lifted(PlanSteps.filter(input.step, own), lifted, false);
  }

  private @Nullable Lifted liftProject(Project project) {
    Lifted input = project.containsOver() || isCorrelated(project) ? null : inputOf(project);
    if (input == null) {
      return null;
    }
    List<Integer> read = RelOptUtil.InputFinder.bits(input.conditions, null).asList();
    List<RexNode> all = new ArrayList<>(project.getProjects());
    read.forEach(column -> all.add(rex.makeInputRef(input.step, column)));
    return new Lifted(
        PlanSteps.project(input.step, all),
        PlanSteps.moved(input.conditions, column -> width(project) + read.indexOf(column)),
        input.isNarrowed);
  }

  /** What is compared with the outer row becomes a key of the groups. */
  private @Nullable Lifted liftGroups(Aggregate groups) {
    Lifted input = Aggregate.isSimple(groups) ? inputOf(groups) : null;
    if (input == null || input.conditions.isEmpty()) {
      return null;
    }
    List<RexNode> keyed = columns(input.step);
    for (RexNode condition : input.conditions) {
      RexNode key = innerKey(condition);
      if (key == null) {
        return null;
      }
      keyed.add(key);
    }
    RelNode rows = PlanSteps.project(input.step, keyed);
    ImmutableBitSet keys =
        groups.getGroupSet().union(ImmutableBitSet.range(width(input.step), keyed.size()));
    List<AggregateCall> calls =
        groups.getAggCallList().stream()
            .map(
                call ->
                    call.adaptTo(
                        rows, call.getArgList(), call.filterArg, groups.hasEmptyGroup(), false))
            .toList();
    RelNode grouped = LogicalAggregate.create(rows, List.of(), keys, null, calls);
    List<RexNode> all = columns(grouped);
    Collections.rotate(all.subList(groups.getGroupCount(), all.size()), calls.size());
    RelNode result = PlanSteps.project(grouped, all);
    List<RexNode> conditions = new ArrayList<>();
    for (RexNode condition : input.conditions) {
      RexNode key = rex.makeInputRef(result, width(groups) + conditions.size());
      List<RexNode> sides =
          Conjuncts.sides(condition).stream()
              .map(side -> RexUtil.containsCorrelation(side) ? side : key)
              .toList();
      conditions.add(((RexCall) condition).clone(condition.getType(), sides));
    }
    return new Lifted(result, conditions, input.isNarrowed);
  }

  private @Nullable Lifted liftInnerJoin(Join join) {
    Lifted left = lift(join.getLeft());
    Lifted right = lift(join.getRight());
    if (left == null || right == null) {
      return null;
    }
    List<RexNode> conditions = new ArrayList<>(left.conditions);
    conditions.addAll(RexUtil.shift(right.conditions, width(left.step)));
    int added = width(left.step) - width(join.getLeft());
    RelNode pairs = PlanSteps.join(left.step, right.step, JoinRelType.INNER, List.of());
    Lifted joined =
        liftFilter(
            new Lifted(pairs, conditions, false),
            RexUtil.shift(join.getCondition(), width(join.getLeft()), added));
    return joined == null ? null : withAddedColumnsLast(joined, join, added);
  }

  /** For a step of two inputs that keeps or drops each row of the left by itself. */
  private @Nullable Lifted liftLeft(RelNode pair) {
    RelNode right = pair.getInput(1);
    Lifted left = lift(pair.getInput(0));
    if (left == null
        || isCorrelated(pair)
        || Fallibility.canFail(pair)
        || refersToOuter(right)
        || lift(right) == null) {
      return null;
    }
    int added = width(left.step) - width(pair.getInput(0));
    RelNode joined =
        pair instanceof Join join
            ? PlanSteps.join(
                left.step,
                right,
                join.getJoinType(),
                List.of(RexUtil.shift(join.getCondition(), width(join.getLeft()), added)))
            : PlanSteps.withInputs(pair, List.of(left.step, right));
    return withAddedColumnsLast(new Lifted(joined, left.conditions, false), pair, added);
  }

  private static Lifted withAddedColumnsLast(Lifted joined, RelNode written, int addedOnTheLeft) {
    List<RexNode> before = columns(joined.step);
    List<RexNode> after = columns(joined.step);
    Collections.rotate(after.subList(width(written.getInput(0)), after.size()), -addedOnTheLeft);
    return new Lifted(
        PlanSteps.project(joined.step, after),
        PlanSteps.moved(joined.conditions, column -> after.indexOf(before.get(column))),
        false);
  }

  /** A step that can fail gets only the rows that some outer row asks for. */
  private @Nullable Lifted inputOf(RelNode step) {
    Lifted input = lift(step.getInput(0));
    if (input == null || input.isNarrowed || !Fallibility.canFail(step)) {
      return input;
    }
    int needed =
        RelOptUtil.correlationColumns(correlate.getCorrelationId(), correlate.getRight()).length();
    RelNode asking = outer;
    while (asking instanceof Correlate earlier
        && earlier.getJoinType() == JoinRelType.LEFT
        && needed <= width(earlier.getLeft())) {
      asking = earlier.getLeft();
    }
    // The outer rows are made twice, which would double again with each subquery among them.
    if (Statement.steps(asking).anyMatch(Correlate.class::isInstance)) {
      return null;
    }
    List<RexNode> conditions = bound(input.conditions, width(input.step));
    return new Lifted(
        PlanSteps.join(input.step, asking, JoinRelType.SEMI, conditions), input.conditions, true);
  }

  /** The subquery's side of an equality between it and the outer row. */
  private static @Nullable RexNode innerKey(RexNode condition) {
    List<RexNode> written = Conjuncts.sides(condition);
    for (List<RexNode> sides : List.of(written, written.reversed())) {
      if (!sides.isEmpty()
          && RexUtil.containsCorrelation(sides.get(0))
          && !RexUtil.containsInputRef(sides.get(0))
          && !RexUtil.containsCorrelation(sides.get(1))
          && RexUtil.containsInputRef(sides.get(1))
          // Several longs can equal one double, and they would be several groups.
          && SqlTypeUtil.isApproximateNumeric(sides.get(0).getType())
              == SqlTypeUtil.isApproximateNumeric(sides.get(1).getType())) {
        return sides.get(1);
      }
    }
    return null;
  }

  /** The expressions, reading the outer row from the columns that start at this place. */
  private List<RexNode> bound(List<RexNode> expressions, int first) {
    return new RexShuttle() {
      @Override
      public RexNode visitFieldAccess(RexFieldAccess field) {
        if (!(field.getReferenceExpr() instanceof RexCorrelVariable)) {
          return super.visitFieldAccess(field);
        }
        return RexUtil.shift(rex.makeInputRef(outer, field.getField().getIndex()), first);
      }
    }.apply(expressions);
  }

  private boolean refersToOuter(RelNode step) {
    return Statement.steps(step).anyMatch(this::isCorrelated);
  }

  private boolean isCorrelated(RelNode step) {
    return Statement.expressions(step).stream()
        .anyMatch(
            node ->
                node instanceof RexCorrelVariable row
                    && row.id.equals(correlate.getCorrelationId()));
  }
}

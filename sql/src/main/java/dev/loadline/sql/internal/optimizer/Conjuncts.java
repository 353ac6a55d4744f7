package dev.loadline.sql.internal.optimizer;

import dev.loadline.sql.internal.plan.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** Takes conditions apart, and moves their parts toward the tables. */
final class Conjuncts {

  private Conjuncts() {}

  /** The parts that AND joins. What every branch of an OR repeats is one of them. */
  static List<RexNode> of(RexBuilder rex, RexNode condition) {
    List<RexNode> conjuncts = new ArrayList<>();
    for (RexNode conjunct : RelOptUtil.conjunctions(condition)) {
      List<List<RexNode>> branches = branches(rex, conjunct);
      List<RexNode> common = new ArrayList<>(branches.isEmpty() ? List.of() : branches.getFirst());
      branches.forEach(common::retainAll);
      common.removeIf(Fallibility::canFail);
      conjuncts.addAll(common);
      branches.forEach(branch -> branch.removeAll(common));
      if (common.isEmpty()) {
        conjuncts.add(conjunct);
      } else if (branches.stream().noneMatch(List::isEmpty)) {
        conjuncts.add(anyOf(rex, branches));
      }
    }
    return conjuncts;
  }

  /** What an OR demands, if every branch has parts that pass the test. */
  static Optional<RexNode> implied(RexBuilder rex, RexNode conjunct, Predicate<RexNode> wanted) {
    List<List<RexNode>> branches = branches(rex, conjunct);
    branches.forEach(branch -> branch.removeIf(wanted.negate()));
    return branches.isEmpty() || branches.stream().anyMatch(List::isEmpty)
        ? Optional.empty()
        : Optional.of(anyOf(rex, branches));
  }

  /** The two sides of an equality; nothing for any other condition. */
  static List<RexNode> sides(RexNode conjunct) {
    return conjunct instanceof RexCall call
            && (call.isA(SqlKind.EQUALS) || call.isA(SqlKind.IS_NOT_DISTINCT_FROM))
        ? call.getOperands()
        : List.of();
  }

  /** Whether no expression tells the two apart once they are equal. One would for -0.0 and 0.0. */
  static boolean areInterchangeable(RexNode one, RexNode other) {
    return SqlTypeUtil.equalSansNullability(one.getType(), other.getType())
        && !SqlTypeUtil.isApproximateNumeric(one.getType())
        && !SqlTypeUtil.isArray(one.getType());
  }

  /** The step, filtered as early as can be by a conjunct that cannot fail. */
  static RelNode pushInto(RelNode step, RexNode conjunct) {
    if (step instanceof Filter filter) {
      return PlanSteps.filter(
          pushInto(filter.getInput(), conjunct), RelOptUtil.conjunctions(filter.getCondition()));
    }
    if (!passes(step, conjunct)) {
      return PlanSteps.filter(step, List.of(conjunct));
    }
    RexNode below = PlanSteps.substitute(conjunct, sources(step)::get);
    return PlanSteps.withInputs(step, List.of(pushInto(step.getInput(0), below)));
  }

  /**
   * Whether a filter above the step may as well be below it. Windows then lose whole partitions.
   */
  static boolean passes(RelNode step, RexNode conjunct) {
    List<RexNode> sources = sources(step);
    List<RexNode> windows =
        Statement.expressions(step).stream().filter(RexOver.class::isInstance).toList();
    return !sources.isEmpty()
        && RelOptUtil.InputFinder.bits(conjunct).asList().stream()
            .allMatch(
                at ->
                    at < sources.size()
                        && sources.get(at) instanceof RexInputRef column
                        && windows.stream().allMatch(over -> partitions(column, (RexOver) over)));
  }

  private static boolean partitions(RexNode column, RexOver over) {
    return over.getWindow().partitionKeys.contains(column) && areInterchangeable(column, column);
  }

  /** Conjuncts that cannot fail, read only this column, and hold for all of the step's rows. */
  static List<RexNode> knownOf(RelNode step, int column) {
    if (step instanceof Filter filter) {
      return RelOptUtil.conjunctions(filter.getCondition()).stream()
          .filter(each -> RelOptUtil.InputFinder.bits(each).equals(ImmutableBitSet.of(column)))
          .filter(each -> !Fallibility.canFail(each))
          .toList();
    }
    List<RexNode> sources = sources(step);
    return column < sources.size() && sources.get(column) instanceof RexInputRef source
        ? knownOf(step.getInput(0), source.getIndex())
        : List.of();
  }

  /** What the step's first columns are made of. */
  private static List<RexNode> sources(RelNode step) {
    return switch (step) {
      case Project project -> project.getProjects();
      case Aggregate groups when Aggregate.isSimple(groups) ->
          groups.getGroupSet().asList().stream()
              .<RexNode>map(key -> RexInputRef.of(key, groups.getInput().getRowType()))
              .takeWhile(key -> areInterchangeable(key, key))
              .toList();
      default -> List.of();
    };
  }

  private static List<List<RexNode>> branches(RexBuilder rex, RexNode conjunct) {
    return conjunct.isA(SqlKind.OR)
        ? RelOptUtil.disjunctions(conjunct).stream().map(branch -> of(rex, branch)).toList()
        : List.of();
  }

  private static RexNode anyOf(RexBuilder rex, List<List<RexNode>> branches) {
    return RexUtil.composeDisjunction(
        rex, branches.stream().map(branch -> RexUtil.composeConjunction(rex, branch)).toList());
  }
}

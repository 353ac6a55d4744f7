package dev.loadline.sql.internal.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/**
 * Turns the subqueries in a plan's expressions into joins and correlations. Calcite's rules for
 * this bind a nested subquery to the wrong row, and get several forms of IN, ANY and ALL wrong.
 */
final class SubqueryRemoval {

  private SubqueryRemoval() {}

  static RelNode apply(RelNode written) {
    RelNode step = withInputs(written, SubqueryRemoval::apply);
    return switch (step) {
      case Filter filter when hasSubquery(filter.getCondition()) ->
          filter(filter.getInput(), filter.getCondition(), filter.getVariablesSet());
      case Project project when project.getProjects().stream().anyMatch(e -> hasSubquery(e)) -> {
        SubqueryColumns rows = new SubqueryColumns(project.getInput(), project.getVariablesSet());
        List<RexNode> values = project.getProjects().stream().map(rows::valueOf).toList();
        yield project(rows.step(), values, project.getRowType());
      }
      case LogicalJoin join when hasSubquery(join.getCondition()) ->
          new JoinSubqueries(join).removed();
      case LogicalJoin join ->
          join.copy(
              join.getTraitSet(),
              condition(join, RelOptUtil.conjunctions(join.getCondition())),
              join.getLeft(),
              join.getRight(),
              join.getJoinType(),
              false);
      default -> step;
    };
  }

  /**
   * @param row the names by which the condition's subqueries know the input's row
   */
  static RelNode filter(RelNode input, RexNode condition, Set<CorrelationId> row) {
    List<RexNode> conjuncts = RelOptUtil.conjunctions(condition);
    List<RexNode> plain = conjuncts.stream().filter(each -> !hasSubquery(each)).toList();
    SubqueryColumns rows = new SubqueryColumns(where(input, plain), row);
    conjuncts.stream().filter(SubqueryRemoval::hasSubquery).forEach(rows::keepWhere);
    return project(rows.step(), columns(input), input.getRowType());
  }

  static boolean hasSubquery(RexNode expression) {
    return RexUtil.SubQueryFinder.find(expression) != null;
  }

  static RelNode withInputs(RelNode step, UnaryOperator<RelNode> change) {
    List<RelNode> inputs = step.getInputs().stream().map(change).toList();
    return inputs.equals(step.getInputs()) ? step : step.copy(step.getTraitSet(), inputs);
  }

  static RelNode where(RelNode input, List<RexNode> conjuncts) {
    RexNode condition = condition(input, conjuncts);
    return condition.isAlwaysTrue() ? input : LogicalFilter.create(input, condition);
  }

  /** Flat, and with no conjunct cast only to allow nulls, as Calcite asks of any filter. */
  static RexNode condition(RelNode step, List<RexNode> conjuncts) {
    RexBuilder rex = step.getCluster().getRexBuilder();
    List<RexNode> bare =
        conjuncts.stream()
            .map(each -> RexUtil.removeNullabilityCast(rex.getTypeFactory(), each))
            .toList();
    return RexUtil.composeConjunction(rex, bare)
        .accept(
            new RexShuttle() {
              @Override
              public RexNode visitCall(RexCall call) {
                RexNode visited = super.visitCall(call);
                return call.isA(SqlKind.AND) || call.isA(SqlKind.OR)
                    ? RexUtil.flatten(rex, visited)
                    : visited;
              }
            });
  }

  static RelNode project(RelNode input, List<RexNode> values) {
    return LogicalProject.create(input, List.of(), values, (List<String>) null, Set.of());
  }

  /** With these names and types. */
  static RelNode project(RelNode input, List<RexNode> values, RelDataType rowType) {
    RexBuilder rex = input.getCluster().getRexBuilder();
    List<RexNode> typed = new ArrayList<>();
    for (RexNode value : values) {
      typed.add(as(rowType.getFieldList().get(typed.size()).getType(), value, rex));
    }
    return LogicalProject.create(input, List.of(), typed, rowType, Set.of());
  }

  static RexNode as(RelDataType type, RexNode value, RexBuilder rex) {
    return value.getType().equals(type) ? value : rex.makeAbstractCast(type, value, false);
  }

  static List<RexNode> columns(RelNode step) {
    List<RexNode> columns = new ArrayList<>();
    while (columns.size() < step.getRowType().getFieldCount()) {
      columns.add(RexInputRef.of(columns.size(), step.getRowType()));
    }
    return columns;
  }
}

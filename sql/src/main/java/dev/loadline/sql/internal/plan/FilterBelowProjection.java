package dev.loadline.sql.internal.plan;

import java.util.List;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rel.rules.FilterProjectTransposeRule;
import org.apache.calcite.rex.RexNode;

/** Calcite's own rule leaves an AND within an AND, which Calcite does not allow in a filter. */
final class FilterBelowProjection extends FilterProjectTransposeRule {

  FilterBelowProjection() {
    super(CoreRules.FILTER_PROJECT_TRANSPOSE.config);
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    Filter filter = call.rel(0);
    Project project = call.rel(1);
    RexNode condition =
        project.containsOver()
            ? null
            : RelOptUtil.pushPastProjectUnlessBloat(filter.getCondition(), project, config.bloat());
    if (condition != null) {
      RelNode rows = project.getInput();
      RexNode flat = SubqueryRemoval.condition(rows, RelOptUtil.conjunctions(condition));
      call.transformTo(
          project.copy(project.getTraitSet(), List.of(LogicalFilter.create(rows, flat))));
    }
  }
}

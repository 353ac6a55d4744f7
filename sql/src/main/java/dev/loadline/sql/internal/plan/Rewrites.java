package dev.loadline.sql.internal.plan;

import java.util.List;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rel.rules.FilterAggregateTransposeRule;

/**
 * The changes that a plan goes through. None depends on the data, so neither does it.
 *
 * <p>Correlated subqueries stay correlated. Both of Calcite's decorrelators change some results,
 * such as that of a subquery which compares one of its columns with two outer ones.
 */
final class Rewrites {

  /** A total has its row even if a filter below it has left none. */
  private static final RelRule<?> BELOW_GROUPING =
      CoreRules.FILTER_AGGREGATE_TRANSPOSE
          .config
          .withOperandSupplier(
              filter ->
                  filter
                      .operand(Filter.class)
                      .oneInput(
                          input ->
                              input
                                  .operand(Aggregate.class)
                                  .predicate(groups -> !groups.hasEmptyGroup())
                                  .anyInputs()))
          .as(FilterAggregateTransposeRule.Config.class)
          .toRule();

  private static final List<RelOptRule> FILTERS_DOWN =
      List.of(
          literal(CoreRules.FILTER_INTO_JOIN),
          literal(CoreRules.JOIN_CONDITION_PUSH),
          new FilterBelowProjection(),
          literal(BELOW_GROUPING),
          literal(CoreRules.FILTER_SET_OP_TRANSPOSE),
          literal(CoreRules.FILTER_CORRELATE),
          literal(CoreRules.FILTER_MERGE));

  private Rewrites() {}

  static RelNode apply(RelNode plan) {
    RelNode filtered = withFiltersDown(FilteredArguments.guard(SubqueryRemoval.apply(plan)));
    RelNode narrowed = ImpliedFilters.add(filtered);
    return narrowed.equals(filtered) ? filtered : withFiltersDown(narrowed);
  }

  private static RelNode withFiltersDown(RelNode plan) {
    HepPlanner planner =
        new HepPlanner(HepProgram.builder().addRuleCollection(FILTERS_DOWN).build());
    planner.setExecutor(plan.getCluster().getPlanner().getExecutor());
    planner.setRoot(plan);
    return planner.findBestExp();
  }

  /** The rule, without Calcite's simplifications. */
  private static RelOptRule literal(RelRule<?> rule) {
    return rule.config.withRelBuilderFactory(Analysis.BUILDERS).toRule();
  }
}

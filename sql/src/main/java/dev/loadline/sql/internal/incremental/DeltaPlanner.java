package dev.loadline.sql.internal.incremental;

import dev.loadline.sql.internal.operator.Operator;
import dev.loadline.sql.internal.operator.OperatorCompiler;
import dev.loadline.sql.internal.operator.SuppliedRows;
import dev.loadline.sql.internal.plan.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AsofJoin;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.util.ImmutableBitSet;

/** Turns a statement's plan into {@link DeltaStep}s, if it has no step that cannot be one. */
final class DeltaPlanner {
  /** The aggregates that rows can leave, though a minimum or a maximum may then need a scan. */
  private static final Set<String> FOLLOW_ROWS =
      Set.of(
          "COUNT",
          "SUM",
          "$SUM0",
          "AVG",
          "MIN",
          "MAX",
          "STDDEV",
          "STDDEV_POP",
          "STDDEV_SAMP",
          "VARIANCE",
          "VAR_POP",
          "VAR_SAMP",
          "CORR",
          "COVAR_POP",
          "COVAR_SAMP",
          "REGR_SLOPE",
          "REGR_INTERCEPT",
          "SINGLE_VALUE");

  /** The others whose result does not depend on the order of the rows. */
  private static final Set<String> BLIND_TO_ORDER =
      Set.of("MEDIAN", "PERCENTILE_CONT", "PERCENTILE_DISC", "MODE", "LITERAL_AGG");

  @SuppressWarnings("serial")
  private static final class NotFollowed extends RuntimeException {}

  private final Statement statement;

  private DeltaPlanner(Statement statement) {
    this.statement = statement;
  }

  /** The last step. */
  static Optional<DeltaStep> plan(Statement statement) {
    RelNode last =
        statement.plan() instanceof Sort sort && sort.fetch == null && sort.offset == null
            ? sort.getInput()
            : statement.plan();
    try {
      return Optional.of(
          new DeltaPlanner(statement)
              .plan(last, ImmutableBitSet.range(last.getRowType().getFieldCount())));
    } catch (NotFollowed e) {
      return Optional.empty();
    }
  }

  DeltaStep plan(RelNode step, ImmutableBitSet needed) {
    return switch (step) {
      case RelNode constant when Statement.tablesOf(constant).isEmpty() ->
          new ConstantStep(statement, constant, needed);
      case TableScan scan -> new ScanStep(statement, scan, needed);
      case Filter filter -> RowwiseStep.of(this, filter, needed);
      case Project project when project.containsOver() ->
          WindowStep.of(
              this, project, needed, project.getCluster().getRexBuilder().makeLiteral(true));
      case Project project -> RowwiseStep.of(this, project, needed);
      case Join join when !(join instanceof AsofJoin) -> new JoinPlanning(this).plan(join, needed);
      case Correlate correlate -> new JoinPlanning(this).plan(correlate, needed);
      case Aggregate aggregate when Aggregate.isSimple(aggregate) ->
          AggregateStep.of(this, aggregate);
      case SetOp operation -> SetStep.of(this, operation);
      default -> throw new NotFollowed();
    };
  }

  Statement statement() {
    return statement;
  }

  /** A row that is taken out must be the very one that was put in, whatever was read for either. */
  void requireThat(boolean isDeterministic) {
    if (!isDeterministic) {
      throw new NotFollowed();
    }
  }

  Operator compile(RelNode step, ImmutableBitSet needed) {
    return OperatorCompiler.compileAsWritten(statement, step, needed);
  }

  /** The step alone, for {@link TriggerFiring#run}. */
  Operator onSuppliedRows(RelNode step, ImmutableBitSet needed) {
    List<RelNode> inputs = new ArrayList<>();
    step.getInputs().forEach(input -> inputs.add(new SuppliedRows(input, inputs.size())));
    return compile(step.copy(step.getTraitSet(), inputs), needed);
  }

  static boolean followsRows(SqlOperator aggregate) {
    return FOLLOW_ROWS.contains(aggregate.getName());
  }

  static boolean isBlindToOrder(SqlOperator aggregate) {
    return followsRows(aggregate) || BLIND_TO_ORDER.contains(aggregate.getName());
  }

  /** Whether the order of some rows can show in the step's, or in those of one below it. */
  static boolean dependsOnOrder(RelNode last) {
    return Statement.steps(last)
        .anyMatch(
            step ->
                step instanceof Sort
                    || (step instanceof Project project && project.containsOver())
                    || (step instanceof Aggregate aggregate
                        && !aggregate.getAggCallList().stream()
                            .allMatch(call -> isBlindToOrder(call.getAggregation()))));
  }
}

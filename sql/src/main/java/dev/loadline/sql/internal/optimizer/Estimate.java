package dev.loadline.sql.internal.optimizer;

import java.util.function.IntFunction;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;

/**
 * A step, and what is expected of its rows.
 *
 * @param domains of each column; worked out when it is asked for
 */
public record Estimate(RelNode step, double rows, IntFunction<Domain> domains) {

  /** The share of rows taken to pass a conjunct that no sample has been tried on. */
  static final double SHARE_PASSING = 0.2;

  /** A column before any filter on other columns: its distinct values, and its table's rows. */
  public record Domain(double distinct, double rows) {}

  public Estimate {
    rows = Math.clamp(rows, 1, 1e18);
  }

  /** Of rows whose values are all taken to differ. */
  public Estimate(RelNode step, double rows) {
    this(step, rows, column -> new Domain(Math.max(1, rows), Math.max(1, rows)));
  }

  /** For a step above this one that has the same columns. */
  Estimate then(RelNode above, double rowsLeft) {
    return new Estimate(above, rowsLeft, domains);
  }

  /** For a projection of this step. */
  Estimate then(Project above) {
    return new Estimate(
        above,
        rows,
        column -> {
          int source = RelOptUtil.InputFinder.bits(above.getProjects().get(column)).nextSetBit(0);
          return source < 0 ? new Domain(1, rows) : domains.apply(source);
        });
  }

  /** For a step with this one's columns and then the other's. */
  Estimate beside(Estimate right, RelNode pair, double rowsOfBoth) {
    int first = PlanSteps.width(step);
    return new Estimate(
        pair,
        rowsOfBoth,
        column -> column < first ? domains.apply(column) : right.domains.apply(column - first));
  }
}

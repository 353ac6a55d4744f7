package dev.loadline.sql.internal.operator;

import dev.loadline.store.internal.batch.Batches;
import java.util.List;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;

/**
 * Stands in a plan for a step whose rows are {@linkplain Execution#supply handed to each run}. So a
 * trigger runs one step on the rows that have changed.
 */
public final class SuppliedRows extends AbstractRelNode implements Operator {
  private final int number;

  public SuppliedRows(RelNode replaced, int number) {
    super(replaced.getCluster(), replaced.getTraitSet());
    rowType = replaced.getRowType();
    this.number = number;
  }

  @Override
  public List<Batches> open(Execution run) {
    return run.supplied(number);
  }
}

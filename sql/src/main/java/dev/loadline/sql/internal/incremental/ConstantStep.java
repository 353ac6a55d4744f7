package dev.loadline.sql.internal.incremental;

import dev.loadline.processor.internal.dataset.builtin.TriggerTables.Version;
import dev.loadline.sql.internal.operator.Operator;
import dev.loadline.sql.internal.operator.OperatorCompiler;
import dev.loadline.sql.internal.plan.Statement;
import dev.loadline.store.internal.batch.Batches;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.util.ImmutableBitSet;

/** Rows that come from no table. */
final class ConstantStep extends DeltaStep {
  private final Operator operator;

  ConstantStep(Statement statement, RelNode step, ImmutableBitSet needed) {
    super(statement, step, needed, List.of());
    operator = OperatorCompiler.compile(statement, step, needed);
  }

  @Override
  Delta workOutChanges(TriggerFiring firing) {
    return Delta.NONE;
  }

  @Override
  List<Batches> read(TriggerFiring firing, Version version, KeySet wanted) {
    return wanted.select(firing.run(operator, version, List.of()));
  }

  @Override
  Set<String> partitionedLike(int column) {
    return Set.of();
  }
}

package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.scalar.Encoding;
import dev.loadline.store.internal.batch.Batches;
import java.util.List;
import org.apache.calcite.util.ImmutableBitSet;

/** A plan's last step, with what it takes to read its batches. */
record CompiledPlan(Operator root, List<Encoding> columns, ImmutableBitSet needed)
    implements Operator {
  @Override
  public List<Batches> open(Execution run) {
    return root.open(run);
  }

  @Override
  public List<Batches> open(Execution run, List<ScanHint> hints) {
    return root.open(run, hints);
  }
}

package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.scalar.BatchScalar;
import dev.loadline.sql.internal.scalar.RowSelection;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import java.util.List;

/** WHERE and its like: keeps the rows for which a condition is true. */
public record Selection(Operator input, BatchScalar condition) implements Operator {
  public static Operator of(Operator input, BatchScalar condition) {
    return new Selection(input, condition);
  }

  @Override
  public List<Batches> open(Execution run) {
    return open(run, List.of());
  }

  @Override
  public List<Batches> open(Execution run, List<ScanHint> hints) {
    return input.open(run, hints).stream().map(part -> selected(part, condition, run)).toList();
  }

  static Batches selected(Batches part, BatchScalar condition, Execution run) {
    return new RowwiseCursor(part, run) {
      @Override
      Batch apply(Batch batch) {
        Vector truths = evaluate(condition, batch);
        RowSelection kept = RowSelection.whereTrue(truths, sound());
        return kept.count() == batch.size() ? batch : batch.select(kept.rows(), kept.count());
      }
    };
  }
}

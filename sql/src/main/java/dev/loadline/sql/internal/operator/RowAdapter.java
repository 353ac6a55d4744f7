package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.scalar.Encoding;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import java.util.List;

/** Joins steps that work a row at a time to those that work on batches. */
record RowAdapter(RowOperator rows, List<Encoding> columns) implements Operator {

  static RowOperator rowsOf(Operator input, List<Encoding> columns, int[] needed) {
    if (input instanceof RowAdapter adapter) {
      return adapter.rows;
    }
    return (run, sink) -> {
      try (Execution nested = run.nested()) {
        Batches batches = nested.inOrder(input.open(nested), needed);
        for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
          for (int row = 0; row < batch.size(); row++) {
            run.evaluation().startRow();
            if (!sink.accept(Rows.of(batch, row, columns, needed))) {
              return false;
            }
          }
        }
        return true;
      }
    };
  }

  @Override
  public List<Batches> open(Execution run) {
    return List.of(Batches.of(Rows.batchesOf(run.collect(rows, run.newShare()), columns)));
  }
}

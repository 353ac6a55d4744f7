package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.scalar.BatchScalar;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Works out a step's columns. One that is just a column of the input stays unread until it is asked
 * for.
 */
public record ProjectOperator(Operator input, List<BatchScalar> columns) implements Operator {
  public static Operator of(Operator input, List<BatchScalar> columns) {
    return new ProjectOperator(input, columns);
  }

  @Override
  public List<Batches> open(Execution run) {
    return open(run, List.of());
  }

  @Override
  public List<Batches> open(Execution run, List<ScanHint> hints) {
    List<ScanHint> passed =
        hints.stream()
            .map(hint -> hint.at(columns.get(hint.column()).column()))
            .filter(hint -> hint.column() >= 0)
            .toList();
    return input.open(run, passed).stream().map(part -> projected(part, run)).toList();
  }

  private Batches projected(Batches part, Execution run) {
    return new RowwiseCursor(part, run) {
      @Override
      Batch apply(Batch batch) {
        @Nullable Vector[] made = new Vector[columns.size()];
        for (int i = 0; i < made.length; i++) {
          BatchScalar column = columns.get(i);
          made[i] = column.column() >= 0 || column.isNull() ? null : evaluate(column, batch);
        }

        return new Batch(
                batch.size(),
                made.length,
                id -> made[id] == null ? unchanged(columns.get(id), batch) : made[id],
                null,
                batch.statistics().through(id -> columns.get(id).column()))
            .slice(0, sound());
      }
    };
  }

  private static Vector unchanged(BatchScalar column, Batch batch) {
    return column.isNull()
        ? Vector.constant(column.type(), null, batch.size())
        : batch.column(column.column());
  }
}

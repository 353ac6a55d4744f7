package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.scalar.Encoding;
import dev.loadline.sql.internal.scalar.Evaluation;
import dev.loadline.sql.internal.scalar.Scalar;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** What nodes do with rows of values. */
public final class Rows {

  /** The row for expressions that read no column. */
  @SuppressWarnings("MutablePublicArray")
  public static final @Nullable Object[] NONE = {};

  private Rows() {}

  /** A batch's row, in which the columns that are not needed are null. */
  static @Nullable Object[] of(Batch batch, int row, List<Encoding> columns, int[] needed) {
    @Nullable Object[] values = new Object[columns.size()];
    for (int column : needed) {
      values[column] = columns.get(column).get(batch.column(column), row);
    }
    return values;
  }

  /** The rows as batches that any thread may read. */
  public static List<Batch> batchesOf(List<@Nullable Object[]> rows, List<Encoding> columns) {
    List<Batch> batches = new ArrayList<>();
    for (int from = 0; from < rows.size(); from += Batch.MOST_ROWS) {
      List<@Nullable Object[]> some =
          rows.subList(from, Math.min(rows.size(), from + Batch.MOST_ROWS));
      IntFunction<Vector> cells =
          id -> {
            Vector vector = new Vector(columns.get(id).type(), some.size());
            some.forEach(row -> columns.get(id).add(vector, row[id]));
            return vector;
          };
      batches.add(new Batch(some.size(), columns.size(), cells, null).materialized());
    }
    return batches;
  }

  public static @Nullable Object[] evaluate(
      List<Scalar> scalars, @Nullable Object[] row, Evaluation evaluation) {
    @Nullable Object[] values = new Object[scalars.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = scalars.get(i).evaluate(row, evaluation);
    }
    return values;
  }
}

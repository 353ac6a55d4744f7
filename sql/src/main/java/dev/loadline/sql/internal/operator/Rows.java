package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.scalar.Encoding;
import dev.loadline.sql.internal.scalar.Evaluation;
import dev.loadline.sql.internal.scalar.Ordering;
import dev.loadline.sql.internal.scalar.Scalar;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.calcite.rel.RelFieldCollation;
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

  /** Equal for rows of the same types that are not distinct. */
  static Object key(@Nullable Object[] row) {
    @Nullable Object[] key = new Object[row.length];
    for (int i = 0; i < key.length; i++) {
      key[i] = Ordering.hashable(row[i]);
    }
    return new HashKey(key);
  }

  /** The list under this key, which is added and counted if it is new. */
  static <T> List<T> listOf(
      Map<Object, List<T>> lists, @Nullable Object[] key, QueryMemory.Share memory) {
    return lists.computeIfAbsent(
        key(key),
        absent -> {
          memory.hold(key);
          return new ArrayList<>(1);
        });
  }

  static @Nullable Object[] concat(@Nullable Object[] left, @Nullable Object[] right) {
    @Nullable Object[] row = Arrays.copyOf(left, left.length + right.length);
    System.arraycopy(right, 0, row, left.length, right.length);
    return row;
  }

  /** The order of rows, in which each comparison counts as a step. */
  static Comparator<@Nullable Object[]> order(List<RelFieldCollation> keys, Evaluation evaluation) {
    return (left, right) -> {
      evaluation.step();
      for (RelFieldCollation key : keys) {
        int order = compare(left[key.getFieldIndex()], right[key.getFieldIndex()], key);
        if (order != 0) {
          return order;
        }
      }
      return 0;
    };
  }

  private static int compare(@Nullable Object left, @Nullable Object right, RelFieldCollation key) {
    if (left == null || right == null) {
      RelFieldCollation.NullDirection nulls =
          key.nullDirection == RelFieldCollation.NullDirection.UNSPECIFIED
              ? key.direction.defaultNullDirection()
              : key.nullDirection;
      return Boolean.compare(left == null, right == null) * nulls.nullComparison;
    }
    return key.direction.isDescending()
        ? Ordering.compare(right, left)
        : Ordering.compare(left, right);
  }
}

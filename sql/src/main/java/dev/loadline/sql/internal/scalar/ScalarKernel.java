package dev.loadline.sql.internal.scalar;

import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.batch.VectorWriter;
import dev.loadline.store.internal.type.BadValueException;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A constant, or a part of an expression that has no kernel of its own. */
final class ScalarKernel implements Kernel {

  private final Scalar scalar;
  private final int[] read;
  private final ColumnType type;

  ScalarKernel(Scalar scalar, int[] read, ColumnType type) {
    this.scalar = scalar;
    this.read = read;
    this.type = type;
  }

  @Override
  public Vector evaluate(KernelRun run, RowSelection selection) {
    return read.length == 0 && selection.count() > 0
        ? constant(run, selection)
        : each(run, selection);
  }

  private Vector constant(KernelRun run, RowSelection selection) {
    VectorWriter one = new VectorWriter(type, 1);
    if (!set(one, 0, new RowByRow(scalar, read, run, 1), run)) {
      return Kernels.deferAll(type, run, selection);
    }
    Vector value = one.build();
    boolean[] nulls = value.isNull(0) ? new boolean[run.size()] : null;
    if (nulls != null) {
      Arrays.fill(nulls, true);
    }
    return new Vector(
        type,
        filled(value.values()[0], run.size()),
        value.form().hasExtra() ? filled(value.extras()[0], run.size()) : null,
        value.bytes(),
        nulls);
  }

  private Vector each(KernelRun run, RowSelection selection) {
    RowSelection open = selection.without(run.deferred());
    RowByRow rows = new RowByRow(scalar, read, run, open.count());
    VectorWriter out = new VectorWriter(type, run.size());
    boolean[] done = new boolean[run.size()];
    for (int i = 0; i < open.count(); i++) {
      int row = open.rows()[i];
      int like = rows.firstLike(row);
      out.repeat(row, like);
      done[row] = like == row ? set(out, row, rows, run) : done[like];
      run.requireRoom(out.heldBytes());
      if (!done[row]) {
        run.defer(row);
      }
    }
    return out.build();
  }

  /** False if the row has no value that a vector can carry. */
  private boolean set(VectorWriter out, int row, RowByRow rows, KernelRun run) {
    try {
      Object value = rows.evaluate(row);
      if (run.evaluation().hasMadeMuchText() || hasOtherScale(value)) {
        return false;
      }
      out.set(row, value);
      return true;
    } catch (StatementException | BadValueException forTheWholeExpressionToReport) {
      return false;
    }
  }

  private boolean hasOtherScale(@Nullable Object value) {
    return value instanceof BigDecimal number && number.scale() != type.scale();
  }

  private static long[] filled(long value, int size) {
    long[] values = new long[size];
    Arrays.fill(values, value);
    return values;
  }
}

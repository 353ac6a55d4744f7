package dev.loadline.sql.internal.scalar;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Vector;
import java.util.Arrays;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * A kernel of two operands that gives one long for each row, and null where an operand is. An
 * operand that reads no column is worked out once, as a vector of one row.
 */
record BinaryKernel(ColumnType type, Operand left, Operand right, Loop loop) implements Kernel {
  record Operand(Kernel kernel, boolean isConstant) {
    static Operand of(Kernel kernel, RexNode node) {
      return new Operand(kernel, Kernels.inputsOf(node).length == 0);
    }

    private Side evaluate(KernelRun run, RowSelection selection) {
      if (isConstant) {
        KernelRun once = run.ofOneRow();
        Vector value = kernel.evaluate(once, RowSelection.all(1));
        if (once.deferred() == null && !value.isNull(0)) {
          return new Side(value, 0);
        }
      }
      return new Side(kernel.evaluate(run, selection), -1);
    }
  }

  /** Row r of an operand is at {@code r & mask}. */
  record Side(Vector vector, int mask) {
    long at(int row) {
      return vector.values()[row & mask];
    }

    private boolean @Nullable [] nulls() {
      return mask == 0 ? null : vector.nulls();
    }
  }

  /** Works out a value for the selected rows, in which no operand is null. */
  interface Loop {
    void run(Side left, Side right, long[] out, RowSelection selection, KernelRun run);
  }

  @Override
  public Vector evaluate(KernelRun run, RowSelection selection) {
    Side one = left.evaluate(run, selection);
    Side other = right.evaluate(run, selection);
    boolean[] nulls = eitherNull(one.nulls(), other.nulls(), run.size());
    long[] out = new long[run.size()];
    loop.run(one, other, out, selection.without(nulls), run);
    return new Vector(type, out, null, null, nulls);
  }

  static boolean @Nullable [] eitherNull(
      boolean @Nullable [] one, boolean @Nullable [] other, int size) {
    if (one == null || other == null) {
      return one == null ? other : one;
    }
    boolean[] either = Arrays.copyOf(one, size);
    for (int row = 0; row < size; row++) {
      either[row] |= other[row];
    }
    return either;
  }
}

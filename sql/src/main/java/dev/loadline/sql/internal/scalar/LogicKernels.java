package dev.loadline.sql.internal.scalar;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.batch.VectorWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** The kernels of {@link Logic}, less comparisons. An operand sees only the rows still open. */
final class LogicKernels {

  private LogicKernels() {}

  static Optional<Kernel> of(RexCall call, Kernels kernels) {
    return Optional.ofNullable(
        switch (call.getKind()) {
          case AND -> decidedBy(0, conditions(call, kernels));
          case OR ->
              ComparisonKernels.inList(call, kernels)
                  .orElseGet(() -> decidedBy(1, conditions(call, kernels)));
          case NOT -> not(conditions(call, kernels).getFirst());
          case IS_NULL, IS_UNKNOWN -> test(call, kernels, 1, 0, 0);
          case IS_NOT_NULL -> test(call, kernels, 0, 1, 1);
          case IS_TRUE -> test(call, kernels, 0, 0, 1);
          case IS_NOT_TRUE -> test(call, kernels, 1, 1, 0);
          case IS_FALSE -> test(call, kernels, 0, 1, 0);
          case IS_NOT_FALSE -> test(call, kernels, 1, 0, 1);
          case CASE -> choice(call, kernels);
          case COALESCE -> firstValue(call, kernels);
          default -> null;
        });
  }

  private static List<Kernel> conditions(RexCall call, Kernels kernels) {
    return call.getOperands().stream().map(each -> kernels.as(ColumnType.BOOLEAN, each)).toList();
  }

  private static Kernel decidedBy(long deciding, List<Kernel> operands) {
    return (run, selection) -> {
      long[] out = new long[run.size()];
      boolean[] unknown = null;
      int[] open = Arrays.copyOf(selection.rows(), selection.count());
      int count = selection.count();
      for (int at = 0; at < operands.size() && count > 0; at++) {
        Vector operand = operands.get(at).evaluate(run, new RowSelection(open, count));
        long[] values = operand.values();
        if (unknown == null && operand.nulls() == null) {
          count = keepUndecided(values, deciding, open, count, out);
          continue;
        }
        unknown = unknown == null ? new boolean[run.size()] : unknown;
        int left = 0;
        for (int i = 0; i < count; i++) {
          int row = open[i];
          boolean isNull = operand.isNull(row);
          boolean decided = !isNull && values[row] == deciding;
          unknown[row] = !decided && (unknown[row] || isNull);
          out[row] = unknown[row] ? 0 : values[row];
          open[left] = row;
          left += decided ? 0 : 1;
        }
        count = left;
      }
      return new Vector(ColumnType.BOOLEAN, out, null, null, unknown);
    };
  }

  /**
   * For an operand without nulls. It moves the rows that stay open to the front, and counts them.
   */
  private static int keepUndecided(
      long[] values, long deciding, int[] open, int count, long[] out) {
    int left = 0;
    for (int i = 0; i < count; i++) {
      int row = open[i];
      out[row] = values[row];
      open[left] = row;
      left += (int) (values[row] ^ deciding) & 1;
    }
    return left;
  }

  private static Kernel not(Kernel operand) {
    return NumberKernels.map(ColumnType.BOOLEAN, operand, truth -> truth ^ 1);
  }

  /** Gives 0 or 1 for each of the three kinds of value. */
  private static @Nullable Kernel test(
      RexCall call, Kernels kernels, long ofNull, long ofZero, long ofOthers) {
    RexNode node = call.getOperands().getFirst();
    if (!Kernels.hasType(node)) {
      return null;
    }
    Kernel operand = kernels.compile(node);
    return (run, selection) -> {
      Vector in = operand.evaluate(run, selection);
      long[] out = new long[run.size()];
      for (int i = 0; i < selection.count(); i++) {
        int row = selection.rows()[i];
        out[row] = in.isNull(row) ? ofNull : in.values()[row] == 0 ? ofZero : ofOthers;
      }
      return new Vector(ColumnType.BOOLEAN, out, null, null, null);
    };
  }

  private static Kernel choice(RexCall call, Kernels kernels) {
    ColumnType type = Kernels.typeOf(call);
    List<RexNode> operands = call.getOperands();
    List<Kernel> conditions = new ArrayList<>();
    List<Kernel> values = new ArrayList<>();
    for (int at = 0; at < operands.size() - 1; at += 2) {
      conditions.add(kernels.as(ColumnType.BOOLEAN, operands.get(at)));
      values.add(kernels.as(type, operands.get(at + 1)));
    }
    Kernel otherwise = kernels.as(type, operands.getLast());
    return (run, selection) -> {
      VectorWriter out = new VectorWriter(type, run.size());
      RowSelection open = selection;
      for (int at = 0; at < conditions.size() && open.count() > 0; at++) {
        long[] holds = conditions.get(at).evaluate(run, open).values();
        RowSelection chosen = open.whereIs(1, holds);
        if (chosen.count() == selection.count()) {
          return values.get(at).evaluate(run, chosen);
        }
        copy(values.get(at).evaluate(run, chosen), chosen, out);
        open = open.whereIs(0, holds);
      }
      copy(otherwise.evaluate(run, open), open, out);
      return out.build();
    };
  }

  private static Kernel firstValue(RexCall call, Kernels kernels) {
    ColumnType type = Kernels.typeOf(call);
    List<Kernel> operands = call.getOperands().stream().map(o -> kernels.as(type, o)).toList();
    return (run, selection) -> {
      VectorWriter out = new VectorWriter(type, run.size());
      RowSelection open = selection;
      for (int at = 0; at < operands.size() && open.count() > 0; at++) {
        Vector values = operands.get(at).evaluate(run, open);
        RowSelection chosen = at == operands.size() - 1 ? open : open.without(values.nulls());
        if (chosen.count() == selection.count()) {
          return values;
        }
        copy(values, chosen, out);
        open = open.where(values::isNull);
      }
      return out.build();
    };
  }

  /** Rows that follow one another with the same span, as those of a constant do, share it. */
  private static void copy(Vector from, RowSelection selection, VectorWriter out) {
    int[] rows = selection.rows();
    long[] values = from.values();
    boolean shares = from.form().hasBytes() && from.nulls() == null;
    for (int i = 0; i < selection.count(); i++) {
      if (shares && i > 0 && values[rows[i]] == values[rows[i - 1]]) {
        out.repeat(rows[i], rows[i - 1]);
      } else {
        out.copy(rows[i], from);
      }
    }
  }
}

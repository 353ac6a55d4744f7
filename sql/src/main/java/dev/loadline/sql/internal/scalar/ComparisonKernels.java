package dev.loadline.sql.internal.scalar;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.SortOrder;
import dev.loadline.store.internal.batch.SpanMemo;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.batch.VectorForm;
import dev.loadline.store.internal.type.BadValueException;
import dev.loadline.store.internal.value.BinarySearch;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/** Kernels that compare as {@link Ordering} does. */
final class ComparisonKernels {

  // The results of a comparison for which it holds, as bits.
  private static final int LESS = 1;
  private static final int EQUAL = 2;
  private static final int GREATER = 4;

  private ComparisonKernels() {}

  static Optional<Kernel> of(RexCall call, Kernels kernels) {
    int holds =
        switch (call.getKind()) {
          case EQUALS -> EQUAL;
          case NOT_EQUALS -> LESS | GREATER;
          case LESS_THAN -> LESS;
          case LESS_THAN_OR_EQUAL -> LESS | EQUAL;
          case GREATER_THAN -> GREATER;
          case GREATER_THAN_OR_EQUAL -> GREATER | EQUAL;
          default -> 0;
        };
    List<RexNode> operands = call.getOperands();
    return (holds == 0 ? Optional.<ColumnType>empty() : commonType(operands))
        .map(
            type ->
                new BinaryKernel(
                    ColumnType.BOOLEAN,
                    BinaryKernel.Operand.of(kernels.as(type, operands.get(0)), operands.get(0)),
                    BinaryKernel.Operand.of(kernels.as(type, operands.get(1)), operands.get(1)),
                    comparing(VectorForm.of(type), holds)));
  }

  /** For an OR that compares one value with literals, as IN does: a search among those. */
  static Optional<Kernel> inList(RexCall or, Kernels kernels) {
    List<RexNode> compared = new ArrayList<>();
    for (RexNode operand : or.getOperands()) {
      if (!(operand instanceof RexCall equals && equals.isA(SqlKind.EQUALS))) {
        return Optional.empty();
      }
      RexNode literal = equals.getOperands().getLast();
      if (compared.isEmpty()) {
        compared.add(equals.getOperands().getFirst());
      }
      if (!equals.getOperands().getFirst().equals(compared.getFirst())
          || !(literal instanceof RexLiteral)
          || RexUtil.isNull(literal)) {
        return Optional.empty();
      }
      compared.add(literal);
    }
    // A double among exact numbers would change how the others compare.
    Optional<ColumnType> common =
        commonType(compared)
            .filter(type -> isReal(type) == isReal(Kernels.typeOf(compared.getFirst())));
    try {
      return common.map(
          type ->
              searching(
                  kernels.as(type, compared.getFirst()),
                  sorted(compared.subList(1, compared.size()), type)));
    } catch (BadValueException literalDoesNotFit) {
      return Optional.empty();
    }
  }

  private static Vector sorted(List<RexNode> literals, ColumnType type) {
    Vector sorted = new Vector(type, literals.size());
    literals.stream()
        .map(literal -> Literals.value((RexLiteral) literal))
        .sorted(Ordering::compare)
        .forEach(sorted::value);
    return sorted;
  }

  private static Kernel searching(Kernel sought, Vector list) {
    return (run, selection) -> {
      Vector in = sought.evaluate(run, selection);
      RowSelection present = selection.without(in.nulls());
      long[] out = new long[run.size()];
      forEachRow(
          in,
          present,
          out,
          row -> {
            int at =
                BinarySearch.firstOf(
                    list.size() - 1, k -> SortOrder.compare(list, k, in, row) >= 0);
            return SortOrder.compare(list, at, in, row) == 0 ? 1 : 0;
          });
      return new Vector(ColumnType.BOOLEAN, out, null, null, in.nulls());
    };
  }

  /**
   * Fills in what the function gives for each row's cell. Rows that share their text share the
   * call.
   */
  private static void forEachRow(
      Vector in, RowSelection selection, long[] out, IntUnaryOperator function) {
    int[] rows = selection.rows();
    if (in.form() != VectorForm.TEXT) {
      for (int i = 0; i < selection.count(); i++) {
        out[rows[i]] = function.applyAsInt(rows[i]);
      }
      return;
    }
    long[] spans = in.values();
    int[] current = new int[1];
    SpanMemo memo = new SpanMemo(in, selection.count(), span -> function.applyAsInt(current[0]));
    for (int i = 0; i < selection.count(); i++) {
      current[0] = rows[i];
      out[rows[i]] = memo.of(spans[rows[i]]);
    }
  }

  private static BinaryKernel.Loop comparing(VectorForm form, int holds) {
    if (form == VectorForm.INTEGER) {
      return (left, right, out, selection, run) -> {
        int[] rows = selection.rows();
        for (int i = 0; i < selection.count(); i++) {
          long x = left.at(rows[i]);
          long y = right.at(rows[i]);
          out[rows[i]] = holds >> (1 + SortOrder.isLess(y, x) - SortOrder.isLess(x, y)) & 1;
        }
      };
    }
    return (left, right, out, selection, run) -> {
      IntUnaryOperator truth =
          row -> {
            int order =
                SortOrder.compare(
                    left.vector(), row & left.mask(), right.vector(), row & right.mask());
            return holds >> (Integer.signum(order) + 1) & 1;
          };
      if (left.mask() != 0 && right.mask() == 0) {
        forEachRow(left.vector(), selection, out, truth);
        return;
      }
      for (int i = 0; i < selection.count(); i++) {
        out[selection.rows()[i]] = truth.applyAsInt(selection.rows()[i]);
      }
    };
  }

  private static Optional<ColumnType> commonType(List<RexNode> nodes) {
    if (!nodes.stream().allMatch(Kernels::hasType)) {
      return Optional.empty();
    }
    List<ColumnType> types = nodes.stream().map(Kernels::typeOf).distinct().toList();
    if (types.size() == 1) {
      return Optional.of(types.getFirst()).filter(type -> VectorForm.of(type) != VectorForm.ARRAY);
    }
    if (!types.stream().allMatch(CastKernels::isNumber)) {
      return Optional.empty();
    }
    int scale = types.stream().mapToInt(ColumnType::scale).max().orElseThrow();
    return Optional.of(
        types.contains(ColumnType.DOUBLE) ? ColumnType.DOUBLE : NumberKernels.exactAt(scale));
  }

  private static boolean isReal(ColumnType type) {
    return type.equals(ColumnType.DOUBLE);
  }
}

package dev.loadline.sql.internal.scalar;

import static java.util.Objects.requireNonNull;

import dev.loadline.sql.internal.plan.Errors;
import dev.loadline.sql.internal.plan.Types;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** Comparisons, three-valued logic, and the other calls that look at nulls themselves. */
final class Logic {

  private Logic() {}

  static Optional<Scalar> of(RexCall call, List<Scalar> operands) {
    if (call.isA(SqlKind.BINARY_COMPARISON)) {
      requireComparable(call);
    }
    return Optional.ofNullable(
        switch (call.getKind()) {
          case AND -> decidedBy(false, operands);
          case OR -> decidedBy(true, operands);
          case NOT -> test(operands, value -> value instanceof Boolean truth ? !truth : null);
          case IS_NULL, IS_UNKNOWN -> test(operands, value -> value == null);
          case IS_NOT_NULL -> test(operands, value -> value != null);
          case IS_TRUE -> test(operands, value -> Objects.equals(value, true));
          case IS_NOT_TRUE -> test(operands, value -> !Objects.equals(value, true));
          case IS_FALSE -> test(operands, value -> Objects.equals(value, false));
          case IS_NOT_FALSE -> test(operands, value -> !Objects.equals(value, false));
          case EQUALS -> comparison(operands, order -> order == 0);
          case NOT_EQUALS -> comparison(operands, order -> order != 0);
          case LESS_THAN -> comparison(operands, order -> order < 0);
          case LESS_THAN_OR_EQUAL -> comparison(operands, order -> order <= 0);
          case GREATER_THAN -> comparison(operands, order -> order > 0);
          case GREATER_THAN_OR_EQUAL -> comparison(operands, order -> order >= 0);
          case IS_NOT_DISTINCT_FROM -> sameness(operands, true);
          case IS_DISTINCT_FROM -> sameness(operands, false);
          case CASE -> choice(operands, Casts.losslessTo(call.getType()));
          case COALESCE -> firstValue(operands, Casts.losslessTo(call.getType()));
          case GREATEST -> extreme(call, operands, 1);
          case LEAST -> extreme(call, operands, -1);
          default -> null;
        });
  }

  private static void requireComparable(RexCall call) {
    RelDataType first = call.getOperands().getFirst().getType();
    for (RexNode operand : call.getOperands()) {
      RelDataType other = operand.getType();
      if (!Types.areComparable(first, other)) {
        throw Errors.at(
            call.getParserPosition(),
            "The types %s and %s cannot be compared. Convert one with CAST."
                .formatted(Types.describe(first), Types.describe(other)));
      }
    }
  }

  private static Scalar decidedBy(boolean deciding, List<Scalar> operands) {
    return (row, evaluation) -> {
      boolean unknown = false;
      for (Scalar operand : operands) {
        Object value = operand.evaluate(row, evaluation);
        if (value instanceof Boolean truth && truth == deciding) {
          return deciding;
        }
        unknown |= value == null;
      }
      return unknown ? null : !deciding;
    };
  }

  private static Scalar test(
      List<Scalar> operands, Function<@Nullable Object, @Nullable Boolean> test) {
    Scalar operand = operands.getFirst();
    return (row, evaluation) -> test.apply(operand.evaluate(row, evaluation));
  }

  private static Scalar comparison(List<Scalar> operands, IntPredicate holds) {
    return (row, evaluation) -> {
      Object left = operands.get(0).evaluate(row, evaluation);
      Object right = operands.get(1).evaluate(row, evaluation);
      return (left == null || right == null) ? null : holds.test(Ordering.compare(left, right));
    };
  }

  private static Scalar sameness(List<Scalar> operands, boolean wanted) {
    return (row, evaluation) -> {
      Object left = operands.get(0).evaluate(row, evaluation);
      return (Ordering.compare(left, operands.get(1).evaluate(row, evaluation)) == 0) == wanted;
    };
  }

  /** The operands are conditions and their values in turn, and then the value for ELSE. */
  private static Scalar choice(List<Scalar> operands, UnaryOperator<Object> toType) {
    return (row, evaluation) -> {
      int last = operands.size() - 1;
      int at = 0;
      while (at < last && !operands.get(at).holds(row, evaluation)) {
        at += 2;
      }
      Object value = operands.get(Math.min(at + 1, last)).evaluate(row, evaluation);
      return value == null ? null : toType.apply(value);
    };
  }

  private static Scalar firstValue(List<Scalar> operands, UnaryOperator<Object> toType) {
    return (row, evaluation) -> {
      for (Scalar operand : operands) {
        Object value = operand.evaluate(row, evaluation);
        if (value != null) {
          return toType.apply(value);
        }
      }
      return null;
    };
  }

  private static Scalar extreme(RexCall call, List<Scalar> operands, int sign) {
    requireComparable(call);
    UnaryOperator<Object> toType = Casts.losslessTo(call.getType());
    return (row, evaluation) -> {
      Object best = null;
      for (Scalar operand : operands) {
        Object value = operand.evaluate(row, evaluation);
        if (value == null) {
          return null;
        }
        best = best == null || sign * Ordering.compare(value, best) > 0 ? value : best;
      }
      return toType.apply(requireNonNull(best));
    };
  }
}

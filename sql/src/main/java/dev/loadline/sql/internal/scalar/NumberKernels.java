package dev.loadline.sql.internal.scalar;

import static dev.loadline.sql.internal.scalar.ShortNumbers.NONE;
import static dev.loadline.sql.internal.scalar.ShortNumbers.finite;
import static java.lang.Double.longBitsToDouble;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Vector;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** The kernels of {@link Numbers}, for one call. */
final class NumberKernels {

  /**
   * What a loop does with two longs. A switch on it is cheaper than a call that has many targets.
   */
  private enum Arithmetic {
    ADD,
    SUBTRACT,
    MULTIPLY,
    REMAINDER,
    DIVIDE_WHOLE,
    DIVIDE_DECIMAL,
    ADD_REAL,
    SUBTRACT_REAL,
    MULTIPLY_REAL,
    DIVIDE_REAL
  }

  private final Kernels kernels;
  private final List<RexNode> operands;
  private final ColumnType type;

  private NumberKernels(RexCall call, Kernels kernels) {
    this.kernels = kernels;
    operands = call.getOperands();
    type = Kernels.typeOf(call);
  }

  static Optional<Kernel> of(RexCall call, Kernels kernels) {
    if (!isNumber(call) || !call.getOperands().stream().allMatch(NumberKernels::isNumber)) {
      return Optional.empty();
    }
    NumberKernels numbers = new NumberKernels(call, kernels);
    return Optional.ofNullable(numbers.function(call.getOperator().getName()))
        .map(kernel -> CastKernels.lossless(kernel, numbers.type));
  }

  static ColumnType exactAt(int scale) {
    return ColumnType.decimal(Kernels.SHORT_DIGITS, scale);
  }

  /** Applies the function where the operand is not null, and defers where it gives no result. */
  static Kernel map(ColumnType type, Kernel operand, LongUnaryOperator function) {
    return (run, selection) ->
        map(type, operand.evaluate(run, selection), function, selection, run);
  }

  static Vector map(
      ColumnType type,
      Vector in,
      LongUnaryOperator function,
      RowSelection selection,
      KernelRun run) {
    RowSelection present = selection.without(in.nulls());
    long[] out = new long[run.size()];
    for (int i = 0; i < present.count(); i++) {
      int row = present.rows()[i];
      out[row] = function.applyAsLong(in.values()[row]);
      if (out[row] == NONE) {
        run.defer(row);
      }
    }
    return new Vector(type, out, null, null, in.nulls());
  }

  private static boolean isNumber(RexNode node) {
    return Kernels.typeOf(node.getType()).filter(CastKernels::isNumber).isPresent();
  }

  private @Nullable Kernel function(String name) {
    return switch (name) {
      case "FLOOR" -> rounding(RoundingMode.FLOOR);
      case "CEIL" -> rounding(RoundingMode.CEILING);
      case "ROUND" -> rounding(RoundingMode.HALF_UP);
      case "TRUNCATE" -> rounding(RoundingMode.DOWN);
      case "ABS" -> unary(Math::abs, x -> finite(Math.abs(longBitsToDouble(x))));
      case String minus when minus.equals("-") && operands.size() == 1 ->
          unary(x -> -x, x -> finite(-longBitsToDouble(x)));
      default -> type.equals(ColumnType.DOUBLE) ? real(name) : exact(name);
    };
  }

  private Kernel unary(LongUnaryOperator exact, LongUnaryOperator real) {
    ColumnType own = Kernels.typeOf(operands.getFirst());
    Kernel operand = kernels.compile(operands.getFirst());
    return own.equals(ColumnType.DOUBLE)
        ? map(own, operand, real)
        : map(exactAt(own.scale()), operand, exact);
  }

  private @Nullable Kernel real(String name) {
    Arithmetic function =
        switch (name) {
          case "+" -> Arithmetic.ADD_REAL;
          case "-" -> Arithmetic.SUBTRACT_REAL;
          case "*" -> Arithmetic.MULTIPLY_REAL;
          case "/" -> Arithmetic.DIVIDE_REAL;
          default -> null;
        };
    return function == null
        ? null
        : binary(type, operandAs(type, 0), operandAs(type, 1), function, 0);
  }

  private @Nullable Kernel exact(String name) {
    if (operands.size() != 2
        || operands.stream().anyMatch(each -> Kernels.typeOf(each).equals(ColumnType.DOUBLE))) {
      return null;
    }
    int left = Kernels.typeOf(operands.get(0)).scale();
    int right = Kernels.typeOf(operands.get(1)).scale();
    int places = type.scale() + right - left;
    boolean isDecimal = type.kind() == ColumnType.Kind.DECIMAL;
    return switch (name) {
      case "+" -> aligned(Arithmetic.ADD);
      case "-" -> aligned(Arithmetic.SUBTRACT);
      case "%", "MOD" -> aligned(Arithmetic.REMAINDER);
      case "*" -> left + right == type.scale() ? unaligned(Arithmetic.MULTIPLY, 0) : null;
      case "/" -> {
        if (!isDecimal) {
          yield aligned(Arithmetic.DIVIDE_WHOLE);
        }
        yield places < 0 || places > Kernels.SHORT_DIGITS
            ? null
            : unaligned(Arithmetic.DIVIDE_DECIMAL, places);
      }
      default -> null;
    };
  }

  /** Of operands at the result's scale. */
  private Kernel aligned(Arithmetic function) {
    return binary(unchecked(), atResultScale(0), atResultScale(1), function, 0);
  }

  private Kernel atResultScale(int index) {
    ColumnType own = Kernels.typeOf(operands.get(index));
    return operandAs(own.scale() == type.scale() ? own : exactAt(type.scale()), index);
  }

  private Kernel unaligned(Arithmetic function, int places) {
    return binary(
        unchecked(),
        kernels.compile(operands.get(0)),
        kernels.compile(operands.get(1)),
        function,
        places);
  }

  /** The type of a result whose range is still to be checked. */
  private ColumnType unchecked() {
    return type.equals(ColumnType.INT) ? ColumnType.LONG : type;
  }

  private @Nullable Kernel rounding(RoundingMode mode) {
    Object given =
        operands.size() == 1
            ? (Object) 0
            : operands.get(1) instanceof RexLiteral literal ? Literals.value(literal) : null;
    if (!(given instanceof Integer places) || places < 0 || places > Kernels.SHORT_DIGITS) {
      return null;
    }
    ColumnType own = Kernels.typeOf(operands.getFirst());
    if (own.equals(ColumnType.DOUBLE)) {
      return mode == RoundingMode.HALF_UP
          ? map(exactAt(places), operandAs(own, 0), x -> ShortNumbers.fromReal(x, places, mode))
          : null;
    }
    int kept = Math.min(places, own.scale());
    return map(
        exactAt(kept), operandAs(own, 0), x -> ShortNumbers.rescale(x, kept - own.scale(), mode));
  }

  private Kernel operandAs(ColumnType wanted, int index) {
    return kernels.as(wanted, operands.get(index));
  }

  private Kernel binary(
      ColumnType result, Kernel left, Kernel right, Arithmetic function, int places) {
    return new BinaryKernel(
        result,
        BinaryKernel.Operand.of(left, operands.get(0)),
        BinaryKernel.Operand.of(right, operands.get(1)),
        (one, other, out, selection, run) -> {
          int[] rows = selection.rows();
          for (int i = 0; i < selection.count(); i++) {
            int row = rows[i];
            long value = apply(function, one.at(row), other.at(row), places);
            out[row] = value;
            if (value == NONE) {
              run.defer(row);
            }
          }
        });
  }

  /** The commonest are told apart by identity, which the compiler takes out of the loop. */
  private static long apply(Arithmetic function, long x, long y, int places) {
    if (function == Arithmetic.MULTIPLY) {
      return ShortNumbers.multiply(x, y);
    }
    if (function == Arithmetic.ADD || function == Arithmetic.SUBTRACT) {
      return function == Arithmetic.ADD ? ShortNumbers.add(x, y) : ShortNumbers.subtract(x, y);
    }
    return switch (function) {
      case REMAINDER -> y == 0 ? NONE : x % y;
      case DIVIDE_WHOLE -> y == 0 ? NONE : x / y;
      case DIVIDE_DECIMAL -> ShortNumbers.divide(x, y, places);
      case ADD_REAL -> finite(longBitsToDouble(x) + longBitsToDouble(y));
      case SUBTRACT_REAL -> finite(longBitsToDouble(x) - longBitsToDouble(y));
      case MULTIPLY_REAL -> finite(longBitsToDouble(x) * longBitsToDouble(y));
      default -> finite(longBitsToDouble(x) / longBitsToDouble(y));
    };
  }
}

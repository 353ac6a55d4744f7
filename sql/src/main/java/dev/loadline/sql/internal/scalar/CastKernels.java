package dev.loadline.sql.internal.scalar;

import static dev.loadline.sql.internal.scalar.ShortNumbers.NONE;

import dev.loadline.store.ColumnType;
import dev.loadline.store.ColumnType.Kind;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.batch.VectorForm;
import java.math.RoundingMode;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/** The kernels of {@link Casts}: between numbers, and from plain digits to a number. */
final class CastKernels {

  private CastKernels() {}

  static Optional<Kernel> of(RexCall call, Kernels kernels) {
    String name = call.getOperator().getName();
    boolean written = name.equals("$CAST") || name.equals("$TRY_CAST");
    if (!(written || name.equals("CAST")) || !Kernels.hasType(call.getOperands().getFirst())) {
      return Optional.empty();
    }
    RexNode operand = call.getOperands().getFirst();
    ColumnType from = Kernels.typeOf(operand);
    ColumnType to = Kernels.typeOf(call);
    if (!written) {
      return from.equals(to) || (isNumber(from) && isNumber(to))
          ? Optional.of(kernels.as(to, operand))
          : Optional.empty();
    }
    if (!isNumber(to) || !(isNumber(from) || from.kind() == Kind.STRING)) {
      return Optional.empty();
    }
    Kernel values = kernels.compile(operand);
    return Optional.of(
        within(
            to.kind() == Kind.DECIMAL ? call.getType().getPrecision() : Integer.MAX_VALUE,
            to,
            from.kind() == Kind.STRING
                ? parsed(values, to)
                : converted(values, to, RoundingMode.HALF_UP)));
  }

  static boolean isNumber(ColumnType type) {
    return switch (type.kind()) {
      case INT, LONG, DECIMAL, DOUBLE -> true;
      default -> false;
    };
  }

  /** As {@link Casts#losslessTo}, for a type that {@link Kernels#typeOf} gives. */
  static Kernel lossless(Kernel values, ColumnType to) {
    return converted(values, to, RoundingMode.UNNECESSARY);
  }

  /** As {@link Casts#toColumn}. Its vectors have just the column's type. */
  static Kernel toColumn(Kernel values, ColumnType column) {
    if (column.kind() != Kind.DECIMAL) {
      return lossless(values, column);
    }
    if (column.scale() > Kernels.SHORT_DIGITS) {
      return (run, selection) -> Kernels.deferAll(column, run, selection);
    }
    ColumnType type = NumberKernels.exactAt(column.scale());
    Kernel checked = within(column.precision(), type, lossless(values, type));
    return (run, selection) -> {
      Vector in = checked.evaluate(run, selection);
      long[] signs = new long[VectorForm.of(column) == VectorForm.WIDE ? run.size() : 0];
      for (int row = 0; row < signs.length; row++) {
        signs[row] = in.values()[row] >> 63;
      }
      return new Vector(column, run.size(), in.values(), signs, null, in.nulls());
    };
  }

  private static Kernel converted(Kernel values, ColumnType to, RoundingMode rounding) {
    return (run, selection) -> {
      Vector in = values.evaluate(run, selection);
      ColumnType from = in.type();
      if (from.equals(to)) {
        return in;
      }
      if (!isNumber(from) || !isNumber(to)) {
        return Kernels.deferAll(to, run, selection);
      }
      if (in.form() == VectorForm.WIDE) {
        deferLongOnes(in, selection, run);
      }
      if (from.kind() != Kind.DOUBLE
          && (to.kind() == Kind.DECIMAL || to.kind() == Kind.LONG)
          && from.scale() == to.scale()) {
        return new Vector(to, run.size(), in.values(), null, null, in.nulls());
      }
      return NumberKernels.map(to, in, conversion(from, to, rounding), selection, run);
    };
  }

  private static void deferLongOnes(Vector wide, RowSelection selection, KernelRun run) {
    for (int i = 0; i < selection.count(); i++) {
      if (!wide.fitsLong(selection.rows()[i])) {
        run.defer(selection.rows()[i]);
      }
    }
  }

  private static LongUnaryOperator conversion(
      ColumnType from, ColumnType to, RoundingMode rounding) {
    if (to.kind() == Kind.DOUBLE) {
      return value -> ShortNumbers.toReal(value, from.scale());
    }
    if (from.kind() == Kind.DOUBLE) {
      return bits -> inRange(ShortNumbers.fromReal(bits, to.scale(), rounding), to);
    }
    return value -> inRange(ShortNumbers.rescale(value, to.scale() - from.scale(), rounding), to);
  }

  private static long inRange(long value, ColumnType type) {
    return type.kind() == Kind.INT && value != (int) value ? NONE : value;
  }

  private static Kernel within(int digits, ColumnType type, Kernel values) {
    if (digits > Kernels.SHORT_DIGITS) {
      return values;
    }
    long limit = ShortNumbers.powerOfTen(digits);
    return NumberKernels.map(type, values, value -> value > -limit && value < limit ? value : NONE);
  }

  private static Kernel parsed(Kernel texts, ColumnType to) {
    return (run, selection) -> {
      Vector in = texts.evaluate(run, selection);
      byte[] bytes = in.bytes();
      return NumberKernels.map(to, in, span -> parse(bytes, span, to), selection, run);
    };
  }

  /** Takes digits, with perhaps a minus before them and a point among them. */
  private static long parse(byte[] bytes, long span, ColumnType to) {
    int end = Vector.end(span);
    boolean negative = Vector.start(span) < end && bytes[Vector.start(span)] == '-';
    long unscaled = 0;
    int digits = 0;
    int point = -1;
    for (int at = Vector.start(span) + (negative ? 1 : 0); at < end; at++) {
      if (bytes[at] == '.' && point < 0) {
        point = digits;
      } else if (bytes[at] >= '0' && bytes[at] <= '9' && ++digits <= Kernels.SHORT_DIGITS) {
        unscaled = 10 * unscaled + bytes[at] - '0';
      } else {
        return NONE;
      }
    }
    if (digits == 0 || (negative && unscaled == 0)) {
      return NONE;
    }
    int scale = point < 0 ? 0 : digits - point;
    long value = negative ? -unscaled : unscaled;
    return to.kind() == Kind.DOUBLE
        ? ShortNumbers.toReal(value, scale)
        : inRange(ShortNumbers.rescale(value, to.scale() - scale, RoundingMode.HALF_UP), to);
  }
}

package dev.loadline.sql.internal.scalar;

import static dev.loadline.sql.internal.scalar.ShortNumbers.NONE;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Vector;
import java.time.Duration;
import java.time.LocalDate;
import java.time.Period;
import java.util.List;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import java.util.function.ToLongFunction;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * The kernels of {@link Times} and {@link Dates}. They defer a time outside the years 1 to 9999.
 */
final class TimeKernels {

  private static final long DAY = 86_400;
  private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
  private static final int MOST_MONTHS = 120_000;

  /** From a time to a number's cell or to an epoch second, or else {@link ShortNumbers#NONE}. */
  private interface OfTime {
    long apply(long epochSecond, long nano, LongUnaryOperator ofDay);
  }

  private final RexCall call;
  private final Kernels kernels;
  private final ColumnType type;

  private TimeKernels(RexCall call, Kernels kernels) {
    this.call = call;
    this.kernels = kernels;
    type = Kernels.typeOf(call);
  }

  static Optional<Kernel> of(RexCall call, Kernels kernels) {
    return call.operandCount() == 2
        ? Optional.ofNullable(new TimeKernels(call, kernels).function())
        : Optional.empty();
  }

  private @Nullable Kernel function() {
    List<RexNode> operands = call.getOperands();
    RexNode first = operands.get(0);
    RexNode second = operands.get(1);
    String name = call.getOperator().getName();
    if (isTime(second) && literal(first) instanceof String unit) {
      return switch (name) {
        case "EXTRACT" -> part(TimePart.named(unit), second, false);
        case "DATE_PART" -> part(TimePart.named(unit), second, true);
        case "DATE_TRUNC" -> floor(Dates.step(unit), second);
        default -> null;
      };
    }
    return switch (isTime(first) ? name : "") {
      case "FLOOR" ->
          literal(second) instanceof String unit ? floor(Dates.step(unit), first) : null;
      case "+" -> sum(first, second, 1);
      case "-" -> sum(first, second, -1);
      default -> null;
    };
  }

  private @Nullable Kernel sum(RexNode time, RexNode other, int sign) {
    if (SqlTypeUtil.isDate(time.getType())
        && (SqlTypeUtil.isDate(other.getType()) || SqlTypeUtil.isIntType(other.getType()))) {
      return days(time, other, sign);
    }
    if (literal(other) instanceof Duration step && step.toNanosPart() == 0) {
      long seconds = sign * step.toSeconds();
      return each(time, day -> 0, true, (second, nano, ofDay) -> second + seconds);
    }
    if (literal(other) instanceof Period step && Math.abs(step.toTotalMonths()) < MOST_MONTHS) {
      return each(
          time,
          day -> day.plusMonths(sign * step.toTotalMonths()).toEpochDay(),
          true,
          (second, nano, ofDay) -> ofDay.applyAsLong(second) * DAY + Math.floorMod(second, DAY));
    }
    return null;
  }

  private Kernel days(RexNode dates, RexNode others, int sign) {
    return new BinaryKernel(
        type,
        BinaryKernel.Operand.of(kernels.compile(dates), dates),
        BinaryKernel.Operand.of(kernels.compile(others), others),
        (left, right, out, selection, run) -> {
          for (int i = 0; i < selection.count(); i++) {
            int row = selection.rows()[i];
            long other = right.at(row);
            out[row] = left.at(row) + sign * other;
            if (other != (int) other || !isUsual(out[row])) {
              run.defer(row);
            }
          }
        });
  }

  private @Nullable Kernel part(TimePart part, RexNode time, boolean real) {
    if (part.isOfDay()) {
      return each(
          time,
          day -> real ? Double.doubleToRawLongBits(part.real(day)) : part.ofDay(day),
          false,
          (second, nano, ofDay) -> ofDay.applyAsLong(second));
    }
    if (!real) {
      return each(time, day -> 0, false, (second, nano, ofDay) -> part.ofTime(second, nano));
    }
    boolean isWhole = part == TimePart.HOUR || part == TimePart.MINUTE;
    return each(
        time,
        day -> 0,
        false,
        (second, nano, ofDay) ->
            isWhole || nano == 0
                ? Double.doubleToRawLongBits((double) part.ofTime(second, nano))
                : NONE);
  }

  private @Nullable Kernel floor(TimeStep step, RexNode time) {
    long seconds =
        switch (step) {
          case HOUR -> 3600;
          case MINUTE -> 60;
          case SECOND -> 1;
          default -> 0;
        };
    if (seconds > 0) {
      return each(
          time, day -> 0, false, (second, nano, ofDay) -> second - Math.floorMod(second, seconds));
    }
    return step.compareTo(TimeStep.DAY) > 0
        ? null
        : each(
            time,
            day -> step.floor(day.atStartOfDay()).toLocalDate().toEpochDay(),
            false,
            (second, nano, ofDay) -> ofDay.applyAsLong(second) * DAY);
  }

  /**
   * The function is handed {@code byDay} as one of an epoch second, which remembers the last day.
   */
  private Kernel each(
      RexNode time, ToLongFunction<LocalDate> byDay, boolean keepsNanos, OfTime function) {
    Kernel times = kernels.compile(time);
    boolean fromDate = SqlTypeUtil.isDate(time.getType());
    boolean toDate = type.equals(ColumnType.DATE);
    boolean toTime = isTime(call);
    return (run, selection) -> {
      Vector in = times.evaluate(run, selection);
      RowSelection present = selection.without(in.nulls());
      LongUnaryOperator ofDay = new LastDay(byDay);
      long[] out = new long[run.size()];
      long[] nanos = toTime && !toDate ? new long[run.size()] : null;
      for (int i = 0; i < present.count(); i++) {
        int row = present.rows()[i];
        long second = fromDate ? in.values()[row] * DAY : in.values()[row];
        long nano = fromDate ? 0 : in.extras()[row];
        long result =
            isUsual(Math.floorDiv(second, DAY)) ? function.apply(second, nano, ofDay) : NONE;
        if (result == NONE
            || (toTime && !isUsual(Math.floorDiv(result, DAY)))
            || (toDate && result % DAY != 0)) {
          run.defer(row);
        } else {
          out[row] = toDate ? result / DAY : result;
          if (nanos != null && keepsNanos) {
            nanos[row] = nano;
          }
        }
      }
      return new Vector(type, out, nanos, null, in.nulls());
    };
  }

  private static final class LastDay implements LongUnaryOperator {
    private final ToLongFunction<LocalDate> function;
    private long day = Long.MIN_VALUE;
    private long result;

    LastDay(ToLongFunction<LocalDate> function) {
      this.function = function;
    }

    @Override
    public long applyAsLong(long epochSecond) {
      if (Math.floorDiv(epochSecond, DAY) != day) {
        day = Math.floorDiv(epochSecond, DAY);
        result = function.applyAsLong(LocalDate.ofEpochDay(day));
      }
      return result;
    }
  }

  private static boolean isUsual(long epochDay) {
    return epochDay >= FIRST_DAY && epochDay <= LAST_DAY;
  }

  private static boolean isTime(RexNode node) {
    return SqlTypeUtil.isDatetime(node.getType()) && Kernels.hasType(node);
  }

  private static @Nullable Object literal(RexNode node) {
    return node instanceof RexLiteral literal ? Literals.value(literal) : null;
  }
}

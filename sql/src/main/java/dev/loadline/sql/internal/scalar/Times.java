package dev.loadline.sql.internal.scalar;

import dev.loadline.sql.internal.plan.Errors;
import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.value.Values;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.time.temporal.TemporalAmount;
import java.util.Locale;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Functions of dates, times and intervals. An instant counts in UTC, and weeks are ISO's. */
public final class Times {

  private Times() {}

  static Optional<Builtin> of(RexCall call) {
    boolean ofTime =
        call.getOperands().stream()
            .map(RexNode::getType)
            .anyMatch(type -> SqlTypeUtil.isDatetime(type) || SqlTypeUtil.isInterval(type));
    return switch (call.getOperator().getName()) {
      case "CURRENT_TIMESTAMP", "LOCALTIMESTAMP" -> Optional.of(x -> x.evaluation().now());
      case "CURRENT_DATE" -> Optional.of(x -> inUtc(x.evaluation().now()).toLocalDate());
      case "ROW" -> Optional.empty();
      default -> ofTime ? Optional.of(function(call)) : Optional.empty();
    };
  }

  private static Builtin function(RexCall call) {
    String name = call.getOperator().getName();
    boolean givesTime = SqlTypeUtil.isDatetime(call.getType());

    return switch (name) {
      case String sum when sum.equals("+") && givesTime ->
          x -> isTime(x.get(0)) ? shifted(x.get(0), x.get(1), 1) : shifted(x.get(1), x.get(0), 1);
      case String minus when minus.equals("-") && givesTime -> x -> shifted(x.get(0), x.get(1), -1);
      case String minus when minus.equals("-") && call.operandCount() == 1 ->
          x -> times(x.get(0), -1);
      case "+", "-" -> x -> combined(x, name.equals("+") ? 1 : -1);
      case "*" ->
          x ->
              x.get(0) instanceof Number
                  ? times(x.get(1), x.whole(0))
                  : times(x.get(0), x.whole(1));
      case "||" -> Texts::concat;
      case "LAST_DAY" ->
          x -> inUtc(x.get(0)).toLocalDate().with(TemporalAdjusters.lastDayOfMonth());
      case "EXTRACT" -> {
        TimePart part = unit(TimePart.class, call, 0);
        yield x -> part.whole(x.get(1));
      }
      case "FLOOR", "CEIL" -> {
        TimeStep step = unit(TimeStep.class, call, 1);
        yield name.equals("FLOOR")
            ? x -> step.floor(inUtc(x.get(0)))
            : x -> step.ceiling(inUtc(x.get(0)));
      }
      case "TIMESTAMPADD" -> {
        TimeStep step = unit(TimeStep.class, call, 0);
        yield x -> step.add(inUtc(x.get(2)), x.whole(1));
      }
      case "TIMESTAMPDIFF" -> {
        TimeStep step = unit(TimeStep.class, call, 0);
        yield x -> step.between(inUtc(x.get(1)), inUtc(x.get(2)));
      }
      default ->
          throw Errors.at(
              call.getParserPosition(),
              name
                  + " does not work on these times. TIMESTAMPDIFF and TIMESTAMPADD count in any unit.");
    };
  }

  /** As {@link Values#text}, and an interval as PostgreSQL writes it: {@code 1 day 02:30:00}. */
  public static String text(Object value) {
    if (value instanceof Period period) {
      long months = period.toTotalMonths();
      return months == 0
          ? "00:00:00"
          : (counted(months / 12, "year") + counted(months % 12, "mon")).strip();
    }
    if (!(value instanceof Duration time)) {
      return Values.text(value);
    }
    Duration rest = time.minusDays(time.toDays()).abs();
    String clock =
        String.format(
                Locale.ROOT,
                "%s%02d:%02d:%02d.%09d",
                time.isNegative() ? "-" : "",
                rest.toHours(),
                rest.toMinutesPart(),
                rest.toSecondsPart(),
                rest.toNanosPart())
            .replaceFirst("\\.0+$|(\\.\\d*[1-9])0+$", "$1");
    return (counted(time.toDays(), "day") + (rest.isZero() && !time.isZero() ? "" : clock)).strip();
  }

  private static String counted(long count, String unit) {
    return count == 0 ? "" : count + " " + unit + (count == 1 ? " " : "s ");
  }

  static boolean isTime(Object value) {
    return value instanceof LocalDate || value instanceof LocalDateTime || value instanceof Instant;
  }

  static LocalDateTime inUtc(Object time) {
    return switch (time) {
      case LocalDate date -> date.atStartOfDay();
      case LocalDateTime local -> local;
      case Instant instant -> LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
      default -> throw new StatementException(Names.quote(Values.text(time)) + " is not a time.");
    };
  }

  /** The time moved by an interval, forwards for a sign of 1 and backwards for -1. */
  public static LocalDateTime shifted(Object time, Object interval, int sign) {
    return inUtc(time).plus(times(interval, sign));
  }

  /** The sum or the difference of two intervals, or the difference of two times. */
  private static Object combined(Arguments x, int sign) {
    if (x.get(0) instanceof LocalDate to && x.get(1) instanceof LocalDate from) {
      return from.until(to, ChronoUnit.DAYS);
    }
    if (isTime(x.get(0))) {
      return Duration.between(inUtc(x.get(1)), inUtc(x.get(0)));
    }
    TemporalAmount other = times(x.get(1), sign);
    return x.get(0) instanceof Period months
        ? months.plus(other)
        : ((Duration) x.get(0)).plus((Duration) other);
  }

  /** A number counts days. */
  private static TemporalAmount times(Object interval, long factor) {
    if (interval instanceof Number days) {
      return Duration.ofDays(days.longValue()).multipliedBy(factor);
    }
    return interval instanceof Period months
        ? months.multipliedBy(Math.toIntExact(factor))
        : ((Duration) interval).multipliedBy(factor);
  }

  private static <T extends Enum<T>> T unit(Class<T> units, RexCall call, int operand) {
    Object name =
        operand < call.operandCount() && call.getOperands().get(operand) instanceof RexLiteral unit
            ? Literals.value(unit)
            : "(none)";
    try {
      return TimePart.unit(units, String.valueOf(name));
    } catch (StatementException e) {
      throw Errors.at(call.getParserPosition(), e.reason());
    }
  }
}

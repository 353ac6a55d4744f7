package dev.loadline.sql.internal.scalar;

import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.store.internal.value.Names;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;

/** A part of a time or an interval. Those below a second count the whole minute, in their unit. */
enum TimePart {
  YEAR,
  ISOYEAR,
  QUARTER,
  MONTH,
  WEEK,
  DAY,
  DOY,
  DOW,
  ISODOW,
  HOUR,
  MINUTE,
  SECOND,
  MILLISECOND,
  MICROSECOND,
  NANOSECOND,
  EPOCH;

  private static final long BILLION = 1_000_000_000;
  private static final long SECONDS_A_DAY = 86_400;

  static TimePart named(String name) {
    return unit(TimePart.class, name);
  }

  /** The constant of this name, in any case, and perhaps in the plural. */
  static <T extends Enum<T>> T unit(Class<T> units, String name) {
    return Arrays.stream(units.getEnumConstants())
        .filter(unit -> name.equalsIgnoreCase(unit.name()) || name.equalsIgnoreCase(unit + "S"))
        .findFirst()
        .orElseThrow(
            () ->
                new StatementException(
                    "The unit %s is none of %s."
                        .formatted(
                            Names.quote(name),
                            Arrays.stream(units.getEnumConstants())
                                .map(unit -> unit.name().toLowerCase(Locale.ROOT))
                                .collect(Collectors.joining(", ")))));
  }

  /** Whether the day alone decides it. */
  boolean isOfDay() {
    return compareTo(HOUR) < 0;
  }

  /** As EXTRACT gives it: whole, and with Sunday as 1. */
  long whole(Object value) {
    if (value instanceof Period period) {
      return ofMonths(period.toTotalMonths());
    }
    if (value instanceof Duration time) {
      Duration size = time.abs();
      long part =
          this == DAY
              ? size.toDays()
              : isOfDay() ? 0 : ofTime(size.toSeconds(), size.toNanosPart());
      return time.isNegative() ? -part : part;
    }
    LocalDateTime time = Times.inUtc(value);
    return isOfDay()
        ? ofDay(time.toLocalDate())
        : ofTime(time.toEpochSecond(ZoneOffset.UTC), time.getLong(ChronoField.NANO_OF_SECOND));
  }

  /** As DATE_PART gives it: with the fraction of a second, and with Sunday as 0. */
  double real(Object value) {
    long nanos = NANOSECOND.whole(value);
    return switch (this) {
      case DOW -> Times.isTime(value) ? whole(value) - 1 : 0;
      case SECOND -> nanos / 1e9;
      case MILLISECOND -> nanos / 1e6;
      case MICROSECOND -> nanos / 1e3;
      case EPOCH -> whole(value) + (nanos % BILLION) / 1e9;
      default -> (double) whole(value);
    };
  }

  long ofDay(LocalDate day) {
    return switch (this) {
      case YEAR -> day.getYear();
      case ISOYEAR -> day.get(IsoFields.WEEK_BASED_YEAR);
      case QUARTER -> day.get(IsoFields.QUARTER_OF_YEAR);
      case MONTH -> day.getMonthValue();
      case WEEK -> day.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      case DOY -> day.getDayOfYear();
      case DOW -> day.getDayOfWeek().plus(1).getValue();
      case ISODOW -> day.getDayOfWeek().getValue();
      default -> day.getDayOfMonth();
    };
  }

  long ofTime(long epochSecond, long nano) {
    long second = Math.floorMod(epochSecond, SECONDS_A_DAY);
    return switch (this) {
      case HOUR -> second / 3600;
      case MINUTE -> second / 60 % 60;
      case SECOND -> second % 60;
      case MILLISECOND -> (second % 60 * BILLION + nano) / 1_000_000;
      case MICROSECOND -> (second % 60 * BILLION + nano) / 1000;
      case NANOSECOND -> second % 60 * BILLION + nano;
      default -> epochSecond;
    };
  }

  /** PostgreSQL counts 365.25 days to a year, and 30 to a month. */
  private long ofMonths(long months) {
    return switch (this) {
      case YEAR -> months / 12;
      case QUARTER -> months % 12 / 3 + 1;
      case MONTH -> months % 12;
      case EPOCH -> months / 12 * 31_557_600 + months % 12 * 30 * SECONDS_A_DAY;
      default -> 0;
    };
  }
}

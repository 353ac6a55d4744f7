package dev.loadline.sql.internal.scalar;

import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalUnit;

/** A unit in which times are counted, moved and cut. */
enum TimeStep {
  YEAR,
  QUARTER,
  MONTH,
  WEEK,
  DAY,
  HOUR,
  MINUTE,
  SECOND,
  MILLISECOND,
  MICROSECOND,
  NANOSECOND;

  LocalDateTime add(LocalDateTime time, long steps) {
    return time.plus(steps, unit());
  }

  /** The number of whole steps. */
  long between(LocalDateTime from, LocalDateTime to) {
    return from.until(to, unit());
  }

  LocalDateTime floor(LocalDateTime time) {
    LocalDateTime midnight = time.truncatedTo(ChronoUnit.DAYS);
    return switch (this) {
      case YEAR -> midnight.withDayOfYear(1);
      case QUARTER -> midnight.with(IsoFields.DAY_OF_QUARTER, 1);
      case MONTH -> midnight.withDayOfMonth(1);
      case WEEK -> midnight.with(DayOfWeek.MONDAY);
      default -> time.truncatedTo(unit());
    };
  }

  LocalDateTime ceiling(LocalDateTime time) {
    return floor(time).equals(time) ? time : add(floor(time), 1);
  }

  private TemporalUnit unit() {
    return switch (this) {
      case YEAR -> ChronoUnit.YEARS;
      case QUARTER -> IsoFields.QUARTER_YEARS;
      case MONTH -> ChronoUnit.MONTHS;
      case WEEK -> ChronoUnit.WEEKS;
      case DAY -> ChronoUnit.DAYS;
      case HOUR -> ChronoUnit.HOURS;
      case MINUTE -> ChronoUnit.MINUTES;
      case SECOND -> ChronoUnit.SECONDS;
      case MILLISECOND -> ChronoUnit.MILLIS;
      case MICROSECOND -> ChronoUnit.MICROS;
      case NANOSECOND -> ChronoUnit.NANOS;
    };
  }
}

package dev.loadline.processor.dataset;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Stream;

/**
 * When a delivery is expected: one for each of some days of the week, but for holidays.
 *
 * @param daysLater how many such days after its own a delivery is due
 */
public record Due(
    LocalTime at, Set<DayOfWeek> days, ZoneId timeZone, Set<LocalDate> holidays, int daysLater) {

  public Due {
    days = Set.copyOf(days);
    holidays = Set.copyOf(holidays);
    if (days.isEmpty() || daysLater < 0) {
      throw new IllegalArgumentException(
          "A delivery is due on at least one day of the week, and not before its day.");
    }
  }

  /** On every day, in UTC. */
  public static Due at(LocalTime time) {
    return new Due(time, EnumSet.allOf(DayOfWeek.class), ZoneId.of("UTC"), Set.of(), 0);
  }

  public Due on(Set<DayOfWeek> weekdays) {
    return new Due(at, weekdays, timeZone, holidays, daysLater);
  }

  public Due inZone(ZoneId zone) {
    return new Due(at, days, zone, holidays, daysLater);
  }

  public Due except(Set<LocalDate> dates) {
    return new Due(at, days, timeZone, dates, daysLater);
  }

  public Due later(int expectedDays) {
    return new Due(at, days, timeZone, holidays, expectedDays);
  }

  public boolean expects(LocalDate day) {
    return days.contains(day.getDayOfWeek()) && !holidays.contains(day);
  }

  /** When the delivery of a day that it expects becomes overdue. */
  public ZonedDateTime deadlineOf(LocalDate day) {
    return Stream.iterate(day, each -> each.plusDays(1))
        .filter(this::expects)
        .skip(daysLater)
        .findFirst()
        .orElseThrow()
        .atTime(at)
        .atZone(timeZone);
  }
}

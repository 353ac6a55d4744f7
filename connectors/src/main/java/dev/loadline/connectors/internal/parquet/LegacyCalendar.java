package dev.loadline.connectors.internal.parquet;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TimeZone;

/**
 * Spark's old calendar, which is Julian before October 1582 and has no local mean times before
 * 1900. A day or time keeps the name that it had in it.
 *
 * @param ofDates whether the file has its dates and timestamps in it
 * @param ofInt96 whether it has its INT96 times in it
 * @param zone that of the writer's session, which only newer footers name
 */
record LegacyCalendar(boolean ofDates, boolean ofInt96, Optional<ZoneId> zone) {

  private static final String SPARK = "org.apache.spark.";
  private static final Instant SAME_FROM = Instant.parse("1900-01-01T00:00:00Z");

  static LegacyCalendar of(Map<String, String> footer, Optional<ZoneId> option) {
    String version = Objects.toString(footer.get(SPARK + "version"), "");
    return new LegacyCalendar(
        footer.containsKey(SPARK + "legacyDateTime") || version.matches("[12]\\..*"),
        footer.containsKey(SPARK + "legacyINT96") || version.matches("([12]|3\\.0)\\..*"),
        Optional.ofNullable(footer.get(SPARK + "timeZone"))
            .flatMap(LegacyCalendar::zoneNamed)
            .or(() -> option));
  }

  boolean covers(ColumnMeaning.Sort sort) {
    return switch (sort) {
      case DATE, INSTANT -> ofDates;
      case UNSAID_TIME -> ofInt96;
      default -> false;
    };
  }

  /** Of a column that it {@link #covers}. Empty if that takes the zone, and none is known. */
  Optional<Object> rebased(Object stored) {
    return switch (stored) {
      case LocalDate day ->
          Optional.of(
              named(day.atStartOfDay().toInstant(ZoneOffset.UTC), ZoneOffset.UTC).toLocalDate());
      case Instant time -> rebased(time).map(Object.class::cast);
      case LocalDateTime time ->
          rebased(time.toInstant(ZoneOffset.UTC))
              .map(own -> LocalDateTime.ofInstant(own, ZoneOffset.UTC));
      default -> Optional.of(stored);
    };
  }

  private Optional<Instant> rebased(Instant stored) {
    return stored.isBefore(SAME_FROM)
        ? zone.map(own -> named(stored, own).atZone(own).toInstant())
        : Optional.of(stored);
  }

  /** A leap day that only the Julian calendar has becomes the first of March, as in Spark. */
  private static LocalDateTime named(Instant stored, ZoneId zone) {
    Calendar old = new GregorianCalendar(TimeZone.getTimeZone(zone), Locale.ROOT);
    old.setTimeInMillis(stored.toEpochMilli());
    int year =
        old.get(Calendar.ERA) == GregorianCalendar.BC
            ? 1 - old.get(Calendar.YEAR)
            : old.get(Calendar.YEAR);
    return LocalDate.of(year, old.get(Calendar.MONTH) + 1, 1)
        .plusDays(old.get(Calendar.DAY_OF_MONTH) - 1)
        .atTime(
            old.get(Calendar.HOUR_OF_DAY),
            old.get(Calendar.MINUTE),
            old.get(Calendar.SECOND),
            stored.get(ChronoField.NANO_OF_SECOND));
  }

  private static Optional<ZoneId> zoneNamed(String name) {
    try {
      return Optional.of(ZoneId.of(name, ZoneId.SHORT_IDS));
    } catch (DateTimeException unknown) {
      return Optional.empty();
    }
  }
}

package dev.loadline.sql.internal.scalar;

import dev.loadline.sql.internal.plan.Errors;
import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.store.internal.value.Names;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** The functions of times that have their names from PostgreSQL and DuckDB. */
final class Dates {

  /** A Monday, from which DuckDB counts its buckets. */
  private static final LocalDateTime BUCKET_ORIGIN = LocalDate.of(2000, 1, 3).atStartOfDay();

  private static final Pattern OFFSET =
      Pattern.compile("(?:UTC|GMT)?([+-])(\\d\\d?)(?::(\\d\\d))?");

  /** In PostgreSQL an abbreviation is a fixed offset, in hours here, whatever the season. */
  private static final Map<String, Integer> ABBREVIATIONS =
      Map.ofEntries(
          Map.entry("EST", -5),
          Map.entry("EDT", -4),
          Map.entry("CST", -6),
          Map.entry("CDT", -5),
          Map.entry("MST", -7),
          Map.entry("MDT", -6),
          Map.entry("PST", -8),
          Map.entry("PDT", -7),
          Map.entry("WET", 0),
          Map.entry("BST", 1),
          Map.entry("CET", 1),
          Map.entry("MET", 1),
          Map.entry("CEST", 2),
          Map.entry("EET", 2),
          Map.entry("HKT", 8),
          Map.entry("SGT", 8),
          Map.entry("JST", 9));

  private Dates() {}

  static Optional<Builtin> of(RexCall call) {
    return Optional.ofNullable(
        switch (call.getOperator().getName()) {
          case "DATE_TRUNC" ->
              by(call, 0, Dates::step, step -> x -> step.floor(Times.inUtc(x.get(1))));
          case "DATE_PART" -> by(call, 0, TimePart::named, part -> x -> part.real(x.get(1)));
          case "DATE_DIFF" -> by(call, 0, Dates::step, step -> x -> boundaries(step, x));
          case "TIMEZONE" -> by(call, 0, Dates::zone, zone -> x -> atZone(x.get(1), zone));
          case "DATE_BIN" -> x -> bin(x.get(0), x.get(1), Times.inUtc(x.get(2)));
          case "TIME_BUCKET" -> x -> bin(x.get(0), x.get(1), BUCKET_ORIGIN);
          case "MAKE_DATE" -> Dates::date;
          case "TO_CHAR" ->
              SqlTypeUtil.isNumeric(call.getOperands().getFirst().getType())
                  ? by(call, 1, NumberTemplate::new, t -> x -> t.format((Number) x.get(0)))
                  : by(call, 1, TimeTemplate::new, t -> x -> t.format(x.get(0), x.evaluation()));
          case "STRFTIME" ->
              by(call, 1, TimeTemplate::ofStrftime, t -> x -> t.format(x.get(0), x.evaluation()));
          case "TO_DATE" ->
              by(call, 1, TimeTemplate::new, t -> x -> t.parse(x.text(0)).toLocalDate());
          case "TO_TIMESTAMP" ->
              call.operandCount() == 1
                  ? Dates::ofEpoch
                  : by(call, 1, TimeTemplate::new, t -> x -> t.parse(x.text(0)));
          default -> null;
        });
  }

  /** The operand is text that says what to do. A literal is read once, with the statement. */
  private static <T> Builtin by(
      RexCall call, int operand, Function<String, T> reader, Function<T, Builtin> function) {
    if (call.getOperands().get(operand) instanceof RexLiteral literal
        && Literals.value(literal) instanceof String text) {
      try {
        return function.apply(reader.apply(text));
      } catch (StatementException e) {
        throw Errors.at(call.getParserPosition(), e.reason());
      }
    }
    return x -> function.apply(reader.apply(x.text(operand))).apply(x);
  }

  static TimeStep step(String unit) {
    return TimePart.unit(TimeStep.class, unit);
  }

  /** How many starts of the unit lie after the first time, up to the second. */
  private static long boundaries(TimeStep step, Arguments x) {
    LocalDateTime from = Times.inUtc(x.get(1));
    LocalDateTime to = Times.inUtc(x.get(2));
    // DuckDB counts whole weeks.
    return step == TimeStep.WEEK
        ? step.between(TimeStep.DAY.floor(from), TimeStep.DAY.floor(to))
        : step.between(step.floor(from), step.floor(to));
  }

  private static ZoneId zone(String name) {
    String upper = name.toUpperCase(Locale.ROOT);
    Integer hours = ABBREVIATIONS.get(upper);
    if (hours != null) {
      return ZoneOffset.ofHours(hours);
    }
    Matcher offset = OFFSET.matcher(upper);
    try {
      if (offset.matches()) {
        // POSIX's signs, which PostgreSQL uses here, count westwards.
        int sign = offset.group(1).equals("-") ? 1 : -1;
        int minutes = offset.group(3) == null ? 0 : Integer.parseInt(offset.group(3));
        return ZoneOffset.ofHoursMinutes(sign * Integer.parseInt(offset.group(2)), sign * minutes);
      }
      return ZoneId.of(
          ZoneId.getAvailableZoneIds().stream()
              .filter(name::equalsIgnoreCase)
              .findFirst()
              .orElseThrow(() -> new DateTimeException(name)));
    } catch (DateTimeException e) {
      throw new StatementException(
          Names.quote(name) + " is not a time zone. Write one as 'Europe/London' or 'UTC'.");
    }
  }

  /** A local time that comes twice is the later one, and one that is skipped moves forwards. */
  private static Object atZone(Object time, ZoneId zone) {
    return time instanceof LocalDateTime local
        ? ZonedDateTime.of(local, zone).withLaterOffsetAtOverlap().toInstant()
        : LocalDateTime.ofInstant(Times.inUtc(time).toInstant(ZoneOffset.UTC), zone);
  }

  private static LocalDateTime bin(Object interval, Object time, LocalDateTime origin) {
    LocalDateTime at = Times.inUtc(time);
    if (interval instanceof Period period
        && period.toTotalMonths() > 0
        && origin.equals(BUCKET_ORIGIN)) {
      LocalDateTime start = TimeStep.YEAR.floor(origin);
      long months = TimeStep.MONTH.between(start, TimeStep.MONTH.floor(at));
      return start.plusMonths(months - Math.floorMod(months, period.toTotalMonths()));
    }
    if (!(interval instanceof Duration width) || !width.isPositive()) {
      throw new StatementException("A bin's width is an interval of days or less, above zero.");
    }
    if (width.toNanosPart() % 1_000_000 != 0) {
      throw new StatementException("A bin's width is a whole number of milliseconds.");
    }
    long millis = ChronoUnit.MILLIS.between(origin, at);
    LocalDateTime start = origin.plus(millis - millis % width.toMillis(), ChronoUnit.MILLIS);
    return start.isAfter(at) ? start.minus(width) : start;
  }

  private static LocalDate date(Arguments x) {
    try {
      return LocalDate.of(
          Math.toIntExact(x.whole(0)), Math.toIntExact(x.whole(1)), Math.toIntExact(x.whole(2)));
    } catch (DateTimeException e) {
      throw new StatementException(
          "There is no date with the year %s, the month %s and the day %s."
              .formatted(x.get(0), x.get(1), x.get(2)));
    }
  }

  private static Instant ofEpoch(Arguments x) {
    if (!Double.isFinite(x.real(0))) {
      throw new ArithmeticException();
    }
    BigDecimal seconds =
        x.exact(0).setScale(x.get(0) instanceof Double ? 6 : 9, RoundingMode.HALF_EVEN);
    BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
    return Instant.ofEpochSecond(
        whole.longValueExact(), seconds.subtract(whole).movePointRight(9).longValueExact());
  }
}

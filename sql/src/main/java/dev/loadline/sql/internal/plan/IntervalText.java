package dev.loadline.sql.internal.plan;

import dev.loadline.store.internal.value.Names;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Reads an interval as PostgreSQL writes it, such as {@code 1 month 2 days 03:00}. */
final class IntervalText {

  private static final Pattern PART =
      Pattern.compile(
          "\\G\\s*(?:([+-]?)(\\d{1,9}):(\\d\\d)(?::(\\d\\d(?:\\.\\d{1,9})?))?"
              + "|([+-]?\\d{1,15}(?:\\.\\d{1,9})?)\\s*([a-z]*))\\s*");
  private static final long SECOND = 1000;
  private static final long MINUTE = 60 * SECOND;
  private static final long HOUR = 60 * MINUTE;
  private static final long DAY = 24 * HOUR;

  private final SqlParserPos place;
  private final String text;
  private BigDecimal months = BigDecimal.ZERO;
  private BigDecimal millis = BigDecimal.ZERO;

  private IntervalText(String text, SqlParserPos place) {
    this.text = text;
    this.place = place;
  }

  /** A literal, or the sum of two if it has both months and less, as no type of Calcite's does. */
  static SqlNode parse(String text, SqlParserPos place) {
    try {
      return new IntervalText(text, place).parse();
    } catch (ArithmeticException e) {
      throw Errors.at(
          place, "An interval counts whole months and milliseconds. Use TIMESTAMPADD for less.");
    }
  }

  private SqlNode parse() {
    String lower = text.toLowerCase(Locale.ROOT).replace("- ", "-").replace("+ ", "+").strip();
    boolean ago = lower.endsWith(" ago");
    String parts = ago ? lower.substring(0, lower.length() - " ago".length()) : lower;
    Matcher part = PART.matcher(parts);
    int end = 0;
    while (part.find()) {
      add(part);
      end = part.end();
    }
    if (end == 0 || end < parts.length()) {
      throw unreadable();
    }
    int sign = ago ? -1 : 1;
    List<SqlNode> literals = new ArrayList<>();
    if (months.signum() != 0) {
      long count = months.longValueExact();
      literals.add(literal(sign * months.signum(), "" + Math.abs(count), TimeUnit.MONTH));
    }
    if (millis.signum() != 0 || literals.isEmpty()) {
      literals.add(duration(millis.signum() < 0 ? -sign : sign, millis.abs().longValueExact()));
    }
    return literals.size() == 1
        ? literals.getFirst()
        : SqlStdOperatorTable.PLUS.createCall(place, literals);
  }

  private void add(Matcher part) {
    if (part.group(2) != null) {
      long sign = part.group(1).equals("-") ? -1 : 1;
      addMillis(part.group(2), sign * HOUR);
      addMillis(part.group(3), sign * MINUTE);
      addMillis(part.group(4) == null ? "0" : part.group(4), sign * SECOND);
      return;
    }
    String amount = part.group(5);
    switch (part.group(6)) {
      case "y", "yr", "yrs", "year", "years" -> addMonths(amount, 12);
      case "quarter", "quarters" -> addMonths(amount, 3);
      case "mon", "mons", "month", "months" -> addMonths(amount, 1);
      case "w", "week", "weeks" -> addMillis(amount, 7 * DAY);
      case "d", "day", "days" -> addMillis(amount, DAY);
      case "h", "hr", "hrs", "hour", "hours" -> addMillis(amount, HOUR);
      case "m", "min", "mins", "minute", "minutes" -> addMillis(amount, MINUTE);
      case "", "s", "sec", "secs", "second", "seconds" -> addMillis(amount, SECOND);
      case "ms", "millisecond", "milliseconds" -> addMillis(amount, 1);
      default -> throw unreadable();
    }
  }

  private void addMonths(String amount, long each) {
    months = months.add(new BigDecimal(amount).multiply(BigDecimal.valueOf(each)));
  }

  private void addMillis(String amount, long each) {
    millis = millis.add(new BigDecimal(amount).multiply(BigDecimal.valueOf(each)));
  }

  private SqlNode duration(int sign, long length) {
    if (length % DAY == 0) {
      return literal(sign, "" + length / DAY, TimeUnit.DAY);
    }
    Duration time = Duration.ofMillis(length);
    return SqlLiteral.createInterval(
        sign,
        String.format(
            Locale.ROOT,
            "%d %d:%d:%d.%03d",
            time.toDays(),
            time.toHoursPart(),
            time.toMinutesPart(),
            time.toSecondsPart(),
            time.toMillisPart()),
        new SqlIntervalQualifier(TimeUnit.DAY, TimeUnit.SECOND, place),
        place);
  }

  private SqlNode literal(int sign, String amount, TimeUnit unit) {
    return SqlLiteral.createInterval(
        sign, amount, new SqlIntervalQualifier(unit, null, place), place);
  }

  private StatementException unreadable() {
    return Errors.at(
        place,
        Names.quote(text) + " is not an interval. Write one as '7 days' or '1 hour 30 minutes'.");
  }
}

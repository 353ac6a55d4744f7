package dev.loadline.store.internal.text;

import static dev.loadline.store.internal.text.DateScanner.NO_DAY;

import dev.loadline.store.ColumnType;
import dev.loadline.store.ColumnType.Kind;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.text.TimePattern.Reading;
import dev.loadline.store.internal.type.BadValueException;
import dev.loadline.store.internal.value.CellWriter;
import dev.loadline.store.internal.value.Names;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads dates, timestamps and instants: in the usual spellings or, if the options have patterns, by
 * those and as ISO 8601.
 */
final class TimeParser implements ValueParser {

  static final int SECONDS_A_DAY = 86_400;
  private static final String HAS_ZONE =
      "it has a zone or an offset, so make the column an instant";

  private static final Pattern SHORT_YEAR =
      Pattern.compile("\\d{1,2}[-/. ](\\d{1,2}|\\p{L}{3,9})[-/. ]\\d\\d( .*)?");
  private static final Pattern COUNT = Pattern.compile("(\\d{5}|\\d{9,13})([.,]\\d+)?");

  private final ColumnType type;
  private final ParseOptions options;
  private final @Nullable ZoneId timeZone;
  private final List<String> spellings;
  private final List<TimePattern> patterns;
  private final ColumnSpelling order;
  private final TextCursor cursor = new TextCursor();
  private final DateScanner date = new DateScanner(cursor);
  private final ClockScanner clock = new ClockScanner(cursor);

  // A date column often has one value in row after row.
  private final char[] lastDate = new char[32];
  private int lastDateLength;
  private long lastEpochDay;

  TimeParser(ColumnType type, ParseOptions options, ColumnSpelling order) {
    this(
        type,
        options,
        order,
        type.kind() == Kind.DATE
            ? options.datePatterns().stream().map(TimePattern::ofDate).toList()
            : options.timestampPatterns().stream().map(TimePattern::ofTimestamp).toList());
  }

  private TimeParser(
      ColumnType type, ParseOptions options, ColumnSpelling order, List<TimePattern> patterns) {
    this.type = type;
    this.options = options;
    this.order = order;
    this.timeZone = options.timeZone();
    this.spellings =
        type.kind() == Kind.DATE ? options.datePatterns() : options.timestampPatterns();
    this.patterns = patterns;
  }

  @Override
  public void parse(char[] chars, int from, int to, CellWriter out) {
    if (Arrays.equals(lastDate, 0, lastDateLength, chars, from, to)) {
      out.integer(lastEpochDay);
      return;
    }
    if (!patterns.isEmpty() && parseByPattern(new String(chars, from, to - from), out)) {
      return;
    }
    if (!scan(chars, from, to)) {
      throw malformed(new String(chars, from, to - from));
    }
    long epochDay = date.dayFirst == date.monthFirst ? date.dayFirst : inOrder(chars, from, to);
    long localSecond = epochDay * SECONDS_A_DAY + clock.secondOfDay;
    boolean hasOffset = clock.offsetSeconds != ClockScanner.NO_OFFSET;
    if (type.kind() == Kind.DATE) {
      if (clock.secondOfDay != 0 || clock.nano != 0) {
        throw bad(
            new String(chars, from, to - from), "it has a time, so make the column a timestamp");
      }
      remember(chars, from, to, epochDay);
      out.integer(epochDay);
    } else if (type.kind() == Kind.TIMESTAMP) {
      if (hasOffset) {
        throw bad(new String(chars, from, to - from), HAS_ZONE);
      }
      out.time(localSecond, clock.nano);
    } else if (hasOffset) {
      out.time(localSecond - clock.offsetSeconds, clock.nano);
    } else {
      LocalDateTime time = LocalDateTime.ofEpochSecond(localSecond, clock.nano, ZoneOffset.UTC);
      write(new String(chars, from, to - from), new Reading(time, null), out);
    }
  }

  @Override
  public void learn(char[] chars, int from, int to) {
    if (order.known() == null && scan(chars, from, to)) {
      Spelling shown = onlyOrder();
      if (shown != null) {
        order.learn(shown, chars, from, to);
      }
    }
  }

  @Override
  public @Nullable Spelling spelling() {
    return order.known();
  }

  @Override
  public boolean isSettled() {
    return order.known() != null;
  }

  @Override
  public ValueParser frozen() {
    return new TimeParser(type, options, order.frozen(), patterns);
  }

  @Override
  public boolean parseCommon(byte[] utf8, int from, int to, Vector out) {
    return patterns.isEmpty() && CommonTime.write(utf8, from, to, type.kind(), out);
  }

  private void remember(char[] chars, int from, int to, long epochDay) {
    if (to - from <= lastDate.length) {
      System.arraycopy(chars, from, lastDate, 0, to - from);
      lastDateLength = to - from;
      lastEpochDay = epochDay;
    }
  }

  private boolean scan(char[] chars, int from, int to) {
    cursor.reset(chars, from, to);
    return date.scan() && (date.iso || patterns.isEmpty()) && clock.scan(date.compact);
  }

  /** Null if the scanned date exists in both orders. */
  private @Nullable Spelling onlyOrder() {
    if (date.monthFirst == NO_DAY) {
      return Spelling.DAY_FIRST;
    }
    return date.dayFirst == NO_DAY ? Spelling.MONTH_FIRST : null;
  }

  /** The epoch day of a scanned date that depends on the order of day and month. */
  private long inOrder(char[] chars, int from, int to) {
    Spelling spelling = onlyOrder();
    if (spelling == null) {
      boolean mayLookAhead = order.known() == null;
      spelling = order.settle(Spelling.DAY_FIRST, false, chars, from, to);
      if (mayLookAhead) {
        // The scanners have seen other cells since.
        scan(chars, from, to);
      }
    } else if (!order.isConfigured()) {
      order.require(spelling, chars, from, to);
    } else if (spelling != order.known()) {
      throw bad(new String(chars, from, to - from), "dateOrder puts " + order.known());
    }
    return spelling == Spelling.DAY_FIRST ? date.dayFirst : date.monthFirst;
  }

  /** False, with nothing written, if the text has the shape of no pattern. */
  private boolean parseByPattern(String text, CellWriter out) {
    boolean fits = false;
    Reading found = null;
    for (TimePattern pattern : patterns) {
      if (pattern.fits(text)) {
        fits = true;
        Reading reading = pattern.read(text).orElse(found);
        if (found != null && !found.equals(reading)) {
          throw bad(text, "two of the " + option() + " read it differently, so keep only one");
        }
        found = reading;
      }
    }
    if (found != null) {
      write(text, found, out);
    } else if (fits) {
      throw malformed(text);
    }
    return fits;
  }

  private void write(String text, Reading reading, CellWriter out) {
    if (type.kind() == Kind.DATE) {
      out.integer(reading.time().toLocalDate().toEpochDay());
      return;
    }
    if (type.kind() == Kind.TIMESTAMP && reading.zone() != null) {
      throw bad(text, HAS_ZONE);
    }
    ZoneOffset offset = type.kind() == Kind.INSTANT ? offset(text, reading) : ZoneOffset.UTC;
    Instant instant = reading.time().toInstant(offset);
    out.time(instant.getEpochSecond(), instant.getNano());
  }

  private ZoneOffset offset(String text, Reading reading) {
    ZoneId zone = reading.zone() != null ? reading.zone() : timeZone;
    if (zone == null) {
      throw bad(text, "it has no offset, so set timeZone to the zone that it was written in");
    }
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(reading.time());
    if (offsets.isEmpty()) {
      throw bad(text, "the clocks of " + zone + " skip that time");
    }
    if (offsets.size() > 1) {
      throw bad(text, "the clocks of " + zone + " show that time twice, so it needs an offset");
    }
    return offsets.getFirst();
  }

  private BadValueException malformed(String text) {
    if (patterns.isEmpty() && SHORT_YEAR.matcher(text).matches()) {
      return bad(text, "its year has two digits, so write all four, or set " + option());
    }
    if (patterns.isEmpty() && COUNT.matcher(text).matches()) {
      return bad(
          text,
          "it looks like a spreadsheet's serial number or a Unix time, so export it as a date");
    }
    String example =
        switch (type.kind()) {
          case DATE -> "write a day of the calendar, like 2026-01-31";
          case TIMESTAMP -> "write it like 2026-01-31T17:30:00";
          default -> "write it like 2026-01-31T17:30:00Z";
        };
    return bad(
        text,
        example + (patterns.isEmpty() ? ", or set " + option() : " or " + Names.list(spellings)));
  }

  private String option() {
    return type.kind() == Kind.DATE ? "datePatterns" : "timestampPatterns";
  }

  private BadValueException bad(String text, String reason) {
    return new BadValueException(text, type, reason);
  }
}

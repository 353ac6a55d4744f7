package dev.loadline.processor.internal.text;

import dev.loadline.processor.internal.text.TimePattern.Reading;
import dev.loadline.processor.source.TextFormat;
import dev.loadline.store.ColumnType;
import dev.loadline.store.ColumnType.Kind;
import dev.loadline.store.internal.value.BadValueException;
import dev.loadline.store.internal.value.CellWriter;
import dev.loadline.store.internal.value.Names;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads dates, timestamps and instants: by the format's patterns if one fits, else as ISO 8601. */
final class TimeParser implements ValueParser {

  private static final int SECONDS_A_DAY = 86_400;
  private static final String HAS_ZONE =
      "it has a zone or an offset, so make the column an instant";

  private final ColumnType type;
  private final @Nullable ZoneId timeZone;
  private final List<String> spellings;
  private final List<TimePattern> patterns;
  private final IsoTime iso = new IsoTime();

  TimeParser(ColumnType type, TextFormat format) {
    this.type = type;
    this.timeZone = format.timeZone().orElse(null);
    boolean date = type.kind() == Kind.DATE;
    this.spellings = date ? format.datePatterns() : format.timestampPatterns();
    this.patterns =
        spellings.stream().map(date ? TimePattern::ofDate : TimePattern::ofTimestamp).toList();
  }

  @Override
  public void parse(char[] chars, int from, int to, CellWriter out) {
    if (!patterns.isEmpty() && parseByPattern(new String(chars, from, to - from), out)) {
      return;
    }
    if (!iso.scan(chars, from, to)) {
      throw malformed(new String(chars, from, to - from));
    }
    long localSecond = iso.epochDay * SECONDS_A_DAY + iso.secondOfDay;
    boolean hasOffset = iso.offsetSeconds != IsoTime.NO_OFFSET;
    if (type.kind() == Kind.DATE) {
      if (to - from > IsoTime.DATE_LENGTH) {
        throw bad(
            new String(chars, from, to - from), "it has a time, so make the column a timestamp");
      }
      out.integer(iso.epochDay);
    } else if (type.kind() == Kind.TIMESTAMP) {
      if (hasOffset) {
        throw bad(new String(chars, from, to - from), HAS_ZONE);
      }
      out.time(localSecond, iso.nano);
    } else if (hasOffset) {
      out.time(localSecond - iso.offsetSeconds, iso.nano);
    } else {
      LocalDateTime time = LocalDateTime.ofEpochSecond(localSecond, iso.nano, ZoneOffset.UTC);
      write(new String(chars, from, to - from), new Reading(time, null), out);
    }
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

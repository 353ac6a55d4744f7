package dev.loadline.processor.source;

import dev.loadline.processor.internal.text.TimePattern;
import dev.loadline.store.internal.value.Names;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a source spells values. Immutable; start from {@link #DEFAULT}. */
public final class TextFormat {

  /** A decimal point, ISO 8601, no time zone and no null markers. */
  public static final TextFormat DEFAULT =
      new TextFormat('.', null, List.of(), List.of(), List.of());

  private final char decimalMark;
  private final @Nullable ZoneId timeZone;
  private final List<String> nullMarkers;
  private final List<String> datePatterns;
  private final List<String> timestampPatterns;

  private TextFormat(
      char decimalMark,
      @Nullable ZoneId timeZone,
      List<String> nullMarkers,
      List<String> datePatterns,
      List<String> timestampPatterns) {
    this.decimalMark = decimalMark;
    this.timeZone = timeZone;
    this.nullMarkers = List.copyOf(nullMarkers);
    this.datePatterns = List.copyOf(datePatterns);
    this.timestampPatterns = List.copyOf(timestampPatterns);
  }

  /** A point or a comma. */
  public TextFormat withDecimalMark(char mark) {
    if (mark != '.' && mark != ',') {
      throw new IllegalArgumentException(
          "decimalMark is \".\" or \",\", not " + Names.quote(String.valueOf(mark)) + ".");
    }
    return new TextFormat(mark, timeZone, nullMarkers, datePatterns, timestampPatterns);
  }

  /** The zone of instants that are written without an offset. */
  public TextFormat withTimeZone(ZoneId zone) {
    return new TextFormat(decimalMark, zone, nullMarkers, datePatterns, timestampPatterns);
  }

  /** Texts that stand for null, except where they are quoted in a string column. Case counts. */
  public TextFormat withNullMarkers(List<String> markers) {
    for (String marker : markers) {
      if (!marker.strip().equals(marker)) {
        throw new IllegalArgumentException(
            "The null marker " + Names.quote(marker) + " has spaces around it. Remove them.");
      }
    }
    return new TextFormat(decimalMark, timeZone, markers, datePatterns, timestampPatterns);
  }

  /**
   * {@link java.time.format.DateTimeFormatter} patterns for dates, with English names. Text that
   * has the shape of none of them is read as ISO 8601.
   */
  public TextFormat withDatePatterns(List<String> patterns) {
    patterns.forEach(TimePattern::ofDate);
    return new TextFormat(decimalMark, timeZone, nullMarkers, patterns, timestampPatterns);
  }

  /** Like {@link #withDatePatterns}, for timestamps and instants. */
  public TextFormat withTimestampPatterns(List<String> patterns) {
    patterns.forEach(TimePattern::ofTimestamp);
    return new TextFormat(decimalMark, timeZone, nullMarkers, datePatterns, patterns);
  }

  public char decimalMark() {
    return decimalMark;
  }

  public Optional<ZoneId> timeZone() {
    return Optional.ofNullable(timeZone);
  }

  public List<String> nullMarkers() {
    return nullMarkers;
  }

  public List<String> datePatterns() {
    return datePatterns;
  }

  public List<String> timestampPatterns() {
    return timestampPatterns;
  }
}

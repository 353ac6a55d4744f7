package dev.loadline.connectors.internal.files;

import dev.loadline.connectors.internal.files.PatternPart.Slot;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadException;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.text.TimePattern;
import dev.loadline.store.internal.type.BadValueException;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.value.Values;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How one placeholder's values are spelled in a path, over all its slots. */
final class Placeholder {

  private static final String ISO_DATE = "yyyy-MM-dd";
  private static final Pattern LAYOUT_TOKEN = Pattern.compile("([a-zA-Z])\\1*|'([^']+)'|.");

  /** The letters of the fields that a value can be written in, in more than one way. */
  private static final Pattern LOOSE_FIELD = Pattern.compile("MMM|(?<![MdH])[MdH](?![MdH])");

  private final String name;
  private final List<Slot> slots;
  private final boolean isHiveValue;

  /** Reads the slots' texts, joined by slashes. Null if no slot has a layout. */
  private final @Nullable TimePattern time;

  Placeholder(String name, List<Slot> slots, boolean isHiveValue) {
    this.isHiveValue = isHiveValue;
    this.name = name;
    this.slots = List.copyOf(slots);
    slots.forEach(slot -> shapeOf(slot.layout()));
    this.time =
        slots.stream().allMatch(slot -> slot.layout().isEmpty())
            ? null
            : wholeDate(slots.stream().map(Placeholder::layout).collect(Collectors.joining("/")));
  }

  int slotCount() {
    return slots.size();
  }

  boolean hasLayout() {
    return time != null;
  }

  /** The type that it has when no column has its name. */
  ColumnType ownType() {
    if (time == null) {
      return ColumnType.STRING;
    }
    return time.hasTime() ? ColumnType.TIMESTAMP : ColumnType.DATE;
  }

  void checkType(ColumnType type) {
    if (time != null && !type.equals(ColumnType.DATE) && !type.equals(ColumnType.TIMESTAMP)) {
      throw new LoadException(
          ErrorCode.SOURCE_FAILED,
          "The path gives %s a date format, but its column's type is %s. Make that a date or a timestamp, or write {%s}."
              .formatted(name, type, name));
    }
  }

  /** A regular expression for the texts that look like a value. Strings have no shape. */
  Optional<String> shape(Slot slot, ColumnType type) {
    if (time != null) {
      return Optional.of(shapeOf(layout(slot)));
    }
    return Optional.ofNullable(
            switch (type.kind()) {
              case INT, LONG -> "-?\\d++";
              case DOUBLE, DECIMAL -> "-?\\d++(?:\\.\\d++)?";
              case BOOLEAN -> "(?i:true|false)";
              case DATE -> shapeOf(ISO_DATE);
              case TIMESTAMP, INSTANT ->
                  shapeOf(ISO_DATE) + (isHiveValue ? "[T %][^/]*" : "[T ][\\d:.+-]*[\\dZ]");
              case STRING, DOUBLE_ARRAY -> null;
            })
        .map(shape -> isHiveValue ? shape + "|" + HiveValues.NULL : shape);
  }

  /** The value's text in the slot, if it has only one: 7 may be written 007, and Jan as JAN. */
  Optional<String> spelling(Slot slot, ColumnType type, Object value) {
    if (time == null) {
      boolean unique = type.equals(ColumnType.STRING) || type.equals(ColumnType.DATE);
      return unique && (!isHiveValue || HiveValues.hasOneSpelling(Values.text(value)))
          ? Optional.of(checkedName(Values.text(value)))
          : Optional.empty();
    }
    if (LOOSE_FIELD.matcher(layout(slot)).find()) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          DateTimeFormatter.ofPattern(layout(slot), Locale.ROOT).format((TemporalAccessor) value));
    } catch (DateTimeException dateHasNoTime) {
      return Optional.empty();
    }
  }

  /** The text of some value in the slot. */
  String example(Slot slot, ColumnType type) {
    LocalDateTime noon = LocalDateTime.of(2026, 1, 5, 12, 0);
    if (time != null) {
      return DateTimeFormatter.ofPattern(layout(slot), Locale.ENGLISH).format(noon);
    }
    return switch (type.kind()) {
      case INT, LONG, DOUBLE, DECIMAL -> "1";
      case BOOLEAN -> "true";
      case DATE -> noon.toLocalDate().toString();
      case TIMESTAMP -> noon.toString();
      case INSTANT -> noon + "Z";
      case STRING, DOUBLE_ARRAY -> "x";
    };
  }

  boolean isNull(List<String> texts) {
    return isHiveValue && texts.getFirst().equals(HiveValues.NULL);
  }

  /** The value that the slots' texts spell, if they spell one. */
  Optional<Object> read(List<String> texts, ColumnType type) {
    if (time != null) {
      return time.read(String.join("/", texts))
          .map(at -> type.equals(ColumnType.DATE) ? at.time().toLocalDate() : at.time());
    }
    try {
      return Optional.of(
          type.convert(isHiveValue ? HiveValues.decode(texts.getFirst()) : texts.getFirst()));
    } catch (BadValueException e) {
      return Optional.empty();
    }
  }

  private String checkedName(String text) {
    if (text.matches("(?s)\\.{0,2}|.*[/\\\\\\x00].*")) {
      throw new LoadException(
          ErrorCode.BAD_SCOPE,
          "%s cannot be %s, since it is part of a path. Give a name that has no slash and is not empty, \".\" or \"..\"."
              .formatted(name, Names.quote(text)));
    }
    return text;
  }

  private TimePattern wholeDate(String layout) {
    try {
      return TimePattern.ofDate(layout);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "The formats of %s must together spell a year, a month and a day, as in {%s:yyyyMMdd}."
              .formatted(name, name),
          e);
    }
  }

  private static String layout(Slot slot) {
    return slot.layout().isEmpty() ? ISO_DATE : slot.layout();
  }

  private static String shapeOf(String layout) {
    StringBuilder shape = new StringBuilder();
    Matcher token = LAYOUT_TOKEN.matcher(layout);
    while (token.find()) {
      shape.append(
          switch (token.group()) {
            case "yyyy", "uuuu", "yy", "uu", "MM", "dd", "DDD", "HH", "mm", "ss", "SSS" ->
                "\\d{" + token.group().length() + "}";
            case "M", "d", "H" -> "\\d{1,2}";
            case "MMM" -> "[a-zA-Z]{3}";
            case "MMMM" -> "[a-zA-Z]{3,9}";
            case String quoted when token.group(2) != null -> Pattern.quote(token.group(2));
            case String sign when !sign.matches("[a-zA-Z'\\[\\]#]+") -> Pattern.quote(sign);
            case String other ->
                throw new IllegalArgumentException(
                    Names.quote(other)
                        + " is no part of a date format. The parts are yyyy, yy, MMMM, MMM, MM, M,"
                        + " dd, d, DDD, HH, H, mm, ss and SSS.");
          });
    }
    return shape.toString();
  }
}

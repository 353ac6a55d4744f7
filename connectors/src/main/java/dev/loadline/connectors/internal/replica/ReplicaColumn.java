package dev.loadline.connectors.internal.replica;

import dev.loadline.store.Column;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.type.Widening;
import dev.loadline.store.internal.value.Values;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column in PostgreSQL. Its values travel as the text that PostgreSQL reads exactly.
 *
 * @param timesAsText keeps dates and times as ISO 8601 text
 */
record ReplicaColumn(String table, Column column, boolean timesAsText) {
  /**
   * PostgreSQL's text has no NUL. It becomes this non-character and "0"; that itself is doubled.
   */
  private static final String ESCAPE = "\uFFFF";

  private static final Pattern ESCAPED = Pattern.compile(ESCAPE + "(.)");

  private static final DateTimeFormatter DAY =
      new DateTimeFormatterBuilder()
          .appendValue(ChronoField.YEAR_OF_ERA, 4, 10, SignStyle.NORMAL)
          .appendPattern("-MM-dd")
          .toFormatter(Locale.ROOT);

  // The years that PostgreSQL's timestamps hold whole.
  private static final Instant EARLIEST = Instant.parse("-4712-01-01T00:00:00Z");
  private static final Instant TOO_LATE = Instant.parse("+294277-01-01T00:00:00Z");

  String name() {
    return Identifiers.fitted(column.name());
  }

  String quoted() {
    return Identifiers.quoted(name());
  }

  /** As PostgreSQL's {@code format_type} spells it. */
  String type() {
    ColumnType type = column.type();
    return switch (type.kind()) {
      case STRING -> "text";
      case INT -> "integer";
      case LONG -> "bigint";
      case DOUBLE -> "double precision";
      case DECIMAL -> "numeric(" + type.precision() + "," + type.scale() + ")";
      case BOOLEAN -> "boolean";
      case DATE -> timesAsText ? "text" : "date";
      case TIMESTAMP -> timesAsText ? "text" : "timestamp without time zone";
      case INSTANT -> timesAsText ? "text" : "timestamp with time zone";
      case DOUBLE_ARRAY -> "double precision[]";
    };
  }

  /** Whether it has been widened from a type, as {@link #type} spells that. */
  boolean isWiderThan(String stored) {
    ColumnType narrow =
        switch (stored) {
          case "integer" -> ColumnType.INT;
          case "bigint" -> ColumnType.LONG;
          case "date" -> ColumnType.DATE;
          default ->
              stored.matches("numeric\\(([12]?[0-9]|3[0-8]),[0-9]+\\)")
                  ? ColumnType.parse(stored.replace("numeric", "decimal"))
                  : column.type();
        };
    return !narrow.equals(column.type())
        && Widening.allows(narrow, column.type())
        && !type().equals("text");
  }

  @Nullable String text(@Nullable Object value) {
    return switch (value) {
      case null -> null;
      case String text -> escaped(text);
      case double[] vector -> "{" + Values.text(vector).replace(';', ',') + "}";
      case LocalDate day when !timesAsText ->
          time(value, day.atStartOfDay().toInstant(ZoneOffset.UTC));
      case LocalDateTime time when !timesAsText -> time(value, time.toInstant(ZoneOffset.UTC));
      case Instant instant when !timesAsText -> time(value, instant);
      default -> Values.text(value);
    };
  }

  /** The value in a row's first column, of which this is a key column. */
  Object read(ResultSet row) throws SQLException {
    return switch (timesAsText ? ColumnType.Kind.STRING : column.type().kind()) {
      case DATE -> row.getObject(1, LocalDate.class);
      case TIMESTAMP -> row.getObject(1, LocalDateTime.class);
      case INSTANT -> row.getObject(1, OffsetDateTime.class).toInstant();
      default ->
          column
              .type()
              .convert(
                  row.getObject(1) instanceof String text ? unescaped(text) : row.getObject(1));
    };
  }

  static String escaped(String text) {
    return text.replace(ESCAPE, ESCAPE + ESCAPE).replace("\0", ESCAPE + "0");
  }

  private static String unescaped(String text) {
    return ESCAPED.matcher(text).replaceAll(found -> found.group(1).equals("0") ? "\0" : ESCAPE);
  }

  /** A date ignores the time of day, and a timestamp the offset. */
  private String time(Object value, Instant instant) {
    if (!instant.truncatedTo(ChronoUnit.MICROS).equals(instant)
        || instant.isBefore(EARLIEST)
        || !instant.isBefore(TOO_LATE)) {
      throw new ReplicaException(
          "%s.%s holds %s, but PostgreSQL keeps only microseconds, from 4713 BC to 294276. The replica stays before that operation. Give it times: text, drop its tables, and restart."
              .formatted(table, column.name(), Values.text(value)));
    }
    LocalDateTime time = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    String clock = column.type().equals(ColumnType.DATE) ? "" : " " + time.toLocalTime() + "+00";
    return DAY.format(time) + clock + (time.getYear() < 1 ? " BC" : "");
  }
}

package dev.loadline.connectors.internal.jdbc;

import java.sql.Array;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How a result's column is read, exactly and with no default zone or locale.
 *
 * <p>Whole numbers and times are <em>spelled</em>: they go to the loader as plain digits and ISO
 * 8601, which mean one thing only. So they fit a string column too, and times follow the rules for
 * zones that files do.
 */
enum ColumnKind {
  TEXT,
  /** Text of a fixed width, whose trailing spaces mean nothing in SQL. */
  PADDED,
  TRUTH,
  WHOLE,
  NUMBER,
  DATE,
  TIMESTAMP,
  INSTANT,
  ARRAY,
  /** No column holds it, so it is never read. */
  UNFIT;

  /** The codes that Oracle and SQL Server use for timestamps with a zone. */
  private static final Set<Integer> ZONED = Set.of(-101, -102, -155);

  /** Oracle's codes for its binary float and double. */
  private static final Set<Integer> FLOATING = Set.of(100, 101);

  private static final Set<Integer> NUMBERS =
      Set.of(
          Types.TINYINT,
          Types.SMALLINT,
          Types.INTEGER,
          Types.BIGINT,
          Types.REAL,
          Types.FLOAT,
          Types.DOUBLE);

  static ColumnKind of(ResultSetMetaData columns, int column) throws SQLException {
    int type = columns.getColumnType(column);
    String name = String.valueOf(columns.getColumnTypeName(column)).toLowerCase(Locale.ROOT);
    return switch (type) {
      case Types.CHAR, Types.NCHAR -> PADDED;
      case Types.BOOLEAN -> TRUTH;
      case Types.BIT -> name.equals("bool") || columns.getPrecision(column) == 1 ? TRUTH : TEXT;
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> WHOLE;
      case Types.NUMERIC, Types.DECIMAL, Types.REAL, Types.FLOAT -> NUMBER;
      // PostgreSQL sends money in the server's locale, and its driver makes a double of that.
      case Types.DOUBLE -> name.equals("money") ? UNFIT : NUMBER;
      case Types.DATE -> DATE;
      case Types.TIMESTAMP -> name.equals("timestamptz") ? INSTANT : TIMESTAMP;
      case Types.TIMESTAMP_WITH_TIMEZONE -> INSTANT;
      case Types.ARRAY -> ARRAY;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> UNFIT;
      case Types.STRUCT, Types.REF, Types.REF_CURSOR, Types.JAVA_OBJECT -> UNFIT;
      default -> ZONED.contains(type) ? INSTANT : FLOATING.contains(type) ? NUMBER : TEXT;
    };
  }

  boolean isSpelled() {
    return this == WHOLE || this == DATE || this == TIMESTAMP || this == INSTANT;
  }

  @Nullable Object read(ResultSet rows, int column) throws SQLException {
    try {
      return typed(rows, column);
    } catch (DateTimeException beyondTheDriver) {
      // Such as a leap day BC. As text, it is a bad value only for a channel that takes it.
      return rows.getString(column);
    }
  }

  private @Nullable Object typed(ResultSet rows, int column) throws SQLException {
    return switch (this) {
      case TEXT -> rows.getString(column);
      case PADDED -> unpadded(rows.getString(column));
      case TRUTH -> {
        boolean truth = rows.getBoolean(column);
        yield rows.wasNull() ? null : truth;
      }
      case WHOLE, NUMBER -> rows.getObject(column);
      case DATE ->
          time(
              rows.getObject(column, LocalDate.class),
              LocalDate.MIN,
              LocalDate.MAX,
              LocalDate::toString);
      case TIMESTAMP ->
          time(
              rows.getObject(column, LocalDateTime.class),
              LocalDateTime.MIN,
              LocalDateTime.MAX,
              DateTimeFormatter.ISO_LOCAL_DATE_TIME::format);
      case INSTANT ->
          time(
              rows.getObject(column, OffsetDateTime.class),
              OffsetDateTime.MIN,
              OffsetDateTime.MAX,
              time -> time.toInstant().toString());
      case ARRAY -> array(rows, column);
      case UNFIT -> null;
    };
  }

  private static @Nullable String unpadded(@Nullable String text) {
    if (text == null) {
      return null;
    }
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return text.substring(0, end);
  }

  /** Drivers give infinity as Java's last date, which must not pass for a real one. */
  private static <T> @Nullable String time(
      @Nullable T time, T first, T last, Function<T, String> iso) {
    if (time == null) {
      return null;
    }
    return time.equals(first) ? "-infinity" : time.equals(last) ? "infinity" : iso.apply(time);
  }

  /** Numbers as a list, and any other array as the database's text. */
  private static @Nullable Object array(ResultSet rows, int column) throws SQLException {
    Array array = rows.getArray(column);
    if (array == null) {
      return null;
    }
    int type = array.getBaseType();
    if (type == Types.NUMERIC || type == Types.DECIMAL) {
      // One by one, since an array of BigDecimal cannot hold NaN.
      List<@Nullable Object> numbers = new ArrayList<>();
      try (ResultSet elements = array.getResultSet()) {
        while (elements.next()) {
          numbers.add(elements.getObject(2));
        }
      }
      return numbers;
    }
    boolean numbers = NUMBERS.contains(type) && !"money".equals(array.getBaseTypeName());
    return numbers ? asLists(array.getArray()) : rows.getString(column);
  }

  private static @Nullable Object asLists(@Nullable Object value) {
    if (value == null || !value.getClass().isArray()) {
      return value;
    }
    return IntStream.range(0, java.lang.reflect.Array.getLength(value))
        .<@Nullable Object>mapToObj(i -> asLists(java.lang.reflect.Array.get(value, i)))
        .toList();
  }
}

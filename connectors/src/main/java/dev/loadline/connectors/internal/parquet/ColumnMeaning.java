package dev.loadline.connectors.internal.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.schema.ColumnSchema;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.LongFunction;

/** What a column's stored numbers or bytes stand for. */
record ColumnMeaning(Sort sort, Decoder decoder) {

  private static final long JULIAN_DAY_OF_1970 = 2_440_588;
  private static final long MICROS_A_DAY = 86_400_000_000L;

  /** Makes an object of a value that is not null. */
  @FunctionalInterface
  interface Decoder {
    Object value(LeafValues leaves, int at);
  }

  /** The Java type of the values. */
  enum Sort {
    /** {@link Number}. */
    NUMBER,
    /** {@link Boolean}. */
    BOOLEAN,
    /** {@code byte[]} that should be UTF-8. */
    TEXT,
    /** {@link UUID}. */
    ID,
    /** {@link LocalDate}. */
    DATE,
    /** {@link LocalDateTime}. */
    LOCAL_TIME,
    /** {@link Instant}. */
    INSTANT,
    /** {@link LocalDateTime}, from INT96, which does not say whether it is in UTC. */
    UNSAID_TIME
  }

  /** Empty if no column of a table can hold it. */
  static Optional<ColumnMeaning> of(ColumnSchema column) {
    boolean inBytes =
        column.type() == PhysicalType.BYTE_ARRAY
            || column.type() == PhysicalType.FIXED_LEN_BYTE_ARRAY;
    return Optional.ofNullable(
        switch (column.logicalType()) {
          case null -> plain(column.type());
          case LogicalType.NullType none -> plain(column.type());
          case LogicalType.StringType text -> plain(column.type());
          case LogicalType.EnumType text -> plain(column.type());
          case LogicalType.JsonType text -> plain(column.type());
          case LogicalType.IntType whole ->
              whole.isSigned() ? plain(column.type()) : unsigned(column.type());
          case LogicalType.DecimalType decimal when inBytes ->
              ofBytes(Sort.NUMBER, bytes -> new BigDecimal(new BigInteger(bytes), decimal.scale()));
          case LogicalType.DecimalType decimal ->
              ofWhole(Sort.NUMBER, unscaled -> BigDecimal.valueOf(unscaled, decimal.scale()));
          case LogicalType.Float16Type half -> ofBytes(Sort.NUMBER, ColumnMeaning::half);
          case LogicalType.UuidType id -> ofBytes(Sort.ID, ColumnMeaning::uuid);
          case LogicalType.DateType date -> ofWhole(Sort.DATE, LocalDate::ofEpochDay);
          case LogicalType.TimestampType time -> timestamp(time);
          default -> null;
        });
  }

  /** As the Parquet format names it, such as INTERVAL. */
  static String typeName(ColumnSchema column) {
    return column
        .logicalType()
        .getClass()
        .getSimpleName()
        .replace("Type", "")
        .toUpperCase(Locale.ROOT);
  }

  private static ColumnMeaning plain(PhysicalType type) {
    return switch (type) {
      case BOOLEAN -> new ColumnMeaning(Sort.BOOLEAN, LeafValues::truth);
      case INT32, INT64 -> ofWhole(Sort.NUMBER, number -> number);
      case FLOAT -> new ColumnMeaning(Sort.NUMBER, LeafValues::single);
      case DOUBLE -> new ColumnMeaning(Sort.NUMBER, (leaves, at) -> leaves.doubles()[at]);
      case INT96 -> ofBytes(Sort.UNSAID_TIME, ColumnMeaning::int96);
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> ofBytes(Sort.TEXT, bytes -> bytes);
    };
  }

  private static ColumnMeaning unsigned(PhysicalType type) {
    return type == PhysicalType.INT32
        ? ofWhole(Sort.NUMBER, bits -> Integer.toUnsignedLong((int) bits))
        : ofWhole(Sort.NUMBER, bits -> new BigInteger(Long.toUnsignedString(bits)));
  }

  private static ColumnMeaning timestamp(LogicalType.TimestampType type) {
    ChronoUnit unit =
        switch (type.unit()) {
          case MILLIS -> ChronoUnit.MILLIS;
          case MICROS -> ChronoUnit.MICROS;
          case NANOS -> ChronoUnit.NANOS;
        };
    return type.isAdjustedToUTC()
        ? ofWhole(Sort.INSTANT, count -> Instant.EPOCH.plus(count, unit))
        : ofWhole(
            Sort.LOCAL_TIME,
            count -> LocalDateTime.ofInstant(Instant.EPOCH.plus(count, unit), ZoneOffset.UTC));
  }

  // [nanoseconds of the day:8][Julian day:4], both little-endian.
  private static LocalDateTime int96(byte[] bytes) {
    ByteBuffer parts = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
    long nanos = parts.getLong();
    int julianDay = parts.getInt();
    long day = julianDay - JULIAN_DAY_OF_1970;
    if (julianDay < 0 || nanos < 0) {
      // Spark counts microseconds from the Julian epoch in a long, which wraps round in the far
      // future. This wraps back.
      return LocalDateTime.ofInstant(
          Instant.EPOCH.plus(day * MICROS_A_DAY + nanos / 1000, ChronoUnit.MICROS), ZoneOffset.UTC);
    }
    return LocalDate.ofEpochDay(day).atStartOfDay().plusNanos(nanos);
  }

  private static double half(byte[] bytes) {
    return Float.float16ToFloat(ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).getShort());
  }

  private static UUID uuid(byte[] bytes) {
    ByteBuffer halves = ByteBuffer.wrap(bytes);
    return new UUID(halves.getLong(), halves.getLong());
  }

  private static ColumnMeaning ofWhole(Sort sort, LongFunction<Object> meaning) {
    return new ColumnMeaning(sort, (leaves, at) -> meaning.apply(leaves.whole(at)));
  }

  private static ColumnMeaning ofBytes(Sort sort, Function<byte[], Object> meaning) {
    return new ColumnMeaning(sort, (leaves, at) -> meaning.apply(leaves.copy(at)));
  }
}

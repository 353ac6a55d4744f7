package dev.loadline.store.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.bytes.BigEndian;
import dev.loadline.store.internal.bytes.ByteSink;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Objects;

/** Turns a column's Java values into the numbers and bytes that stand for them, and back. */
public final class JavaValues {

  private static final int LONG_DIGITS = 18;

  /** Takes one value in its plain form. */
  public interface Writer {

    /**
     * An int, a long, a boolean as 0 or 1, a date as its epoch day, or a decimal's unscaled value.
     */
    void integer(long number);

    /** The unscaled value of a decimal that may not fit a long. */
    void unscaled(BigInteger number);

    void real(double number);

    /** An instant, or a timestamp counted as if it were UTC. */
    void time(long epochSecond, int nano);

    void text(byte[] utf8, int from, int to);

    void array(double[] elements, int from, int to);
  }

  private JavaValues() {}

  /** The value already has its column's Java type. */
  public static void write(Object value, Writer out) {
    switch (value) {
      case String text -> {
        byte[] utf8 = text.getBytes(UTF_8);
        out.text(utf8, 0, utf8.length);
      }
      case Integer number -> out.integer(number);
      case Long number -> out.integer(number);
      case Double number -> out.real(number);
      case BigDecimal number when number.precision() <= LONG_DIGITS ->
          out.integer(number.scaleByPowerOfTen(number.scale()).longValue());
      case BigDecimal number -> out.unscaled(number.unscaledValue());
      case Boolean truth -> out.integer(truth ? 1 : 0);
      case LocalDate date -> out.integer(date.toEpochDay());
      case LocalDateTime time -> write(time.toInstant(ZoneOffset.UTC), out);
      case Instant time -> out.time(time.getEpochSecond(), time.getNano());
      case double[] array -> out.array(array, 0, array.length);
      default -> throw new IllegalArgumentException(value.getClass() + " is no column's type.");
    }
  }

  /** The value that {@link Writer#integer} took. */
  public static Object ofInteger(ColumnType type, long number) {
    return switch (type.kind()) {
      case INT -> (Object) (int) number;
      case DECIMAL -> BigDecimal.valueOf(number, type.scale());
      case BOOLEAN -> (Object) (number != 0);
      case DATE -> LocalDate.ofEpochDay(number);
      default -> (Object) number;
    };
  }

  /** The value that {@link Writer#time} took. */
  public static Object ofTime(ColumnType type, long epochSecond, int nano) {
    return type.kind() == ColumnType.Kind.INSTANT
        ? Instant.ofEpochSecond(epochSecond, nano)
        : LocalDateTime.ofEpochSecond(epochSecond, nano, ZoneOffset.UTC);
  }

  /** An array whose elements lie between these places, each as eight big-endian bytes. */
  public static double[] ofArray(byte[] bytes, int from, int to) {
    Objects.checkFromToIndex(from, to, bytes.length);
    double[] elements = new double[(to - from) / Long.BYTES];
    for (int i = 0; i < elements.length; i++) {
      elements[i] = Double.longBitsToDouble(BigEndian.longAt(bytes, from + Long.BYTES * i));
    }
    return elements;
  }

  /** Appends what {@link #ofArray} reads. */
  public static void putArray(ByteSink out, double[] elements, int from, int to) {
    for (int i = from; i < to; i++) {
      out.putLow(Double.doubleToLongBits(elements[i]), Long.BYTES);
    }
  }
}

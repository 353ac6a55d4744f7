package dev.loadline.store.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.bytes.BigEndian;
import dev.loadline.store.internal.bytes.ByteSink;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of one value. A cell's first byte gives its length, so it can be skipped without its
 * type. No key cell is the start of another, and key cells of one type sort as their values do.
 *
 * <pre>
 * 00                        null
 * 01 utf8+1... 00           text in a key, each byte raised by one
 * 02 varint bytes...        long text, or a vector of 8-byte doubles
 * 03 bits:8                 double, with its bits flipped to sort
 * 04 second:8 nano:4        timestamp or instant, with the sign flipped
 * 1F-n low:n, 20+n low:n    negative and other integers in n (0 to 16) bytes:
 *                           int, long, boolean, epoch day, unscaled decimal
 * 80+n utf8:n               text of up to 127 bytes
 * </pre>
 */
public final class Cells {

  public static final int NULL = 0x00;
  public static final int KEY_TEXT = 0x01;
  private static final int SIZED = 0x02;
  private static final int REAL = 0x03;
  private static final int TIME = 0x04;
  private static final int NEGATIVE = 0x1F;
  private static final int POSITIVE = 0x20;
  private static final int SHORT_TEXT = 0x80;
  private static final int LONGEST_SHORT_TEXT = 0x7F;

  private Cells() {}

  /** Writes a value that already has its column's Java type. */
  static void put(ByteSink out, Object value, boolean inKey) {
    JavaValues.write(value, new CellSink(out, inKey));
  }

  private record CellSink(ByteSink out, boolean inKey) implements JavaValues.Writer {

    @Override
    public void integer(long number) {
      putInteger(out, number);
    }

    @Override
    public void unscaled(BigInteger number) {
      putInteger(out, number);
    }

    @Override
    public void real(double number) {
      putReal(out, number, inKey);
    }

    @Override
    public void time(long epochSecond, int nano) {
      putTime(out, epochSecond, nano);
    }

    @Override
    public void text(byte[] utf8, int from, int to) {
      putText(out, utf8, from, to, inKey);
    }

    @Override
    public void array(double[] elements, int from, int to) {
      out.put(SIZED);
      out.putVarint(Long.BYTES * (to - from));
      JavaValues.putArray(out, elements, from, to);
    }
  }

  public static void putInteger(ByteSink out, long number) {
    // Signs fall at random, so they are told apart without a branch.
    long allOnesIfNegative = number >> 63;
    int length = (71 - Long.numberOfLeadingZeros(number ^ allOnesIfNegative)) >>> 3;
    out.putTagged(POSITIVE + (length ^ (int) allOnesIfNegative), number, length);
  }

  public static void putInteger(ByteSink out, BigInteger number) {
    int length = (number.bitLength() + 7) / 8;
    byte[] bytes = number.toByteArray();
    out.put(number.signum() < 0 ? NEGATIVE - length : POSITIVE + length);
    out.put(bytes, bytes.length - length, bytes.length);
  }

  public static void putReal(ByteSink out, double number, boolean inKey) {
    // Adding zero turns -0.0 into 0.0, so that equal keys have equal bytes.
    long bits = Double.doubleToLongBits(inKey ? number + 0.0 : number);
    out.putTagged(REAL, bits ^ (bits >> 63 | Long.MIN_VALUE), 8);
  }

  public static void putTime(ByteSink out, long epochSecond, int nano) {
    out.putTagged(TIME, epochSecond ^ Long.MIN_VALUE, 8);
    out.putLow(nano, 4);
  }

  public static void putText(ByteSink out, byte[] utf8, int from, int to, boolean inKey) {
    if (inKey) {
      putKeyText(out, utf8, from, to);
    } else if (to - from <= LONGEST_SHORT_TEXT) {
      out.put(SHORT_TEXT + to - from);
      out.put(utf8, from, to);
    } else {
      putSized(out, utf8, from, to);
    }
  }

  public static void putSized(ByteSink out, byte[] content, int from, int to) {
    out.put(SIZED);
    out.putVarint(to - from);
    out.put(content, from, to);
  }

  private static void putKeyText(ByteSink out, byte[] utf8, int from, int to) {
    out.put(KEY_TEXT);
    int at = from;
    // No byte of UTF-8 is FF, so none carries into its neighbour.
    for (; at < to && at + Long.BYTES <= utf8.length; at += Long.BYTES) {
      int count = Math.min(Long.BYTES, to - at);
      long word = BigEndian.longAt(utf8, at) >>> (8 * (Long.BYTES - count));
      out.putLow(word + 0x01010101_01010101L, count);
    }
    for (; at < to; at++) {
      out.put(utf8[at] + 1);
    }
    out.put(0);
  }

  /** Where the cell that starts here ends. */
  public static int end(byte[] bytes, int at) {
    int tag = bytes[at] & 0xFF;
    if (tag >= SHORT_TEXT) {
      return at + 1 + tag - SHORT_TEXT;
    }
    return switch (tag) {
      case NULL -> at + 1;
      case KEY_TEXT -> {
        int end = at + 1;
        while (bytes[end] != 0) {
          end++;
        }
        yield end + 1;
      }
      case SIZED -> sizedStart(bytes, at) + ByteSink.varintAt(bytes, at + 1);
      case REAL -> at + 9;
      case TIME -> at + 13;
      default -> at + 1 + Math.max(tag - POSITIVE, NEGATIVE - tag);
    };
  }

  public static @Nullable Object read(byte[] bytes, int at, ColumnType type) {
    if (bytes[at] == NULL) {
      return null;
    }
    return switch (type.kind()) {
      case STRING -> text(bytes, at);
      case INT, LONG, BOOLEAN, DATE ->
          JavaValues.ofInteger(type, integer(bytes, at, end(bytes, at)));
      case DOUBLE -> (Object) real(bytes, at);
      case DECIMAL -> decimal(bytes, at, type.scale());
      case TIMESTAMP, INSTANT ->
          JavaValues.ofTime(
              type,
              shiftIn(0, bytes, at + 1, at + 9) ^ Long.MIN_VALUE,
              (int) shiftIn(0, bytes, at + 9, at + 13));
      case DOUBLE_ARRAY -> JavaValues.ofArray(bytes, sizedStart(bytes, at), end(bytes, at));
    };
  }

  public static long integer(byte[] bytes, int at, int end) {
    return shiftIn((bytes[at] - POSITIVE) >> 31, bytes, at + 1, end);
  }

  private static BigDecimal decimal(byte[] bytes, int at, int scale) {
    int end = end(bytes, at);
    if (end - at <= Long.BYTES) {
      return BigDecimal.valueOf(integer(bytes, at, end), scale);
    }
    Objects.checkFromToIndex(at, end, bytes.length);
    byte[] signed = Arrays.copyOfRange(bytes, at, end);
    signed[0] = (byte) (bytes[at] < POSITIVE ? -1 : 0);
    return new BigDecimal(new BigInteger(signed), scale);
  }

  public static double real(byte[] bytes, int at) {
    long flipped = shiftIn(0, bytes, at + 1, at + 9);
    return Double.longBitsToDouble(flipped ^ (~flipped >> 63 | Long.MIN_VALUE));
  }

  private static String text(byte[] bytes, int at) {
    int end = end(bytes, at);
    if (bytes[at] != KEY_TEXT) {
      int start = contentStart(bytes, at);
      return new String(bytes, start, end - start, UTF_8);
    }
    return new String(keyText(bytes, at, end), UTF_8);
  }

  /** Where the bytes of a vector start, or of text that is in no key. */
  public static int contentStart(byte[] bytes, int at) {
    return bytes[at] == SIZED ? sizedStart(bytes, at) : at + 1;
  }

  public static byte[] keyText(byte[] bytes, int at, int end) {
    byte[] utf8 = new byte[end - at - 2];
    for (int i = 0; i < utf8.length; i++) {
      utf8[i] = (byte) (bytes[at + 1 + i] - 1);
    }
    return utf8;
  }

  private static int sizedStart(byte[] bytes, int at) {
    return at + 1 + ByteSink.varintSize(ByteSink.varintAt(bytes, at + 1));
  }

  /** Appends up to eight bytes to the number. */
  public static long shiftIn(long start, byte[] bytes, int from, int to) {
    int bits = 8 * (to - from);
    if (bits > 0 && from + Long.BYTES <= bytes.length) {
      return start << 1 << (bits - 1) | BigEndian.longAt(bytes, from) >>> (Long.SIZE - bits);
    }
    long number = start;
    for (int i = from; i < to; i++) {
      number = number << 8 | (bytes[i] & 0xFF);
    }
    return number;
  }
}

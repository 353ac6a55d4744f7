package dev.loadline.store.internal.text;

import com.fasterxml.jackson.core.io.NumberInput;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.bytes.BigEndian;
import java.util.Arrays;
import java.util.stream.DoubleStream;

/**
 * Reads {@code [-] digits [. digits]} straight from bytes, eight digits at a time, where that is
 * all there is to do.
 */
final class CommonNumber {
  static final int NO_NUMBER = -1;

  private static final int MOST_DIGITS = 40;
  private static final long LARGEST_EXACT_DOUBLE = 1L << 53;
  private static final long ONES = 0x01010101_01010101L;
  private static final long TOP_BITS = 0x80808080_80808080L;

  /** Each power of ten, and then its negative. */
  private static final double[] DIVISORS =
      Arrays.stream(Numeral.POWERS_OF_TEN)
          .asDoubleStream()
          .flatMap(power -> DoubleStream.of(power, -power))
          .toArray();

  private static final int SHORT = 2 * Long.BYTES;

  /** By a number's length, which bytes of the two words that end with it are its own. */
  private static final long[] IN_HEAD = new long[SHORT + 1];

  private static final long[] IN_TAIL = new long[SHORT + 1];

  static {
    Arrays.setAll(
        IN_HEAD, length -> length <= Long.BYTES ? 0 : -1L << (Byte.SIZE * (SHORT - length)));
    Arrays.setAll(IN_TAIL, length -> IN_HEAD[Math.min(SHORT, length + Long.BYTES)]);
  }

  private final ColumnType.Kind kind;
  private final int scale;
  private final int mostDigits;

  private char[] chars = {};

  // Of the last number. Its digits, without the point, hold only if there are few enough of them.
  private long magnitude;
  private int sign;
  private int digits;
  private int places;

  CommonNumber(ColumnType type) {
    kind = type.kind();
    scale = type.scale();
    mostDigits = Math.min(type.precision(), Numeral.LONG_DIGITS);
  }

  /**
   * As {@link ValueParser#parseCommon}. With a {@code decimalMark} of 0, only whole numbers count.
   */
  boolean write(byte[] utf8, int from, int to, char decimalMark, Vector out) {
    if (scan(utf8, from, to, decimalMark) != to) {
      return false;
    }
    if (kind == ColumnType.Kind.DOUBLE) {
      out.real(toDouble(utf8, from, to));
      return true;
    }
    return writeExact(sign * magnitude, digits, places, out);
  }

  /**
   * As {@link CellParser#parseCommon}, while numbers have up to sixteen characters after their
   * sign, and up to seven places. Both words of one are read at once, with no branch on its length.
   */
  int writeShort(byte[] utf8, long[] spans, int from, int to, char decimalMark, Vector out) {
    long mark = decimalMark == 0 ? -1 : decimalMark ^ '0';
    for (int index = from; index < to; index++) {
      int start = Vector.start(spans[index]);
      int end = Vector.end(spans[index]);
      if (start == end) {
        out.addNull();
        continue;
      }
      int negative = isMinus(utf8[start]);
      int length = end - start - negative;
      if (length > SHORT || end < SHORT) {
        return index;
      }
      long head = digitsAt(utf8, end - SHORT) & IN_HEAD[length];
      long tail = digitsAt(utf8, end - Long.BYTES) & IN_TAIL[length];
      int itsPlaces = 0;
      if (nonDigits(tail) != 0) {
        int point = Long.numberOfTrailingZeros(nonDigits(tail)) & ~7;
        if (((tail >>> point) & 0xFF) != mark) {
          return index;
        }
        // The digits before the point move up into its place.
        long before = (1L << point) - 1;
        tail = (tail & (~before << Byte.SIZE)) | ((tail & before) << Byte.SIZE) | (head >>> 56);
        head <<= Byte.SIZE;
        itsPlaces = Long.BYTES - 1 - (point >>> 3);
        length--;
      }
      long value = valueOf(head) * 100_000_000 + valueOf(tail);
      if ((nonDigits(head) | nonDigits(tail)) != 0 || length == 0 || value > LARGEST_EXACT_DOUBLE) {
        return index;
      }
      if (kind == ColumnType.Kind.DOUBLE) {
        out.real((double) value / DIVISORS[2 * itsPlaces + negative]);
      } else if (!writeExact((value ^ -negative) + negative, length, itsPlaces, out)) {
        return index;
      }
    }
    return to;
  }

  /** Says whether the number fits the type, which is not double. */
  private boolean writeExact(long unscaled, int itsDigits, int itsPlaces, Vector out) {
    int padding = scale - itsPlaces;
    boolean fits =
        padding >= 0
            && itsDigits <= Numeral.LONG_DIGITS
            && (kind != ColumnType.Kind.DECIMAL || itsDigits + padding <= mostDigits)
            && (kind != ColumnType.Kind.INT || Math.abs(unscaled) <= Integer.MAX_VALUE);
    if (fits) {
      out.integer(unscaled * Numeral.POWERS_OF_TEN[padding]);
    }
    return fits;
  }

  /** Where the number ends that starts here, at {@code to} at the latest, or {@link #NO_NUMBER}. */
  int scan(byte[] utf8, int from, int to, char decimalMark) {
    if (from >= to || to + Long.BYTES > utf8.length) {
      return NO_NUMBER;
    }
    int negative = isMinus(utf8[from]);
    sign = 1 - 2 * negative;
    magnitude = 0;
    int point = takeDigits(utf8, from + negative, to);
    boolean hasPoint = point < to && decimalMark != 0 && utf8[point] == decimalMark;
    int end = hasPoint ? takeDigits(utf8, point + 1, to) : point;
    places = hasPoint ? end - point - 1 : 0;
    digits = point - from - negative + places;
    return digits > 0 && digits <= MOST_DIGITS ? end : NO_NUMBER;
  }

  /** The nearest double to the number that was just scanned between these places. */
  double toDouble(byte[] utf8, int from, int to) {
    // A significand and a power that are both exact as doubles give a correctly rounded quotient.
    if (digits <= Numeral.LONG_DIGITS && magnitude <= LARGEST_EXACT_DOUBLE) {
      return (double) magnitude / DIVISORS[2 * places + (sign >>> 31)];
    }
    chars = chars.length == 0 ? new char[MOST_DIGITS + 2] : chars;
    for (int at = from; at < to; at++) {
      chars[at - from] = utf8[at] == ',' ? '.' : (char) utf8[at];
    }
    return NumberInput.parseDouble(chars, 0, to - from, true);
  }

  /** Appends the digits that start here to the magnitude, and says where they end. */
  private int takeDigits(byte[] utf8, int from, int to) {
    int at = from;
    int count;
    do {
      long word = digitsAt(utf8, at);
      count = Math.min(Long.numberOfTrailingZeros(nonDigits(word)) >>> 3, to - at);
      int halfShift = 4 * (Long.BYTES - count);
      magnitude =
          magnitude * Numeral.POWERS_OF_TEN[count] + valueOf(word << halfShift << halfShift);
      at += count;
    } while (count == Long.BYTES && at < to && utf8[at] != '.');
    return at;
  }

  /** Gives 1 or 0. Signs fall at random, so they are told apart without a branch. */
  private static int isMinus(byte first) {
    return (((first & 0xFF) ^ '-') - 1) >>> 31;
  }

  /** The first character is the lowest byte. Only a digit becomes 0 to 9. */
  private static long digitsAt(byte[] utf8, int at) {
    return Long.reverseBytes(BigEndian.longAt(utf8, at)) ^ '0' * ONES;
  }

  /** The top bits of the bytes that are no digits. Only those after the first can be wrong. */
  private static long nonDigits(long word) {
    return ((word + (0x80 - 10) * ONES) | word) & TOP_BITS;
  }

  /** Joins neighbouring digits into pairs, pairs into fours, and fours into the eight. */
  private static long valueOf(long digits) {
    long pairs = (digits * 10 + (digits >>> 8)) & 0x00FF00FF_00FF00FFL;
    long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF_0000FFFFL;
    return (fours * 10_000 + (fours >>> 32)) & 0xFFFFFFFFL;
  }
}

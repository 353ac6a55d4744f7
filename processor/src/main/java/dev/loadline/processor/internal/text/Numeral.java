package dev.loadline.processor.internal.text;

import com.fasterxml.jackson.core.io.NumberInput;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.value.BadValueException;
import dev.loadline.store.internal.value.CellWriter;
import java.math.BigDecimal;
import java.util.Set;
import java.util.stream.LongStream;

/** Reads {@code [sign] digits [mark digits] [e [sign] digits]} as a number of one column's type. */
final class Numeral {

  /** So many digits always fit a long, and one more always fits an unsigned one. */
  private static final int LONG_DIGITS = 18;

  private static final int LONGEST_TEXT = 1100;
  private static final int HUGE_EXPONENT = 100_000;
  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> power * 10).limit(LONG_DIGITS + 2).toArray();
  private static final Set<String> NON_FINITE = Set.of("NaN", "Infinity", "-Infinity");

  private final ColumnType type;
  private final char mark;
  private char[] withPoint = new char[0];

  // The last text scanned is significand * 10^exponent. The significand is unsigned, has no zero at
  // either end, and holds only if it has at most 19 digits. Zero has no digits.
  private boolean negative;
  private long significand;
  private int digits;
  private int exponent;
  private int markAt;

  Numeral(ColumnType type, char mark) {
    this.type = type;
    this.mark = mark;
  }

  void writeWhole(char[] chars, int from, int to, CellWriter out) {
    if (!scan(chars, from, to)) {
      throw malformed(chars, from, to);
    }
    if (exponent < 0) {
      throw bad(chars, from, to, "it has a fraction");
    }
    if (markAt == to - 4 && digits > 0 && digits + exponent <= 3 && endsInZeros(chars, to)) {
      throw bad(chars, from, to, "it could mean thousands, so write it with digits alone");
    }
    if (digits + exponent > LONG_DIGITS + 1) {
      throw bad(chars, from, to, "it is out of range");
    }
    long magnitude = significand * POWERS_OF_TEN[exponent];
    long max = type.kind() == ColumnType.Kind.INT ? Integer.MAX_VALUE : Long.MAX_VALUE;
    if (Long.compareUnsigned(magnitude, negative ? max + 1 : max) > 0) {
      throw bad(chars, from, to, "it is out of range");
    }
    out.integer(negative ? -magnitude : magnitude);
  }

  void writeDecimal(char[] chars, int from, int to, CellWriter out) {
    if (!scan(chars, from, to)) {
      throw malformed(chars, from, to);
    }
    int padding = digits == 0 ? 0 : exponent + type.scale();
    if (padding < 0) {
      throw bad(
          chars, from, to, "it has " + -exponent + " decimal place" + (exponent == -1 ? "" : "s"));
    }
    if (digits + padding > type.precision()) {
      throw bad(chars, from, to, "it has too many digits");
    }
    if (digits + padding <= LONG_DIGITS) {
      out.integer((negative ? -significand : significand) * POWERS_OF_TEN[padding]);
    } else {
      out.value(new BigDecimal(withPoint(chars, from, to), 0, to - from).setScale(type.scale()));
    }
  }

  void writeDouble(char[] chars, int from, int to, CellWriter out) {
    out.real(toDouble(chars, from, to));
  }

  /** The nearest double. */
  double toDouble(char[] chars, int from, int to) {
    if (!scan(chars, from, to)) {
      String text = new String(chars, from, to - from);
      if (NON_FINITE.contains(text)) {
        return Double.parseDouble(text);
      }
      throw malformed(chars, from, to);
    }
    // A significand and a power that are both exact as doubles give a correctly rounded quotient.
    if (digits <= 15 && exponent <= 0 && exponent >= -LONG_DIGITS) {
      double magnitude = (double) significand / (double) POWERS_OF_TEN[-exponent];
      return negative ? -magnitude : magnitude;
    }
    double nearest = NumberInput.parseDouble(withPoint(chars, from, to), 0, to - from, true);
    if (Double.isInfinite(nearest)) {
      throw bad(chars, from, to, "it is out of range");
    }
    return nearest;
  }

  private static boolean endsInZeros(char[] chars, int to) {
    return chars[to - 3] == '0' && chars[to - 2] == '0' && chars[to - 1] == '0';
  }

  private boolean scan(char[] chars, int from, int to) {
    if (from == to || to - from > LONGEST_TEXT) {
      return false;
    }
    negative = chars[from] == '-';
    markAt = Integer.MIN_VALUE;
    int start = negative || chars[from] == '+' ? from + 1 : from;
    long all = 0;
    int count = 0;
    significand = 0;
    digits = 0;
    int at = start;
    for (; at < to; at++) {
      char c = chars[at];
      if (c > '0' && c <= '9') {
        all = all * 10 + (c - '0');
        significand = all;
        digits = ++count;
      } else if (c == '0') {
        all *= 10;
        count += count > 0 ? 1 : 0;
      } else if (c == mark && markAt < 0) {
        markAt = at;
      } else {
        break;
      }
    }
    exponent = count - digits - (markAt < 0 ? 0 : at - markAt - 1);
    boolean hasDigits = at - start > (markAt < 0 ? 0 : 1);
    if (!hasDigits || (at < to && !scanExponent(chars, at, to))) {
      return false;
    }
    if (digits == 0) {
      exponent = 0;
    }
    return true;
  }

  private boolean scanExponent(char[] chars, int from, int to) {
    if ((chars[from] != 'e' && chars[from] != 'E') || from + 1 == to) {
      return false;
    }
    char sign = chars[from + 1];
    int start = sign == '-' || sign == '+' ? from + 2 : from + 1;
    int power = 0;
    for (int at = start; at < to; at++) {
      if (chars[at] < '0' || chars[at] > '9') {
        return false;
      }
      power = Math.min(HUGE_EXPONENT, power * 10 + (chars[at] - '0'));
    }
    exponent += sign == '-' ? -power : power;
    return start < to;
  }

  /** The scanned text as Java spells it, from index 0 of an array that the next call reuses. */
  private char[] withPoint(char[] chars, int from, int to) {
    if (withPoint.length < to - from) {
      withPoint = new char[2 * (to - from)];
    }
    System.arraycopy(chars, from, withPoint, 0, to - from);
    if (markAt >= 0) {
      withPoint[markAt - from] = '.';
    }
    return withPoint;
  }

  private BadValueException malformed(char[] chars, int from, int to) {
    char other = mark == '.' ? ',' : '.';
    String reason = "";
    if (to - from > LONGEST_TEXT) {
      reason = "it is too long";
    } else if (new Numeral(type, other).scan(chars, from, to)) {
      reason = "if \"%s\" is its decimal mark, set decimalMark to that".formatted(other);
    } else if (new String(chars, from, to - from).matches("[+-]?\\d{1,3}[.,' ]\\d{3}[\\d.,' ]*")) {
      reason = "write it without thousands separators";
    }
    return bad(chars, from, to, reason);
  }

  private BadValueException bad(char[] chars, int from, int to, String reason) {
    return new BadValueException(new String(chars, from, to - from), type, reason);
  }
}

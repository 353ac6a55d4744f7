package dev.loadline.store.internal.value;

import java.math.BigDecimal;

/**
 * Decimals of any length as text that sorts as they do, and is the same for equal ones.
 *
 * <pre>
 * zero:     =
 * positive: &gt; [5000 + the count of digits before the point:4][digits, without zeros at the end]
 * negative: &lt; [the same, with 9 minus each digit] ~
 * </pre>
 */
public final class SortableDecimal {
  private static final int BIAS = 5000;
  private static final int EXPONENT_DIGITS = 4;

  private SortableDecimal() {}

  public static String text(BigDecimal number) {
    if (number.signum() == 0) {
      return "=";
    }
    BigDecimal size = number.abs().stripTrailingZeros();
    String digits = (BIAS + size.precision() - size.scale()) + size.unscaledValue().toString();
    return number.signum() > 0 ? ">" + digits : "<" + complement(digits) + "~";
  }

  /** The number at this scale, or at a finer one if it needs it. */
  public static BigDecimal parse(String text, int scale) {
    if (text.length() == 1) {
      return BigDecimal.valueOf(0, scale);
    }
    boolean negative = text.charAt(0) == '<';
    String all = negative ? complement(text.substring(1, text.length() - 1)) : text.substring(1);
    int wholeDigits = Integer.parseInt(all, 0, EXPONENT_DIGITS, 10) - BIAS;
    String digits = all.substring(EXPONENT_DIGITS);
    BigDecimal size = new BigDecimal(digits).scaleByPowerOfTen(wholeDigits - digits.length());
    return (negative ? size.negate() : size).setScale(Math.max(scale, size.scale()));
  }

  private static String complement(String digits) {
    char[] chars = digits.toCharArray();
    for (int i = 0; i < chars.length; i++) {
      chars[i] = (char) ('0' + '9' - chars[i]);
    }
    return new String(chars);
  }
}

package dev.loadline.app.internal.postgres;

import dev.loadline.sql.internal.plan.SqlState;
import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * PostgreSQL's binary form of a decimal.
 *
 * <pre>
 * [digits:2][power of the first digit:2][sign:2][scale:2][each digit, of base 10,000:2]
 * </pre>
 */
final class BinaryNumeric {

  private static final int GROUP = 4;
  private static final int BASE = 10_000;
  private static final int NEGATIVE = 0x4000;

  /** No column holds a number with more, or a larger power. */
  private static final int MOST_DIGITS = 100;

  private BinaryNumeric() {}

  static void write(BigDecimal number, BackendMessages out) {
    int fractionGroups = Math.ceilDiv(number.scale(), GROUP);
    String digits =
        number.signum() == 0
            ? ""
            : number.abs().movePointRight(GROUP * fractionGroups).toPlainString();
    int groups = Math.ceilDiv(digits.length(), GROUP);
    out.int16(groups)
        .int16(groups == 0 ? 0 : groups - fractionGroups - 1)
        .int16(number.signum() < 0 ? NEGATIVE : 0)
        .int16(number.scale());
    for (int end = digits.length() - GROUP * (groups - 1); end <= digits.length(); end += GROUP) {
      out.int16(Integer.parseInt(digits, Math.max(0, end - GROUP), end, 10));
    }
  }

  static BigDecimal read(FrontendMessage value) {
    int count = value.int16();
    int power = (short) value.int16();
    int sign = value.int16();
    value.int16();
    if (count > MOST_DIGITS || Math.abs(power) > MOST_DIGITS || (sign != 0 && sign != NEGATIVE)) {
      throw Failures.of(
          SqlState.NUMERIC_VALUE_OUT_OF_RANGE,
          "A numeric parameter is too long, or is no finite number.");
    }
    BigInteger unscaled = BigInteger.ZERO;
    for (int i = 0; i < count; i++) {
      unscaled = unscaled.multiply(BigInteger.valueOf(BASE)).add(BigInteger.valueOf(value.int16()));
    }
    return new BigDecimal(
        sign == NEGATIVE ? unscaled.negate() : unscaled, GROUP * (count - power - 1));
  }
}

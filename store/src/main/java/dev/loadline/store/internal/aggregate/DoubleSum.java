package dev.loadline.store.internal.aggregate;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;

/**
 * The exact sum of doubles. Every finite double is a whole number of units of 2^-1074, so the sum
 * is one too. It is kept in digits of 32 bits, each in a long, so that adding needs no carry.
 */
public final class DoubleSum {

  private static final int UNIT_EXPONENT = -1074;
  private static final int DIGIT_BITS = 32;
  private static final long DIGIT_MASK = 0xFFFF_FFFFL;
  private static final int FRACTION_BITS = 52;
  private static final int ADDS_BEFORE_A_DIGIT_OVERFLOWS = 1 << 30;

  // The sum is settled + digits[i] * 2^(32 * (lowest + i)) for each i, in units.
  private BigInteger settled = BigInteger.ZERO;
  private long[] digits = {};
  private int lowest;
  private int adds;

  private long nans;
  private long positiveInfinities;
  private long negativeInfinities;

  /** Reads what {@link #toString} wrote. */
  public static DoubleSum parse(String text) {
    String[] parts = text.split(" ", -1);
    DoubleSum sum = new DoubleSum();
    sum.settled = new BigInteger(parts[0], 16).shiftLeft(Integer.parseInt(parts[1]));
    sum.nans = Long.parseLong(parts[2]);
    sum.positiveInfinities = Long.parseLong(parts[3]);
    sum.negativeInfinities = Long.parseLong(parts[4]);
    return sum;
  }

  /** Adds the value for a sign of 1, and takes it out for -1. */
  public void add(double value, int sign) {
    if (Double.isNaN(value)) {
      nans += sign;
    } else if (value == Double.POSITIVE_INFINITY) {
      positiveInfinities += sign;
    } else if (value == Double.NEGATIVE_INFINITY) {
      negativeInfinities += sign;
    } else if (value != 0) {
      addFinite(Double.doubleToRawLongBits(Math.abs(value)), value < 0 ? -sign : sign);
    }
  }

  public void add(DoubleSum other) {
    settled = settled.add(other.units());
    nans += other.nans;
    positiveInfinities += other.positiveInfinities;
    negativeInfinities += other.negativeInfinities;
  }

  /** The nearest double, or an {@link ArithmeticException} if finite values add up to too much. */
  public double rounded() {
    if (nans > 0 || (positiveInfinities > 0 && negativeInfinities > 0)) {
      return Double.NaN;
    }
    if (positiveInfinities > 0 || negativeInfinities > 0) {
      return positiveInfinities > 0 ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
    }
    BigInteger units = units();
    BigInteger size = units.abs();
    int dropped = Math.max(0, size.bitLength() - (Long.SIZE - 2));
    // The last bit says whether anything was dropped, which breaks what would look like a tie.
    long top =
        size.shiftRight(dropped).longValue()
            | (dropped > 0 && size.getLowestSetBit() < dropped ? 1 : 0);
    double nearest = Math.scalb((double) top, dropped + UNIT_EXPONENT);
    if (Double.isInfinite(nearest)) {
      throw new ArithmeticException();
    }
    return units.signum() * nearest;
  }

  boolean isFinite() {
    return nans == 0 && positiveInfinities == 0 && negativeInfinities == 0;
  }

  /** The sum of the finite values. */
  BigDecimal exact() {
    BigInteger units = units();
    int zeros = Math.clamp(units.getLowestSetBit(), 0, -UNIT_EXPONENT);
    int places = units.signum() == 0 ? 0 : -UNIT_EXPONENT - zeros;
    return new BigDecimal(
        units.shiftRight(zeros).multiply(BigInteger.valueOf(5).pow(places)), places);
  }

  /** The units as an odd number in hexadecimal and a power of two, then the three counts. */
  @Override
  public String toString() {
    BigInteger units = units();
    int zeros = Math.max(0, units.getLowestSetBit());
    return units.shiftRight(zeros).toString(16)
        + " "
        + zeros
        + " "
        + nans
        + " "
        + positiveInfinities
        + " "
        + negativeInfinities;
  }

  private void addFinite(long bits, long sign) {
    int exponent = (int) (bits >>> FRACTION_BITS);
    long mantissa =
        (bits & ((1L << FRACTION_BITS) - 1)) | (exponent == 0 ? 0 : 1L << FRACTION_BITS);
    int position = Math.max(0, exponent - 1);
    int shift = position % DIGIT_BITS;
    int at = makeRoom(position / DIGIT_BITS);
    long high = mantissa >>> (DIGIT_BITS - shift);
    digits[at] += sign * ((mantissa << shift) & DIGIT_MASK);
    digits[at + 1] += sign * (high & DIGIT_MASK);
    digits[at + 2] += sign * (high >>> DIGIT_BITS);
    if (++adds == ADDS_BEFORE_A_DIGIT_OVERFLOWS) {
      settled = units();
      Arrays.fill(digits, 0);
      adds = 0;
    }
  }

  /** Makes room for three digits from this one up, and returns its index. */
  private int makeRoom(int digit) {
    if (digits.length == 0) {
      lowest = digit;
    }
    if (digit < lowest || digit + 3 > lowest + digits.length) {
      int newLowest = Math.min(lowest, digit);
      long[] wider = new long[Math.max(lowest + digits.length, digit + 3) - newLowest];
      System.arraycopy(digits, 0, wider, lowest - newLowest, digits.length);
      digits = wider;
      lowest = newLowest;
    }
    return digit - lowest;
  }

  private BigInteger units() {
    BigInteger sum = BigInteger.ZERO;
    for (int i = digits.length - 1; i >= 0; i--) {
      sum = sum.shiftLeft(DIGIT_BITS).add(BigInteger.valueOf(digits[i]));
    }
    return sum.shiftLeft(DIGIT_BITS * lowest).add(settled);
  }
}

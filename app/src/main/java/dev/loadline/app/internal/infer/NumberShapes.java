package dev.loadline.app.internal.infer;

import dev.loadline.app.internal.infer.ColumnNames.Meaning;
import dev.loadline.store.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The shapes of one column's numbers, and so the type that holds them all with nothing lost. */
final class NumberShapes {

  private static final int MOST_DECIMAL_DIGITS = 38;
  private static final int LONG_DIGITS = 18;
  private static final int DOUBLE_DIGITS = 15;

  /** No count has more digits. */
  private static final int LONGEST_COUNT = 15;

  /** Later files may have larger numbers, and finer ones. */
  private static final int SPARE_DIGITS = 3;

  private static final int SPARE_PLACES = 2;
  private static final int FEWEST_PLACES = 4;

  private static final int MOST_REMEMBERED = 1000;

  private static final Pattern LEADING_ZERO = Pattern.compile("\\D?0\\d");

  /** Phone numbers, addresses and part numbers: +39, (12), 333 123 456, 1.200.300, 12E3. */
  private static final Pattern LIKE_A_CODE =
      Pattern.compile("[+(].*|.*-|.*\\p{Z}.*|.*\\..*\\..*|\\d+[eE]\\d+");

  private int wholeDigits;
  private int scale;
  private boolean any;
  private boolean fromText;
  private boolean likeCodes;
  private boolean floating;
  private boolean beyondDouble;
  private boolean beyondLong;
  private int leastScale = Integer.MAX_VALUE;
  private int mostDigits;
  private boolean anyEndsInZero;
  private boolean anyComma;

  /**
   * The places of some numbers with a fraction, and whether one came again with others, as 1.1 and
   * 1.10 do.
   */
  private final Map<Double, Integer> placesByNumber = new HashMap<>();

  private boolean anySpeltTwice;

  /** Takes a cell that reads as this number. False if it has a zero in front, and so is a code. */
  boolean add(String text, double number) {
    fromText = true;
    if (!Double.isFinite(number)) {
      floating = true;
      return true;
    }
    if (text.indexOf('0') >= 0 && text.indexOf('0') < 2 && LEADING_ZERO.matcher(text).lookingAt()) {
      return false;
    }
    any = true;
    int exponentAt = Math.max(text.indexOf('e'), text.indexOf('E'));
    String significand = exponentAt < 0 ? text : text.substring(0, exponentAt);
    int digits = countDigits(significand, 0);
    int mark = Math.max(significand.lastIndexOf('.'), significand.lastIndexOf(','));
    int places = mark < 0 ? 0 : countDigits(significand, mark);
    if (exponentAt < 0
        && places == 3
        && Math.abs(number) >= Math.pow(10, Math.max(3, digits - 1))) {
      places = 0; // The last separator was one of thousands.
    }
    floating |= exponentAt >= 0;
    if (places == 0 && digits < text.length()) {
      likeCodes |= LIKE_A_CODE.matcher(text).matches();
    }
    if (digits > DOUBLE_DIGITS && !beyondDouble) {
      beyondDouble = !holds(number, new BigInteger(significand.replaceAll("\\D", "")));
    }
    anyComma |= text.indexOf(',') >= 0;
    anyEndsInZero |= places > 0 && significand.endsWith("0");
    mostDigits = Math.max(mostDigits, digits);
    if (places > 0 && placesByNumber.size() < MOST_REMEMBERED) {
      Integer before = placesByNumber.put(number, places);
      anySpeltTwice |= before != null && before != places;
    }
    widen(digits - places, places);
    return true;
  }

  /** Takes a number that its source has typed. */
  void add(Number number) {
    any = true;
    if (number instanceof Double || number instanceof Float) {
      floating = true;
      return;
    }
    BigDecimal exact = number instanceof BigDecimal own ? own : new BigDecimal(number.toString());
    floating |= exact.scale() < 0;
    beyondLong |= exact.unscaledValue().bitLength() >= Long.SIZE;
    if (exact.precision() > DOUBLE_DIGITS && !beyondDouble) {
      beyondDouble = !holds(exact.doubleValue(), exact.unscaledValue().abs());
    }
    mostDigits = Math.max(mostDigits, exact.precision());
    anyEndsInZero |= exact.scale() > 0 && exact.stripTrailingZeros().scale() < exact.scale();
    widen(exact.precision() - exact.scale(), exact.scale());
  }

  boolean anyComma() {
    return anyComma;
  }

  /**
   * Empty if the numbers are better kept as text.
   *
   * @param declared whether the files have a schema, which later ones will keep to
   */
  Optional<ColumnType> type(String name, boolean declared) {
    Meaning meaning = ColumnNames.meaningOf(name);
    boolean measures = meaning == Meaning.AMOUNT || meaning == Meaning.COUNT;
    if (!any
        || (likeCodes && scale == 0)
        || (!declared && ColumnNames.identifies(name))
        || (anySpeltTwice && !measures)) {
      return Optional.empty();
    }
    // A program that prints doubles gives ever other places.
    boolean printedDoubles =
        !declared
            && scale > leastScale
            && mostDigits >= DOUBLE_DIGITS
            && scale > 2 * FEWEST_PLACES
            && !beyondDouble;
    if (floating || printedDoubles || (wholeDigits + scale > MOST_DECIMAL_DIGITS && scale > 0)) {
      return beyondDouble ? Optional.empty() : Optional.of(ColumnType.DOUBLE);
    }
    if (scale == 0 && fromText && wholeDigits > LONGEST_COUNT) {
      return Optional.empty();
    }
    if (scale == 0 && !beyondLong && (declared || meaning != Meaning.AMOUNT)) {
      return Optional.of(ColumnType.LONG);
    }
    // A writer that pads each number with zeros has shown how many places it gives.
    boolean fixed = declared || (scale >= 2 && scale == leastScale && anyEndsInZero);
    int places =
        fixed
            ? scale
            : Math.min(
                Math.max(FEWEST_PLACES, scale + SPARE_PLACES), MOST_DECIMAL_DIGITS - wholeDigits);
    int digits =
        wholeDigits + places + SPARE_DIGITS <= LONG_DIGITS ? LONG_DIGITS : MOST_DECIMAL_DIGITS;
    return wholeDigits + scale > digits
        ? Optional.empty()
        : Optional.of(ColumnType.decimal(digits, places));
  }

  private void widen(int whole, int places) {
    wholeDigits = Math.max(wholeDigits, whole);
    scale = Math.max(scale, places);
    leastScale = Math.min(leastScale, places);
  }

  /** Whether the double, written with as many digits, gives these again. */
  private static boolean holds(double number, BigInteger digits) {
    BigDecimal wanted = new BigDecimal(digits).stripTrailingZeros();
    if (!Double.isFinite(number)) {
      return false;
    }
    BigDecimal shortest = BigDecimal.valueOf(Math.abs(number)).stripTrailingZeros();
    BigDecimal rounded =
        new BigDecimal(Math.abs(number)).round(new MathContext(wanted.precision()));
    return wanted.unscaledValue().equals(shortest.unscaledValue())
        || wanted.unscaledValue().equals(rounded.stripTrailingZeros().unscaledValue());
  }

  private static int countDigits(String text, int from) {
    int count = 0;
    for (int i = from; i < text.length(); i++) {
      count += text.charAt(i) >= '0' && text.charAt(i) <= '9' ? 1 : 0;
    }
    return count;
  }
}

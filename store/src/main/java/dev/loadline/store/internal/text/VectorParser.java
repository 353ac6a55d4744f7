package dev.loadline.store.internal.text;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.type.BadValueException;
import dev.loadline.store.internal.value.CellWriter;
import java.util.Arrays;

/** Reads doubles with semicolons between them, or in brackets, where commas will do too. */
final class VectorParser implements ValueParser {

  private final ColumnSpelling convention;
  private final NumberParser numbers;
  private final NumberParser betweenCommas;
  private final Numeral numeral = new Numeral();
  private final CommonNumber common = new CommonNumber(ColumnType.DOUBLE);
  private double[] elements = {};

  VectorParser(ColumnSpelling convention) {
    this.convention = convention;
    numbers = new NumberParser(ColumnType.DOUBLE, convention);
    betweenCommas = new NumberParser(ColumnType.DOUBLE, convention.fixedAt(Spelling.POINT));
  }

  @Override
  public void parse(char[] chars, int from, int to, CellWriter out) {
    boolean bracketed = isBracketed(chars, from, to);
    int start = bracketed ? Spaces.skipLeading(chars, from + 1, to - 1) : from;
    int end = bracketed ? to - 1 : to;
    boolean hasSemicolon = next(';', chars, start, end) < end;
    char separator = bracketed && !hasSemicolon && !commaIsMark() ? ',' : ';';
    int count = start == end ? 0 : 1;
    for (int i = start; i < end; i++) {
      count += chars[i] == separator ? 1 : 0;
    }
    double[] vector = new double[count];
    for (int element = 0; element < count; element++) {
      int stop = next(separator, chars, start, end);
      int first = Spaces.skipLeading(chars, start, stop);
      int last = Spaces.skipTrailing(chars, first, stop);
      if (!hasSemicolon && couldBeSeveral(chars, first, last)) {
        throw bad(chars, from, to, "put semicolons between its elements");
      }
      try {
        vector[element] = (separator == ',' ? betweenCommas : numbers).toDouble(chars, first, last);
      } catch (AmbiguousValueException e) {
        throw e;
      } catch (BadValueException e) {
        throw bad(chars, from, to, "at element " + (element + 1) + ", " + e.getMessage());
      }
      start = stop + 1;
    }
    out.value(vector);
  }

  @Override
  public boolean parseCommon(byte[] utf8, int from, int to, Vector out) {
    boolean bracketed = to - from > 2 && isPair(utf8[from], utf8[to - 1]);
    int start = bracketed ? from + 1 : from;
    int end = bracketed ? to - 1 : to;
    // In brackets a comma is a separator, unless an option makes it the mark.
    char mark =
        convention.known() == Spelling.POINT || commaIsMark() ? convention.settledMark() : 0;
    return writeCommon(utf8, start, end, ';', mark, out)
        || (bracketed && !commaIsMark() && writeCommon(utf8, start, end, ',', '.', out));
  }

  private boolean writeCommon(
      byte[] utf8, int from, int to, char separator, char decimalMark, Vector out) {
    for (int count = 0, at = from; ; ) {
      int end = common.scan(utf8, at, to, decimalMark);
      if (end == CommonNumber.NO_NUMBER || (end < to && utf8[end] != separator)) {
        return false;
      }
      if (count == elements.length) {
        elements = Arrays.copyOf(elements, Math.max(64, 2 * count));
      }
      elements[count++] = common.toDouble(utf8, at, end);
      if (end == to) {
        out.array(elements, 0, count);
        return true;
      }
      at = utf8[end + 1] == ' ' ? end + 2 : end + 1;
    }
  }

  private boolean commaIsMark() {
    return convention.isConfigured() && convention.known() == Spelling.COMMA;
  }

  @Override
  public void learn(char[] chars, int from, int to) {
    int bracket = isBracketed(chars, from, to) ? 1 : 0;
    int end = to - bracket;
    if (next(';', chars, from, to) == to && next(',', chars, from, to) < to) {
      return;
    }
    for (int start = from + bracket; start < end && convention.known() == null; ) {
      int stop = next(';', chars, start, end);
      int first = Spaces.skipLeading(chars, start, stop);
      numbers.learn(chars, first, Spaces.skipTrailing(chars, first, stop));
      start = stop + 1;
    }
  }

  @Override
  public boolean isSettled() {
    return convention.known() != null;
  }

  @Override
  public ValueParser frozen() {
    return new VectorParser(convention.frozen());
  }

  /** With no semicolon beside it, {@code 1,5} or {@code 100 200} may be two elements. */
  private boolean couldBeSeveral(char[] chars, int from, int to) {
    if (next(',', chars, from, to) == to) {
      return next(' ', chars, from, to) < to;
    }
    return !numeral.scan(chars, from, to, ',')
        || convention.settle(Spelling.POINT, false, chars, from, to) != Spelling.COMMA;
  }

  private static boolean isBracketed(char[] chars, int from, int to) {
    return isPair(chars[from], chars[to - 1]);
  }

  private static boolean isPair(int opening, int closing) {
    return (opening == '[' && closing == ']') || (opening == '{' && closing == '}');
  }

  private static int next(char wanted, char[] chars, int from, int to) {
    int at = from;
    while (at < to && chars[at] != wanted) {
      at++;
    }
    return at;
  }

  private static BadValueException bad(char[] chars, int from, int to, String reason) {
    return new BadValueException(
        new String(chars, from, to - from), ColumnType.DOUBLE_ARRAY, reason);
  }
}

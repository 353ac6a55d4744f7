package dev.loadline.store.internal.text;

import static dev.loadline.store.internal.text.Spelling.COMMA;
import static dev.loadline.store.internal.text.Spelling.POINT;

import dev.loadline.store.ColumnType;
import dev.loadline.store.ColumnType.Kind;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.type.BadValueException;
import dev.loadline.store.internal.value.CellWriter;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the numbers of one column, all with the same decimal mark. */
final class NumberParser implements ValueParser {

  private static final Pattern GROUPS = Pattern.compile("[+-]?\\d+[.,' ]\\d[\\d.,' ]*");
  private static final Pattern WITH_UNIT = Pattern.compile(".*[\\p{Sc}%].*");

  private final ColumnType type;
  private final Kind kind;
  private final ColumnSpelling convention;
  private final CommonNumber common;
  private final Numeral numeral = new Numeral();

  NumberParser(ColumnType type, ColumnSpelling convention) {
    this.type = type;
    this.kind = type.kind();
    this.convention = convention;
    common = new CommonNumber(type);
  }

  @Override
  public void parse(char[] chars, int from, int to, CellWriter out) {
    if (kind == Kind.DOUBLE) {
      out.real(toDouble(chars, from, to));
      return;
    }
    if (!scan(chars, from, to)) {
      throw malformed(chars, from, to);
    }
    String fault =
        kind == Kind.DECIMAL ? numeral.writeDecimal(type, out) : numeral.writeWhole(type, out);
    if (fault != null) {
      throw bad(chars, from, to, fault);
    }
  }

  @Override
  public @Nullable Spelling spelling() {
    return convention.known();
  }

  @Override
  public boolean isSettled() {
    return convention.known() != null;
  }

  @Override
  public ValueParser frozen() {
    return new NumberParser(type, convention.frozen());
  }

  @Override
  public boolean parseCommon(byte[] utf8, int from, int to, Vector out) {
    return common.write(utf8, from, to, convention.settledMark(), out);
  }

  @Override
  public int parseCommon(byte[] utf8, long[] spans, int from, int to, Vector out) {
    return common.writeShort(utf8, spans, from, to, convention.settledMark(), out);
  }

  /** The nearest double. */
  double toDouble(char[] chars, int from, int to) {
    if (!scan(chars, from, to)) {
      return switch (new String(chars, from, to - from).toLowerCase(Locale.ROOT)) {
        case "nan" -> Double.NaN;
        case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
        case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
        default -> throw malformed(chars, from, to);
      };
    }
    double nearest = numeral.toDouble();
    if (Double.isInfinite(nearest)) {
      throw bad(chars, from, to, "it is out of range");
    }
    return nearest;
  }

  @Override
  public void learn(char[] chars, int from, int to) {
    if (convention.known() == null && hasPointOrComma(chars, from, to)) {
      Spelling shown = onlySpelling(chars, from, to);
      if (shown != null) {
        convention.learn(shown, chars, from, to);
      }
    }
  }

  private boolean scan(char[] chars, int from, int to) {
    Spelling known = convention.known();
    if (known != COMMA
        && numeral.scan(chars, from, to, '.')
        && (known != null || !numeral.hasMark())) {
      return true;
    }
    if (convention.isConfigured() || !hasPointOrComma(chars, from, to)) {
      return numeral.scanAnyForm(chars, from, to, markOf(known));
    }
    Spelling spelling = onlySpelling(chars, from, to);
    if (spelling != null) {
      convention.require(spelling, chars, from, to);
    } else if (numeral.scanAnyForm(chars, from, to, '.')) {
      boolean likePlainDecimal = numeral.hasMark() && (kind == Kind.DOUBLE || kind == Kind.DECIMAL);
      spelling = convention.settle(POINT, likePlainDecimal, chars, from, to);
    } else {
      return false;
    }
    return numeral.scanAnyForm(chars, from, to, markOf(spelling));
  }

  /** Null if the text is a number in both spellings, or in neither. */
  private @Nullable Spelling onlySpelling(char[] chars, int from, int to) {
    boolean withPoint = numeral.scanAnyForm(chars, from, to, '.');
    if (withPoint == numeral.scanAnyForm(chars, from, to, ',')) {
      return null;
    }
    return withPoint ? POINT : COMMA;
  }

  private static char markOf(@Nullable Spelling spelling) {
    return spelling == COMMA ? ',' : '.';
  }

  private static boolean hasPointOrComma(char[] chars, int from, int to) {
    for (int at = from; at < to; at++) {
      if (chars[at] == '.' || chars[at] == ',') {
        return true;
      }
    }
    return false;
  }

  private BadValueException malformed(char[] chars, int from, int to) {
    String text = new String(chars, from, to - from);
    String reason = "";
    if (to - from > Numeral.LONGEST_TEXT) {
      reason = "it is too long";
    } else if (onlySpelling(chars, from, to) != null) {
      reason = "decimalMark is \"%s\"".formatted(markOf(convention.known()));
    } else if (GROUPS.matcher(text).matches()) {
      reason = "its digits are not in groups of three";
    } else if (WITH_UNIT.matcher(text).matches()) {
      reason = "write it without a currency or percent sign";
    }
    return bad(chars, from, to, reason);
  }

  private BadValueException bad(char[] chars, int from, int to, String reason) {
    return new BadValueException(new String(chars, from, to - from), type, reason);
  }
}

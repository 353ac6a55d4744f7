package dev.loadline.app.internal.output;

import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.value.Values;
import java.lang.Character.UnicodeScript;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;

/** Values and messages as people read them. */
public final class Text {

  /** How many characters an excerpt shows on each side. */
  private static final int EXCERPT = 60;

  private static final List<String> UNITS = List.of("kB", "MB", "GB", "TB");

  private Text() {}

  public static String size(long bytes) {
    double size = bytes / 1000.0;
    int unit = 0;
    for (; size >= 999.5 && unit < UNITS.size() - 1; unit++) {
      size /= 1000;
    }
    return String.format(Locale.ROOT, size < 10 ? "%.1f %s" : "%.0f %s", size, UNITS.get(unit));
  }

  /** The message's lines, each safe to print. */
  public static List<String> lines(String message) {
    return message.lines().map(Names::printable).toList();
  }

  /** A number with its noun: {@code 1 table}, {@code 2 tables}. */
  public static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  /** The text as one word of a command that the user is to type. */
  public static String shellWord(String text) {
    return text.matches("[\\p{L}\\p{N}_./:=@%+,-]+")
        ? text
        : "'" + text.replace("'", "'\\''") + "'";
  }

  /** The text's line, or the stretch of it around the column, above a caret. Both count from 1. */
  public static String pointAt(String text, int line, int column) {
    String whole = text.lines().skip(line - 1L).findFirst().orElse("").replace('\t', ' ');
    int at = Math.clamp(column - 1L, 0, whole.length());
    String before = Names.printable(whole.substring(Math.max(0, at - EXCERPT), at));
    String after = Names.printable(whole.substring(at, Math.min(whole.length(), at + EXCERPT)));
    return "  " + before + after + "\n  " + " ".repeat(width(before)) + "^";
  }

  /** The value's exact text. A double of everyday size has no exponent. */
  public static String of(Object value) {
    String text = Values.text(value);
    if (value instanceof Double number && text.contains("E")) {
      double size = Math.abs(number);
      if (size >= 1e-7 && size < 1e21) {
        String plain = new BigDecimal(text).stripTrailingZeros().toPlainString();
        return plain.contains(".") ? plain : plain + ".0";
      }
    }
    return text;
  }

  /** How many columns of a terminal the text takes. */
  static int width(String text) {
    return text.codePoints().map(Text::width).sum();
  }

  private static int width(int codePoint) {
    if (codePoint < 0x300) {
      return 1;
    }
    int type = Character.getType(codePoint);
    if (type == Character.NON_SPACING_MARK
        || type == Character.ENCLOSING_MARK
        || type == Character.FORMAT) {
      return 0;
    }
    boolean cjkSymbolOrKana = codePoint >= 0x3000 && codePoint <= 0x30FF;
    boolean fullWidthForm = codePoint >= 0xFF01 && codePoint <= 0xFF60;
    boolean wide =
        cjkSymbolOrKana
            || fullWidthForm
            || Character.isIdeographic(codePoint)
            || Character.isEmojiPresentation(codePoint)
            || UnicodeScript.of(codePoint) == UnicodeScript.HANGUL;
    return wide ? 2 : 1;
  }
}

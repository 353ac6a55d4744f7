package dev.loadline.connectors.internal.xlsx;

import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a cell's number format says that its number stands for.
 *
 * @param leastDigits to how many digits zeros fill it up, as in a postcode
 */
record CellFormat(Meaning meaning, int leastDigits) {

  enum Meaning {
    NUMBER,
    DATE,
    TIMESTAMP,
    TIME
  }

  static final CellFormat GENERAL = new CellFormat(Meaning.NUMBER, 0);

  /** Quoted and escaped text, padding, and brackets other than those of a duration. */
  private static final Pattern DECORATION =
      Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|general|am/pm");

  /** The built-in formats of East Asian editions have an id, and no code. */
  static CellFormat of(int id, @Nullable String code) {
    if (code == null) {
      boolean isTime = id == 32 || id == 33;
      boolean isDate = (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
      return isDate ? new CellFormat(isTime ? Meaning.TIME : Meaning.DATE, 0) : GENERAL;
    }
    String letters = DECORATION.matcher(code.toLowerCase(Locale.ROOT)).replaceAll("");
    boolean hasClock = letters.contains("h") || letters.contains("s");
    if (letters.contains("y") || letters.contains("d") || (letters.contains("m") && !hasClock)) {
      return new CellFormat(hasClock ? Meaning.TIMESTAMP : Meaning.DATE, 0);
    }
    return new CellFormat(
        hasClock ? Meaning.TIME : Meaning.NUMBER, letters.matches("0+") ? letters.length() : 0);
  }
}

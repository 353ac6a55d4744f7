package dev.loadline.app.internal.output;

/** Keeps a spreadsheet from running text as a formula. */
final class Formulas {

  /** With their full-width forms, which East Asian spreadsheets take for the same. */
  private static final String SIGNS = "=+-@\t\r\uFF1D\uFF0B\uFF0D\uFF20";

  private Formulas() {}

  /** The text, after an apostrophe if the first thing to be seen in it could start a formula. */
  static String defused(String text) {
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (SIGNS.indexOf(next) >= 0) {
        return "'" + text;
      }
      if (!isBlank(next)) {
        break;
      }
    }
    return text;
  }

  private static boolean isBlank(char c) {
    return c <= ' ' || Character.isSpaceChar(c) || Character.getType(c) == Character.FORMAT;
  }
}

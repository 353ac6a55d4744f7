package dev.loadline.connectors.internal.csv;

import java.util.regex.Pattern;

/**
 * What the first filled cell of a row of totals says. "Total Energies" is a name, and no such
 * label.
 */
public final class TotalsLabel {

  /** Why such a row is a bad one. */
  public static final String FAULT =
      "it looks like a row of totals, or a note under one, so set totalsRow to skip or load";

  /** So many of a table's last rows can be totals. */
  public static final int LONGEST_FOOTER = 10;

  private static final Pattern LABEL =
      Pattern.compile(
          "(?is)(total[es]?|sub-?total|grand total|sum|summe|gesamt)( *[:*(\\[].*| +(-|–|for|of|all|\\d+)( .*)?)?");

  private TotalsLabel() {}

  public static boolean matches(String cell) {
    return LABEL.matcher(cell).matches();
  }

  /** False only if no label starts with these three bytes. */
  static boolean mayStartAt(byte[] utf8, int at) {
    int second = utf8[at + 1] | ' ';
    int third = utf8[at + 2] | ' ';
    return switch (utf8[at] | ' ') {
      case 't' -> second == 'o' && third == 't';
      case 's' -> second == 'u' && (third == 'm' || third == 'b');
      case 'g' -> (second == 'r' && third == 'a') || (second == 'e' && third == 's');
      default -> false;
    };
  }
}

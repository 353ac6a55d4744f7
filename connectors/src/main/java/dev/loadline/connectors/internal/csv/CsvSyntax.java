package dev.loadline.connectors.internal.csv;

import dev.loadline.store.internal.value.Names;

/**
 * The characters that structure a file. Those that are ints may be {@link #NONE}.
 *
 * @param quoteIsAssumed whether no option names the quote, so that it may be meant as text
 * @param trim whether cells without quotes lose the spaces around them
 */
record CsvSyntax(
    char delimiter, int quote, boolean quoteIsAssumed, int escape, int comment, boolean trim) {

  static final int NONE = -1;

  static String shown(int sign) {
    return Names.quote(Character.toString(sign));
  }
}

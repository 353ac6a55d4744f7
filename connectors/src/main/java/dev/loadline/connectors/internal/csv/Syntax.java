package dev.loadline.connectors.internal.csv;

import dev.loadline.processor.internal.text.Spaces;
import dev.loadline.store.internal.value.Names;

/**
 * The characters that structure a file. Those that are ints may be {@link #NONE}.
 *
 * @param trim whether cells without quotes lose the spaces around them
 */
record Syntax(char delimiter, int quote, int escape, int comment, boolean trim) {

  static final int NONE = -1;

  /** Whether each of the characters is one byte in UTF-8. */
  boolean isAscii() {
    return delimiter < 0x80 && quote < 0x80 && escape < 0x80 && comment < 0x80;
  }

  /** Whether the character is a space that does not end a cell. */
  boolean isPadding(char c) {
    return Spaces.isSpace(c) && !endsCell(c);
  }

  boolean endsCell(char c) {
    return c == delimiter || c == '\n' || c == '\r';
  }

  /** Whether an escape before the character makes plain text of it. */
  boolean isEscapable(char c) {
    return c == quote || c == escape || endsCell(c);
  }

  static String shown(int sign) {
    return Names.quote(Character.toString(sign));
  }
}

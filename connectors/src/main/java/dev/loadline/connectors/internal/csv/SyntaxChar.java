package dev.loadline.connectors.internal.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.store.internal.bytes.BigEndian;
import java.util.Arrays;

/** One of the characters that structure a file, as it is spelt in UTF-8. */
record SyntaxChar(int pattern, int mask, int length) {

  /** The character may be {@link CsvSyntax#NONE}, which is found nowhere. */
  static SyntaxChar of(int character) {
    if (character == CsvSyntax.NONE) {
      return new SyntaxChar(1, 0, 0);
    }
    byte[] utf8 = Character.toString(character).getBytes(UTF_8);
    int pattern = BigEndian.intAt(Arrays.copyOf(utf8, Integer.BYTES), 0);
    return new SyntaxChar(pattern, -1 << (8 * (Integer.BYTES - utf8.length)), utf8.length);
  }

  /** The array has three more bytes after this one. */
  boolean isAt(byte[] bytes, int at) {
    return (BigEndian.intAt(bytes, at) & mask) == pattern;
  }

  byte firstByte() {
    return (byte) (pattern >>> 24);
  }
}

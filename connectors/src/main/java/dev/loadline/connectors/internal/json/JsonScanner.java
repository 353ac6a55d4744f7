package dev.loadline.connectors.internal.json;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.connectors.internal.files.Utf8Bytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/**
 * A cursor over UTF-8 that checks what it passes: RFC 8259, and the bare NaN and Infinity that
 * Python writes. The text ends at a NUL, which {@link #SPARE_BYTES} follow.
 */
final class JsonScanner {

  static final int SPARE_BYTES = 16;

  /** The cursor is at, or just before, something that is not JSON or not UTF-8. */
  static final class NotJson extends RuntimeException {
    private static final long serialVersionUID = 1;

    NotJson() {
      super(null, null, false, false);
    }
  }

  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x01010101_01010101L;
  private static final long TOP_BITS = 0x80808080_80808080L;
  private static final String ESCAPES = "\"\\/bfnrt";
  private static final String ESCAPED = "\"\\/\b\f\n\r\t";
  private static final List<byte[]> WORDS =
      Stream.of(
              "null", "true", "false", "NaN", "Infinity", "-Infinity", "+Infinity", "-INF", "+INF")
          .map(word -> word.getBytes(US_ASCII))
          .toList();

  final byte[] bytes;
  int at;

  /** Counts the line ends that it has passed. */
  long line;

  /** How many objects and arrays lie around those whose depths it is told. */
  int outerDepth;

  private final int end;
  private final boolean crossesLines;

  /** Unless it {@code crossesLines}, a line end is no white space. */
  JsonScanner(byte[] bytes, int end, boolean crossesLines) {
    this.bytes = bytes;
    this.end = end;
    this.crossesLines = crossesLines;
  }

  /** Over a copy of the text, which may span lines. */
  static JsonScanner over(byte[] text) {
    return new JsonScanner(Arrays.copyOf(text, text.length + 1 + SPARE_BYTES), text.length, true);
  }

  /** Eight bytes, of which the first is the lowest. */
  static long wordAt(byte[] bytes, int at) {
    return (long) WORD.get(bytes, at);
  }

  /** Passes white space, and tells the byte that follows it. */
  byte peek() {
    byte next = bytes[at];
    return next > ' ' ? next : afterSpace();
  }

  /** Passes this sign if it is next, and says whether it was. */
  boolean skip(char sign) {
    boolean found = peek() == sign;
    at += found ? 1 : 0;
    return found;
  }

  void expect(char sign) {
    if (!skip(sign)) {
      throw new NotJson();
    }
  }

  /** Passes the bracket that opens this level, and says whether anything comes before its end. */
  boolean enter(int depth, char closer) {
    if (outerDepth + depth > JsonLimits.DEPTH) {
      throw JsonLimits.deepRecord();
    }
    at++;
    return !skip(closer);
  }

  /** Passes a comma or the closing bracket, and says whether it was the comma. */
  boolean hasMore(char closer) {
    byte next = peek();
    if (next != ',' && next != closer) {
      throw new NotJson();
    }
    at++;
    return next == ',';
  }

  /** Passes a member's name, but not its colon. */
  String name() {
    peek();
    int from = at;
    skipName();
    return unescape(from + 1, at - 1);
  }

  /** Passes a value that lies within so many objects and arrays. */
  void skipValue(int depth) {
    switch (peek()) {
      case '"' -> skipString();
      case '{' -> {
        for (boolean more = enter(depth + 1, '}'); more; more = hasMore('}')) {
          skipName();
          expect(':');
          skipValue(depth + 1);
        }
      }
      case '[' -> {
        for (boolean more = enter(depth + 1, ']'); more; more = hasMore(']')) {
          skipValue(depth + 1);
        }
      }
      default -> {
        skipBare();
        if (depth == 0 && (bytes[at] > ' ' || bytes[at] < 0)) {
          throw new NotJson();
        }
      }
    }
  }

  /** Passes the string at whose quote it is, and says whether that has an escape. */
  boolean skipString() {
    int next = specialFrom(at + 1);
    if (bytes[next] == '"') {
      at = next + 1;
      return false;
    }
    return skipRestOfString(next);
  }

  /** Passes a number, or a word such as {@code null}. */
  void skipBare() {
    int first = bytes[at] == '-' ? at + 1 : at;
    int next = afterDigits(first);
    if (next == first) {
      skipWord();
      return;
    }
    if (bytes[first] == '0' && next > first + 1) {
      throw new NotJson();
    }
    int marks = 0;
    if (bytes[next] == '.') {
      next = afterSomeDigits(next + 1);
      marks++;
    }
    if ((bytes[next] | 0x20) == 'e') {
      int signs = bytes[next + 1] == '-' || bytes[next + 1] == '+' ? 2 : 1;
      next = afterSomeDigits(next + signs);
      marks += signs;
    }
    if (next - first - marks > JsonLimits.NUMBER_CHARS) {
      throw JsonLimits.longNumber();
    }
    at = next;
  }

  /** The text between the quotes of a string that has been passed. */
  String unescape(int from, int to) {
    String raw = new String(bytes, from, to - from, UTF_8);
    int slash = raw.indexOf('\\');
    if (slash < 0) {
      return raw;
    }
    StringBuilder text = new StringBuilder(raw.length());
    int done = 0;
    for (; slash >= 0; slash = raw.indexOf('\\', done)) {
      text.append(raw, done, slash);
      char kind = raw.charAt(slash + 1);
      done = slash + (kind == 'u' ? 6 : 2);
      text.append(
          kind == 'u'
              ? (char) HexFormat.fromHexDigits(raw, slash + 2, done)
              : ESCAPED.charAt(ESCAPES.indexOf(kind)));
    }
    return text.append(raw, done, raw.length()).toString();
  }

  private byte afterSpace() {
    for (; ; at++) {
      byte next = bytes[at];
      if (crossesLines && (next == '\n' || next == '\r')) {
        line += next == '\n' || bytes[at + 1] != '\n' ? 1 : 0;
      } else if (next != ' ' && next != '\t') {
        return next;
      }
    }
  }

  private void skipName() {
    if (peek() != '"') {
      throw new NotJson();
    }
    int from = at + 1;
    skipString();
    if (at - from > JsonLimits.NAME_CHARS
        && unescape(from, at - 1).length() > JsonLimits.NAME_CHARS) {
      throw JsonLimits.longName();
    }
  }

  /** The next quote, backslash, control character or byte beyond ASCII. */
  private int specialFrom(int from) {
    for (int next = from; ; next += Long.BYTES) {
      long word = wordAt(bytes, next);
      // Such a byte borrows, or has its top bit already. Only later bytes can be marked wrongly.
      long found =
          ((word ^ '"' * ONES) - ONES | (word ^ '\\' * ONES) - ONES | word - ' ' * ONES | word)
              & TOP_BITS;
      if (found != 0) {
        return next + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
  }

  private boolean skipRestOfString(int special) {
    boolean escaped = false;
    for (at = special; bytes[at] != '"'; ) {
      byte next = bytes[at];
      escaped |= next == '\\';
      int length =
          next == '\\' ? escapeLength() : next < 0 ? Utf8Bytes.characterLength(bytes, at, end) : 0;
      if (length == 0) {
        throw new NotJson();
      }
      at = specialFrom(at + length);
    }
    at++;
    return escaped;
  }

  private int escapeLength() {
    if (bytes[at + 1] != 'u') {
      return ESCAPES.indexOf(bytes[at + 1]) >= 0 ? 2 : 0;
    }
    for (int digit = at + 2; digit < at + 6; digit++) {
      if (!HexFormat.isHexDigit(bytes[digit] & 0xFF)) {
        return 0;
      }
    }
    return 6;
  }

  private int afterDigits(int from) {
    for (int next = from; ; next += Long.BYTES) {
      // Only a digit becomes 0 to 9.
      long word = wordAt(bytes, next) ^ '0' * ONES;
      long others = (word + (0x80 - 10) * ONES | word) & TOP_BITS;
      if (others != 0) {
        return next + (Long.numberOfTrailingZeros(others) >>> 3);
      }
    }
  }

  private int afterSomeDigits(int from) {
    int next = afterDigits(from);
    if (next == from) {
      at = from;
      throw new NotJson();
    }
    return next;
  }

  private void skipWord() {
    for (byte[] word : WORDS) {
      if (word[0] == bytes[at]
          && Arrays.equals(word, 0, word.length, bytes, at, at + word.length)) {
        at += word.length;
        return;
      }
    }
    throw new NotJson();
  }
}

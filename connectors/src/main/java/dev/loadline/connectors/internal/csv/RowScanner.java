package dev.loadline.connectors.internal.csv;

import dev.loadline.connectors.internal.files.MalformedFileException;
import dev.loadline.connectors.internal.files.Utf8Bytes;
import dev.loadline.store.internal.bytes.ByteSink;
import java.nio.charset.StandardCharsets;
import java.util.stream.IntStream;

/**
 * Splits one piece into rows, with no object for a cell. It changes none of the piece's text, and
 * stops before a row that runs past its end, so that the rest can be scanned with what follows.
 */
final class RowScanner {

  static final int LONGEST_CELL = 10_000_000;
  static final int LONGEST_ROW = 16_000_000;
  static final int MOST_COLUMNS = 20_000;

  private static final byte CTRL_Z = 0x1A;
  private static final SyntaxChar BYTE_ORDER_MARK = SyntaxChar.of(0xFEFF);
  private static final int NEEDS_MORE = -1;

  private final CsvSyntax syntax;
  private final SyntaxChar delimiter;
  private final SyntaxChar quote;
  private final SyntaxChar escape;
  private final SyntaxChar comment;
  private final ScanStops stops;
  private final TextPiece whole;
  private final byte[] bytes;
  private final int limit;
  private final boolean atEnd;
  private final ByteSink text;
  private final CsvCells cells;
  private int position;
  private int rowStart;
  private int rowEnd;
  private long line;
  private long nextLine;
  private int innerBreaks;
  private int dittoLines;
  private int dittoDelimiters;

  RowScanner(TextPiece whole, CsvSyntax syntax, long firstLine) {
    this.syntax = syntax;
    this.whole = whole;
    delimiter = SyntaxChar.of(syntax.delimiter());
    quote = SyntaxChar.of(syntax.quote());
    escape = SyntaxChar.of(syntax.escape());
    comment = SyntaxChar.of(syntax.comment());
    ScanStops all = new ScanStops(whole, delimiter, quote, escape);
    int valid = all.isAscii() ? whole.length() : Utf8.validLength(whole.bytes(), whole.length());
    TextPiece piece =
        valid < whole.length() ? TextPiece.copyOf(whole.bytes(), 0, valid, false) : whole;
    bytes = piece.bytes();
    limit = piece.length();
    atEnd = piece.isLast();
    stops = valid < whole.length() ? new ScanStops(piece, delimiter, quote, escape) : all;
    text = new ByteSink(bytes, limit + 1);
    cells = new CsvCells(text);
    nextLine = firstLine;
  }

  CsvCells cells() {
    return cells;
  }

  /** What the cells point into: the piece, and after it the cells that have lost their escapes. */
  ByteSink text() {
    return text;
  }

  /** Where the last row begins in the {@link #text}. */
  int rowStart() {
    return rowStart;
  }

  /** Where it ends, before its line break. */
  int rowEnd() {
    return rowEnd;
  }

  /** The last row as it was written. */
  String written() {
    return new String(bytes, rowStart, rowEnd - rowStart, StandardCharsets.UTF_8);
  }

  /** Where the last row began, or the one that could not be read. */
  long line() {
    return line;
  }

  long nextLine() {
    return nextLine;
  }

  /** Whether the piece is the file's last, and it can be scanned to its end. */
  boolean atEnd() {
    return atEnd;
  }

  /** Whether the rows stop at bytes that are not UTF-8. */
  boolean isUndecodable() {
    return limit < whole.length();
  }

  boolean hasRest() {
    return position < limit;
  }

  /** A copy of the text that no row has taken. */
  TextPiece rest() {
    return TextPiece.copyOf(whole.bytes(), position, whole.length(), whole.isLast());
  }

  /** Makes the last row the next again. */
  void unread() {
    position = rowStart;
    nextLine = line;
  }

  /** Passes over the lines before this one, whatever is in them, and says whether it got there. */
  boolean skipTo(long wanted) {
    while (nextLine < wanted && advance(true)) {}
    return nextLine >= wanted;
  }

  /** Scans the next row that is no comment. After a failure, the row is still the next. */
  boolean next() {
    while (advance(false)) {
      if (cells.count() > 0) {
        return true;
      }
    }
    return false;
  }

  private boolean advance(boolean skipping) {
    line = nextLine;
    if (position == limit) {
      return false;
    }
    cells.clear();
    innerBreaks = 0;
    dittoLines = 0;
    int end = skipping || comment.isAt(bytes, position) ? endOfLine() : endOfCells();
    checkLength(end == NEEDS_MORE ? limit : end);
    if (end == NEEDS_MORE || (end == limit && !atEnd)) {
      return false;
    }
    int after = end == limit ? limit : afterBreak(end);
    checkEnding(end, after);
    checkDittos();
    rowStart = position;
    rowEnd = end;
    position = after;
    nextLine += 1 + innerBreaks;
    return true;
  }

  private int endOfLine() {
    int at = position;
    while (!isBreak(at)) {
      at++;
    }
    return at;
  }

  private int afterBreak(int at) {
    return bytes[at] == '\r' && at + 1 < limit && bytes[at + 1] == '\n' ? at + 2 : at + 1;
  }

  private int endOfCells() {
    // Files that were joined keep their byte-order marks.
    int at = BYTE_ORDER_MARK.isAt(bytes, position) ? position + BYTE_ORDER_MARK.length() : position;
    int shortDelimiter = delimiter.length() == 1 ? delimiter.firstByte() : '\n';
    int base = at;
    long ahead = stops.window(at);
    while (true) {
      if (ahead == 0) {
        base = stops.firstFrom(at);
        ahead = stops.window(base);
      }
      int end = base + Long.numberOfTrailingZeros(ahead);
      byte sign = bytes[end];
      if ((sign == shortDelimiter || sign == '\n' || sign == '\r')
          && (end == at || (bytes[at] > ' ' && bytes[end - 1] > ' '))) {
        // Most cells have no quote, no escape and no space at either end.
        cells.add(at, end, false);
        if (sign == '\n' || sign == '\r') {
          return end;
        }
        at = end + 1;
        ahead &= ahead - 1;
      } else {
        end = anyCell(at);
        if (end == NEEDS_MORE || !delimiter.isAt(bytes, end)) {
          return end;
        }
        at = end + delimiter.length();
        base = at;
        ahead = stops.window(at);
      }
      if (cells.count() == MOST_COLUMNS) {
        throw malformed("The row passes the limit of 20,000 columns. Split the file.");
      }
    }
  }

  private int anyCell(int start) {
    int first = skipPadding(start);
    return quote.isAt(bytes, first)
        ? quotedCell(first + quote.length())
        : plainCell(syntax.trim() ? first : start);
  }

  private int plainCell(int start) {
    boolean hasEscapes = false;
    int at = stops.firstFrom(start);
    while (!endsCell(at)) {
      boolean escapes = escape.isAt(bytes, at);
      hasEscapes |= escapes;
      at = stops.firstFrom(escapes ? afterEscape(at) : at + 1);
    }
    int end = at;
    while (end > start && isPadding(end - 1) && syntax.trim()) {
      end--;
    }
    addCell(start, end, false, hasEscapes);
    return at;
  }

  private int quotedCell(int start) {
    int breaksBefore = innerBreaks;
    boolean hasEscapes = false;
    int at = stops.firstFrom(start);
    while (at < limit) {
      int next = at + 1;
      if (quote.isAt(bytes, at)) {
        if (!quote.isAt(bytes, at + quote.length())) {
          if (innerBreaks > breaksBefore && syntax.quoteIsAssumed()) {
            noteDittos(start, at, innerBreaks - breaksBefore);
          }
          addCell(start, at, true, hasEscapes);
          return afterQuote(at);
        }
        hasEscapes = true;
        next = at + 2 * quote.length();
      } else if (escape.isAt(bytes, at)) {
        hasEscapes = true;
        next = afterEscape(at);
      } else {
        countBreak(at);
      }
      at = stops.firstFrom(next);
    }
    if (!atEnd) {
      return NEEDS_MORE;
    }
    throw malformed(
        "A quote in this row is never closed. Close it, or see if the file was cut short. If quotes are plain text, set quote: none.");
  }

  /** Two quotes that stand alone in cells of different lines would swallow all between them. */
  private void noteDittos(int start, int closing, int lines) {
    int after = skipPadding(start);
    int before = closing - 1;
    while (before > after && isPadding(before)) {
      before--;
    }
    before = Utf8.startOf(bytes, before);
    if (endsCell(after) && endsCell(before) && !(isBreak(after) && isBreak(before))) {
      dittoLines = lines;
      dittoDelimiters =
          (int) IntStream.range(start, closing).filter(at -> delimiter.isAt(bytes, at)).count();
    }
  }

  /** They may be ditto marks only if what they enclose would make whole rows. */
  private void checkDittos() {
    if (dittoLines > 0 && dittoDelimiters == dittoLines * (cells.count() - 1)) {
      throw malformed(
          "A quote stands alone in a cell here, and another on line %s. If they are plain text, such as ditto marks, set quote: none. If they enclose one cell, set quote: '\"'."
              .formatted(line + dittoLines));
    }
  }

  private int afterQuote(int closing) {
    int at = skipPadding(closing + quote.length());
    if (!endsCell(at)) {
      throw malformed(
          "A closing quote is followed by text, not by the delimiter %s. Double each quote inside a quoted cell, or set %s."
              .formatted(
                  CsvSyntax.shown(syntax.delimiter()),
                  bytes[closing - 1] == '\\' ? "escape: \\" : "delimiter, or quote: none"));
    }
    return at;
  }

  /** A place within the escaped character will do, since no sign starts there. */
  private int afterEscape(int at) {
    int escaped = at + escape.length();
    if (escaped == limit || !isEscapable(escaped)) {
      return escaped;
    }
    countBreak(escaped);
    return afterBreak(escaped);
  }

  private void addCell(int start, int end, boolean quoted, boolean hasEscapes) {
    if (!hasEscapes) {
      cells.add(start, end, quoted);
      return;
    }
    int copy = text.size();
    for (int at = start; at < end; at++) {
      if (quoted && quote.isAt(bytes, at)) {
        at += quote.length();
      } else if (escape.isAt(bytes, at)
          && at + escape.length() < end
          && isEscapable(at + escape.length())) {
        at += escape.length();
      }
      text.put(bytes[at]);
    }
    cells.add(copy, text.size(), quoted);
  }

  private void countBreak(int at) {
    if (bytes[at] == '\r' || (bytes[at] == '\n' && bytes[at - 1] != '\r')) {
      innerBreaks++;
    }
  }

  private int skipPadding(int from) {
    int at = from;
    while (isPadding(at)) {
      at++;
    }
    return at;
  }

  /** Whether the byte belongs to a space that does not end a cell. */
  private boolean isPadding(int at) {
    return bytes[at] <= ' ' && Utf8.isInSpace(bytes, at) && !endsCell(Utf8.startOf(bytes, at));
  }

  private boolean endsCell(int at) {
    return delimiter.isAt(bytes, at) || isBreak(at);
  }

  private boolean isBreak(int at) {
    return bytes[at] == '\n' || bytes[at] == '\r';
  }

  /** Whether an escape before the character makes plain text of it. */
  private boolean isEscapable(int at) {
    return quote.isAt(bytes, at) || escape.isAt(bytes, at) || endsCell(at);
  }

  private void checkLength(int end) {
    if (end - position <= LONGEST_CELL) {
      return;
    }
    if (Utf8Bytes.chars(bytes, position, end) > LONGEST_ROW) {
      throw malformed(
          "The row passes the limit of 16 million characters. Look for a quote that is never closed.");
    }
    for (int cell = 0; (end < limit || atEnd) && cell < cells.count(); cell++) {
      if (cells.chars(cell) > LONGEST_CELL) {
        throw malformed(
            "Cell %s passes the limit of 10 million characters. Shorten it, or look for a stray quote."
                .formatted(cell + 1));
      }
    }
  }

  /** Space that was set aside for a file and never written reads as NULs. */
  private void checkEnding(int end, int after) {
    if (bytes[after - 1] == CTRL_Z || (end == position + 1 && bytes[position] == CTRL_Z)) {
      throw malformed(
          "The row ends in a Ctrl-Z, with which DOS programs mark a file's end. Remove it.");
    }
    if (bytes[after - 1] == 0 && line > 1) {
      throw malformed(
          "The file ends in NUL characters, as one does whose writing was cut short. Copy it again or, if it is whole, end its last line.");
    }
  }

  private MalformedFileException malformed(String message) {
    return new MalformedFileException(line, message);
  }
}

package dev.loadline.connectors.internal.csv;

import dev.loadline.processor.internal.fetch.RecordBatch;
import dev.loadline.processor.internal.fetch.Utf8Record;

/**
 * Scans a piece's bytes, eight at a time, up to the first row that is not plain. A plain row ends
 * in a line feed, has the header's number of cells, has quotes only around whole cells and no
 * escape, and looks like no blank row, comment, rule, total or header. {@link TableScanner} would
 * just pass it on.
 */
final class PlainRows {
  /** The characters that a file is known to spell as UTF-8 does. */
  enum Alphabet {
    NONE,
    ASCII,
    UTF_8
  }

  /** What a file's rows look like. Cells past the fields are empty. */
  record Form(Syntax syntax, int fields, int cells, HeaderRow header) {
    boolean allowsPlainRows() {
      return syntax.isAscii() && fields > 0 && cells < RowScanner.MOST_COLUMNS;
    }
  }

  /** The plain rows at a piece's start, and how much of it they took. */
  record Taken(RecordBatch batch, int bytes, int lines) {}

  private static final int NOT_PLAIN = -1;

  private final Form form;
  private final Syntax syntax;
  private final Pieces.Piece piece;
  private final byte[] bytes;
  private final RecordBatch batch;
  private final Utf8Record record;
  private final ByteSearch endOfText;
  private final ByteSearch endOfQuotedText;

  /** Just after a line feed, which ends any search. */
  private int limit;

  // Of the row that is being scanned.
  private int innerBreaks;
  private int spareUsed;

  PlainRows(Form form, Pieces.Piece piece, RecordBatch batch) {
    this.form = form;
    this.piece = piece;
    this.batch = batch;
    syntax = form.syntax();
    bytes = piece.bytes;
    record = new Utf8Record(bytes, form.cells());
    endOfText = new ByteSearch(syntax.delimiter(), syntax.quote(), syntax.escape());
    endOfQuotedText = new ByteSearch(Syntax.NONE, syntax.quote(), syntax.escape());
  }

  Taken scan(Alphabet alphabet) {
    limit = Utf8.validLength(bytes, piece.length, alphabet == Alphabet.ASCII);
    while (limit > 0 && bytes[limit - 1] != '\n') {
      limit--;
    }
    int position = 0;
    int line = 0;
    while (position < limit) {
      int after = row(position);
      if (after == NOT_PLAIN || Lookalikes.maybeOne(record, form) || !batch.add(record, line)) {
        break;
      }
      position = after;
      line += 1 + innerBreaks;
    }
    return new Taken(batch, position, line);
  }

  /** Finds the row's cells, and gives the place after its line break. */
  private int row(int start) {
    innerBreaks = 0;
    spareUsed = piece.length + Long.BYTES;
    if (bytes[start] == syntax.comment() || Utf8.isByteOrderMark(bytes, start)) {
      return NOT_PLAIN;
    }
    int at = start;
    for (int cell = 0, last = form.cells() - 1; ; cell++, at++) {
      at = bytes[at] == syntax.quote() ? quotedCell(cell, at + 1) : bareCell(cell, at);
      if (at == NOT_PLAIN || (cell >= form.fields() && record.starts[cell] < record.ends[cell])) {
        return NOT_PLAIN;
      }
      if (cell == last) {
        int feed = bytes[at] == '\r' ? at + 1 : at;
        return bytes[feed] == '\n' ? feed + 1 : NOT_PLAIN;
      }
      if (bytes[at] != syntax.delimiter()) {
        return NOT_PLAIN;
      }
    }
  }

  private int bareCell(int cell, int start) {
    int end = endOfText.firstFrom(bytes, start);
    set(cell, start, end, false);
    // Bytes beyond ASCII are negative, so this also holds where they may spell a space.
    boolean mayHaveSpaces = start < end && Math.min(bytes[start], bytes[end - 1]) <= ' ';
    return !mayHaveSpaces || !syntax.trim() || trim(cell) ? end : NOT_PLAIN;
  }

  /** False if a space of another kind may be left. */
  private boolean trim(int cell) {
    int start = record.starts[cell];
    int end = record.ends[cell];
    while (start < end && bytes[start] == ' ') {
      start++;
    }
    while (start < end && bytes[end - 1] == ' ') {
      end--;
    }
    set(cell, start, end, false);
    return start == end || !(Utf8.isInSpace(bytes, start) || Utf8.isInSpace(bytes, end - 1));
  }

  private int quotedCell(int cell, int start) {
    boolean hasDoubledQuotes = false;
    for (int at = start; at < limit; at++) {
      at = endOfQuotedText.firstFrom(bytes, at);
      if (bytes[at] == syntax.escape()) {
        return NOT_PLAIN;
      } else if (bytes[at] != syntax.quote()) {
        innerBreaks += bytes[at] == '\r' || bytes[at - 1] != '\r' ? 1 : 0;
      } else if (bytes[at + 1] == syntax.quote()) {
        hasDoubledQuotes = true;
        at++;
      } else {
        set(cell, start, at, true);
        return !hasDoubledQuotes || undouble(cell) ? at + 1 : NOT_PLAIN;
      }
    }
    return NOT_PLAIN;
  }

  /** Copies the cell to the spare room, since the text may have to be scanned again. */
  private boolean undouble(int cell) {
    int start = spareUsed;
    int end = record.ends[cell];
    if (end - record.starts[cell] > bytes.length - start) {
      return false;
    }
    for (int at = record.starts[cell]; at < end; at += bytes[at] == syntax.quote() ? 2 : 1) {
      bytes[spareUsed++] = bytes[at];
    }
    set(cell, start, spareUsed, true);
    return true;
  }

  private void set(int cell, int start, int end, boolean quoted) {
    record.starts[cell] = start;
    record.ends[cell] = end;
    record.quoted[cell] = quoted;
  }
}

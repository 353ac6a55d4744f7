package dev.loadline.connectors.internal.csv;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.RecordType;
import dev.loadline.connectors.internal.files.FileFormat.Content;
import dev.loadline.connectors.internal.files.MalformedFileException;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.source.Records;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes the first row as the header, and passes the later ones on, cell by cell. */
final class RowHandler extends AbstractBaseCsvCallbackHandler<Object> {

  /** In characters. */
  static final int LONGEST_ROW = 16_000_000;

  private static final int MOST_COLUMNS = 20_000;
  private static final List<Character> USUAL_DELIMITERS = List.of(',', ';', '\t', '|');

  private final char delimiter;
  private final Function<List<String>, Records> open;
  private final List<String> header = new ArrayList<>();
  private boolean headerIsQuoted;
  private @Nullable Records records;
  private int rowLength;
  private long count;

  RowHandler(char delimiter, Function<List<String>, Records> open) {
    this.delimiter = delimiter;
    this.open = open;
  }

  static MalformedFileException tooLong(long line) {
    return new MalformedFileException(
        line,
        "The row passes the limit of 16 million characters. Look for a quote that is never closed.");
  }

  /** Where the row that is being read began. */
  long line() {
    return getStartingLineNumber();
  }

  /** Call it at the end. A file without a header is opened with no fields. */
  Content content() {
    return new Content(records != null ? records : open.apply(List.of()), count);
  }

  @Override
  protected void handleBegin(long line) {
    rowLength = 0;
  }

  @Override
  protected void handleField(int field, char[] chars, int offset, int length, boolean quoted) {
    rowLength += length + 1;
    if (rowLength > LONGEST_ROW) {
      throw tooLong(line());
    }
    if (records == null) {
      addToHeader(new String(chars, offset, length), quoted);
    } else if (field < header.size()) {
      records.text(field, chars, offset, length, quoted);
    }
  }

  @Override
  protected @Nullable Object buildRecord() {
    if (getRecordType() == RecordType.EMPTY) {
      return null;
    }
    if (records == null) {
      checkDelimiter();
      records = open.apply(header);
      return null;
    }
    count++;
    int cells = getFieldCount();
    if (cells == header.size()) {
      records.endRecord(line());
    } else {
      records.reject(
          line(),
          "it has %s %s, and the header has %s"
              .formatted(cells, cells == 1 ? "cell" : "cells", header.size()));
    }
    return null;
  }

  private void addToHeader(String name, boolean quoted) {
    if (name.indexOf('\0') >= 0) {
      throw badHeader("The header has NUL characters. If the file is UTF-16 text, set encoding.");
    }
    if (header.size() == MOST_COLUMNS) {
      throw badHeader("The header passes the limit of " + MOST_COLUMNS + " columns.");
    }
    header.add(name);
    headerIsQuoted = quoted;
  }

  private void checkDelimiter() {
    if (header.size() > 1 || headerIsQuoted) {
      return;
    }
    for (char other : USUAL_DELIMITERS) {
      if (header.getFirst().indexOf(other) >= 0) {
        throw badHeader(
            "The header has no %s, but it has %s. Set delimiter to that."
                .formatted(CsvFormat.shown(delimiter), CsvFormat.shown(other)));
      }
    }
  }

  private MalformedFileException badHeader(String message) {
    return new MalformedFileException(ErrorCode.BAD_HEADER, line(), message);
  }
}

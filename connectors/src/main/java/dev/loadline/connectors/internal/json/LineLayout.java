package dev.loadline.connectors.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.connectors.internal.files.Utf8Bytes;
import dev.loadline.connectors.internal.json.JsonScanner.NotJson;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * JSON Lines, which are cut at line ends without being parsed. A line that is not JSON is one bad
 * row, and no part of it is read. The first such line may instead show that records span lines.
 */
final class LineLayout implements JsonLayout {

  /** The file's records are not one to a line, and it has to be read with a {@link FreeLayout}. */
  static final class NotLines extends RuntimeException {
    private static final long serialVersionUID = 1;

    NotLines() {
      super(null, null, false, false);
    }
  }

  private static final long BYTE_ORDER_MARK = 0xBFBBEF;

  private final JsonFile file;
  private final ByteWindow window;
  private long linesBefore;
  private boolean hadBadLine;
  private boolean ended;

  LineLayout(JsonFile file, ByteWindow window) {
    this.file = file;
    this.window = window;
  }

  @Override
  public @Nullable Chunk next() throws IOException {
    int length = 0;
    while (length == 0 && !ended) {
      window.fill();
      length = window.atEnd() ? 0 : afterLastLineEnd(window.bytes(), window.end());
      ended =
          length == 0
              && (window.atEnd() || JsonLimits.isLongRecord(window.bytes(), 0, window.end()));
      length = ended ? window.end() : length;
    }
    long offset = window.offset();
    return length == 0 ? null : new Lines(window.cut(length), length, offset);
  }

  /** A last CR does not count, since an LF may follow. */
  private static int afterLastLineEnd(byte[] bytes, int end) {
    for (int after = end; after > 0; after--) {
      if (bytes[after - 1] == '\n' || (bytes[after - 1] == '\r' && after < end)) {
        return after;
      }
    }
    return 0;
  }

  private final class Lines implements Chunk {

    private final byte[] bytes;
    private final int length;
    private final long offset;
    private long firstLine = -1;

    Lines(byte[] bytes, int length, long offset) {
      this.bytes = bytes;
      this.length = length;
      this.offset = offset;
    }

    @Override
    public byte[] bytes() {
      return bytes;
    }

    @Override
    public int length() {
      return length;
    }

    @Override
    public Parsed parse(RecordParser records) {
      Reading reading = new Reading(this, records);
      reading.readAll();
      return reading;
    }
  }

  /** One reading of a chunk, whose lines count from 1. */
  private final class Reading implements Parsed {

    private final Lines chunk;
    private final byte[] bytes;
    private final RecordParser records;
    private final JsonScanner scanner;
    private long line;
    private int firstBadLineStart = -1;
    private JsonLimits.@Nullable Passed passed;
    private boolean undecodable;

    Reading(Lines chunk, RecordParser records) {
      this.chunk = chunk;
      this.records = records;
      bytes = chunk.bytes;
      scanner = new JsonScanner(bytes, chunk.length, false);
    }

    @Override
    public long settle() throws IOException {
      if (chunk.firstLine < 0) {
        chunk.firstLine = linesBefore;
        linesBefore += line;
      }
      if (firstBadLineStart >= 0 && !hadBadLine) {
        if (file.leavesItsLine(chunk.offset + firstBadLineStart)) {
          throw new NotLines();
        }
        hadBadLine = true;
      }
      if (undecodable) {
        throw file.undecodable();
      }
      if (passed != null) {
        throw passed.at(chunk.firstLine + line);
      }
      return chunk.firstLine;
    }

    void readAll() {
      while (scanner.at < chunk.length && passed == null && !undecodable) {
        line++;
        // Files that were joined keep their byte-order marks.
        scanner.at += (JsonScanner.wordAt(bytes, scanner.at) & 0xFFFFFF) == BYTE_ORDER_MARK ? 3 : 0;
        int start = scanner.at;
        try {
          readLine(start);
        } catch (NotJson e) {
          reject(start);
        } catch (JsonLimits.Passed e) {
          passed = e;
        }
        scanner.at += bytes[scanner.at] == '\r' && bytes[scanner.at + 1] == '\n' ? 2 : 1;
      }
    }

    private void readLine(int start) {
      if (chunk.length > JsonLimits.RECORD_CHARS
          && JsonLimits.isLongRecord(bytes, start, lineEnd(start))) {
        noteBadLine(start);
        throw JsonLimits.longRecord();
      }
      for (boolean first = true; !atLineEnd(); first = false) {
        records.parse(scanner);
        if (first && !atLineEnd()) {
          int rest = scanner.at;
          while (!atLineEnd()) {
            scanner.skipValue(0);
          }
          scanner.at = rest;
        }
        records.end(line);
      }
    }

    private boolean atLineEnd() {
      byte next = scanner.peek();
      return next == '\n' || next == '\r' || scanner.at == chunk.length;
    }

    private int lineEnd(int from) {
      int at = from;
      while (at < chunk.length && bytes[at] != '\n' && bytes[at] != '\r') {
        at++;
      }
      return at;
    }

    private void reject(int start) {
      noteBadLine(start);
      scanner.at = lineEnd(start);
      undecodable = !Utf8Bytes.isValid(bytes, start, scanner.at);
      String text = new String(bytes, start, scanner.at - start, UTF_8);
      records.reject(line, "it is " + JsonSyntaxErrors.complaint(text), text);
    }

    private void noteBadLine(int start) {
      firstBadLineStart = firstBadLineStart < 0 ? start : firstBadLineStart;
    }
  }
}

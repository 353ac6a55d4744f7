package dev.loadline.connectors.internal.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import dev.loadline.connectors.internal.files.MalformedFileException;
import dev.loadline.connectors.internal.files.StrictReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.Optional;
import java.util.regex.Pattern;

/** A file's characters. It refuses to give more of them for one record than the limit. */
final class JsonText extends Reader {

  private static final int TELLING_BYTES = 64;

  /** What a reader may have asked for beyond the record's end. */
  private static final int READ_AHEAD = 8192;

  private static final Pattern LONE_BRACE = Pattern.compile("[^\\x21-\\x7E]*\\{[ \\x00]*[\\r\\n]");

  private final StrictReader decoded;
  private final String start;
  private long ofRecord;

  private JsonText(StrictReader decoded, String start) {
    this.decoded = decoded;
    this.start = start;
  }

  /** JSON starts with ASCII, so zero bytes give away UTF-16 that has no byte-order mark. */
  static JsonText of(InputStream bytes, Charset encoding) throws IOException {
    PushbackInputStream again = new PushbackInputStream(bytes, TELLING_BYTES);
    byte[] first = again.readNBytes(TELLING_BYTES);
    again.unread(first);
    Charset likely = encoding;
    if (first.length >= 4 && (first[0] == 0) != (first[1] == 0) && (first[2] | first[3]) != 0) {
      likely = first[0] == 0 ? UTF_16BE : UTF_16LE;
    }
    return new JsonText(StrictReader.of(again, likely), new String(first, ISO_8859_1));
  }

  /** As pretty-printed objects do, and JSON Lines do not. */
  boolean opensWithLoneBrace() {
    return LONE_BRACE.matcher(start).lookingAt();
  }

  Optional<String> note() {
    return decoded.note();
  }

  void startRecord() {
    ofRecord = 0;
  }

  MalformedFileException undecodable(long line) {
    return new MalformedFileException(
        line,
        "The line has bytes that are not valid %s. Set encoding to the file's, such as windows-1252."
            .formatted(decoded.charset()));
  }

  @Override
  public int read(char[] into, int offset, int length) throws IOException {
    int count = decoded.read(into, offset, Math.min(length, READ_AHEAD));
    ofRecord += Math.max(count, 0);
    if (ofRecord > Limits.RECORD_CHARS + READ_AHEAD) {
      throw Limits.longRecord();
    }
    return count;
  }

  @Override
  public void close() throws IOException {
    decoded.close();
  }
}

package dev.loadline.connectors.internal.csv;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.MalformedInputException;
import java.nio.charset.StandardCharsets;

/**
 * Decodes UTF-8 or Windows-1252 in one pass. They agree on ASCII, so the first other byte decides,
 * wherever it is. Bytes of the other kind after it are a {@link MalformedInputException}, thrown
 * once the text before them has been read.
 */
final class UnmarkedReader extends Reader {

  private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");
  private static final int BUFFER_BYTES = 64 * 1024;

  private final InputStream in;
  private final ByteBuffer bytes = ByteBuffer.allocate(BUFFER_BYTES).limit(0);
  private final CharBuffer chars = CharBuffer.allocate(BUFFER_BYTES).limit(0);
  private CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
  private boolean sawUtf8;
  private boolean atEnd;
  private boolean failed;

  /** How many more bytes would complete a UTF-8 character, in Windows-1252 text. */
  private int missing;

  UnmarkedReader(InputStream in) {
    this.in = in;
  }

  /** Whether it has met a character beyond ASCII, in UTF-8. */
  boolean isUtf8() {
    return sawUtf8 && !isWindows1252();
  }

  boolean isWindows1252() {
    return decoder.charset().equals(WINDOWS_1252);
  }

  @Override
  public int read(char[] into, int offset, int length) throws IOException {
    while (!chars.hasRemaining()) {
      if (failed) {
        throw new MalformedInputException(1);
      }
      if (atEnd && !bytes.hasRemaining()) {
        return -1;
      }
      refill();
      decode();
    }
    int count = Math.min(length, chars.remaining());
    chars.get(into, offset, count);
    return count;
  }

  @Override
  public boolean ready() {
    return chars.hasRemaining() || bytes.hasRemaining() || failed;
  }

  private void refill() throws IOException {
    int kept = bytes.compact().position();
    int count = atEnd ? -1 : in.read(bytes.array(), kept, BUFFER_BYTES - kept);
    atEnd = count < 0;
    bytes.position(0).limit(kept + Math.max(count, 0));
  }

  private void decode() {
    if (isWindows1252()) {
      stopAtUtf8();
    }
    CoderResult result = decoder.decode(bytes, chars.clear(), atEnd);
    sawUtf8 |= chars.position() < bytes.position();
    chars.flip();
    if (result.isError() && !sawUtf8 && !isWindows1252()) {
      decoder = WINDOWS_1252.newDecoder();
    } else {
      failed |= result.isError();
    }
  }

  private void stopAtUtf8() {
    for (int at = 0; at < bytes.limit(); at++) {
      int b = Byte.toUnsignedInt(bytes.get(at));
      if (b < 0x80 || b > 0xBF) {
        missing = b < 0xC2 || b > 0xF4 ? 0 : Integer.numberOfLeadingZeros(~(b << 24)) - 1;
      } else if (missing > 0 && --missing == 0) {
        failed = true;
        bytes.limit(at);
      }
    }
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}

package dev.loadline.connectors.internal.files;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Decodes text without its byte-order mark. Bytes that are not valid are a {@link
 * java.nio.charset.CharacterCodingException}, thrown only once all the text before them has been
 * read, so that the caller knows where they are.
 */
public final class StrictReader extends Reader {

  private static final int BUFFER_BYTES = 64 * 1024;
  private static final int LONGEST_MARK = 4;

  /** UTF-32LE's mark begins with UTF-16LE's, so it comes first. */
  private static final List<Charset> MARKED =
      List.of(UTF_8, Charset.forName("UTF-32LE"), Charset.forName("UTF-32BE"), UTF_16LE, UTF_16BE);

  private final InputStream in;
  private final Charset configured;
  private final CharsetDecoder decoder;
  private final ByteBuffer bytes = ByteBuffer.allocate(BUFFER_BYTES);
  private final CharBuffer chars = CharBuffer.allocate(BUFFER_BYTES).limit(0);
  private boolean atEnd;

  private StrictReader(InputStream in, Charset configured, Charset actual, byte[] start) {
    this.in = in;
    this.configured = configured;
    this.decoder = actual.newDecoder();
    bytes.put(start).flip();
  }

  /** A byte-order mark overrides the encoding. */
  public static StrictReader of(InputStream in, Charset encoding) throws IOException {
    byte[] start = in.readNBytes(LONGEST_MARK);
    for (Charset charset : MARKED) {
      byte[] mark = "\uFEFF".getBytes(charset);
      if (Arrays.equals(mark, 0, mark.length, start, 0, Math.min(mark.length, start.length))) {
        return new StrictReader(
            in, encoding, charset, Arrays.copyOfRange(start, mark.length, start.length));
      }
    }
    return new StrictReader(in, encoding, encoding, start);
  }

  public Charset charset() {
    return decoder.charset();
  }

  /** What to tell the user, if the text is not in the encoding that was asked for. */
  public Optional<String> note() {
    return charset().name().startsWith(configured.name())
        ? Optional.empty()
        : Optional.of("Read as " + charset() + ", which its byte-order mark names.");
  }

  @Override
  public int read(char[] into, int offset, int length) throws IOException {
    if (!chars.hasRemaining() && !decode()) {
      return -1;
    }
    int count = Math.min(length, chars.remaining());
    chars.get(into, offset, count);
    return count;
  }

  @Override
  public boolean ready() {
    return chars.hasRemaining() || bytes.hasRemaining();
  }

  private boolean decode() throws IOException {
    chars.clear();
    CoderResult result = decoder.decode(bytes, chars, atEnd);
    while (chars.position() == 0 && result.isUnderflow() && !atEnd) {
      bytes.compact();
      int count = in.read(bytes.array(), bytes.position(), bytes.remaining());
      atEnd = count < 0;
      bytes.position(bytes.position() + Math.max(count, 0)).flip();
      result = decoder.decode(bytes, chars, atEnd);
    }
    chars.flip();
    if (!chars.hasRemaining() && result.isError()) {
      result.throwException();
    }
    return chars.hasRemaining();
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}

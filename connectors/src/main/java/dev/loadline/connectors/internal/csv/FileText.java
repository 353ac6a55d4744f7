package dev.loadline.connectors.internal.csv;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.connectors.internal.files.MalformedFileException;
import dev.loadline.connectors.internal.files.StrictReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A file's text, in the encoding that its mark, the option or its bytes show, in that order. */
final class FileText {

  private static final int START_BYTES = 4096;
  private static final Set<String> WESTERN = Set.of("US-ASCII", "ISO-8859-1", "windows-1252");
  private static final byte[][] MARKS =
      Stream.of(UTF_8, UTF_16LE, UTF_16BE, Charset.forName("UTF-32BE"))
          .map("\uFEFF"::getBytes)
          .toArray(byte[][]::new);

  private final Reader reader;
  private final Pieces pieces;
  private final boolean unmarkedUtf16;

  private FileText(Reader reader, Pieces pieces, boolean unmarkedUtf16) {
    this.pieces = pieces;
    this.reader = reader;
    this.unmarkedUtf16 = unmarkedUtf16;
  }

  /** Closing the stream is left to the caller. */
  static FileText of(InputStream stream, @Nullable Charset configured, int pieceBytes)
      throws IOException {
    PushbackInputStream whole = new PushbackInputStream(stream, START_BYTES);
    byte[] start = whole.readNBytes(START_BYTES);
    whole.unread(start);
    Pieces bytes = new Pieces(whole, pieceBytes);
    if (configured != null || Stream.of(MARKS).anyMatch(mark -> begins(start, mark))) {
      return new FileText(
          StrictReader.of(bytes, configured == null ? UTF_8 : configured), bytes, false);
    }
    // Delimiters, digits and line breaks each have a zero byte in UTF-16, and other text has none.
    long even = zeros(start, 0);
    long odd = zeros(start, 1);
    if (Math.max(even, odd) > Math.max(start.length / 16, 4 * Math.min(even, odd))) {
      return new FileText(StrictReader.of(bytes, even > odd ? UTF_16BE : UTF_16LE), bytes, true);
    }
    return new FileText(new UnmarkedReader(bytes), bytes, false);
  }

  /** Call it once. */
  Reader reader() {
    return new EndMarkReader(reader);
  }

  /** The bytes that the reader has not read yet. */
  Pieces pieces() {
    return pieces;
  }

  /** Which of the bytes to come are sure to mean what they do in UTF-8. */
  PlainRows.Alphabet alphabet() {
    if (reader instanceof StrictReader strict) {
      Charset charset = strict.charset();
      if (charset.equals(UTF_8)) {
        return PlainRows.Alphabet.UTF_8;
      }
      return WESTERN.contains(charset.name()) ? PlainRows.Alphabet.ASCII : PlainRows.Alphabet.NONE;
    }
    return reader instanceof UnmarkedReader unmarked && unmarked.isUtf8()
        ? PlainRows.Alphabet.UTF_8
        : PlainRows.Alphabet.ASCII;
  }

  /** What was assumed. Ask once all the text has been read. */
  Optional<String> note() {
    if (reader instanceof StrictReader strict) {
      return unmarkedUtf16
          ? Optional.of("Read as " + strict.charset() + ", going by its zero bytes.")
          : strict.note();
    }
    return reader instanceof UnmarkedReader unmarked && unmarked.isWindows1252()
        ? Optional.of(
            "Read as windows-1252, since it is not UTF-8. If it is neither, set encoding.")
        : Optional.empty();
  }

  MalformedFileException undecodable(long line) {
    if (reader instanceof StrictReader strict) {
      return new MalformedFileException(
          line,
          "The row has bytes that are not valid %s. Repair them, or set encoding to the file's."
              .formatted(strict.charset()));
    }
    return new MalformedFileException(
        line,
        "Up to this row, the file is neither all UTF-8 nor all windows-1252. Save it in one encoding, or set encoding to the file's.");
  }

  private static boolean begins(byte[] start, byte[] mark) {
    return Arrays.equals(mark, 0, mark.length, start, 0, Math.min(mark.length, start.length));
  }

  private static long zeros(byte[] start, int parity) {
    return IntStream.range(0, start.length).filter(i -> i % 2 == parity && start[i] == 0).count();
  }
}

package dev.loadline.app.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Where data goes, as UTF-8. Once the reader of a pipe has left, text is dropped quietly. Any other
 * failure to write, such as a full disk, is an {@link UncheckedIOException}.
 */
public final class Output extends Writer {

  /** What lies behind the stream. */
  public enum Kind {
    TERMINAL,
    PIPE,
    FILE
  }

  // The file type bits of stat(2).
  private static final int TYPE_MASK = 0xF000;
  private static final int FIFO = 0x1000;
  private static final int CHARACTER_DEVICE = 0x2000;
  private static final int SOCKET = 0xC000;

  private final OutputStream stream;
  private final Writer writer;
  private final Kind kind;
  private boolean readerLeft;

  public Output(OutputStream stream, Kind kind) {
    this.writer = new BufferedWriter(new OutputStreamWriter(stream, UTF_8), 1 << 16);
    this.stream = stream;
    this.kind = kind;
  }

  public static Output standard() {
    return new Output(new FileOutputStream(FileDescriptor.out), kindOf("/dev/stdout"));
  }

  public boolean isTerminal() {
    return kind == Kind.TERMINAL;
  }

  /** Whether there is no point in printing more. */
  public boolean readerLeft() {
    return readerLeft;
  }

  public void line(String text) {
    attempt(() -> writer.append(text).append('\n'));
  }

  @Override
  public void write(char[] text, int offset, int length) {
    attempt(() -> writer.write(text, offset, length));
  }

  /** The first bytes of the array, which are UTF-8. */
  public void bytes(byte[] utf8, int length) {
    flush();
    attempt(() -> stream.write(utf8, 0, length));
  }

  @Override
  public void flush() {
    attempt(writer::flush);
  }

  /** Flushes, and leaves the stream open. */
  @Override
  public void close() {
    flush();
  }

  private void attempt(Write write) {
    if (readerLeft) {
      return;
    }
    try {
      write.run();
    } catch (IOException e) {
      readerLeft = true;
      if (kind != Kind.PIPE) {
        throw new UncheckedIOException("The output could not be written", e);
      }
    }
  }

  /** Goes by the file's type, since the text of a failed write depends on the locale. */
  public static Kind kindOf(String device) {
    try {
      return switch ((int) Files.getAttribute(Path.of(device), "unix:mode") & TYPE_MASK) {
        case FIFO, SOCKET -> Kind.PIPE;
        case CHARACTER_DEVICE -> Kind.TERMINAL;
        default -> Kind.FILE;
      };
    } catch (IOException | UnsupportedOperationException e) {
      return Kind.FILE;
    }
  }

  private interface Write {
    void run() throws IOException;
  }
}

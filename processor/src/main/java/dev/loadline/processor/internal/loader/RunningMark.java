package dev.loadline.processor.internal.loader;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A file that names the command being run. It outlives a crash, so that the next start can tell the
 * operator which command to skip; the stored token may stand many commands before that one.
 */
final class RunningMark implements AutoCloseable {

  private static final int WIDTH = 32;

  private final RandomAccessFile file;
  private final Optional<StreamPosition> leftBehind;

  RunningMark(Path path) {
    try {
      file = new RandomAccessFile(path.toFile(), "rw");
      String text = Optional.ofNullable(file.readLine()).orElse("").strip();
      leftBehind = Optional.of(text).filter(StreamPosition::isPosition).map(StreamPosition::parse);
    } catch (IOException e) {
      throw new UncheckedIOException("Could not open " + path, e);
    }
  }

  /** The command that was running when the last process died. */
  Optional<StreamPosition> leftBehind() {
    return leftBehind;
  }

  void set(StreamPosition position) {
    write(position.toString());
  }

  void clear() {
    write("");
  }

  private void write(String text) {
    try {
      file.seek(0);
      file.write((text + " ".repeat(WIDTH - text.length())).getBytes(US_ASCII));
    } catch (IOException e) {
      throw new UncheckedIOException("Could not note which command is running", e);
    }
  }

  @Override
  public void close() {
    try (file) {
      clear();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

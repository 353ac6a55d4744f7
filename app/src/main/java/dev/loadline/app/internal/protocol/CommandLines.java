package dev.loadline.app.internal.protocol;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** Commands, one a line, as the bytes that they are. Blank lines are passed over. */
public final class CommandLines {

  /** A line is larger than {@link Protocol#MAX_COMMAND_BYTES}. */
  public static final class TooLongException extends IOException {

    private static final long serialVersionUID = 1;

    private TooLongException(long line) {
      super(
          "Line %s is over a command's limit of %s MiB."
              .formatted(line, Protocol.MAX_COMMAND_BYTES >> 20));
    }
  }

  private final InputStream input;
  private final byte[] buffer = new byte[1 << 16];
  private int start;
  private int end;
  private long lineNumber;

  public CommandLines(InputStream input) {
    this.input = input;
  }

  /** Waits for the next command; empty at the end of the input. */
  public Optional<byte[]> next() throws IOException {
    while (fill()) {
      byte[] line = readLine();
      for (byte b : line) {
        if (!isSpace(b)) {
          return Optional.of(line);
        }
      }
    }
    return Optional.empty();
  }

  /** Whether more than blank lines has arrived, so that {@link #next} is worth its wait. */
  public boolean hasMoreAtHand() throws IOException {
    for (int i = start; i < end; i++) {
      if (!isSpace(buffer[i])) {
        return true;
      }
    }
    return input.available() > 0;
  }

  /** The line of the last command, counted from 1. */
  public long lineNumber() {
    return lineNumber;
  }

  private byte[] readLine() throws IOException {
    lineNumber++;
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    boolean ended = false;
    while (!ended && fill()) {
      int stop = start;
      while (stop < end && buffer[stop] != '\n') {
        stop++;
      }
      line.write(buffer, start, stop - start);
      if (line.size() > Protocol.MAX_COMMAND_BYTES) {
        throw new TooLongException(lineNumber);
      }
      ended = stop < end;
      start = ended ? stop + 1 : stop;
    }
    return line.toByteArray();
  }

  private boolean fill() throws IOException {
    if (start == end) {
      start = 0;
      end = Math.max(0, input.read(buffer));
    }
    return start < end;
  }

  private static boolean isSpace(byte b) {
    return b == ' ' || b == '\t' || b == '\r' || b == '\n';
  }
}

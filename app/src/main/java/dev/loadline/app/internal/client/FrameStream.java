package dev.loadline.app.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.app.internal.protocol.FileFrames;
import java.io.IOException;
import java.io.InputStream;

/** A query's rows as the node has written them in a file. It fails as a {@link RowStream} does. */
public final class FrameStream implements RowAnswer {

  private final FileFrames.Reader frames;
  private final Runnable disconnect;
  private long rowsRead;

  FrameStream(InputStream body, Runnable disconnect) {
    frames = new FileFrames.Reader(body);
    this.disconnect = disconnect;
  }

  /** Reads the next piece; false after the last. */
  public boolean next() {
    int rows;
    try {
      rows = frames.next();
    } catch (IOException e) {
      throw RowAnswer.brokeOff(rowsRead, e);
    }
    if (rows != FileFrames.LAST) {
      rowsRead += rows;
    } else if (frames.length() > 0) {
      throw new QueryFailedException(
          new String(frames.bytes(), 0, frames.length(), UTF_8), rowsRead);
    }
    return rows != FileFrames.LAST;
  }

  public byte[] bytes() {
    return frames.bytes();
  }

  public int length() {
    return frames.length();
  }

  @Override
  public void close() {
    disconnect.run();
  }
}

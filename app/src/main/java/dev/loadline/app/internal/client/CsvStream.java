package dev.loadline.app.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.app.internal.protocol.CsvFrames;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.ObjIntConsumer;

/** A query's rows as the node has written them in CSV. It fails as a {@link RowStream} does. */
public final class CsvStream implements RowAnswer {

  private final CsvFrames.Reader frames;
  private final Runnable disconnect;
  private long rowsRead;

  CsvStream(InputStream body, Runnable disconnect) {
    frames = new CsvFrames.Reader(body);
    this.disconnect = disconnect;
  }

  /** Hands over the next whole lines, as an array and a length; false after the last. */
  public boolean next(ObjIntConsumer<byte[]> lines) {
    int rows;
    try {
      rows = frames.next();
    } catch (IOException e) {
      throw RowAnswer.brokeOff(rowsRead, e);
    }
    if (rows != CsvFrames.LAST) {
      rowsRead += rows;
      lines.accept(frames.bytes(), frames.length());
    } else if (frames.length() > 0) {
      throw new QueryFailedException(
          new String(frames.bytes(), 0, frames.length(), UTF_8), rowsRead);
    }
    return rows != CsvFrames.LAST;
  }

  @Override
  public void close() {
    disconnect.run();
  }
}

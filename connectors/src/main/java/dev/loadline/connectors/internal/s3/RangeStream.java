package dev.loadline.connectors.internal.s3;

import dev.loadline.processor.internal.storage.FileStamp;
import dev.loadline.processor.internal.storage.ObjectPath;
import dev.loadline.processor.internal.storage.RequestQueue;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Future;

/**
 * One version of an object, from ranges that are fetched side by side. It starts with one small
 * range, and asks for more the further it is read, so a look at the start costs little. It holds 20
 * MiB at most.
 */
final class RangeStream extends InputStream {
  private static final int FIRST_BYTES = 256 << 10;
  private static final int RANGE_BYTES = 4 << 20;
  private static final int MOST_AHEAD = 4;

  private final S3Requests requests;
  private final ObjectPath file;
  private final FileStamp version;
  private final Deque<Future<ByteBuffer>> ahead = new ArrayDeque<>();
  private ByteBuffer current = ByteBuffer.allocate(0);
  private long asked;
  private int taken;

  RangeStream(S3Requests requests, ObjectPath file, FileStamp version, long from) {
    this.requests = requests;
    this.file = file;
    this.version = version;
    asked = from;
  }

  @Override
  public int read() throws IOException {
    return advance() ? current.get() & 0xFF : -1;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    if (length == 0) {
      return 0;
    }
    if (!advance()) {
      return -1;
    }
    int count = Math.min(length, current.remaining());
    current.get(into, offset, count);
    return count;
  }

  /** Above 0 until the end, since decoders of joined members take 0 for that. */
  @Override
  public int available() {
    return Math.max(current.remaining(), asked < version.size() || !ahead.isEmpty() ? 1 : 0);
  }

  @Override
  public void close() {
    ahead.forEach(range -> range.cancel(true));
  }

  /** A range that has failed stays first in line, so that no later read skips it. */
  private boolean advance() throws IOException {
    if (current.hasRemaining()) {
      return true;
    }
    byte[] spare = current.array();
    current = ByteBuffer.allocate(0);
    while (asked < version.size() && ahead.size() <= Math.min(MOST_AHEAD, 2 * taken)) {
      long from = asked;
      int length = (int) Math.min(taken == 0 ? FIRST_BYTES : RANGE_BYTES, version.size() - from);
      byte[] bytes = spare.length >= length ? spare : new byte[length];
      spare = current.array();
      ahead.add(
          RequestThreads.start(
              () -> {
                requests.get(file, version, from, bytes, length);
                return ByteBuffer.wrap(bytes, 0, length);
              }));
      asked += length;
    }
    if (ahead.isEmpty()) {
      return false;
    }
    current = RequestQueue.await(ahead.getFirst());
    ahead.removeFirst();
    taken++;
    return true;
  }
}

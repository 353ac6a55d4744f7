package dev.loadline.connectors.internal.files;

import dev.loadline.processor.internal.storage.Storage;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/**
 * Fetches the starts of the next few objects while one is read, so that many small ones do not each
 * wait for a request. Local files need none.
 */
final class Prefetch implements AutoCloseable {
  static final Future<byte[]> NOTHING = CompletableFuture.completedFuture(new byte[0]);

  private static final int OBJECTS = 8;
  private static final int START_BYTES = 256 << 10;

  private final Iterator<FoundFile> coming;
  private final Deque<Future<byte[]>> ahead = new ArrayDeque<>();

  /** The files are asked for in this order. */
  Prefetch(List<FoundFile> files) {
    coming = files.stream().filter(file -> !file.isLocal()).iterator();
  }

  /** As many of the file's first bytes as it has fetched. */
  Future<byte[]> startOf(FoundFile file) {
    if (file.isLocal()) {
      return NOTHING;
    }
    while (coming.hasNext() && ahead.size() <= OBJECTS) {
      FoundFile next = coming.next();
      ahead.add(
          Storage.of(next.location())
              .start(
                  () -> {
                    try (InputStream bytes = next.open(0)) {
                      return bytes.readNBytes((int) Math.min(START_BYTES, next.stamp().size()));
                    }
                  }));
    }
    return ahead.removeFirst();
  }

  @Override
  public void close() {
    ahead.forEach(start -> start.cancel(true));
  }
}

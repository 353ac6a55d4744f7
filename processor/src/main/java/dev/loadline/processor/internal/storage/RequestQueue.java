package dev.loadline.processor.internal.storage;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/**
 * Keeps a few requests to an object store under way, and hands over their results in order. On a
 * file system each runs at once. For one thread.
 */
public final class RequestQueue<T> implements AutoCloseable {
  private static final int MOST_UNDER_WAY = 6;

  private final Path place;
  private final Consumer<T> results;
  private final Deque<Future<T>> underWay = new ArrayDeque<>();

  public RequestQueue(Path place, Consumer<T> results) {
    this.place = place;
    this.results = results;
  }

  /** An interruption gives the request up. */
  public static <T> T await(Future<T> request) throws IOException {
    try {
      return request.get();
    } catch (InterruptedException e) {
      request.cancel(true);
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the request was given up");
    } catch (ExecutionException e) {
      switch (e.getCause()) {
        case IOException failed -> throw failed;
        case RuntimeException failed -> throw failed;
        case Error fatal -> throw fatal;
        case null, default -> throw new IllegalStateException(e.getCause());
      }
    }
  }

  /** It may throw an earlier request's failure. */
  public void add(Callable<T> request) throws IOException {
    underWay.add(Storage.of(place).start(request));
    takeUntil(Storage.isLocal(place) ? 0 : MOST_UNDER_WAY - 1);
  }

  public void finish() throws IOException {
    takeUntil(0);
  }

  /** Waits for what a failure has left under way, so that nothing is written afterwards. */
  @Override
  public void close() {
    while (!underWay.isEmpty()) {
      try {
        await(underWay.removeFirst());
      } catch (IOException | RuntimeException later) {
        // The first failure is on its way to the caller.
      }
    }
  }

  private void takeUntil(int left) throws IOException {
    while (underWay.size() > left) {
      results.accept(await(underWay.removeFirst()));
    }
  }
}

package dev.loadline.connectors.internal.s3;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Runs requests on virtual threads, whose sockets an interruption closes. */
public final class RequestThreads {
  private RequestThreads() {}

  public static <T> Future<T> start(Callable<T> request) {
    FutureTask<T> task = new FutureTask<>(request);
    Thread.ofVirtual().name("s3").start(task);
    return task;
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
        case Error fatal -> throw fatal;
        case null, default -> throw new IllegalStateException(e.getCause());
      }
    }
  }
}

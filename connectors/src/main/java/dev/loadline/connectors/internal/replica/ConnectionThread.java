package dev.loadline.connectors.internal.replica;

import dev.loadline.connectors.internal.jdbc.WriteConnection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** A thread that works on one connection, in order. After a failure it does nothing more. */
final class ConnectionThread {
  private static final int MOST_WAITING = 4;

  private final WriteConnection writeConnection;
  private final Runnable onFailure;
  private final ExecutorService thread;
  private final Semaphore room = new Semaphore(MOST_WAITING);
  private CompletableFuture<Void> last = CompletableFuture.completedFuture(null);
  private volatile boolean abandoned;

  /** Takes over the link. */
  ConnectionThread(WriteConnection writeConnection, String name, Runnable onFailure) {
    this.writeConnection = writeConnection;
    this.onFailure = onFailure;
    thread = Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().name(name).factory());
  }

  /** Waits while the thread is too far behind, and throws if earlier work has failed. */
  CompletableFuture<Void> submit(Consumer<WriteConnection> work) {
    try {
      room.acquire();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ReplicaException("The wait for the database was interrupted.");
    }
    requireSound();
    last = last.thenRunAsync(() -> run(work), thread);
    var unused = last.whenComplete((done, failure) -> ended(failure == null));
    return last;
  }

  void requireSound() {
    if (last.isCompletedExceptionally()) {
      Throwable failure = last.exceptionNow();
      throw failure instanceof RuntimeException own ? own : new CompletionException(failure);
    }
  }

  /** Completes when the work is done or has failed, and the connection is closed. */
  CompletableFuture<Void> finish() {
    return last.handleAsync(
        (done, failure) -> {
          thread.shutdown();
          writeConnection.close();
          return null;
        },
        thread);
  }

  /** Drops the work that has not begun. */
  void abandon() {
    abandoned = true;
  }

  private void run(Consumer<WriteConnection> work) {
    if (abandoned) {
      throw new ReplicaException("The segment was released.");
    }
    work.accept(writeConnection);
  }

  private void ended(boolean well) {
    room.release();
    if (!well) {
      onFailure.run();
    }
  }
}

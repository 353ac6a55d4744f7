package dev.loadline.store.internal.parallel;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** Work that is done once, by the first thread to come to it. */
public final class PoolTask<R> implements Runnable {
  private final Supplier<R> work;
  private final AtomicBoolean begun = new AtomicBoolean();
  private final CompletableFuture<R> done = new CompletableFuture<>();

  public PoolTask(Supplier<R> work) {
    this.work = work;
  }

  /** Returns at once if another thread has begun the work. */
  @Override
  public void run() {
    if (begun.compareAndSet(false, true)) {
      try {
        done.complete(work.get());
      } catch (RuntimeException | Error thrown) {
        done.completeExceptionally(thrown);
      }
    }
  }

  /** Does the work, or waits for the thread that does. Throws what the work threw. */
  public R result() {
    run();
    Throwable thrown = done.handle((result, failure) -> failure).join();
    if (thrown instanceof Error error) {
      throw error;
    }
    if (thrown instanceof RuntimeException failure) {
      throw failure;
    }
    return done.join();
  }

  /** Waits for the end of work that has begun. */
  public void awaitInterruptibly() throws InterruptedException {
    try {
      done.get();
    } catch (ExecutionException | CancellationException forResultToThrow) {
      // It has ended.
    }
  }

  public boolean isDone() {
    return done.isDone();
  }

  /** Keeps the work from beginning, or else waits for its end. */
  public void cancel() {
    if (begun.compareAndSet(false, true)) {
      done.cancel(false);
    }
    await();
  }

  void await() {
    done.handle((result, failure) -> true).join();
  }
}

package dev.loadline.bench.soak;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Does all waiting, so that the first failure on any thread ends the waits of every other. */
final class Referee {

  /** The longest that anything may take, on a busy machine and across faults. */
  static final Duration PATIENCE = Duration.ofMinutes(3);

  private static final Duration POLL = Duration.ofMillis(100);

  /** What a thread does again and again. It returns how long to rest before the next time. */
  interface Turn {
    Duration take() throws Exception;
  }

  /** A thread that takes turns. */
  final class Loop {
    private final CountDownLatch ending = new CountDownLatch(1);
    private final Thread thread;

    private Loop(String name, Turn turn) {
      thread = Thread.ofPlatform().daemon().name(name).start(() -> run(turn));
    }

    /** Lets it finish its turn. */
    void end() throws InterruptedException {
      ending.countDown();
      thread.join();
      pause(Duration.ZERO);
    }

    private void run(Turn turn) {
      try {
        Duration rest = Duration.ZERO;
        while (!ending.await(rest.toMillis(), TimeUnit.MILLISECONDS)) {
          rest = turn.take();
        }
      } catch (Exception | Error e) {
        fail(e instanceof Violation known ? known : new Violation(name() + " failed: " + e));
      }
    }

    private static String name() {
      return Thread.currentThread().getName();
    }
  }

  private final CompletableFuture<Violation> first = new CompletableFuture<>();
  private final CountDownLatch failed = new CountDownLatch(1);

  Loop repeat(String name, Turn turn) {
    return new Loop(name, turn);
  }

  void fail(Violation violation) {
    first.complete(violation);
    failed.countDown();
  }

  void pause(Duration time) throws InterruptedException {
    if (failed.await(time.toMillis(), TimeUnit.MILLISECONDS)) {
      throw first.join();
    }
  }

  /** Waits for what the words name, such as "node a to be ready". */
  void await(String what, Callable<Boolean> condition) throws Exception {
    long start = System.nanoTime();
    while (!condition.call()) {
      Violation.require(
          System.nanoTime() - start < PATIENCE.toNanos(),
          "The soak waited %s minutes for %s.",
          PATIENCE.toMinutes(),
          what);
      pause(POLL);
    }
  }
}

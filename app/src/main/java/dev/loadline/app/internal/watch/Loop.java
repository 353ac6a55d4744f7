package dev.loadline.app.internal.watch;

import dev.loadline.store.internal.value.Names;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread that repeats one turn. It is never interrupted, which could cut a file's move short. */
final class Loop {
  private static final Logger LOG = LoggerFactory.getLogger(Loop.class);
  private static final Duration STOP_LIMIT = Duration.ofSeconds(5);
  private static final Duration HANG_LIMIT = Duration.ofMinutes(5);

  /** Some work, and a short wait if there is no more. */
  interface Turn {
    void run() throws InterruptedException;
  }

  private final String name;
  private final Thread thread;
  private volatile boolean stopping;
  private volatile long turnBeganNanos = System.nanoTime();
  private volatile @Nullable String death;

  Loop(String name, Turn turn, AutoCloseable resources) {
    this.name = name;
    thread = Thread.ofPlatform().daemon().name("loadline-watch").start(() -> run(turn, resources));
  }

  boolean isAlive() {
    return death == null;
  }

  Optional<String> trouble() {
    if (death == null && System.nanoTime() - turnBeganNanos > HANG_LIMIT.toNanos()) {
      return Optional.of(
          "%s has been at one step for over %s minutes. See if its folders answer."
              .formatted(name, HANG_LIMIT.toMinutes()));
    }
    return Optional.ofNullable(death);
  }

  void requestStop() {
    stopping = true;
  }

  void awaitEnd() {
    try {
      if (!thread.join(STOP_LIMIT)) {
        LOG.warn("{} is still busy after {} s.", name, STOP_LIMIT.toSeconds());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void run(Turn turn, AutoCloseable resources) {
    try (resources) {
      while (!stopping) {
        turnBeganNanos = System.nanoTime();
        turn.run();
      }
    } catch (Throwable failure) {
      death =
          "%s has died of %s. Restart the node."
              .formatted(name, Names.printable(failure.toString()));
      LOG.error("{}", death, failure);
    }
  }
}

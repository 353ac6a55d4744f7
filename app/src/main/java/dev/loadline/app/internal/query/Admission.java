package dev.loadline.app.internal.query;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Room for a limited number of requests. A client may pause for as long as there is room. When
 * there is none, the one that has kept its request waiting for longest loses it to the newcomer.
 */
public final class Admission {

  /** Who waits for an answer. Any thread may call it. */
  public interface Client {

    /** For how long its request has been waiting for it to read or to write. */
    Duration stalledFor();

    /** Cuts it off if it has left, or is overdue. */
    void check();

    /** Drops its connection, which ends its request. */
    void cutOff();
  }

  /** Room that a request holds. */
  public interface Place extends AutoCloseable {
    @Override
    void close();
  }

  private static final Duration LONGEST_STALL = Duration.ofSeconds(3);

  /** Also the time that a request which was cut off gets to give its permits back. */
  private static final Duration PAUSE = Duration.ofMillis(250);

  private final Semaphore free;

  private final Set<Client> holders = ConcurrentHashMap.newKeySet();

  public Admission(int count) {
    free = new Semaphore(count, true);
  }

  /** Takes this many permits; empty once the patience is used up. */
  public Optional<Place> enter(Client client, int count, Duration patience) {
    if (!acquire(count, patience)) {
      return Optional.empty();
    }
    holders.add(client);
    return Optional.of(
        () -> {
          holders.remove(client);
          free.release(count);
        });
  }

  int free() {
    return free.availablePermits();
  }

  public void checkHolders() {
    holders.forEach(Client::check);
  }

  private boolean acquire(int count, Duration patience) {
    long start = System.nanoTime();
    try {
      long pause = 0;
      while (!free.tryAcquire(count, pause, TimeUnit.NANOSECONDS)) {
        long left = patience.toNanos() - (System.nanoTime() - start);
        pause = cutOffLongestStalled() ? PAUSE.toNanos() : Math.min(left, PAUSE.toNanos());
        if (pause <= 0) {
          return false;
        }
      }
      return true;
    } catch (InterruptedException clientLeft) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private boolean cutOffLongestStalled() {
    Client stalled =
        holders.stream()
            .map(holder -> Map.entry(holder, holder.stalledFor()))
            .filter(stall -> stall.getValue().compareTo(LONGEST_STALL) >= 0)
            .max(Map.Entry.comparingByValue())
            .map(Map.Entry::getKey)
            .orElse(null);
    if (stalled == null) {
      return false;
    }
    stalled.cutOff();
    holders.remove(stalled);
    return true;
  }
}

package dev.loadline.app.internal.reads;

import dev.loadline.processor.internal.read.SegmentQuery;
import dev.loadline.processor.internal.read.SegmentView;
import dev.loadline.store.internal.StoreException;
import dev.loadline.store.internal.query.Summarizer;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/**
 * The snapshots that this node holds for other nodes' reads. A snapshot keeps old rows on disk, and
 * its reader may die, so they are bounded in number and time. Thread-safe.
 */
public final class HeldSnapshots {

  static final int MOST = 4096;

  /** Longer than a client may pause between two rows. */
  static final Duration IDLE_LIMIT = Duration.ofMinutes(11);

  private record Held(SegmentView view, Instant lastUsed) {}

  private final InstantSource clock;
  private final Summarizer sql;
  private final Map<String, Held> byId = new HashMap<>();

  HeldSnapshots(InstantSource clock, Summarizer sql) {
    this.sql = sql;
    this.clock = clock;
  }

  /**
   * Takes over the view, and gives it an id.
   *
   * @throws SegmentMiss if too many are held
   */
  public synchronized String hold(SegmentView view) {
    if (byId.size() == MOST) {
      view.close();
      throw SegmentMiss.forNow(
          "its node holds " + MOST + " snapshots for others, which is the limit");
    }
    String id = UUID.randomUUID().toString();
    byId.put(id, new Held(view, clock.instant()));
    return id;
  }

  /**
   * Answers a {@link SegmentQuery}.
   *
   * @throws SegmentMiss if the snapshot has gone
   */
  public byte[] answer(String id, byte[] question) {
    SegmentView view = use(id);
    try {
      return SegmentQuery.serve(question, view.snapshot(), view.catalog(), sql);
    } catch (StoreException e) {
      throw SegmentMiss.forNow(
          "its store was closed or failed during the read (" + e.getMessage() + ")");
    }
  }

  public synchronized void release(String id) {
    Held held = byId.remove(id);
    if (held != null) {
      held.view.close();
    }
  }

  synchronized void releaseIdle() {
    Instant cutOff = clock.instant().minus(IDLE_LIMIT);
    byId.entrySet().stream()
        .filter(held -> held.getValue().lastUsed.isBefore(cutOff))
        .map(Map.Entry::getKey)
        .toList()
        .forEach(this::release);
  }

  private synchronized SegmentView use(String id) {
    Held held = byId.computeIfPresent(id, (key, old) -> new Held(old.view, clock.instant()));
    if (held == null) {
      throw SegmentMiss.forNow(
          "its snapshot has gone, since its node restarted or the read paused for %s minutes"
              .formatted(IDLE_LIMIT.toMinutes()));
    }
    return held.view;
  }
}

package dev.loadline.processor.internal.changes;

import dev.loadline.processor.internal.recovery.Past;
import dev.loadline.processor.internal.recovery.SegmentStores;
import dev.loadline.processor.internal.replay.Point;
import dev.loadline.processor.projection.ChangeEvent;
import dev.loadline.processor.projection.OperationEnded;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The segments' operations as one stream: each whole, and the earliest at hand first. */
public final class Changes implements AutoCloseable {
  private final List<SegmentChanges> segments = new ArrayList<>();
  private final boolean follows;
  private @Nullable SegmentChanges open;

  /**
   * Reads the journal up to the point.
   *
   * @param from null for all that the journal still has
   * @param follows whether to go on past the journal's present end
   * @throws IllegalArgumentException if the journal no longer reaches back to the point
   */
  public Changes(SegmentStores stores, int count, @Nullable Point from, boolean follows) {
    this.follows = follows;
    try {
      for (int segment = 0; segment < count; segment++) {
        try (Past past = stores.past(segment)) {
          segments.add(new SegmentChanges(segment, past, from));
        }
      }
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  /** Empty at the journal's end, which is never inside an operation. */
  public Optional<ChangeEvent> next() {
    SegmentChanges from = open == null ? earliest() : open;
    if (from == null) {
      return Optional.empty();
    }
    ChangeEvent event = from.take();
    open = event instanceof OperationEnded ? null : from;
    return Optional.of(event);
  }

  /** Waits for no longer than the limit, and less if an event may be at hand. */
  public void await(Duration limit) {
    segments.forEach(segment -> segment.await(limit.dividedBy(segments.size())));
  }

  @Override
  public void close() {
    segments.forEach(SegmentChanges::close);
  }

  private @Nullable SegmentChanges earliest() {
    SegmentChanges earliest = null;
    Instant time = Instant.MAX;
    for (SegmentChanges segment : segments) {
      Optional<Instant> next = segment.peek(follows).map(event -> event.operation().time());
      if (next.isPresent() && next.get().isBefore(time)) {
        earliest = segment;
        time = next.get();
      }
    }
    return earliest;
  }
}

package dev.loadline.processor.internal.changes;

import dev.loadline.processor.internal.feed.FeedPorts;
import dev.loadline.processor.internal.feed.Origin;
import dev.loadline.processor.internal.feed.Origins;
import dev.loadline.processor.internal.journal.Place;
import dev.loadline.processor.internal.recovery.Past;
import dev.loadline.processor.internal.recovery.TemporaryStore;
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
   * @param from empty for all that the journal still has
   * @param follows whether to go on past the journal's present end
   * @throws IllegalArgumentException as {@link Origins#find} does
   */
  public Changes(FeedPorts ports, Optional<Origins.Wanted> from, boolean follows) {
    this.follows = follows;
    Optional<List<Origins.Found>> found = from.map(point -> Origins.find(point, ports));
    try {
      for (int segment = 0; segment < ports.loader().workers().size(); segment++) {
        try (Past past = ports.loader().stores().past(segment)) {
          Origins.Found start = found.isPresent() ? found.get().get(segment) : oldest(past);
          segments.add(new SegmentChanges(segment, past, start, ports.scratches()));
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

  private static Origins.Found oldest(Past past) {
    try (TemporaryStore oldest = past.openOldest()) {
      Place place = oldest.store().place();
      return new Origins.Found(
          new Origin.Entry(place, place.entry()), oldest.store().schema().catalog());
    }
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

package dev.loadline.processor.internal.projection.changes;

import dev.loadline.processor.internal.history.recovery.RetainedHistory;
import dev.loadline.processor.internal.history.recovery.TemporaryStore;
import dev.loadline.processor.internal.journal.JournalPosition;
import dev.loadline.processor.internal.projection.FeedPorts;
import dev.loadline.processor.internal.projection.ProjectionStart;
import dev.loadline.processor.internal.projection.StartPointSearch;
import dev.loadline.processor.projection.ChangeEvent;
import dev.loadline.processor.projection.OperationEnded;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The segments' operations as one stream: each whole, and the earliest at hand first. */
public final class MergedChanges implements AutoCloseable {
  private final List<SegmentChanges> segments = new ArrayList<>();
  private final boolean follows;
  private @Nullable SegmentChanges open;
  private final SortedSet<Instant> starts = new TreeSet<>();

  /**
   * Reads the journal up to the point.
   *
   * @param from empty for all that the journal still has
   * @param follows whether to go on past the journal's present end
   * @throws IllegalArgumentException as {@link StartPointSearch#find} does
   */
  public MergedChanges(FeedPorts ports, Optional<StartPointSearch.Wanted> from, boolean follows) {
    this.follows = follows;
    Optional<List<StartPointSearch.Found>> found =
        from.map(point -> StartPointSearch.find(point, ports));
    try {
      for (int segment = 0; segment < ports.loader().workers().size(); segment++) {
        try (RetainedHistory past = ports.loader().stores().past(segment)) {
          StartPointSearch.Found start =
              found.isPresent() ? found.get().get(segment) : oldest(past);
          if (found.isEmpty() && !past.isWhole()) {
            past.snapshots().stream()
                .filter(snapshot -> snapshot.place().equals(start.entry().commit()))
                .forEach(snapshot -> starts.add(snapshot.taken()));
          }
          segments.add(new SegmentChanges(segment, past, start, ports.scratches()));
        }
      }
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  /** If it starts where the journal has been trimmed, the time before which changes are missing. */
  public Optional<Instant> trimmedBefore() {
    return starts.reversed().stream().findFirst();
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

  private static StartPointSearch.Found oldest(RetainedHistory past) {
    try (TemporaryStore oldest = past.openOldest()) {
      JournalPosition place = oldest.store().place();
      return new StartPointSearch.Found(
          new ProjectionStart.Entry(place, place.entry()), oldest.store().schema().catalog());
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

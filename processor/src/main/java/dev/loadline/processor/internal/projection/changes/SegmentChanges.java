package dev.loadline.processor.internal.projection.changes;

import dev.loadline.processor.internal.history.recovery.RetainedHistory;
import dev.loadline.processor.internal.history.recovery.TemporaryStore;
import dev.loadline.processor.internal.history.snapshot.SnapshotException;
import dev.loadline.processor.internal.history.snapshot.StoredSnapshot;
import dev.loadline.processor.internal.journal.JournalPosition;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.processor.internal.port.JournalTail;
import dev.loadline.processor.internal.projection.ChangeReader;
import dev.loadline.processor.internal.projection.ResumePoint;
import dev.loadline.processor.internal.projection.StartPointSearch;
import dev.loadline.processor.projection.ChangeEvent;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.layer.Scratch;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One segment's events from a point on. The node need not own the segment. */
final class SegmentChanges implements AutoCloseable {
  private final JournalTail tail;
  private final ChangeReader reader;

  /** The journal's end when this was opened. */
  private final long end;

  private @Nullable ChangeEvent upcoming;

  SegmentChanges(
      int segment, RetainedHistory past, StartPointSearch.Found from, Supplier<Scratch> scratches) {
    JournalPosition commit = from.entry().commit();
    Catalog catalog = Objects.requireNonNullElseGet(from.catalog(), () -> catalogAt(commit, past));
    tail = past.follow(commit);
    end = commit.offset() + tail.lag();
    ResumePoint start = ResumePoint.at(commit, from.entry().number());
    reader = new ChangeReader(segment, tail, start, catalog, scratches);
  }

  /** The next event, which stays the next. It waits only for what was there at the opening. */
  Optional<ChangeEvent> peek(boolean pastTheEnd) {
    while (upcoming == null && (pastTheEnd || reader.bookmark().commit().offset() < end)) {
      upcoming = reader.next().orElse(null);
      if (upcoming == null && !tail.hasNext()) {
        break;
      }
    }
    return Optional.ofNullable(upcoming);
  }

  /** The event that {@link #peek} gave, or the next of an operation that has begun. */
  ChangeEvent take() {
    ChangeEvent event = Objects.requireNonNullElseGet(upcoming, () -> reader.next().orElseThrow());
    upcoming = null;
    return event;
  }

  void await(Duration limit) {
    tail.await(limit);
  }

  @Override
  public void close() {
    reader.close();
  }

  /** Or a newer one. */
  private static Catalog catalogAt(JournalPosition commit, RetainedHistory past) {
    try {
      for (StoredSnapshot snapshot : past.snapshots().reversed()) {
        if (snapshot.place().entry() <= commit.entry()) {
          // A search that has passed no schema began at this snapshot, or before it.
          return SegmentStore.schemaIn(snapshot.partitions()).catalog();
        }
      }
    } catch (SnapshotException damaged) {
      // Another one may do.
    }
    try (TemporaryStore state = past.openNewest(any -> true).orElseGet(past::openOldest)) {
      state.foldUpTo(commit.entry());
      return state.store().schema().catalog();
    }
  }
}

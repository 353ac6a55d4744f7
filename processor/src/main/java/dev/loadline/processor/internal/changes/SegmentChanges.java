package dev.loadline.processor.internal.changes;

import dev.loadline.checkpoint.StreamToken;
import dev.loadline.processor.internal.feed.Bookmark;
import dev.loadline.processor.internal.feed.ChangeReader;
import dev.loadline.processor.internal.fold.SegmentStore;
import dev.loadline.processor.internal.journal.Commit;
import dev.loadline.processor.internal.journal.CommitReader;
import dev.loadline.processor.internal.journal.JournalEntry;
import dev.loadline.processor.internal.journal.Place;
import dev.loadline.processor.internal.json.OutcomeJson;
import dev.loadline.processor.internal.port.JournalTail;
import dev.loadline.processor.internal.recovery.Past;
import dev.loadline.processor.internal.recovery.TemporaryStore;
import dev.loadline.processor.internal.replay.Point;
import dev.loadline.processor.projection.ChangeEvent;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.layer.Scratch;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One segment's events from a point on. The node need not own the segment: the schema and the
 * scratch space come from a temporary store.
 */
final class SegmentChanges implements AutoCloseable {
  private record Start(Bookmark bookmark, Catalog catalog) {}

  private final TemporaryStore earlier;
  private final JournalTail tail;
  private final ChangeReader reader;

  /** The journal's end when this was opened. */
  private final long end;

  private @Nullable ChangeEvent upcoming;

  /** Without a point, it starts at the earliest state that is left. */
  SegmentChanges(int segment, Past past, @Nullable Point from) {
    earlier = from == null ? past.openOldest() : stateBefore(from, past, segment);
    try {
      Start start = find(from == null ? new Point.Start() : from, past, earlier.store());
      tail = past.follow(start.bookmark().commit());
      end = start.bookmark().commit().offset() + tail.lag();
      reader =
          new ChangeReader(
              segment, tail, start.bookmark(), start.catalog(), earlier.store()::scratch);
    } catch (RuntimeException | Error e) {
      earlier.close();
      throw e;
    }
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
    try (earlier) {
      reader.close();
    }
  }

  private static TemporaryStore stateBefore(Point from, Past past, int segment) {
    return past.openNewest(snapshot -> !from.precedes(snapshot.token(), snapshot.taken()))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "Segment %s's journal has been trimmed, and no longer reaches back to that point. Choose a later one, or none for all that is left."
                        .formatted(segment)));
  }

  /** Just after the last answer before the point. */
  private static Start find(Point from, Past past, SegmentStore store) {
    Start start =
        new Start(Bookmark.at(store.place(), store.place().entry()), store.schema().catalog());
    Catalog catalog = start.catalog();
    try (JournalTail records = past.follow(store.place())) {
      for (CommitReader commits = new CommitReader(records, store.place()); commits.hasNext(); ) {
        Place before = commits.place();
        try (Scratch scratch = store.scratch()) {
          Commit commit = commits.next(scratch);
          for (JournalEntry entry : commit.entries()) {
            switch (entry) {
              case JournalEntry.SchemaChange change -> catalog = change.schema().catalog();
              case JournalEntry.Answer answer -> {
                String token = OutcomeJson.read(answer.outcome()).token();
                if (from.precedes(StreamToken.parse(token), answer.time())) {
                  return start;
                }
                start = new Start(Bookmark.at(before, entry.sequence() + 1), catalog);
              }
            }
          }
        }
      }
    }
    return start;
  }
}

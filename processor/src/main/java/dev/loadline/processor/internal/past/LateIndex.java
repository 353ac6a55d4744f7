package dev.loadline.processor.internal.past;

import dev.loadline.processor.internal.history.recovery.CommitSeeker;
import dev.loadline.processor.internal.history.recovery.RetainedHistory;
import dev.loadline.processor.internal.history.recovery.TemporaryStore;
import dev.loadline.processor.internal.journal.JournalPosition;
import dev.loadline.processor.internal.journal.fold.Notes;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.store.internal.rocks.Snapshot;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The {@link JournalIndex} of the commits that a store of format 1 had folded, which kept none. It
 * is made from the journal when a read first needs it, and lasts until the node stops. Thread-safe.
 */
final class LateIndex implements AutoCloseable {
  private volatile @Nullable TemporaryStore notes;
  private JournalPosition start = JournalPosition.START;
  private JournalPosition end = JournalPosition.START;

  /** Notes for at least the commits from the place up to the entry. */
  synchronized Notes covering(
      JournalPosition from, long upTo, RetainedHistory history, Supplier<CommitSeeker> seekers) {
    if (notes == null || from.entry() < start.entry() || from.entry() > end.entry()) {
      notes = Objects.requireNonNullElseGet(notes, history::openBlank);
      start = from;
      end = from;
    }
    SegmentStore store = notes.store();
    if (end.entry() < upTo) {
      try (CommitSeeker commits = seekers.get()) {
        while (end.entry() < upTo) {
          end = commits.read(end, (commit, scratch) -> store.index(commit, end));
        }
      }
    }
    return (first, after, limit) -> {
      try (Snapshot now = store.snapshot()) {
        return now.notes(first, after, limit);
      }
    };
  }

  @Override
  public void close() {
    Optional.ofNullable(notes).ifPresent(TemporaryStore::close);
  }
}

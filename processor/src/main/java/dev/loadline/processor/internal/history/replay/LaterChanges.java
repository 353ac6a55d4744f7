package dev.loadline.processor.internal.history.replay;

import dev.loadline.processor.internal.journal.JournalEntry;
import dev.loadline.processor.internal.journal.fold.FoldPosition;
import dev.loadline.processor.internal.journal.fold.IndexedCommit;
import dev.loadline.processor.internal.journal.fold.JournalIndex;
import dev.loadline.store.internal.codec.Partition;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * What the store's index says of the answers after a point. It may name more than they changed, and
 * never less.
 *
 * @param firstEntry no earlier answer comes after the point
 */
record LaterChanges(long firstEntry, Set<Partition> partitions) {

  /**
   * Empty if the index does not reach so far.
   *
   * @param origin an entry that comes before the point
   */
  static Optional<LaterChanges> after(
      JournalPoint point, long origin, JournalIndex index, AnswerHistory history) {
    long end = history.store().place().entry();
    long first = point.firstAnswerAfter(origin, index).orElse(end);
    if (index.start().orElse(end) > first
        || history.store().folded().map(FoldPosition::oldestKept).orElse(0L)
            > Math.max(1, origin)) {
      return Optional.empty();
    }
    Set<Partition> partitions = new TreeSet<>();
    for (long entry = first; entry < end; ) {
      IndexedCommit commit = index.commitFrom(entry).orElse(null);
      if (commit == null || commit.place().entry() > entry) {
        return Optional.empty();
      }
      partitions.addAll(commit.partitions());
      entry = commit.end() + 1;
    }
    for (JournalEntry entry : history.unconfirmed()) {
      if (entry instanceof JournalEntry.Answer answer) {
        answer.changes().forEach(change -> partitions.add(change.partition()));
      }
    }
    return Optional.of(new LaterChanges(first, partitions));
  }
}

package dev.loadline.processor.internal.journal.fold;

import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.rocks.MetadataEntry;
import dev.loadline.store.internal.rocks.Snapshot;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One fold's share of forgetting. It passes over commits that undo no longer reaches and whose ids
 * have expired, in order. A commit's answers go once each partition that it loaded rows into has
 * been replaced or unloaded by a commit that was passed too.
 */
final class OutcomeSweep {
  private final StoredAnswers answers;
  private final JournalIndex index;
  private final List<MetadataEntry> changes;

  /** What this sweep has changed, which its snapshot does not show. */
  private final Map<Long, IndexedCommit> released = new HashMap<>();

  private final Map<Partition, Long> clearedBefore = new HashMap<>();
  private long budget;

  /** It looks at about {@code budget} notes, and adds what is to change to the list. */
  OutcomeSweep(Snapshot store, long budget, List<MetadataEntry> changes) {
    answers = new StoredAnswers(store);
    index = new JournalIndex(store::notes);
    this.budget = budget;
    this.changes = changes;
  }

  /** Goes on from an entry, and gives the first one that it has not passed. */
  long run(long from, long journalStart, Instant cutOff) {
    long next = from;
    while (budget > 0) {
      IndexedCommit commit = index.commitFrom(next).orElse(null);
      if (commit == null
          || commit.place().offset() >= journalStart
          || !answers.areBefore(commit.place().entry(), commit.end(), cutOff)
          || !pass(commit)) {
        break;
      }
      next = commit.end() + 1;
      budget -= next - commit.place().entry();
    }
    return next;
  }

  /** False if the budget ends first. What it has done by then is not done again. */
  private boolean pass(IndexedCommit commit) {
    for (Partition partition : commit.partitions()) {
      for (PartitionTouch own : kept(partition, commit.end(), commit.end() + 1, 1)) {
        if (own.lastDrop() >= 0 && !releaseBefore(partition, commit.end())) {
          return false;
        }
        if (!own.loads() && kept(partition, 0, commit.end(), 1).isEmpty()) {
          remove(partition, own);
        }
      }
    }
    index.forgetJoints(commit.place().entry(), commit.end() + 1, changes);
    forgetUnlessHeld(commit);
    return true;
  }

  private boolean releaseBefore(Partition partition, long commitEnd) {
    int most = (int) Math.max(1, budget);
    List<PartitionTouch> earlier = kept(partition, 0, commitEnd, most);
    for (PartitionTouch touch : earlier) {
      remove(partition, touch);
      if (touch.loads()) {
        IndexedCommit commit =
            Optional.ofNullable(released.get(touch.commitEnd()))
                .or(() -> index.commitFrom(touch.commitEnd()))
                .orElseThrow()
                .released();
        released.put(commit.end(), commit);
        changes.add(commit.note());
        forgetUnlessHeld(commit);
        budget -= commit.end() - commit.place().entry();
      }
      if (--budget <= 0) {
        return false;
      }
    }
    return true;
  }

  private void forgetUnlessHeld(IndexedCommit commit) {
    if (commit.holds() == 0) {
      answers.forget(commit.place().entry(), commit.end(), changes);
      changes.add(new MetadataEntry(commit.note().key(), null));
    }
  }

  /** A partition's touches go oldest first. */
  private void remove(Partition partition, PartitionTouch touch) {
    changes.add(new MetadataEntry(JournalIndex.touchKey(partition, touch.commitEnd()), null));
    clearedBefore.put(partition, touch.commitEnd() + 1);
  }

  private List<PartitionTouch> kept(Partition partition, long from, long to, int limit) {
    long first = Math.max(from, clearedBefore.getOrDefault(partition, 0L));
    return first >= to
        ? List.of()
        : index
            .notes()
            .scan(
                JournalIndex.touchKey(partition, first),
                JournalIndex.touchKey(partition, to),
                limit)
            .stream()
            .map(PartitionTouch::of)
            .toList();
  }
}

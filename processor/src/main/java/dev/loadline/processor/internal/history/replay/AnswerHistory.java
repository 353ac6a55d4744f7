package dev.loadline.processor.internal.history.replay;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.command.json.OutcomeJson;
import dev.loadline.processor.internal.history.recovery.RetainedHistory;
import dev.loadline.processor.internal.journal.JournalEntry;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.processor.internal.journal.fold.StoredAnswers;
import dev.loadline.store.internal.rocks.Snapshot;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * All that a claimed segment has answered.
 *
 * @param past opens its snapshots and its journal
 * @param store has folded that journal to its end
 * @param unconfirmed the entries after that end, which await their commit
 */
public record AnswerHistory(
    Supplier<RetainedHistory> past, SegmentStore store, List<JournalEntry> unconfirmed) {

  /** Where the command stands that the id's kept answer is to. */
  Optional<StreamPosition> positionOf(String id) {
    return unconfirmedAnswerTo(id)
        .or(() -> keptAnswerTo(id))
        .map(outcome -> StreamPosition.parse(OutcomeJson.read(outcome).position()));
  }

  /** Empty if the entry is no answer, or is not kept. */
  Optional<Outcome> outcomeAt(long entry, Snapshot stored) {
    long pending = entry - store.place().entry();
    if (pending < 0) {
      return new StoredAnswers(stored).at(entry).map(kept -> OutcomeJson.read(kept.outcome()));
    }
    return unconfirmed.get((int) pending) instanceof JournalEntry.Answer answer
        ? Optional.of(OutcomeJson.read(answer.outcome()))
        : Optional.empty();
  }

  private Optional<byte[]> unconfirmedAnswerTo(String id) {
    for (JournalEntry entry : unconfirmed.reversed()) {
      if (entry instanceof JournalEntry.Answer answer
          && answer.id().equals(id)
          && answer.idUse() != JournalEntry.IdUse.NONE) {
        return Optional.of(answer.outcome());
      }
    }
    return Optional.empty();
  }

  private Optional<byte[]> keptAnswerTo(String id) {
    try (Snapshot now = store.snapshot()) {
      return new StoredAnswers(now).find(id).map(StoredAnswers.Kept::outcome);
    }
  }
}

package dev.loadline.processor.internal.history;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.command.json.OutcomeJson;
import dev.loadline.processor.internal.command.json.Outcomes;
import dev.loadline.processor.internal.journal.fold.FoldPosition;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.processor.internal.journal.fold.StoredAnswers;
import dev.loadline.store.internal.rocks.Snapshot;
import java.util.ArrayList;
import java.util.List;

/**
 * Some of one segment's kept answers, newest first.
 *
 * @param token how far the segment has answered
 */
public record HistoryExcerpt(StreamToken token, List<HistoryExcerpt.Item> items) {
  /** The most answers in one. */
  public static final int SIZE = 200;

  /** An outcome as it was published, and the number of its journal entry. */
  public record Item(long entry, Outcome outcome) {}

  /** Gives excerpts of any segment. */
  public interface Source {
    HistoryExcerpt read(int segment, long beforeEntry);
  }

  /** The last answers before the entry with this number. */
  public static HistoryExcerpt of(Snapshot segment, long beforeEntry) {
    FoldPosition folded = SegmentStore.foldedIn(segment).orElse(null);
    if (folded == null) {
      return new HistoryExcerpt(StreamToken.START, List.of());
    }
    StoredAnswers history = new StoredAnswers(segment);
    List<Item> items = new ArrayList<>();
    for (var answer = history.before(beforeEntry);
        answer.isPresent() && items.size() < SIZE;
        answer = history.before(answer.get().entry())) {
      items.add(
          new Item(
              answer.get().entry(),
              Outcomes.capped(OutcomeJson.read(answer.get().kept().outcome()))));
    }
    return new HistoryExcerpt(folded.token(), items);
  }
}

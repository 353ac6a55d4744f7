package dev.loadline.processor.internal.history;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.fold.Folded;
import dev.loadline.processor.internal.fold.History;
import dev.loadline.processor.internal.fold.SegmentStore;
import dev.loadline.processor.internal.json.OutcomeJson;
import dev.loadline.processor.internal.json.Outcomes;
import dev.loadline.store.internal.rocks.Snapshot;
import java.util.ArrayList;
import java.util.List;

/**
 * Some of one segment's kept answers, newest first.
 *
 * @param token how far the segment has answered
 */
public record Excerpt(StreamToken token, List<Excerpt.Item> items) {
  /** The most answers in one. */
  public static final int SIZE = 200;

  /** An outcome as it was published, and the number of its journal entry. */
  public record Item(long entry, Outcome outcome) {}

  /** Gives excerpts of any segment. */
  public interface Source {
    Excerpt read(int segment, long beforeEntry);
  }

  /** The last answers before the entry with this number. */
  public static Excerpt of(Snapshot segment, long beforeEntry) {
    Folded folded = SegmentStore.foldedIn(segment).orElse(null);
    if (folded == null) {
      return new Excerpt(StreamToken.START, List.of());
    }
    History history = new History(segment);
    List<Item> items = new ArrayList<>();
    for (long entry = Math.clamp(beforeEntry, 0L, folded.place().entry()) - 1;
        entry >= folded.oldestKept() && items.size() < SIZE;
        entry--) {
      History.Kept kept = history.at(entry).orElse(null);
      if (kept != null) {
        items.add(new Item(entry, Outcomes.capped(OutcomeJson.read(kept.outcome()))));
      }
    }
    return new Excerpt(folded.token(), items);
  }
}

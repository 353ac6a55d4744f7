package dev.loadline.processor.internal.read;

import dev.loadline.processor.internal.command.json.OutcomeJson;
import dev.loadline.processor.internal.command.json.Outcomes;
import dev.loadline.processor.internal.journal.BinaryFields;
import dev.loadline.processor.internal.journal.fold.FoldPosition;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.processor.internal.journal.fold.StoredAnswers;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.rocks.Snapshot;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.OptionalLong;

/**
 * Is the table as it was before an entry of the segment's journal? If so, the answer is the number
 * of the next entry. A past that is forgotten, or too long to look through, counts as a change.
 *
 * @param entry or {@link #NOW}
 */
public record UnchangedQuery(String table, long entry) implements SegmentQuery<OptionalLong> {

  public static final long NOW = Long.MAX_VALUE;

  static final String KIND = "unchanged";

  private static final int MOST_ENTRIES = 100_000;

  static UnchangedQuery read(DataInputStream in) throws IOException {
    return new UnchangedQuery(BinaryFields.readText(in), in.readLong());
  }

  @Override
  public OptionalLong answer(Snapshot snapshot, Catalog catalog) {
    FoldPosition folded = SegmentStore.foldedIn(snapshot).orElse(null);
    long next = folded == null ? 0 : folded.place().entry();
    if (entry == NOW || entry == next) {
      return OptionalLong.of(next);
    }
    if (folded == null
        || entry > next
        || entry < Math.max(folded.oldestKept(), next - MOST_ENTRIES)) {
      return OptionalLong.empty();
    }
    StoredAnswers history = new StoredAnswers(snapshot);
    for (long each = entry; each < next; each++) {
      if (history
          .at(each)
          .filter(
              kept ->
                  Outcomes.mayHaveChanged(
                      OutcomeJson.read(kept.outcome()), catalog.layout(table).table()))
          .isPresent()) {
        return OptionalLong.empty();
      }
    }
    return OptionalLong.of(next);
  }

  @Override
  public void write(DataOutputStream out, Catalog catalog) throws IOException {
    BinaryFields.writeText(out, KIND);
    BinaryFields.writeText(out, table);
    out.writeLong(entry);
  }

  @Override
  public void writeAnswer(DataOutputStream out, OptionalLong answer) throws IOException {
    out.writeLong(answer.orElse(-1));
  }

  @Override
  public OptionalLong readAnswer(DataInputStream in) throws IOException {
    long next = in.readLong();
    return next < 0 ? OptionalLong.empty() : OptionalLong.of(next);
  }
}

package dev.loadline.processor.internal.journal;

import dev.loadline.store.internal.layer.SortedRun;
import dev.loadline.store.internal.view.Change;
import java.time.Instant;
import java.util.List;
import java.util.SortedMap;
import java.util.stream.Stream;

/** One thing that happened to a segment. Entries are numbered from 0, with no gap. */
public sealed interface JournalEntry {

  long sequence();

  /**
   * The schema that the entries after it are written in.
   *
   * @param restated for the change feed, the rows of each table that begins to publish, by its id
   */
  record SchemaChange(long sequence, Schema schema, SortedMap<Integer, SortedRun> restated)
      implements JournalEntry {}

  /**
   * One command's answer and effect.
   *
   * @param fingerprint of the command's body, if it has used up its id
   * @param outcome whole, as JSON; it holds the operation's type, topics, scope and token
   * @param steps none, unless the operation committed
   * @param uncommitted for a dry run with {@code showDiff}, one step with its net changes
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Answer(
      long sequence,
      String id,
      IdUse idUse,
      String fingerprint,
      Instant time,
      byte[] outcome,
      List<Step> steps,
      List<Step> uncommitted)
      implements JournalEntry {
    public Answer(
        long sequence,
        String id,
        IdUse idUse,
        String fingerprint,
        Instant time,
        byte[] outcome,
        List<Step> steps) {
      this(sequence, id, idUse, fingerprint, time, outcome, steps, List.of());
    }

    /** Its changes to rows, in order. */
    public Stream<Change> changes() {
      return steps.stream().flatMap(step -> step.changes().stream()).map(Step.Applied::change);
    }
  }

  /** What an answer means for its id, with the byte that stands for it in the journal. */
  enum IdUse {
    /** The id is taken: it is not run again. */
    USED_UP('C'),
    /** The id's newest answer, which a later command may replace. */
    LATEST('L'),
    /** The id keeps the answer that it had. */
    NONE('N');

    final char code;

    IdUse(char code) {
      this.code = code;
    }
  }
}

package dev.loadline.processor.internal.past;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.command.json.OutcomeJson;
import dev.loadline.processor.internal.history.replay.JournalPoint;
import dev.loadline.processor.internal.history.snapshot.StoredSnapshot;
import dev.loadline.processor.internal.journal.ImportedAnswers;
import dev.loadline.processor.internal.journal.fold.FoldPosition;
import dev.loadline.processor.internal.journal.fold.JournalIndex;
import dev.loadline.processor.internal.journal.fold.StoredAnswers;
import dev.loadline.processor.internal.port.StreamIdentity;
import dev.loadline.processor.internal.projection.StartPointSearch;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Finds a point among one segment's answers, by halving. It agrees with a restore's walk. */
final class PointSearch {
  private final SegmentPast past;
  private final JournalPoint point;

  PointSearch(SegmentPast past, JournalPoint point) {
    this.past = past;
    this.point = point;
  }

  /**
   * The entry after the last answer before the point.
   *
   * @throws IllegalArgumentException if the point is out of reach or ambiguous
   */
  long entry() {
    List<SegmentPast.Origin> origins = past.origins();
    SegmentPast.Origin origin =
        origins.stream().filter(this::isBefore).findFirst().orElseThrow(() -> outOfReach(origins));
    long low = origin.place().entry();
    long high = past.end();
    JournalIndex index = past.indexFrom(low);
    requireSameStream(origin, index);
    if (point instanceof JournalPoint.Time) {
      // A joint command has the coordinator's time, so all segments put it on the same side.
      Function<Long, Optional<StoredAnswers.Numbered>> joints =
          from -> index.jointFrom(from).flatMap(index::answerFrom);
      low = afterLastBefore(low, high, joints);
      high = index.jointFrom(low).orElse(high);
    }
    long entry = afterLastBefore(low, high, index::answerFrom);
    if (entry > low
        && point instanceof JournalPoint.Time(Instant at)
        && index
            .answerFrom(entry - 1)
            .filter(last -> !last.kept().time().isBefore(at))
            .isPresent()) {
      throw beforeTheImport();
    }
    return entry;
  }

  static IllegalArgumentException beforeTheImport() {
    return new IllegalArgumentException(
        "That point lies before the import of this dataset, which brought its history but no earlier rows. The oldest point is start, which has the rows as they were imported.");
  }

  private long afterLastBefore(
      long from, long to, Function<Long, Optional<StoredAnswers.Numbered>> next) {
    long found = from;
    for (long high = to; found < high; ) {
      long middle = (found + high) >>> 1;
      long end = high;
      StoredAnswers.Numbered answer =
          next.apply(middle).filter(each -> each.entry() < end).orElse(null);
      if (answer == null || comesAfter(answer.kept())) {
        high = middle;
      } else {
        found = answer.entry() + 1;
      }
    }
    return found;
  }

  private boolean comesAfter(StoredAnswers.Kept answer) {
    Outcome outcome = OutcomeJson.read(answer.outcome());
    return ImportedAnswers.numberOf(outcome).isEmpty()
        && point.precedes(StreamToken.parse(outcome.token()), answer.time());
  }

  private boolean isBefore(SegmentPast.Origin origin) {
    StoredSnapshot snapshot = origin.snapshot();
    return snapshot == null || !point.precedes(snapshot.token(), snapshot.taken());
  }

  private void requireSameStream(SegmentPast.Origin origin, JournalIndex index) {
    StreamIdentity commands = past.folded().map(FoldPosition::commands).orElse(null);
    StoredSnapshot snapshot = origin.snapshot();
    if (point instanceof JournalPoint.Before
        && commands != null
        && ((snapshot != null && snapshot.isOfAnotherThan(commands))
            || index
                .commitFrom(origin.place().entry())
                .filter(first -> !first.isOf(commands))
                .isPresent())) {
      throw StartPointSearch.ambiguous();
    }
  }

  static IllegalArgumentException outOfReach(List<SegmentPast.Origin> origins) {
    StoredSnapshot oldest = origins.isEmpty() ? null : origins.getLast().snapshot();
    return new IllegalArgumentException(
        oldest == null
            ? "The past is out of reach, since the journal has been trimmed and this node finds no snapshot that it goes on from. Give all nodes the same snapshots.folder, or bring that back from a backup."
            : "That point is out of reach, since the journal has been trimmed. The oldest snapshot has the token %s, and was taken at %s. Choose that token, or a later point."
                .formatted(oldest.token(), oldest.taken()));
  }
}

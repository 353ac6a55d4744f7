package dev.loadline.processor.internal.history.replay;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.internal.journal.ImportedAnswers;
import dev.loadline.processor.internal.operation.OperationResult;
import dev.loadline.processor.internal.operation.SegmentContext;
import dev.loadline.store.internal.transaction.StoreTransaction;
import dev.loadline.store.internal.value.Names;
import java.time.Instant;
import java.util.List;

/**
 * A replay or a restore as it reaches a segment.
 *
 * @param parts how many segments answer it
 * @param token the segment's, just after it
 */
public record RewindCommand(
    Command command, String id, int parts, StreamToken token, Instant time) {

  /**
   * Throws a {@link LoadException} for the command's faults, and anything else for the machine's.
   */
  public OperationResult run(
      SegmentContext segmentContext, AnswerHistory history, StoreTransaction present) {
    // Both put rows back that no trigger sees, and a replay fires them on other tables.
    segmentContext.triggerMemory().forget();
    try {
      return command.operation() == OperationType.REPLAY
          ? Replay.run(segmentContext, this, history, present)
          : Restore.run(segmentContext, this, history, present);
    } finally {
      segmentContext.triggerMemory().forget();
    }
  }

  /** The point as it was written. */
  String pointText() {
    return command.point().orElseThrow();
  }

  boolean namesAnId() {
    return JournalPoint.parse(pointText()).isEmpty();
  }

  /** The point, or a {@link LoadException}. All segments that answer come to the same one. */
  JournalPoint point(AnswerHistory history) {
    if (!namesAnId()
        && JournalPoint.couldBeAnId(pointText())
        && history.positionOf(pointText()).isPresent()) {
      throw new LoadException(ErrorCode.BAD_POINT, JournalPoint.ambiguity(pointText()));
    }
    JournalPoint point = JournalPoint.parse(pointText()).orElseGet(() -> beforeCommand(history));
    if (point instanceof JournalPoint.Time(Instant at) && at.isAfter(time)) {
      throw refusal(
          "lies in the future, since it is now " + time, "Check the time and its offset.");
    }
    if (point instanceof JournalPoint.Before(List<StreamPosition> next)
        && next.getFirst().partition() == ImportedAnswers.PARTITION) {
      throw beforeTheImport();
    }
    if (point.isAheadOf(token)) {
      throw refusal(
          "lies in the future, since the token is now " + token,
          "Take a position or a token from loadline history.");
    }
    return point;
  }

  LoadException beforeTheImport() {
    return refusal(
        "lies before the import of this dataset, which brought its history but no earlier rows",
        "The oldest point is start, which has the rows as they were imported.");
  }

  LoadException refusal(String fact, String nextStep) {
    return new LoadException(
        ErrorCode.BAD_POINT,
        "The point %s %s. Nothing was changed. %s"
            .formatted(Names.quote(pointText()), fact, nextStep));
  }

  private JournalPoint beforeCommand(AnswerHistory history) {
    if (parts > 1) {
      throw refusal(
          "is no token or time, and the %s segments that answer cannot agree on an id"
              .formatted(parts),
          "Give the command's position, which loadline history shows, or use the command line, which looks it up.");
    }
    return history
        .positionOf(pointText())
        .map(position -> new JournalPoint.Before(List.of(position)))
        .orElseThrow(
            () ->
                refusal(
                    "is not the id of a command that this segment remembers",
                    "Give an id, a position or a token from loadline history, a time such as 2026-01-05T18:00:00Z, or start."));
  }
}

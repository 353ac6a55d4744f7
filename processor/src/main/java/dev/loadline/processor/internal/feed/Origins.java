package dev.loadline.processor.internal.feed;

import dev.loadline.checkpoint.StreamPosition;
import dev.loadline.checkpoint.StreamToken;
import dev.loadline.processor.internal.journal.Boundary;
import dev.loadline.processor.internal.journal.Commit;
import dev.loadline.processor.internal.journal.CommitReader;
import dev.loadline.processor.internal.journal.JournalEntry;
import dev.loadline.processor.internal.journal.Place;
import dev.loadline.processor.internal.json.OutcomeJson;
import dev.loadline.processor.internal.port.Journal;
import dev.loadline.processor.internal.port.JournalTail;
import dev.loadline.processor.internal.replay.Point;
import dev.loadline.store.internal.layer.Scratch;
import java.util.List;
import java.util.function.Supplier;

/** Finds where in a segment's journal a point lies, by reading the journal up to it. */
public record Origins(Journal journal, Supplier<Scratch> scratches) {

  /**
   * A point after every answer is the journal's end.
   *
   * @throws IllegalArgumentException if the point is ahead, or may lie in what has been trimmed
   */
  public Origin at(Point point, int segment) {
    long oldest = journal.oldest(segment);
    if (point instanceof Point.Start) {
      requireReached(oldest == 0, segment);
      return new Origin.Empty();
    }
    Place start = oldest == 0 ? Place.START : firstPlace(segment, oldest);
    try (JournalTail records = journal.follow(segment, start.offset())) {
      return search(point, new CommitReader(records, start), segment, oldest == 0);
    }
  }

  /** {@code reached} is whether something before the point is known to be in the journal. */
  private Origin search(Point point, CommitReader commits, int segment, boolean reached) {
    StreamToken newest = StreamToken.START;
    while (commits.hasNext()) {
      Place place = commits.place();
      try (Scratch scratch = scratches.get()) {
        Commit commit = commits.next(scratch);
        newest = commit.token();
        for (JournalEntry entry : commit.entries()) {
          if (entry instanceof JournalEntry.Answer answer) {
            StreamToken token = StreamToken.parse(OutcomeJson.read(answer.outcome()).token());
            if (point.precedes(token, answer.time())) {
              requireReached(reached, segment);
              return new Origin.Entry(place, answer.sequence());
            }
            reached = true;
          }
        }
      }
    }
    requireReached(reached, segment);
    requireNotAhead(point, newest, segment);
    return new Origin.Entry(commits.place(), commits.place().entry());
  }

  private Place firstPlace(int segment, long oldest) {
    try (JournalTail records = journal.follow(segment, oldest)) {
      requireReached(records.hasNext(), segment);
      return Boundary.before(records.next());
    }
  }

  /** A mistyped token would make a projection skip all that it has not yet handled. */
  private static void requireNotAhead(Point point, StreamToken newest, int segment) {
    if (point instanceof Point.Before(List<StreamPosition> next)
        && next.stream().anyMatch(at -> at.offset() > newest.nextOffset(at.partition()))) {
      throw new IllegalArgumentException(
          "That point lies in the future, since segment %s's token is %s. Nothing was reset. Take a position or a token from loadline history."
              .formatted(segment, newest));
    }
  }

  private static void requireReached(boolean reached, int segment) {
    if (!reached) {
      throw new IllegalArgumentException(
          "Segment %s's journal has been trimmed, and does not reach back to before that point. Nothing was reset. Choose a later point, or start from the current rows with --rows."
              .formatted(segment));
    }
  }
}

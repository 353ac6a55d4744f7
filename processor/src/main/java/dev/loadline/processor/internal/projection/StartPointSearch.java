package dev.loadline.processor.internal.projection;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.internal.command.json.OutcomeJson;
import dev.loadline.processor.internal.history.recovery.RetainedHistory;
import dev.loadline.processor.internal.history.replay.JournalPoint;
import dev.loadline.processor.internal.history.snapshot.StoredSnapshot;
import dev.loadline.processor.internal.journal.Commit;
import dev.loadline.processor.internal.journal.CommitBoundary;
import dev.loadline.processor.internal.journal.CommitReader;
import dev.loadline.processor.internal.journal.JournalEntry;
import dev.loadline.processor.internal.journal.JournalPosition;
import dev.loadline.processor.internal.journal.Schema;
import dev.loadline.processor.internal.journal.fold.FoldPosition;
import dev.loadline.processor.internal.journal.fold.IndexedCommit;
import dev.loadline.processor.internal.journal.fold.JournalIndex;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.processor.internal.journal.fold.StoredAnswers;
import dev.loadline.processor.internal.port.JournalTail;
import dev.loadline.processor.internal.port.StreamIdentity;
import dev.loadline.processor.internal.read.SegmentView;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.rocks.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One search for a point in the journal of every segment, whoever owns it. So all nodes come to the
 * same verdict. It reads on from the newest snapshot before the point, but unpacks none, or from
 * nearer by if this node has the segment's index.
 */
public final class StartPointSearch {
  /**
   * A point as it was asked for.
   *
   * @param id of the command that it stands before, if it was given so
   */
  public record Wanted(JournalPoint point, @Nullable String id) {}

  /**
   * Just after a segment's last answer before the point, so that a restatement behind that answer
   * is still to come.
   *
   * @param catalog at least as new as the entry's; null if the search passed no schema
   */
  public record Found(ProjectionStart.Entry entry, @Nullable Catalog catalog) {}

  private final FeedPorts ports;
  private final JournalPoint point;
  private final StreamIdentity commands;

  /** The id of each segment's first answer after the point. */
  private final List<String> nextIds = new ArrayList<>();

  /** One segment's token may trail the others', while it only skips their commands. */
  private StreamToken newest = StreamToken.START;

  private StartPointSearch(FeedPorts ports, JournalPoint point) {
    this.ports = ports;
    this.point = point;
    commands = ports.commands().identity();
  }

  /**
   * The point's place in each segment, in order.
   *
   * @throws IllegalArgumentException if it is ahead, is ambiguous, or may have been trimmed
   */
  public static List<Found> find(Wanted wanted, FeedPorts ports) {
    StartPointSearch search = new StartPointSearch(ports, wanted.point());
    List<Found> found = new ArrayList<>();
    for (int segment = 0; segment < ports.loader().workers().size(); segment++) {
      try (RetainedHistory past = ports.loader().stores().past(segment)) {
        found.add(search.in(segment, past));
      }
    }
    if (wanted.id() != null && !search.nextIds.contains(wanted.id())) {
      throw ambiguous();
    }
    if (search.nextIds.isEmpty() && search.point.isAheadOf(search.newest)) {
      throw inTheFuture(search.newest);
    }
    return found;
  }

  /** Where a projection that is reset to the point starts in each segment. Throws as above. */
  public static List<ProjectionStart> ofReset(Wanted wanted, FeedPorts ports) {
    return find(wanted, ports).stream()
        .<ProjectionStart>map(
            at ->
                wanted.point() instanceof JournalPoint.Start
                    ? new ProjectionStart.Empty()
                    : at.entry())
        .toList();
  }

  private Found in(int segment, RetainedHistory past) {
    List<StoredSnapshot> earlier =
        past.snapshots().stream().filter(s -> !point.precedes(s.token(), s.taken())).toList();
    // One that stands at the point itself may have passed a restatement.
    JournalPosition from =
        earlier.reversed().stream()
            .filter(
                snapshot -> point instanceof JournalPoint.Time || point.isAheadOf(snapshot.token()))
            .findFirst()
            .map(StoredSnapshot::place)
            .or(() -> past.isWhole() ? Optional.of(JournalPosition.START) : firstPlace(segment))
            .or(() -> earlier.stream().findFirst().map(StoredSnapshot::place))
            .orElseThrow(() -> trimmed(segment));
    earlier.stream()
        .filter(snapshot -> snapshot.place().equals(from))
        .forEach(snapshot -> newest = newest.upperBound(snapshot.token()));
    JournalPosition near = from;
    Optional<IndexedCommit> withSchema = Optional.empty();
    try (SegmentView own = ports.loader().peek(segment).orElse(null)) {
      if (own != null) {
        near = nearerThan(from, own.snapshot());
        withSchema =
            new JournalIndex(own.snapshot()::notes).lastWithSchema(from.entry(), near.entry());
      }
    }
    Found found;
    try (JournalTail records = past.follow(near)) {
      found = walk(new CommitReader(records, near));
    }
    if (found.catalog() == null && withSchema.isPresent()) {
      found = new Found(found.entry(), catalogIn(withSchema.get(), past));
    }
    if (!past.isWhole() && earlier.isEmpty() && found.entry().number() == from.entry()) {
      throw trimmed(segment);
    }
    return found;
  }

  /** The place of the commit with the last answer before the point, as far as the store knows. */
  private JournalPosition nearerThan(JournalPosition from, Snapshot store) {
    JournalIndex index = new JournalIndex(store::notes);
    FoldPosition folded = SegmentStore.foldedIn(store).orElse(null);
    if (folded == null
        || folded.oldestKept() > Math.max(1, from.entry())
        || index
            .commitFrom(from.entry())
            .filter(first -> first.place().entry() == from.entry() && first.isOf(commands))
            .isEmpty()) {
      return from;
    }
    long first = point.firstAnswerAfter(from.entry(), index).orElse(folded.place().entry());
    return new StoredAnswers(store)
        .before(first)
        .flatMap(last -> index.commitFrom(last.entry()))
        .map(IndexedCommit::place)
        .filter(place -> place.entry() > from.entry())
        .orElse(from);
  }

  /** That of the commit's last schema. */
  private @Nullable Catalog catalogIn(IndexedCommit indexed, RetainedHistory past) {
    Catalog catalog = null;
    try (JournalTail records = past.follow(indexed.place());
        Scratch scratch = ports.scratches().get()) {
      for (JournalEntry entry :
          new CommitReader(records, indexed.place()).next(scratch).entries()) {
        catalog =
            entry instanceof JournalEntry.SchemaChange change ? change.schema().catalog() : catalog;
      }
    }
    return catalog;
  }

  private Found walk(CommitReader commits) {
    ProjectionStart.Entry entry =
        new ProjectionStart.Entry(commits.place(), commits.place().entry());
    Catalog catalog = entry.number() == 0 ? Schema.NONE.catalog() : null;
    while (commits.hasNext()) {
      JournalPosition before = commits.place();
      try (Scratch scratch = ports.scratches().get()) {
        Commit commit = commits.next(scratch);
        if (point instanceof JournalPoint.Before && !commit.commands().equals(commands)) {
          throw ambiguous();
        }
        newest = newest.upperBound(commit.token());
        for (JournalEntry next : commit.entries()) {
          switch (next) {
            case JournalEntry.SchemaChange change -> catalog = change.schema().catalog();
            case JournalEntry.Answer answer -> {
              String token = OutcomeJson.read(answer.outcome()).token();
              if (point.precedes(StreamToken.parse(token), answer.time())) {
                nextIds.add(answer.id());
                return new Found(entry, catalog);
              }
              long after = answer.sequence() + 1;
              boolean endsCommit = after == commits.place().entry();
              entry = new ProjectionStart.Entry(endsCommit ? commits.place() : before, after);
            }
          }
        }
      }
    }
    return new Found(entry, catalog);
  }

  /** The journal may start before the oldest snapshot, where a projection still needs it. */
  private Optional<JournalPosition> firstPlace(int segment) {
    try (JournalTail records = ports.journal().follow(segment, ports.journal().oldest(segment))) {
      return records.hasNext()
          ? Optional.of(CommitBoundary.before(records.next()))
          : Optional.empty();
    }
  }

  public static IllegalArgumentException inTheFuture(StreamToken newest) {
    return new IllegalArgumentException(
        "That point lies in the future, since the token is now %s. Take a position or a token from loadline history."
            .formatted(newest));
  }

  public static IllegalArgumentException ambiguous() {
    return new IllegalArgumentException(
        "That point is ambiguous, since the command stream was recreated and its positions repeat. Give the time that loadline history shows.");
  }

  private static IllegalArgumentException trimmed(int segment) {
    return new IllegalArgumentException(
        "Segment %s's journal has been trimmed, and no longer reaches back to that point. Choose a later one."
            .formatted(segment));
  }
}

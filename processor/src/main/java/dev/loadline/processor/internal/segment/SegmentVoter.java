package dev.loadline.processor.internal.segment;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.internal.command.json.OutcomeJson;
import dev.loadline.processor.internal.command.json.Outcomes;
import dev.loadline.processor.internal.journal.Commit;
import dev.loadline.processor.internal.journal.CommitWriter;
import dev.loadline.processor.internal.journal.JournalEntry;
import dev.loadline.processor.internal.journal.JournalPosition;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.processor.internal.port.NodeClock;
import dev.loadline.processor.internal.port.PublishedOutcome;
import dev.loadline.processor.internal.vote.Ballot;
import dev.loadline.processor.internal.vote.Parcel;
import dev.loadline.processor.internal.vote.Vote;
import dev.loadline.processor.internal.vote.Votes;
import dev.loadline.store.internal.layer.Scratch;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One claim's voice in the vote log. For the worker's thread. */
final class SegmentVoter {

  private static final Duration PATIENCE = Duration.ofSeconds(60);

  /** The log is trimmed behind the votes, and a segment casts none on a command that has failed. */
  private static final int MOST_SILENT_COMMANDS = 256;

  private final Votes votes;
  private final Committer committer;
  private final int segment;

  /** The offset after this claim's last vote. */
  private long castUpTo;

  private long seen;
  private int silentCommands;

  SegmentVoter(Votes votes, Committer committer, int segment) {
    this.votes = votes;
    this.committer = committer;
    this.segment = segment;
  }

  /**
   * Takes back what an earlier claim has promised, unless all have agreed to it since. It then
   * commits that, from the rows that came with the vote.
   */
  void resume(StreamToken from) {
    SegmentStore store = committer.store();
    NodeClock clock = committer.ports().clock();
    votes.skipTrimmed();
    cast(from.nextOffset(0), new Vote.Reached(), Map.of());
    Instant deadline = clock.instant().plus(PATIENCE);
    while ((seen = votes.nextOffset()) < castUpTo) {
      if (clock.instant().isAfter(deadline)) {
        throw new SegmentFault(
            "The segment's own vote has not come back after %s s. Another producer may have left a transaction open on the votes' Kafka topic."
                .formatted(PATIENCE.toSeconds()));
      }
      await(PATIENCE);
    }
    votes
        .lastAgreedPartOf(segment)
        .filter(part -> part.yes().entry() == store.place().entry())
        .ifPresent(
            part -> {
              try (Scratch scratch = store.scratch()) {
                Parcel own = Objects.requireNonNull(part.parcels().get(segment));
                Commit commit = votes.read(own, part.yes().entry(), scratch);
                JournalEntry.Answer answer = (JournalEntry.Answer) commit.entries().getFirst();
                byte[] outcome =
                    Outcomes.published(OutcomeJson.read(answer.outcome()), answer.outcome());
                committer.commit(
                    commit.entries(),
                    List.of(new PublishedOutcome(answer.id(), outcome)),
                    commit.token().upperBound(from));
              }
            });
  }

  /** Empty until this claim's own votes have been counted. */
  Optional<Ballot> ballotOf(long command) {
    votes.readOn(seen, Duration.ZERO);
    seen = votes.nextOffset();
    return votes.ballotOf(command, castUpTo);
  }

  /** Waits for a vote that the last {@link #ballotOf} had not counted. It may return early. */
  void await(Duration limit) {
    votes.readOn(seen, limit);
  }

  /** What the coordinator has sent this segment: first that for all, and then any of its own. */
  List<Commit> shipments(Ballot.Open ballot, Scratch scratch) {
    Map<Integer, Parcel> parcels = ballot.coordinators().parcels();
    return Stream.of(Parcel.TO_ALL, segment)
        .filter(parcels::containsKey)
        .map(addressee -> votes.read(Objects.requireNonNull(parcels.get(addressee)), 0, scratch))
        .toList();
  }

  Commit commitOf(List<JournalEntry> entries, StreamToken token) {
    return committer.commitOf(entries, token);
  }

  /** The commits go by their addressee, which for the segment's prepared part is itself. */
  void cast(long command, Vote.Choice choice, Map<Integer, Commit> commits) {
    Map<Integer, CommitWriter> parcels = new TreeMap<>();
    commits.forEach(
        (addressee, commit) -> {
          long firstEntry = commit.entries().getFirst().sequence();
          parcels.put(addressee, new CommitWriter(commit, new JournalPosition(0, 0, firstEntry)));
        });
    castUpTo = Committer.endOf(votes.cast(committer.journal(), segment, command, choice, parcels));
    silentCommands = 0;
  }

  /** The segment has come to a joint command, and has committed all that it answered before. */
  void reach(long command, boolean coordinates) {
    if (++silentCommands > MOST_SILENT_COMMANDS) {
      cast(command, new Vote.Reached(), Map.of());
    }
    if (coordinates) {
      votes.trim();
    }
  }
}

package dev.loadline.processor.internal.vote;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.port.JournalRecord;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The fold of the vote log: the ballot of each joint command that a segment has yet to pass. It is
 * the same from any point to which the log may be {@link #neededFrom trimmed}. Not thread-safe.
 */
final class VoteCount {

  /** The rows that came with a vote start at {@code firstOffset}. */
  private record Place(long command, long firstOffset) {}

  private record Counted(Ballot ballot, long firstOffset) {}

  private final int segments;
  private final String stream;
  private final NavigableMap<Long, Counted> ballots = new TreeMap<>();
  private final Map<Integer, Place> newestVotes = new HashMap<>();

  /** By sender and addressee, the rows whose vote is still to come. */
  private final Map<Integer, Map<Integer, Parcel>> arriving = new HashMap<>();

  VoteCount(int segments, String stream) {
    this.segments = segments;
    this.stream = stream;
  }

  void add(JournalRecord record) {
    VoteCodec.rowsIn(record.bytes())
        .ifPresentOrElse(
            rows ->
                arriving
                    .computeIfAbsent(rows.sender(), sender -> new HashMap<>())
                    .computeIfAbsent(
                        rows.addressee(), to -> new Parcel(rows.sender(), to, record.offset()))
                    .add(new JournalRecord(record.offset(), rows.bytes())),
            () -> add(VoteCodec.read(record.bytes()), record.offset()));
  }

  /**
   * A segment that has gone past an undecided command took it for none of its own, under another
   * dataset, or knew it to have failed.
   */
  Ballot ballotOf(long command) {
    Counted counted = ballots.get(command);
    Ballot ballot = counted == null ? new Ballot.Unopened() : counted.ballot;
    if (ballot.isDecided() || newestVotes.values().stream().allMatch(at -> at.command <= command)) {
      return ballot;
    }
    return new Ballot.Refused(
        List.of(
            LoadError.of(
                ErrorCode.SEGMENTS_DISAGREE,
                "The dataset changed while this command waited, and a segment had passed it by then. Nothing was changed. Send it again.")));
  }

  /** The segment's part in the newest command that all have agreed to. */
  Optional<Ballot.Prepared> lastAgreedPartOf(int segment) {
    return ballots.reversed().values().stream()
        .flatMap(
            counted ->
                counted.ballot instanceof Ballot.Agreed agreed
                    ? Stream.ofNullable(agreed.parts().get(segment))
                    : Stream.empty())
        .findFirst();
  }

  /** No segment will ever need a record before this offset. */
  long neededFrom() {
    return newestVotes.size() < segments
        ? 0
        : LongStream.concat(
                ballots.values().stream().mapToLong(Counted::firstOffset),
                newestVotes.values().stream().mapToLong(Place::firstOffset))
            .min()
            .orElseThrow();
  }

  private void add(Vote vote, long offset) {
    Map<Integer, Parcel> parcels =
        Objects.requireNonNullElse(arriving.remove(vote.segment()), Map.of());
    if (!vote.stream().equals(stream)) {
      return;
    }
    long first = parcels.values().stream().mapToLong(Parcel::firstOffset).min().orElse(offset);
    if (vote.choice() instanceof Vote.Reached) {
      ballots.replaceAll((command, counted) -> without(vote.segment(), counted));
    } else {
      Counted before =
          ballots.getOrDefault(vote.command(), new Counted(new Ballot.Unopened(), first));
      if (!before.ballot.isDecided()) {
        Ballot after = after(before.ballot, vote, offset, parcels);
        ballots.put(vote.command(), new Counted(after, before.firstOffset));
      }
    }
    // A claim may start before commands that the segment had only skipped.
    newestVotes.merge(
        vote.segment(),
        new Place(vote.command(), first),
        (old, now) -> now.command < old.command ? old : now);
    if (newestVotes.size() == segments) {
      long passed = newestVotes.values().stream().mapToLong(Place::command).min().orElseThrow();
      ballots.headMap(passed).clear();
    }
  }

  private Ballot after(Ballot ballot, Vote vote, long offset, Map<Integer, Parcel> parcels) {
    return switch (vote.choice()) {
      case Vote.No(Outcome failure) -> new Ballot.Refused(failure.errors());
      case Vote.Yes yes when yes.attempt() == Vote.Yes.OPENS ->
          new Ballot.Open(
              offset,
              new LinkedHashMap<>(Map.of(vote.segment(), new Ballot.Prepared(yes, parcels))));
      case Vote.Yes yes
          when ballot instanceof Ballot.Open open && open.attempt() == yes.attempt() ->
          open.with(vote.segment(), new Ballot.Prepared(yes, parcels), segments);
      case Vote.Again(long attempt)
          when ballot instanceof Ballot.Open open && open.attempt() == attempt ->
          new Ballot.Unopened();
      default -> ballot;
    };
  }

  private static Counted without(int segment, Counted counted) {
    return counted.ballot instanceof Ballot.Open open && open.parts().containsKey(segment)
        ? new Counted(new Ballot.Unopened(), counted.firstOffset)
        : counted;
  }
}

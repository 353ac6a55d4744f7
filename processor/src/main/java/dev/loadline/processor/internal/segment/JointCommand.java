package dev.loadline.processor.internal.segment;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.command.json.CommandJson;
import dev.loadline.processor.internal.command.routing.RoutedCommand;
import dev.loadline.processor.internal.journal.Commit;
import dev.loadline.processor.internal.operation.OperationResult;
import dev.loadline.processor.internal.operation.SegmentActivity;
import dev.loadline.processor.internal.operation.SegmentContext;
import dev.loadline.processor.internal.operation.joint.CopyDigests;
import dev.loadline.processor.internal.operation.joint.JointPart;
import dev.loadline.processor.internal.operation.joint.ReceivedDeliveries;
import dev.loadline.processor.internal.operation.joint.SentDeliveries;
import dev.loadline.processor.internal.vote.Ballot;
import dev.loadline.processor.internal.vote.Parcel;
import dev.loadline.processor.internal.vote.Vote;
import dev.loadline.store.internal.value.Names;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One segment's way through the two-phase commit of a joint command. It runs its part, votes with
 * the result, and holds that back until all have voted. It never waits.
 */
final class JointCommand implements AutoCloseable {

  /** What {@link #advance} has come to. */
  enum Stage {
    WAITING,
    VOTED,
    /** The segment's answer is prepared, and is to be committed. */
    ANSWERED,
    /** The command has failed, which the coordinator alone says. */
    SKIPPED
  }

  /** An answer that is not yet the claim's to commit. */
  record Prepared(PendingCommit pending, Outcome outcome) {}

  private final LoaderClaim claim;
  private final SegmentVoter voter;
  private final CommandFaults faults;
  private final SegmentContext segmentContext;
  private final RoutedCommand command;
  private final StreamPosition position;
  private final StreamToken token;
  private final boolean coordinates;
  private @Nullable IncomingCommand outline;
  private @Nullable PendingCommit pending;
  private @Nullable Outcome outcome;

  /** {@code token} is the segment's, just after the command. */
  JointCommand(
      LoaderClaim claim,
      SegmentVoter voter,
      CommandFaults faults,
      RoutedCommand command,
      StreamToken token) {
    this.claim = claim;
    this.voter = voter;
    this.faults = faults;
    this.command = command;
    this.token = token;
    segmentContext = claim.segmentContext();
    position = command.record().position();
    coordinates = command.route().coordinator().orElseThrow() == segmentContext.segment();
  }

  /** Does what it can. All earlier answers must have been committed. */
  Stage advance() {
    if (position.partition() != 0) {
      return refuse(List.of(inNoCommonOrder()));
    }
    if (outline == null) {
      voter.reach(position.offset(), coordinates);
    }
    outline();
    return switch (voter.ballotOf(position.offset()).orElse(null)) {
      case null -> Stage.WAITING;
      case Ballot.Agreed ignored -> pending == null ? meetFence() : Stage.ANSWERED;
      case Ballot.Refused(List<LoadError> errors) ->
          // A vote has room for only some errors.
          refuse(outcome != null && outcome.failed() ? outcome.errors() : errors);
      case Ballot.Unopened() ->
          coordinates
              ? open()
              : awaitOthers("for segment " + command.route().coordinator().orElseThrow());
      case Ballot.Open open when open.parts().containsKey(segmentContext.segment()) ->
          awaitOthers(missingFrom(open));
      case Ballot.Open open -> join(open);
    };
  }

  /** Hands the answer over, once it is {@link Stage#ANSWERED}. */
  Prepared take() {
    Prepared taken = new Prepared(Objects.requireNonNull(pending), Objects.requireNonNull(outcome));
    pending = null;
    return taken;
  }

  StreamPosition position() {
    return position;
  }

  @Override
  public void close() {
    try (PendingCommit dropped = pending) {
      pending = null;
      outcome = null;
      segmentContext.activity().rest();
    }
  }

  /** Only a later claim can have agreed for the segment, so the fence ends this one at any vote. */
  private Stage meetFence() {
    voter.cast(position.offset(), new Vote.Reached(), Map.of());
    throw new SegmentFault(
        "The votes hold the segment's consent to the command at "
            + position
            + ", which it did not give.");
  }

  private Stage open() {
    long dataset = claim.versionCheck().currentNumber(0);
    SentDeliveries deliveries = new SentDeliveries(Parcel.TO_ALL);
    Instant time = segmentContext.clock().wall().truncatedTo(ChronoUnit.MICROS);
    PendingCommit begun = begin();
    Outcome own =
        run(
            IncomingCommand.of(command.record(), command.parts(), refusal())
                .in(new JointPart(time, deliveries, true)));
    return vote(
        Vote.Yes.OPENS, dataset, prepared -> deliveries.shipments(prepared, begun.schema(), own));
  }

  private Stage join(Ballot.Open ballot) {
    long theirs = ballot.coordinators().yes().dataset();
    if (claim.versionCheck().currentNumber(theirs) > theirs) {
      voter.cast(position.offset(), new Vote.Again(ballot.attempt()), Map.of());
      return Stage.VOTED;
    }
    if (!refusal().isEmpty()) {
      return object();
    }
    ReceivedDeliveries deliveries =
        new ReceivedDeliveries(voter.shipments(ballot, begin().transaction().scratch()));
    run(
        outline()
            .withFingerprint(deliveries.fingerprint())
            .in(new JointPart(deliveries.time(), deliveries, false)));
    return vote(ballot.attempt(), theirs, prepared -> Map.of());
  }

  private Stage vote(long attempt, long dataset, Function<Commit, Map<Integer, Commit>> shipments) {
    Outcome own = Objects.requireNonNull(outcome);
    PendingCommit part = Objects.requireNonNull(pending);
    if (own.failed()) {
      voter.cast(position.offset(), new Vote.No(own), Map.of());
      return Stage.VOTED;
    }
    Map<String, String> digests = new LinkedHashMap<>();
    digests.put("whether the command is a duplicate", String.valueOf(own.duplicate()));
    digests.put("how many joint commands came before", String.valueOf(part.store().jointCommits()));
    digests.putAll(CopyDigests.of(segmentContext.dataset(), own, part.transaction()));
    Commit prepared = voter.commitOf(part.entries(), token);
    Map<Integer, Commit> commits = new HashMap<>(shipments.apply(prepared));
    commits.put(segmentContext.segment(), prepared);
    long entry = part.entries().getFirst().sequence();
    voter.cast(position.offset(), new Vote.Yes(attempt, dataset, entry, digests), commits);
    return Stage.VOTED;
  }

  private Stage awaitOthers(String whom) {
    SegmentActivity activity = segmentContext.activity();
    if (activity.cancellation().isCancelled(position) || !refusal().isEmpty()) {
      return object();
    }
    if (activity.start().isEmpty()) {
      activity.begin(
          outline().id(),
          new SegmentActivity.Start(position, segmentContext.clock().instant()),
          token);
    }
    activity.enter(SegmentActivity.Phase.WAITING, whom);
    return Stage.WAITING;
  }

  /** Votes against a command that is refused or cancelled here. */
  private Stage object() {
    IncomingCommand alone = outline().refused(refusal());
    OperationResult result =
        refusal().isEmpty() ? CommandRunner.cancelled(alone) : OperationResult.failure(refusal());
    Outcome failure =
        new OutcomeMaker(segmentContext, alone, token)
            .outcome(segmentContext.clock().wall(), result);
    voter.cast(position.offset(), new Vote.No(failure), Map.of());
    return Stage.VOTED;
  }

  private Stage refuse(List<LoadError> errors) {
    if (!coordinates) {
      return Stage.SKIPPED;
    }
    begin();
    run(outline().refused(errors));
    return Stage.ANSWERED;
  }

  private PendingCommit begin() {
    close();
    PendingCommit begun = claim.begin();
    pending = begun;
    return begun;
  }

  private Outcome run(IncomingCommand incoming) {
    Outcome given = claim.prepare(Objects.requireNonNull(pending), incoming, token);
    outcome = given;
    return given;
  }

  /** The command without its rows. */
  private IncomingCommand outline() {
    if (outline == null) {
      outline =
          new IncomingCommand(
              position,
              CommandJson.readWithoutRows(command.record().value()),
              command.parts(),
              List.of(),
              null);
    }
    return outline;
  }

  private List<LoadError> refusal() {
    return faults.refusal(position);
  }

  private String missingFrom(Ballot.Open ballot) {
    return "for segment "
        + Names.list(
            IntStream.range(0, command.parts())
                .filter(segment -> !ballot.parts().containsKey(segment))
                .mapToObj(String::valueOf)
                .toList());
  }

  private LoadError inNoCommonOrder() {
    return LoadError.of(
        ErrorCode.BAD_COMMAND,
        "This command concerns all segments, which must meet such commands in one order, but it came on partition %s of the commands' Kafka topic. Nothing was changed. Send it to partition 0."
            .formatted(position.partition()));
  }
}

package dev.loadline.processor.internal.segment;

import dev.loadline.checkpoint.CheckpointTrigger;
import dev.loadline.checkpoint.Checkpointing;
import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.checkpoint.internal.worker.Claim;
import dev.loadline.checkpoint.internal.worker.Claims;
import dev.loadline.checkpoint.internal.worker.EventSelector;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.internal.command.json.ParsedCommand;
import dev.loadline.processor.internal.command.routing.RoutedCommand;
import dev.loadline.processor.internal.operation.Cancellation;
import dev.loadline.processor.internal.port.CommandRecord;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.axonframework.messaging.core.Message;
import org.axonframework.messaging.core.MessageStream;
import org.axonframework.messaging.core.unitofwork.ProcessingContext;
import org.axonframework.messaging.eventhandling.EventHandler;
import org.axonframework.messaging.eventhandling.EventMessage;
import org.axonframework.messaging.eventhandling.processing.streaming.segmenting.Segment;
import org.axonframework.messaging.eventhandling.processing.streaming.token.TrackingToken;
import org.jspecify.annotations.Nullable;

/** The loader as one segment's worker sees it. Only that worker's thread calls it. */
final class SegmentLoader implements Claims, EventSelector, EventHandler, Checkpointing {

  private final CommandRunner runner;
  private final Function<CommandFaults, LoaderClaim> claims;
  private final CommandFaults faults;
  private final DurationPredictor pace = new DurationPredictor();

  private @Nullable LoaderClaim claim;
  private @Nullable IncomingCommand selected;

  /** The first command that awaits its commit. Only such a one can have been slow, or large. */
  private @Nullable StreamPosition firstUncommitted;

  SegmentLoader(CommandRunner runner, Function<CommandFaults, LoaderClaim> claims) {
    this.runner = runner;
    this.claims = claims;
    faults = new CommandFaults(runner.skipped());
  }

  @Override
  public Claim claim(Segment segment) {
    // Another node may have changed the tables since the last claim.
    runner.segmentContext().triggerMemory().forget();
    claim = claims.apply(faults);
    return claim;
  }

  @Override
  public Selection select(Segment segment, EventMessage event) {
    if (!(event.payload() instanceof RoutedCommand routed)) {
      return event.payload() instanceof JointCommand.Prepared ? Selection.HANDLE : Selection.SKIP;
    }
    selected = parse(routed.record(), routed.parts());
    return mayTakeLong(selected) ? Selection.HANDLE_IN_NEW_BATCH : Selection.HANDLE;
  }

  @Override
  public MessageStream.Empty<Message> handle(EventMessage event, ProcessingContext context) {
    StreamToken token = StreamToken.from(TrackingToken.fromContext(context).orElseThrow());
    if (event.payload() instanceof JointCommand.Prepared decided) {
      claim().adopt(decided, token);
      CheckpointTrigger.fromContext(context).orElseThrow().requestCheckpoint();
      return MessageStream.empty();
    }
    CommandRecord record = ((RoutedCommand) Objects.requireNonNull(event.payload())).record();
    if (selected == null || !selected.position().equals(record.position())) {
      select(Segment.fromContext(context).orElseThrow(), event);
    }
    IncomingCommand incoming = Objects.requireNonNull(selected);
    selected = null;
    try {
      answer(incoming, token);
    } catch (Cancellation.GivenUpException stopping) {
      // No later command is answered either, and the release commits the earlier ones.
      return MessageStream.empty();
    } catch (RuntimeException | Error fault) {
      throw faults.met(incoming.position(), fault);
    }
    firstUncommitted = Objects.requireNonNullElse(firstUncommitted, incoming.position());
    CheckpointTrigger.fromContext(context).orElseThrow().requestCheckpoint();
    return MessageStream.empty();
  }

  @Override
  public void onSegmentClaimed(Segment segment, TrackingToken from, CheckpointTrigger trigger) {
    selected = null;
    firstUncommitted = null;
  }

  @Override
  public CompletableFuture<TrackingToken> onCheckpointAdvanced(
      Segment segment, TrackingToken requested) {
    StreamPosition first = firstUncommitted;
    firstUncommitted = null;
    try {
      return CompletableFuture.completedFuture(claim().commit(requested));
    } catch (RuntimeException | Error fault) {
      if (first != null && CommandFaults.isFullHeap(fault)) {
        throw faults.met(first, fault);
      }
      throw fault;
    }
  }

  /** After a failure {@code upTo} is the stored token, and what awaits its commit is dropped. */
  @Override
  public CompletableFuture<TrackingToken> onSegmentReleased(Segment segment, TrackingToken upTo) {
    runner.segmentContext().triggerMemory().forget();
    StreamToken committed = claim().committed();
    return CompletableFuture.completedFuture(
        committed.covers(upTo) ? committed : claim().commit(upTo));
  }

  private IncomingCommand parse(CommandRecord record, int parts) {
    List<LoadError> refusal = faults.refusal(record.position());
    try {
      return refusal.isEmpty()
          ? new IncomingCommand(record.position(), claim().parse(record), parts, refusal, null)
          : IncomingCommand.of(record, parts, refusal);
    } catch (RuntimeException | Error fault) {
      if (refusal.isEmpty()) {
        throw faults.met(record.position(), fault);
      }
      return new IncomingCommand(
          record.position(),
          new ParsedCommand.Invalid(null, refusal.getFirst()),
          parts,
          refusal,
          null);
    }
  }

  private boolean mayTakeLong(IncomingCommand incoming) {
    return faults.isSuspect(incoming.position())
        || (incoming.parsed() instanceof ParsedCommand.Valid valid
            && !pace.isQuick(valid.command())
            && claim().wouldHoldBackAnswers(incoming));
  }

  private void answer(IncomingCommand incoming, StreamToken token) {
    long start = runner.segmentContext().clock().millis();
    CommandRunner.Given given = claim().answer(incoming, token);
    if (given.ran() && incoming.parsed() instanceof ParsedCommand.Valid valid) {
      pace.noteRun(
          valid.command(),
          given.outcome().failed(),
          runner.segmentContext().clock().millis() - start);
    }
  }

  private LoaderClaim claim() {
    return Objects.requireNonNull(claim, "The segment has not been claimed.");
  }
}

package dev.loadline.it.simulation;

import dev.loadline.checkpoint.CheckpointTrigger;
import dev.loadline.checkpoint.Checkpointing;
import dev.loadline.processor.projection.ChangeToken;
import dev.loadline.processor.projection.OperationEnded;
import dev.loadline.processor.projection.RowChanged;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.axonframework.messaging.core.Message;
import org.axonframework.messaging.core.MessageStream;
import org.axonframework.messaging.core.unitofwork.ProcessingContext;
import org.axonframework.messaging.eventhandling.EventHandler;
import org.axonframework.messaging.eventhandling.EventMessage;
import org.axonframework.messaging.eventhandling.processing.streaming.segmenting.Segment;
import org.axonframework.messaging.eventhandling.processing.streaming.token.TrackingToken;
import org.jspecify.annotations.Nullable;

/**
 * A handler that holds changes back from its replica until a checkpoint, as a batching client does.
 * It keeps the triggers of its ended claims, so that requests can come too late.
 */
final class ReplicaWriter implements EventHandler, Checkpointing {

  private final World world;
  private final TurnScheduler stage;
  private final SimulatedReplica replica;
  private final Consumer<TrackingToken> onCheckpoint;
  private final List<RowChanged> heldBack = new ArrayList<>();
  private final List<CheckpointTrigger> ended = new ArrayList<>();
  private @Nullable CheckpointTrigger trigger;
  private ChangeToken handled = ChangeToken.START;

  ReplicaWriter(
      World world,
      TurnScheduler stage,
      SimulatedReplica replica,
      Consumer<TrackingToken> onCheckpoint) {
    this.world = world;
    this.stage = stage;
    this.replica = replica;
    this.onCheckpoint = onCheckpoint;
  }

  /** The token after the last whole operation that this claim has handled. */
  ChangeToken handled() {
    return handled;
  }

  Optional<CheckpointTrigger> trigger() {
    return Optional.ofNullable(trigger);
  }

  List<CheckpointTrigger> endedTriggers() {
    return ended;
  }

  @Override
  public void onSegmentClaimed(Segment segment, TrackingToken from, CheckpointTrigger claimed) {
    trigger = claimed;
    handled = ChangeToken.from(from);
  }

  @Override
  public MessageStream.Empty<Message> handle(EventMessage event, ProcessingContext context) {
    if (event.payload() instanceof RowChanged change) {
      heldBack.add(change);
    } else if (event.payload() instanceof OperationEnded end) {
      handled = end.operation().token();
      stage.mayFailHandler();
    }
    return MessageStream.empty();
  }

  /** Sometimes it writes more than it was asked to, so that the other writer has to follow. */
  @Override
  public CompletableFuture<TrackingToken> onCheckpointAdvanced(
      Segment segment, TrackingToken requested) {
    onCheckpoint.accept(requested);
    return CompletableFuture.completedFuture(
        flush(world.oneIn(2) ? handled.upperBound(requested) : ChangeToken.from(requested)));
  }

  @Override
  public CompletableFuture<TrackingToken> onSegmentReleased(Segment segment, TrackingToken upTo) {
    ended.add(trigger);
    trigger = null;
    try {
      return CompletableFuture.completedFuture(
          world.oneIn(2) ? flush(ChangeToken.from(upTo)) : replica.durable());
    } finally {
      heldBack.clear();
    }
  }

  private ChangeToken flush(ChangeToken upTo) {
    stage.reach(FaultPoint.FLUSHING);
    replica.write(heldBack, upTo);
    return upTo;
  }
}

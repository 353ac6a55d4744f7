package dev.loadline.checkpoint.internal.worker;

import dev.loadline.checkpoint.internal.Agreement;
import dev.loadline.checkpoint.internal.ClaimTrigger;
import dev.loadline.checkpoint.internal.Positions;
import dev.loadline.checkpoint.internal.stream.EventStream;
import dev.loadline.checkpoint.internal.worker.EventSelector.Selection;
import java.time.Duration;
import java.time.InstantSource;
import org.axonframework.messaging.eventhandling.EventMessage;
import org.axonframework.messaging.eventhandling.processing.streaming.segmenting.Segment;
import org.axonframework.messaging.eventhandling.processing.streaming.token.TrackingToken;
import org.axonframework.messaging.eventhandling.processing.streaming.token.WrappedToken;
import org.jspecify.annotations.Nullable;

/**
 * The work of one claim: batches, checkpoints and the release. Nothing of it outlives the claim.
 * Once a method has thrown, only {@link #abandon} may follow.
 */
final class ClaimedSegment {

  private final WorkerContext processor;
  private final Segment segment;
  private final Claim claim;
  private final WorkerSettings settings;
  private final InstantSource clock;
  private final EventStream stream;
  private final ClaimTrigger trigger;
  private final Agreement agreement;
  private final BatchReader reader;
  private final Dispatcher dispatcher;

  private TrackingToken storedToken;
  private boolean hasStored;
  private Countdown skipCheckpoint;

  /** The checkpoint that the claim works on beside the next batch. */
  private @Nullable TrackingToken begun;

  ClaimedSegment(
      WorkerContext processor,
      Segment segment,
      Claim claim,
      WorkerSettings settings,
      InstantSource clock,
      WakeUp wakeUp) {
    this.processor = processor;
    this.segment = segment;
    this.claim = claim;
    this.settings = settings;
    this.clock = clock;
    this.storedToken = claim.from();
    this.stream = claim.events();
    this.trigger = new ClaimTrigger(storedToken, wakeUp::signal);
    this.agreement = new Agreement(segment, settings.componentTimeout());
    this.reader = new BatchReader(stream, this::select, trigger, settings, clock);
    this.dispatcher = new Dispatcher(processor, segment, trigger, settings.componentTimeout());
    this.skipCheckpoint = new Countdown(clock, settings.skipCheckpointInterval());
  }

  void start() {
    for (HandlerComponent component : processor.components()) {
      component.checkpointing().ifPresent(own -> agreement.join(own, storedToken, trigger));
    }
  }

  /** Runs one batch, and then the checkpoint that was begun and the one that is pending. */
  Progress step() {
    BatchReader.Batch batch = reader.nextBatch(isCheckpointPending());
    dispatcher.dispatch(batch);
    TrackingToken earlier = begun;
    begun = null;
    if (earlier != null) {
      checkpoint(earlier);
    }
    if (hasOnlySkipsToStore() && skipCheckpoint.isOver()) {
      trigger.requestCheckpoint();
    }
    if (isCheckpointPending()) {
      TrackingToken requested = Positions.upperBound(storedPosition(), trigger.requested());
      if (reader.hasMore() && claim.beginCheckpoint(requested)) {
        begun = requested;
      } else {
        checkpoint(requested);
      }
      return Progress.BUSY;
    }
    return batch.isEmpty() && earlier == null ? Progress.IDLE : Progress.BUSY;
  }

  void awaitWork(WakeUp wakeUp, Duration limit) {
    wakeUp.await(stream, hasOnlySkipsToStore() ? skipCheckpoint.remaining(limit) : limit);
  }

  /** Drops any pending request, and stores what all components call durable. */
  void release() {
    trigger.release();
    TrackingToken safe = agreement.release(trigger.handedOver());
    if (!isStored(safe)) {
      store(Positions.upperBound(storedPosition(), safe));
    }
  }

  /** Stores nothing, and lets the components that were not yet released clean up. */
  void abandon() {
    trigger.release();
    agreement.release(storedPosition());
  }

  void requestCheckpoint() {
    trigger.requestCheckpoint();
  }

  TrackingToken storedToken() {
    return storedToken;
  }

  TrackingToken handedOver() {
    return trigger.handedOver();
  }

  long lag() {
    return reader.lag();
  }

  boolean isBlocked() {
    return stream.isBlocked();
  }

  /** Whether this claim has itself stored a token that covers the position. */
  boolean hasAdvancedTo(TrackingToken position) {
    return hasStored && isStored(position);
  }

  /** Whether the stored token covers every event that a component has handled. */
  boolean isSettled() {
    return isStored(reader.lastHandled());
  }

  /** While handled events wait for a checkpoint, its time is the components' to choose. */
  private boolean hasOnlySkipsToStore() {
    return isSettled() && !isStored(trigger.handedOver());
  }

  private boolean isCheckpointPending() {
    return !isStored(trigger.requested());
  }

  private boolean isStored(TrackingToken position) {
    return Positions.covers(storedPosition(), position);
  }

  private TrackingToken storedPosition() {
    return Positions.of(storedToken);
  }

  private void checkpoint(TrackingToken requested) {
    store(agreement.advance(requested, trigger.handedOver()));
  }

  private void store(TrackingToken position) {
    // A replay's token stays wrapped until the replay ends, so that the next claim goes on with it.
    TrackingToken token = WrappedToken.advance(storedToken, position);
    claim.store(token);
    storedToken = token;
    hasStored = true;
    skipCheckpoint = new Countdown(clock, settings.skipCheckpointInterval());
  }

  /** An event that no component takes is skipped: none would ask for its checkpoint. */
  private Selection select(EventMessage event) {
    for (HandlerComponent component : processor.components()) {
      if (component.accepts(event)) {
        return processor.selector().select(segment, event);
      }
    }
    return Selection.SKIP;
  }
}

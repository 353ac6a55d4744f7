package dev.loadline.checkpoint;

import java.util.concurrent.CompletableFuture;
import org.axonframework.messaging.eventhandling.processing.streaming.segmenting.Segment;
import org.axonframework.messaging.eventhandling.processing.streaming.token.TrackingToken;

/**
 * A component that says when its work is durable. The thread that processes the segment makes every
 * call.
 */
public interface Checkpointing {

  /**
   * Starts a claim. Events follow from {@code from}, which can trail the component's own work when
   * it shares the segment with others.
   */
  void onSegmentClaimed(Segment segment, TrackingToken from, CheckpointTrigger trigger);

  /**
   * Makes the work up to {@code requested} durable.
   *
   * @return the token that is now durable, which must cover {@code requested}
   */
  CompletableFuture<TrackingToken> onCheckpointAdvanced(Segment segment, TrackingToken requested);

  /**
   * Ends a claim whose handlers were given the events up to {@code upTo}. After a failure, {@code
   * upTo} is the stored token and the answer is ignored: later events will come again.
   *
   * @return the token that is durable, which may fall short of {@code upTo}
   */
  CompletableFuture<TrackingToken> onSegmentReleased(Segment segment, TrackingToken upTo);
}

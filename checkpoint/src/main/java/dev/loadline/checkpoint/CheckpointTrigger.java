package dev.loadline.checkpoint;

import java.util.Optional;
import org.axonframework.messaging.core.Context;
import org.axonframework.messaging.eventhandling.processing.streaming.token.TrackingToken;

/**
 * Asks for one segment's token to be stored. A trigger belongs to one claim, and is inert for good
 * once that claim is released. Its methods return at once, and any thread may call them.
 */
public interface CheckpointTrigger {

  /** Where a handler finds the trigger in its processing context. */
  Context.ResourceKey<CheckpointTrigger> RESOURCE_KEY =
      Context.ResourceKey.withLabel("checkpointTrigger");

  /** The trigger of the claim that is handling an event, or empty outside one. */
  static Optional<CheckpointTrigger> fromContext(Context context) {
    return Optional.ofNullable(context.getResource(RESOURCE_KEY));
  }

  /**
   * Asks for a checkpoint that covers the token, as far as the handlers were given its events.
   *
   * @throws IllegalArgumentException if the claim is held and the token is null or of another kind
   *     of stream. Earlier and later requests still count.
   */
  void requestCheckpoint(TrackingToken token);

  /** Asks for a checkpoint that covers the last event that the handlers were given. */
  default void requestCheckpoint() {
    requestCheckpoint(TrackingToken.LATEST);
  }
}

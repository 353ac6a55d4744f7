package dev.loadline.checkpoint.internal.worker;

import dev.loadline.checkpoint.internal.stream.EventStream;
import org.axonframework.messaging.eventhandling.processing.streaming.token.TrackingToken;

/** This node's ownership of one segment, until {@link #close}. */
public interface Claim extends AutoCloseable {

  /** The token that was stored when the claim began. */
  TrackingToken from();

  /** The events after {@link #from}. The claim closes the stream. */
  EventStream events();

  /**
   * May begin, on another thread, what the components will do at the checkpoint of this token. If
   * it says so, that checkpoint comes after the next batch.
   */
  default boolean beginCheckpoint(TrackingToken token) {
    return false;
  }

  /** Stores a token up to which every component's work is durable. Throwing ends the claim. */
  void store(TrackingToken token);

  /** Called at each step, also an idle one. Throwing ends the claim. */
  default void requireSound() {}

  @Override
  void close();
}

package dev.loadline.checkpoint.internal.stream;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.axonframework.messaging.eventhandling.EventMessage;
import org.axonframework.messaging.eventhandling.processing.streaming.token.TrackingToken;

/**
 * One claim's way through a stream. A fault that would lose or repeat events is thrown, and ends
 * the claim. Only {@link #wakeUp} may be called from another thread.
 */
public interface EventStream extends AutoCloseable {

  /** The next event, if one is at hand. Never waits. */
  Optional<TrackedEvent> next();

  /**
   * The position after the events that {@link #next} returned, and after any offsets behind them
   * that hold no event.
   */
  TrackingToken position();

  /** How many offsets lie between {@link #position} and the stream's end, as last seen. */
  long lag();

  /** Whether what is left to read waits behind a writer's unfinished transaction. */
  default boolean isBlocked() {
    return false;
  }

  /** Up to so many of the events that {@link #next} will give, as far as they have been read. */
  default List<EventMessage> peek(int count) {
    return List.of();
  }

  /** Waits until an event may be at hand, {@link #wakeUp} is called, or the limit passes. */
  void await(Duration limit);

  /** Ends the current {@link #await}, or else the next one. Harmless after {@link #close}. */
  void wakeUp();

  @Override
  void close();
}

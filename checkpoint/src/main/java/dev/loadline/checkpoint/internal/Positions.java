package dev.loadline.checkpoint.internal;

import org.axonframework.messaging.eventhandling.processing.streaming.token.TrackingToken;
import org.axonframework.messaging.eventhandling.processing.streaming.token.WrappedToken;
import org.jspecify.annotations.Nullable;

/**
 * Arithmetic on positions: tokens that are neither wrapped nor {@code LATEST}. Axon's own methods
 * throw on {@code FIRST} and {@code LATEST}, and can go backwards on a {@code ReplayToken}.
 */
public final class Positions {

  private Positions() {}

  /** Where a token stands. For a replay, that is how far the replay has come. */
  public static TrackingToken of(TrackingToken token) {
    TrackingToken position = WrappedToken.unwrapLowerBound(token);
    return position == null ? TrackingToken.FIRST : position;
  }

  public static boolean covers(TrackingToken position, TrackingToken other) {
    return isFirst(other) || position.covers(other);
  }

  public static TrackingToken upperBound(TrackingToken position, TrackingToken other) {
    return isFirst(other) ? position : position.upperBound(other);
  }

  static TrackingToken lowerBound(TrackingToken position, TrackingToken other) {
    return isFirst(other) ? other : position.lowerBound(other);
  }

  /**
   * The position that a component's token stands for, which is never past {@code handedOver}.
   *
   * @throws IllegalArgumentException if the token is null or of another kind of stream
   */
  static TrackingToken resolve(@Nullable TrackingToken token, TrackingToken handedOver) {
    if (token == null) {
      throw notAPosition(null, handedOver, null);
    }
    TrackingToken position = of(token);
    if (TrackingToken.LATEST.equals(position)) {
      return handedOver;
    }
    try {
      return lowerBound(handedOver, position);
    } catch (IllegalArgumentException | ClassCastException e) {
      throw notAPosition(token, handedOver, e);
    }
  }

  private static IllegalArgumentException notAPosition(
      @Nullable TrackingToken token, TrackingToken handedOver, @Nullable Throwable cause) {
    return new IllegalArgumentException(
        ("%s is not a position in this segment's stream, which is at %s."
                + " Use an event's token, or TrackingToken.LATEST.")
            .formatted(token, handedOver),
        cause);
  }

  private static boolean isFirst(TrackingToken token) {
    return TrackingToken.FIRST.equals(token);
  }
}

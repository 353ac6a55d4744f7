package dev.loadline.checkpoint.internal;

import dev.loadline.checkpoint.CheckpointTrigger;
import org.axonframework.messaging.eventhandling.processing.streaming.token.TrackingToken;

/**
 * One claim's trigger. Requests come from any thread and merge into one position, which never falls
 * and never passes what was handed over. The segment's thread calls the other methods.
 */
public final class ClaimTrigger implements CheckpointTrigger {

  private final Object lock = new Object();
  private final Runnable wakeUp;
  private volatile TrackingToken handedOver;
  private volatile TrackingToken requested;
  private boolean released;

  /**
   * Starts with nothing requested beyond {@code from}.
   *
   * @param wakeUp runs on the requesting thread when the requested position rises; must not block
   */
  public ClaimTrigger(TrackingToken from, Runnable wakeUp) {
    this.wakeUp = wakeUp;
    this.handedOver = Positions.of(from);
    this.requested = Positions.of(from);
  }

  @Override
  public void requestCheckpoint(TrackingToken token) {
    synchronized (lock) {
      if (released) {
        return;
      }
      TrackingToken position = Positions.resolve(token, handedOver);
      if (!Positions.covers(requested, position)) {
        requested = Positions.upperBound(requested, position);
        // Under the lock, so that no wake-up can follow release().
        wakeUp.run();
      }
    }
  }

  /** Call before the handlers see an event, so that their requests can cover it. */
  public void handOver(TrackingToken token) {
    handedOver = Positions.of(token);
  }

  public TrackingToken handedOver() {
    return handedOver;
  }

  /** The upper bound of the claim's first position and all requests. */
  public TrackingToken requested() {
    return requested;
  }

  /** Makes the trigger inert for good. */
  public void release() {
    synchronized (lock) {
      released = true;
    }
  }
}

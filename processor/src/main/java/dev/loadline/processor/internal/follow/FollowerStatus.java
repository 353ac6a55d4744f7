package dev.loadline.processor.internal.follow;

/**
 * How a topic stands with its log.
 *
 * @param lag the offsets still to read, as last seen
 */
public record FollowerStatus(String topic, State state, long lag, String detail) {

  /** Each has the name of a watch's state. */
  public enum State {
    WATCHING,
    /** The log does not exist yet. */
    STARTING,
    PAUSED,
    /** The log is not to be had, or has lost records. */
    STOPPED,
    /** A load has failed, and holds the topic. */
    FAILED
  }

  public boolean isFaulty() {
    return state == State.STOPPED || state == State.FAILED;
  }
}

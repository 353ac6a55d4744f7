package dev.loadline.connectors.internal.watch;

import dev.loadline.processor.internal.follow.FollowerStatus;
import dev.loadline.processor.internal.follow.log.TopicOffsets;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How a watch stands in one segment: as a whole, or for one scope that has pending files.
 *
 * @param scope null for the whole
 * @param oldest when the oldest pending file came
 * @param firesAt when a command is sent if nothing changes; null if time alone does not bring one
 * @param detail what it waits for
 * @param lag the offsets that a topic has still to read of its Kafka topic; null for a watch
 */
public record WatchStatus(
    String watch,
    int segment,
    @Nullable String scope,
    State state,
    long pendingFiles,
    @Nullable Instant oldest,
    @Nullable Instant firesAt,
    String detail,
    @Nullable Long lag) {

  /** Of a watch. */
  public WatchStatus(
      String watch,
      int segment,
      @Nullable String scope,
      State state,
      long pendingFiles,
      @Nullable Instant oldest,
      @Nullable Instant firesAt,
      String detail) {
    this(watch, segment, scope, state, pendingFiles, oldest, firesAt, detail, null);
  }

  /** Of a topic that follows a Kafka topic. */
  public static WatchStatus of(FollowerStatus topic) {
    State state = State.valueOf(topic.state().name());
    return new WatchStatus(
        topic.topic(),
        TopicOffsets.SEGMENT,
        null,
        state,
        0,
        null,
        null,
        topic.detail(),
        topic.lag());
  }

  /** The first four are those of a whole watch. Its scopes share them while it sends nothing. */
  public enum State {
    WATCHING,
    STARTING,
    PAUSED,
    /** Its folder is not to be had, or no lasting node runs it. */
    STOPPED,
    WAITING,
    INCOMPLETE,
    OVERDUE,
    LOADING,
    /** Its files would change sealed rows. They load once the seal is lifted. */
    SEALED,
    FAILED
  }
}

package dev.loadline.connectors.internal.watch;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How a watch stands in one segment: as a whole, or for one scope that has pending files.
 *
 * @param scope null for the whole
 * @param oldest when the oldest pending file came
 * @param firesAt when a command is sent if nothing changes; null if time alone does not bring one
 * @param detail what it waits for
 */
public record WatchStatus(
    String watch,
    int segment,
    @Nullable String scope,
    State state,
    long pendingFiles,
    @Nullable Instant oldest,
    @Nullable Instant firesAt,
    String detail) {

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

package dev.loadline.processor.internal.port;

import dev.loadline.checkpoint.internal.stream.EventStream;
import dev.loadline.checkpoint.internal.stream.StreamToken;

/** A dataset's commands, in the order in which they arrived. */
public interface CommandStream {

  /** Tells this stream from an earlier one of the same name, whose offsets mean nothing here. */
  StreamIdentity identity();

  /** Whether an operator has accepted that this stream replaces any earlier one. */
  default boolean isAcceptedAsNew() {
    return false;
  }

  /** The token just before the oldest commands that have not been deleted. */
  StreamToken oldest();

  /** Deletes the commands before a token. */
  void trim(StreamToken before);

  /**
   * Reads from a token on. Each event's payload is a {@link CommandRecord}, and each token is a
   * {@link StreamToken}. The stream throws if offsets were lost or its identity changes.
   */
  EventStream open(StreamToken from);
}

package dev.loadline.app.internal.protocol;

import dev.loadline.connectors.internal.kafka.CommandSender;
import java.time.Duration;

/** The limits and names of the HTTP API. */
public final class Protocol {

  /** The largest body of a request, be it one command or a batch. */
  public static final int MAX_BODY_BYTES = 16 * 1024 * 1024;

  public static final int MAX_COMMAND_BYTES = CommandSender.MAX_COMMAND_BYTES;
  public static final int MAX_BATCH_COMMANDS = 1000;
  public static final Duration MAX_WAIT = Duration.ofHours(24);

  /** How long a read waits for a segment that is not serving, unless it says otherwise. */
  public static final Duration READ_PATIENCE = Duration.ofSeconds(30);

  /** How long a cancellation waits for its command to stop, unless it says otherwise. */
  public static final Duration CANCEL_PATIENCE = Duration.ofSeconds(10);

  /**
   * Names one run of one node. Every response has it. A request that has it is refused by any other
   * node, so a client never acts on whatever took its node's port.
   */
  public static final String NODE_HEADER = "Loadline-Node";

  /**
   * Tells a caller without a token the data folder, URL-encoded, of a node that made its own
   * secrets. See {@link NodeFile#tokenFor}.
   */
  public static final String FOLDER_HEADER = "Loadline-Folder";

  /** On a trace, the changes or the history: the time before which the past has been trimmed. */
  public static final String TRIMMED_HEADER = "Loadline-Trimmed-Before";

  /** The status of a command that is on the stream and has no outcome yet. */
  public static final String PENDING = "PENDING";

  public static final int MOST_OUTCOMES_A_PAGE = 1000;

  private Protocol() {}
}

package dev.loadline.app.internal.client;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Asks a node for differences and traces. {@code accepted} is the media type that it is asked for.
 */
public record PastCalls(NodeClient node) {
  /** Without {@code to}, up to the present. */
  public RowAnswer diff(
      NodeClient.Selection rows, String from, @Nullable String to, String accepted) {
    String points =
        "from=" + NodeClient.encode(from) + (to == null ? "" : "&to=" + NodeClient.encode(to));
    return node.rows(rows, "diff?" + points, accepted, time -> {});
  }

  /** The command is an id or a position. */
  public RowAnswer dryRun(NodeClient.Selection rows, String command, String accepted) {
    return node.rows(rows, "diff?dryRun=" + NodeClient.encode(command), accepted, time -> {});
  }

  /** {@code trimmed} hears the time before which versions are missing, if there is one. */
  public RowAnswer trace(NodeClient.Selection rows, String accepted, Consumer<String> trimmed) {
    return node.rows(rows, "trace?", accepted, trimmed);
  }
}

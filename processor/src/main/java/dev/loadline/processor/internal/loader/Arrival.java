package dev.loadline.processor.internal.loader;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.processor.internal.json.ParsedCommand;
import java.util.Optional;

/**
 * A record of the command stream that is this segment's to answer.
 *
 * @param parts how many segments answer it
 */
record Arrival(StreamPosition position, ParsedCommand parsed, int parts) {

  /** The sender's id if it gave a usable one, and else the position. */
  String id() {
    return ownId().orElseGet(position::toString);
  }

  /** The sender's usable id, which never looks like a position. */
  Optional<String> ownId() {
    return switch (parsed) {
      case ParsedCommand.Valid valid -> valid.command().id();
      case ParsedCommand.Invalid invalid -> Optional.ofNullable(invalid.id());
    };
  }
}

package dev.loadline.processor.internal.loader;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.processor.internal.json.ParsedCommand;

/**
 * A record of the command stream that is this segment's to answer.
 *
 * @param parts how many segments answer it
 */
record Arrival(StreamPosition position, ParsedCommand parsed, int parts) {

  /** The sender's id if it gave a usable one, and else the position. */
  String id() {
    return parsed.ownId().orElseGet(position::toString);
  }
}

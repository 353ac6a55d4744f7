package dev.loadline.app.internal.client;

import dev.loadline.processor.command.Outcome;

/** What a node says of one command. */
public sealed interface Reply {

  record Answered(Outcome outcome) implements Reply {}

  /** The command is on the stream, and will run. */
  record Pending(String id) implements Reply {}

  /** The command was not sent. */
  record Refused(String reason) implements Reply {}

  /** The command may or may not be on the stream. */
  record Unconfirmed(String reason) implements Reply {}
}

package dev.loadline.processor.internal.command.json;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.command.WatchParameters;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a record of the command stream turned out to be. */
public sealed interface ParsedCommand {

  /** The sender's usable id, which never looks like a position. */
  default Optional<String> ownId() {
    return switch (this) {
      case Valid valid -> valid.command().id();
      case Invalid invalid -> Optional.ofNullable(invalid.id());
    };
  }

  /**
   * A well-formed command.
   *
   * @param fingerprint equal for equal bodies; empty for a command without an id
   * @param fields its JSON object
   */
  record Valid(
      Command command,
      WatchParameters watchParameters,
      String fingerprint,
      Map<String, @Nullable Object> fields)
      implements ParsedCommand {
    /**
     * Whether it differs from the command with this fingerprint and outcome in its sender at most.
     */
    public boolean repeats(String earlier, Outcome outcome) {
      Outcome.Request asked = outcome.command();
      return fingerprint.equals(earlier)
          || (asked != null
              && CommandFingerprint.withSender(fields, asked.actor(), asked.reason())
                  .equals(earlier));
    }
  }

  /**
   * Anything else.
   *
   * @param id the record's id, if it is a whole JSON object with a usable one
   */
  record Invalid(@Nullable String id, LoadError error) implements ParsedCommand {}
}

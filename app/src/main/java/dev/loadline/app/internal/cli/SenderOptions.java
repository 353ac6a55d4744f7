package dev.loadline.app.internal.cli;

import dev.loadline.processor.command.Command;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Who sends a command, and why. */
final class SenderOptions {

  @Option(names = "--actor", paramLabel = "NAME", description = "Who asks; kept in the outcome.")
  @Nullable String actor;

  @Option(names = "--reason", paramLabel = "TEXT", description = "Why; kept in the outcome.")
  @Nullable String reason;

  void addTo(Command.Builder command) {
    Optional.ofNullable(actor).ifPresent(command::actor);
    Optional.ofNullable(reason).ifPresent(command::reason);
  }
}

package dev.loadline.app.internal.cli;

import dev.loadline.processor.command.Command;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of each verb whose command may change rows. */
final class CommandOptions {
  @Option(names = "--id", paramLabel = "ID", description = "Makes the command safe to send again.")
  @Nullable String id;

  @Mixin DryRunOptions trial = new DryRunOptions();

  @Option(
      names = "--if-unchanged-since",
      paramLabel = "TOKEN",
      description = "Fails if the scope has changed since this token, such as a dry run's.")
  @Nullable String ifUnchangedSince;

  @Mixin SenderOptions sender = new SenderOptions();

  Command.Builder addTo(Command.Builder command) {
    Optional.ofNullable(id).ifPresent(command::id);
    Optional.ofNullable(ifUnchangedSince).ifPresent(command::ifUnchangedSince);
    sender.addTo(command);
    trial.addTo(command);
    return command;
  }
}

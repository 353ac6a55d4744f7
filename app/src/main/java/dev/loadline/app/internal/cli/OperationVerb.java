package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.protocol.ScopeSyntax;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.internal.command.json.CommandJson;
import dev.loadline.processor.internal.command.json.ParsedCommand;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code load}, {@code replace}, {@code unload} and {@code rebuild}: one command from options. */
final class OperationVerb implements Verb {

  private final OperationType operation;

  @Parameters(arity = "1..*", paramLabel = "TOPIC", description = "Topics or aliases.")
  List<String> topics = new ArrayList<>();

  @Option(
      names = "--scope",
      paramLabel = "K=V",
      description = "A repeated key makes a list; 'K<V', 'K>=V' and so on make a range.")
  List<String> scope = new ArrayList<>();

  @Option(
      names = "--file",
      paramLabel = "FILE",
      description = "Reads this file in place of all that the topic's path matches. Repeatable.")
  List<Path> files = new ArrayList<>();

  @Option(names = "--max-rejects", paramLabel = "N", description = "Allows this many bad rows.")
  @Nullable Integer maxRejects;

  @Option(names = "--all", description = "Allows a scope that leaves a table unrestricted.")
  boolean all;

  @Option(
      names = "--allow-empty",
      description = "Allows a replace to remove rows for which its sources have few or none.")
  boolean allowEmpty;

  @Mixin CommandOptions options = new CommandOptions();

  @Mixin CallOptions call = new CallOptions();

  OperationVerb(OperationType operation) {
    this.operation = operation;
  }

  @Override
  public ExitStatus run(Console console) {
    return send(command(), options, call, console);
  }

  static ExitStatus send(
      byte[] command, CommandOptions options, CallOptions call, Console console) {
    try (Connection connection = call.connect(console)) {
      Replies replies = new Replies(call.format, console);
      try (ProgressBar bar = ProgressBar.following(connection.client(), console)) {
        connection
            .client()
            .send(
                List.of(command),
                bar.clearingFor(
                    replies.andThen(
                        reply ->
                            options.trial.show(reply, connection.client(), call.format, console))));
      }
      return replies.finish();
    }
  }

  /** The command as JSON. Options that make no command are wrong usage, and nothing is sent. */
  byte[] command() {
    Command.Builder command =
        Command.of(operation, topics)
            .files(files.stream().map(this::nameInDataset).toList())
            .all(all)
            .allowEmpty(allowEmpty);
    command.scope(scopeOf(scope));
    Optional.ofNullable(maxRejects).ifPresent(command::maxRejects);
    options.addTo(command);
    return checked(command);
  }

  static Scope scopeOf(List<String> terms) {
    try {
      return ScopeSyntax.parse(terms);
    } catch (IllegalArgumentException e) {
      throw new UsageException("--scope: " + e.getMessage());
    }
  }

  static byte[] checked(Command.Builder command) {
    byte[] json = CommandJson.write(command.build());
    if (CommandJson.read(json) instanceof ParsedCommand.Invalid invalid) {
      throw new UsageException(invalid.error().message());
    }
    return json;
  }

  /** The caller names a file from the working folder, and a command from the dataset file's. */
  private String nameInDataset(Path file) {
    Path datasetFile = call.dataset.absoluteFile();
    if (!Files.exists(datasetFile)) {
      throw new UsageException(
          ("Commands name files relative to the dataset file, and %s does not exist."
                  + " Name it with -c.")
              .formatted(call.dataset.file));
    }
    Path name = folderOf(datasetFile).relativize(file.toAbsolutePath().normalize());
    return (name.startsWith("..") ? viaLinks(datasetFile, file).orElse(name) : name)
        .toString()
        .replace(File.separatorChar, '/');
  }

  /** The name within the dataset's folder, if only a symbolic link made the file seem outside. */
  private static Optional<Path> viaLinks(Path datasetFile, Path file) {
    try {
      Path real = folderOf(file.toAbsolutePath()).toRealPath().resolve(file.getFileName());
      return Optional.of(folderOf(datasetFile).toRealPath().relativize(real))
          .filter(name -> !name.startsWith(".."));
    } catch (IOException noSuchFolder) {
      return Optional.empty();
    }
  }

  private static Path folderOf(Path file) {
    return Objects.requireNonNullElse(file.getParent(), file);
  }
}

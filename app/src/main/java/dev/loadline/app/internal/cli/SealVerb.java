package dev.loadline.app.internal.cli;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.OperationType;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code seal} and {@code unseal}. */
final class SealVerb implements Verb {
  private final OperationType operation;

  @Option(
      names = "--scope",
      paramLabel = "K=V",
      required = true,
      description =
          "Values of the partition column. Repeat it for a list; 'K<=V' and so on make a range.")
  List<String> scope = new ArrayList<>();

  @Mixin CommandOptions options = new CommandOptions();
  @Mixin CallOptions call = new CallOptions();

  SealVerb(OperationType operation) {
    this.operation = operation;
  }

  @Override
  public ExitStatus run(Console console) {
    Command.Builder command = Command.of(operation, List.of()).scope(OperationVerb.scopeOf(scope));
    return OperationVerb.send(
        OperationVerb.checked(options.addTo(command)), options, call, console);
  }
}

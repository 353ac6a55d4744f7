package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.output.RejectRows;
import dev.loadline.processor.command.Outcome;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code rejects}: all the bad rows of one command, from the outcome that the store keeps. */
final class RejectsVerb implements Verb {

  @Parameters(paramLabel = "ID", description = "The command's id, as its outcome shows it.")
  String id = "";

  @Mixin CallOptions call = new CallOptions();

  @Override
  public ExitStatus run(Console console) {
    try (Connection connection = call.connect(console)) {
      Outcome outcome = connection.client().outcome(id);
      RejectRows.print(outcome, call.format, console.out());
      if (outcome.failed()) {
        console.say("The command failed: " + outcome.errors().getFirst().message());
      }
      return ExitStatus.DONE;
    }
  }
}

package dev.loadline.app.internal.cli;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.internal.json.CommandJson;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code pause} and {@code resume}. */
final class WatchVerb implements Verb {
  private final OperationType operation;

  @Parameters(paramLabel = "WATCH", description = "The watch's name.")
  String watch = "";

  @Mixin SenderOptions sender = new SenderOptions();

  @Mixin CallOptions call = new CallOptions();

  WatchVerb(OperationType operation) {
    this.operation = operation;
  }

  @Override
  public ExitStatus run(Console console) {
    Command.Builder command = Command.of(operation, List.of()).watch(watch);
    sender.addTo(command);
    try (Connection connection = call.connect(console)) {
      Replies replies = new Replies(call.format, console);
      connection.client().send(List.of(CommandJson.write(command.build())), replies);
      return replies.finish();
    }
  }
}

package dev.loadline.app.internal.cli;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.OperationType;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code pause} and {@code resume}. */
final class WatchVerb implements Verb {
  private final OperationType operation;

  @Parameters(paramLabel = "WATCH", description = "A watch, or a topic that follows a Kafka topic.")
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
    byte[] json = OperationVerb.checked(command);
    try (Connection connection = call.connect(console)) {
      Replies replies = new Replies(call.format, console);
      connection.client().send(List.of(json), replies);
      return replies.finish();
    }
  }
}

package dev.loadline.app.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.app.internal.node.Node;
import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.command.json.OutcomeJson;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.history.failure.FailureTracker;
import dev.loadline.processor.internal.read.Reading;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.time.Instant;

/**
 * What an operator needs to mend failed commands: which they are, their bad rows and their text.
 */
final class FailureRoutes {
  /** About a second's work. */
  private static final int OUTCOMES_A_CALL = 50_000;

  private final Node node;
  private final FailureTracker tracker;

  FailureRoutes(Node node) {
    this.node = node;
    tracker = new FailureTracker(Definition.of(node.settings().dataset()));
  }

  void list(Exchange exchange) throws IOException {
    ReadRequest.serve(
        exchange,
        node,
        reading -> {
          FailureTracker.Report report = catchUp(reading);
          exchange.respond(
              json -> {
                json.writeArrayFieldStart("failures");
                for (Outcome outcome : report.failures()) {
                  json.writeRawValue(new String(OutcomeJson.write(outcome), UTF_8));
                }
                json.writeEndArray();
                json.writeStringField("since", report.since().toString());
                json.writeBooleanField("complete", report.isComplete());
              });
        });
  }

  void sent(Exchange exchange) throws IOException {
    StreamPosition position =
        StreamPosition.parse(
            exchange
                .parameter("position")
                .orElseThrow(() -> new IllegalArgumentException("Name a command's position.")));
    byte[] command =
        node.commands()
            .textAt(position)
            .orElseThrow(
                () ->
                    new Problem(
                        HttpStatus.NOT_FOUND,
                        "The command stream has no command at "
                            + position
                            + ". It may have been trimmed."));
    exchange.respond(HttpStatus.OK, command);
  }

  private synchronized FailureTracker.Report catchUp(Reading reading) {
    return tracker.catchUp(reading.excerpts(), Instant.now(), OUTCOMES_A_CALL);
  }
}

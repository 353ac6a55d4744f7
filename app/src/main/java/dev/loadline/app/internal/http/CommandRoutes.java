package dev.loadline.app.internal.http;

import dev.loadline.app.internal.node.CommandAnswer;
import dev.loadline.app.internal.node.Node;
import dev.loadline.app.internal.node.NodeUnavailableException;
import dev.loadline.app.internal.node.Submission;
import dev.loadline.app.internal.protocol.CommandLines;
import dev.loadline.app.internal.protocol.Freshness;
import dev.loadline.app.internal.protocol.Protocol;
import dev.loadline.app.internal.protocol.WaitSyntax;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.command.json.OutcomeJson;
import dev.loadline.processor.internal.read.Reading;
import dev.loadline.processor.internal.read.SegmentUnavailableException;
import dev.loadline.store.internal.StoreException;
import io.javalin.http.HttpStatus;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Sending commands, and waiting for their outcomes. */
final class CommandRoutes {

  /** One key is one partition, and so one order, on a command stream that has several. */
  private static final String KEY = "http";

  private final Node node;

  CommandRoutes(Node node) {
    this.node = node;
  }

  void submit(Exchange exchange) throws IOException {
    Duration wait = waitOf(exchange);
    try (Submission submission = node.submit(KEY, List.of(exchange.body())).getFirst();
        var unused = exchange.caller().stay()) {
      CommandAnswer answer = await(submission, wait);
      boolean pending = answer instanceof CommandAnswer.Pending;
      exchange.respond(pending ? HttpStatus.ACCEPTED : HttpStatus.OK, json(answer));
    }
  }

  /** Sends all commands before it waits for any, so that they can share commits. */
  void submitBatch(Exchange exchange) throws IOException {
    Duration wait = waitOf(exchange);
    List<Submission> submissions = node.submit(KEY, commands(exchange.body()));
    try (var unused = exchange.caller().stay()) {
      OutputStream lines = exchange.stream("application/x-ndjson");
      writeAnswers(submissions, wait, lines);
      lines.close();
    } finally {
      submissions.forEach(Submission::close);
    }
  }

  /** Each command gets the whole wait, until one has used it up. */
  private void writeAnswers(List<Submission> submissions, Duration wait, OutputStream lines)
      throws IOException {
    Duration patience = wait;
    for (Submission submission : submissions) {
      if (!submission.isDone()) {
        lines.flush();
      }
      try {
        CommandAnswer answer = await(submission, patience);
        patience = answer instanceof CommandAnswer.Pending ? Duration.ZERO : patience;
        lines.write(json(answer));
      } catch (Problem | NodeUnavailableException e) {
        lines.write(Problem.of(e).json());
      }
      lines.write('\n');
    }
  }

  private static CommandAnswer await(Submission submission, Duration wait) {
    try {
      return submission.await(wait);
    } catch (IllegalArgumentException tooLarge) {
      throw new Problem(HttpStatus.CONTENT_TOO_LARGE, tooLarge.getMessage());
    }
  }

  private byte[] json(CommandAnswer answer) throws IOException {
    return switch (answer) {
      case CommandAnswer.Answered(Outcome outcome) -> OutcomeJson.write(whole(outcome));
      case CommandAnswer.Pending pending ->
          Exchange.object(
              json -> {
                json.writeStringField("id", pending.id());
                json.writeStringField("status", Protocol.PENDING);
                json.writeStringField("position", pending.position().toString());
              });
    };
  }

  /** The stored outcome, where the published one was cut short and the store has the same one. */
  private Outcome whole(Outcome published) {
    if (published.omitted() == null || published.duplicate()) {
      return published;
    }
    Freshness freshness = new Freshness.After(StreamToken.parse(published.token()));
    try (Reading reading = node.reads().read(freshness, Protocol.READ_PATIENCE)) {
      return reading
          .outcome(published.id())
          .filter(stored -> stored.position().equals(published.position()))
          .orElse(published);
    } catch (SegmentUnavailableException | StoreException e) {
      return published;
    }
  }

  private static List<byte[]> commands(byte[] body) throws IOException {
    CommandLines lines = new CommandLines(new ByteArrayInputStream(body));
    List<byte[]> commands = new ArrayList<>();
    for (Optional<byte[]> line = lines.next(); line.isPresent(); line = lines.next()) {
      if (commands.size() == Protocol.MAX_BATCH_COMMANDS) {
        throw new Problem(
            HttpStatus.CONTENT_TOO_LARGE,
            "A batch has at most " + Protocol.MAX_BATCH_COMMANDS + " commands. Nothing was sent.");
      }
      commands.add(line.get());
    }
    return commands;
  }

  private static Duration waitOf(Exchange exchange) {
    return exchange.parameter("wait").map(WaitSyntax::parse).orElse(Duration.ZERO);
  }
}

package dev.loadline.app.internal.http;

import dev.loadline.app.internal.http.CommandSearch.Unanswered;
import dev.loadline.app.internal.node.Node;
import dev.loadline.app.internal.output.Format;
import dev.loadline.app.internal.output.Output;
import dev.loadline.app.internal.output.RejectRows;
import dev.loadline.app.internal.protocol.CommandState;
import dev.loadline.app.internal.protocol.FileType;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.command.json.OutcomeJson;
import dev.loadline.processor.internal.read.Reading;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;

/** A command's outcome, or else a 404 that says whether it waits, runs or is unknown. */
record OutcomeRoute(Node node) {

  /** The id or position, from the path or else from the parameter. */
  static String targetOf(Exchange exchange) {
    return Optional.ofNullable(exchange.context().pathParamMap().get("id"))
        .or(() -> exchange.parameter("id"))
        .orElseThrow(() -> new IllegalArgumentException("Name a command's id."));
  }

  static Problem unknown(CommandSearch search) {
    return new Problem(
        HttpStatus.NOT_FOUND,
        search.describeUnknown(),
        json -> {
          json.writeStringField("id", search.target());
          json.writeStringField("state", CommandState.UNKNOWN.name());
        });
  }

  /** Whether its id is used up, so that no later sending can replace it. */
  static boolean isFinal(Outcome outcome) {
    return !outcome.failed() && outcome.diff() == null;
  }

  void find(Exchange exchange) throws IOException {
    String target = targetOf(exchange);
    ReadRequest.serve(
        exchange,
        node,
        reading -> {
          Outcome outcome = outcome(exchange, target, reading);
          exchange.respond(HttpStatus.OK, OutcomeJson.write(outcome));
        });
  }

  /** The command's bad rows, as {@code loadline rejects} prints them in CSV. */
  void rejects(Exchange exchange) throws IOException {
    String target = targetOf(exchange);
    ReadRequest.serve(
        exchange,
        node,
        reading -> {
          Outcome outcome = outcome(exchange, target, reading);
          OutputStream body = FileResponse.begin(exchange, "rejects", FileType.CSV);
          RejectRows.print(outcome, Format.CSV, new Output(body, Output.Kind.PIPE));
          body.close();
        });
  }

  private Outcome outcome(Exchange exchange, String target, Reading reading) throws IOException {
    Optional<Outcome> kept = reading.outcome(target);
    if (kept.isPresent() && (isFinal(kept.get()) || !ReadRequest.wantsNewest(exchange))) {
      return kept.get();
    }
    CommandSearch search = CommandSearch.of(node, target);
    for (Unanswered command : search.unanswered()) {
      String position = command.command().position().toString();
      if (kept.filter(outcome -> outcome.position().equals(position)).isEmpty()) {
        throw new Problem(HttpStatus.NOT_FOUND, command.describe(), command::writeFields);
      }
    }
    // It may have ended since the first reading.
    try (Reading later = ReadRequest.open(exchange, node)) {
      return search.outcome(later).orElseThrow(() -> unknown(search));
    }
  }
}

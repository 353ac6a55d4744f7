package dev.loadline.app.internal.http;

import dev.loadline.app.internal.http.CommandSearch.Unanswered;
import dev.loadline.app.internal.node.Node;
import dev.loadline.app.internal.node.runtime.Deadline;
import dev.loadline.app.internal.protocol.CommandState;
import dev.loadline.app.internal.protocol.Freshness;
import dev.loadline.app.internal.protocol.Protocol;
import dev.loadline.app.internal.protocol.WaitSyntax;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.command.json.OutcomeJson;
import dev.loadline.processor.internal.read.Reading;
import dev.loadline.processor.internal.read.SegmentUnavailableException;
import dev.loadline.store.internal.value.Names;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Cancels each unanswered command that an id or a position names. It stores the cancellation, and
 * then watches the owners until they have failed the command or are sure to.
 */
record CancelRoute(Node node) {

  void cancel(Exchange exchange) throws IOException {
    Duration wait =
        exchange.parameter("wait").map(WaitSyntax::parse).orElse(Protocol.CANCEL_PATIENCE);
    Deadline deadline = Deadline.after(wait);
    CommandSearch search = find(OutcomeRoute.targetOf(exchange), deadline);
    if (!search.unanswered().isEmpty()) {
      requireUncommitted(search);
    }
    // The last first, or it would start when the one before it ends.
    for (Unanswered command : search.unanswered().reversed()) {
      if (!command.isSureToFail()) {
        node.cancel(command.command());
      }
    }
    try (var unused = exchange.caller().stay()) {
      do {
        search = search.again(node);
      } while (undecided(search).isPresent() && !node.isStopping() && deadline.pause());
    }
    List<Unanswered> left = search.unanswered();
    if (left.isEmpty()) {
      exchange.respond(HttpStatus.OK, OutcomeJson.write(cancelledOutcome(search, wait)));
    } else {
      accept(exchange, undecided(search).orElse(left.getFirst()));
    }
  }

  private CommandSearch find(String target, Deadline deadline) throws IOException {
    CommandSearch search = CommandSearch.of(node, target);
    while (search.unanswered().isEmpty() && search.unsearched().isPresent()) {
      if (!deadline.pause()) {
        throw new Problem(
            HttpStatus.SERVICE_UNAVAILABLE,
            "Segment %s cannot say which commands it has answered. Nothing was cancelled. Try again, or give the command's position."
                .formatted(search.unsearched().orElseThrow().path("segment")));
      }
      search = CommandSearch.of(node, target);
    }
    return search;
  }

  /** What waits may be a repeat of a command that has loaded its rows. */
  private void requireUncommitted(CommandSearch search) {
    Optional<Outcome> committed;
    try (Reading reading = node.reads().read(new Freshness.Stale(), Duration.ZERO)) {
      committed = reading.outcome(search.commands().getFirst().id()).filter(OutcomeRoute::isFinal);
    } catch (SegmentUnavailableException e) {
      // A segment that is down must not stand in the way of the cure.
      return;
    }
    if (committed.isPresent()) {
      throw tooLate(committed.get());
    }
  }

  private static Optional<Unanswered> undecided(CommandSearch search) {
    return search.unanswered().stream()
        .filter(command -> command.state() != CommandState.CANCELLED)
        .findFirst();
  }

  private Outcome cancelledOutcome(CommandSearch search, Duration patience) {
    Outcome outcome;
    try (Reading reading = node.reads().read(new Freshness.Current(), patience)) {
      outcome = search.outcome(reading).orElseThrow(() -> OutcomeRoute.unknown(search));
    } catch (SegmentUnavailableException e) {
      throw new Problem(
          HttpStatus.SERVICE_UNAVAILABLE,
          "The command does not wait or run, but its outcome is out of reach. " + e.getMessage());
    }
    if (outcome.errors().stream().noneMatch(error -> error.code() == ErrorCode.CANCELLED)) {
      throw tooLate(outcome);
    }
    return outcome;
  }

  private static Problem tooLate(Outcome outcome) {
    return new Problem(
        HttpStatus.CONFLICT,
        "The command %s at %s has already ended as %s. Nothing was cancelled.%s"
            .formatted(
                Names.quote(outcome.id()),
                outcome.position(),
                outcome.status(),
                OutcomeRoute.isFinal(outcome) ? " To undo it, use loadline restore." : ""));
  }

  private static void accept(Exchange exchange, Unanswered command) throws IOException {
    String prospect =
        command.state() == CommandState.CANCELLED
            ? ""
            : command.isSureToFail()
                ? " It is cancelled, but has not stopped yet. If its code ignores interruption, restart its node, which then fails it."
                : " The cancellation is stored, and fails it unless it finishes first. Ask with: loadline status ID";
    exchange.respond(
        HttpStatus.ACCEPTED,
        Exchange.object(
            json -> {
              command.writeFields(json);
              json.writeStringField("detail", command.describe() + prospect);
            }));
  }
}

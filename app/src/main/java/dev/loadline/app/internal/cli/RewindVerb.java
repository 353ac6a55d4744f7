package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.client.NoAnswerException;
import dev.loadline.app.internal.client.NodeClient;
import dev.loadline.app.internal.client.RefusedException;
import dev.loadline.app.internal.client.Reply;
import dev.loadline.app.internal.output.HistoryRows;
import dev.loadline.app.internal.output.OutcomeReport;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.history.replay.JournalPoint;
import dev.loadline.store.internal.value.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code replay} and {@code restore}: one command that goes back to a point. */
abstract sealed class RewindVerb implements Verb {
  private static final String RECENT_OUTCOMES = "200";

  @Mixin CommandOptions options = new CommandOptions();

  @Mixin CallOptions call = new CallOptions();

  /** {@code replay --from T}. */
  static final class Replay extends RewindVerb {
    @Option(
        names = "--from",
        paramLabel = "T",
        required = true,
        description = "Starts " + ReadOptions.POINT)
    String from = "";

    @Override
    Command.Builder command() {
      return Command.replayFrom(from);
    }
  }

  /** {@code restore --to T}. */
  static final class Restore extends RewindVerb {
    @Option(
        names = "--to",
        paramLabel = "T",
        required = true,
        description = "Goes back to " + ReadOptions.POINT)
    String to = "";

    @Option(
        names = "--scope",
        paramLabel = "K=V",
        description = "A repeated key makes a list; 'K<V', 'K>=V' and so on make a range.")
    List<String> scope = new ArrayList<>();

    @Option(
        names = "--table",
        paramLabel = "TABLE",
        description = "Only this table, and what is derived from it. It can be repeated.")
    List<String> tables = new ArrayList<>();

    @Option(names = "--all", description = "Puts back every row of every table.")
    boolean all;

    @Override
    Command.Builder command() {
      return Command.restoreTo(to).scope(OperationVerb.scopeOf(scope)).tables(tables).all(all);
    }
  }

  abstract Command.Builder command();

  @Override
  public ExitStatus run(Console console) {
    Command.Builder command = command();
    options.addTo(command);
    String point = command.build().point().orElseThrow();
    byte[] json = OperationVerb.checked(command);
    try (Connection connection = call.connect(console)) {
      NodeClient node = connection.client();
      if (node.status().segments().size() > 1) {
        json = OperationVerb.checked(command.point(knownToAllSegments(point, node)));
      }
      Replies replies = new Replies(call.format, console);
      List<Reply> received = new ArrayList<>();
      try (ProgressBar bar = ProgressBar.following(node, console)) {
        node.send(List.of(json), bar.clearingFor(received::add));
      }
      Reply reply = received.getFirst();
      Outcome done =
          reply instanceof Reply.Answered(Outcome outcome) && !outcome.failed() ? outcome : null;
      boolean undoesNothing = done != null && this instanceof Restore && changesNothing(done);
      if (undoesNothing) {
        console.say(
            Names.printable(
                "There is nothing to undo: these rows are as they were at " + point + "."));
        nameTheCommandBefore(point, node, console);
      }
      replies.accept(reply);
      options.trial.show(reply, node, call.format, console);
      if (done != null && !undoesNothing) {
        nameTheCommandBefore(point, node, console);
      }
      return replies.finish();
    }
  }

  private static boolean changesNothing(Outcome outcome) {
    return outcome.tables().values().stream()
        .allMatch(rows -> rows.written() + rows.deleted() == 0);
  }

  /** Only some segments know an id, but all know a position. */
  private static String knownToAllSegments(String point, NodeClient node) {
    if (JournalPoint.parse(point).isPresent()) {
      if (JournalPoint.couldBeAnId(point) && node.findOutcome(point).isPresent()) {
        throw new UsageException(JournalPoint.ambiguity(point));
      }
      return point;
    }
    return node.findOutcome(point)
        .orElseThrow(
            () ->
                new UsageException(
                    "%s is not the id of a command that has been answered. Nothing was sent. Give an id, a position or a token from loadline history, a time such as 2026-01-05T18:00:00Z, or start."
                        .formatted(Names.quote(point))))
        .position();
  }

  /** The likely mistake is a bad command's own token, with which this succeeds and keeps it. */
  private static void nameTheCommandBefore(String token, NodeClient node, Console console) {
    if (!(JournalPoint.parse(token).orElse(null) instanceof JournalPoint.Before)) {
      return;
    }
    try {
      node.history(Map.of("limit", List.of(RECENT_OUTCOMES))).outcomes().stream()
          .filter(outcome -> outcome.token().equals(token) && HistoryRows.canBeUndone(outcome))
          .map(
              outcome ->
                  "The point %s is just after %s, which is left as it is. If that command was the mistake, give %s."
                      .formatted(token, OutcomeReport.name(outcome), outcome.position()))
          .forEach(advice -> console.say(Names.printable(advice)));
    } catch (NoAnswerException | RefusedException e) {
      // The command has been answered, and advice is no reason to report a failure.
    }
  }
}

package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.client.Reply;
import dev.loadline.app.internal.output.Format;
import dev.loadline.app.internal.output.OutcomeWriter;
import dev.loadline.app.internal.output.Text;
import dev.loadline.processor.command.Outcome;
import dev.loadline.store.internal.value.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Prints the replies to a verb's commands, and keeps the exit status that they add up to. */
final class Replies implements Consumer<Reply> {

  private final Console console;
  private final OutcomeWriter outcomes;
  private final List<String> pendingIds = new ArrayList<>();
  private final Set<String> doubts = new HashSet<>();
  private ExitStatus status = ExitStatus.DONE;

  Replies(Format format, Console console) {
    this.console = console;
    this.outcomes = format.outcomes(console.out());
  }

  @Override
  public void accept(Reply reply) {
    status = status.orWorse(take(reply));
  }

  boolean areAllKnown() {
    return status != ExitStatus.NO_ANSWER;
  }

  /** Says what is left open. */
  ExitStatus finish() {
    if (!pendingIds.isEmpty()) {
      console.say(
          ("No outcome yet for %s: %s. What is on the stream runs all the same."
                  + "\nAsk later with: loadline status ID. Without an id, it shows any fault.")
              .formatted(Text.count(pendingIds.size(), "command"), Names.list(pendingIds)));
    }
    return status;
  }

  private ExitStatus take(Reply reply) {
    return switch (reply) {
      case Reply.Answered(Outcome outcome) -> {
        outcomes.write(outcome);
        console.out().flush();
        yield outcome.failed() ? ExitStatus.FAILED : ExitStatus.DONE;
      }
      case Reply.Refused(String reason) -> {
        console.say(reason);
        yield ExitStatus.FAILED;
      }
      case Reply.Pending(String id) -> {
        pendingIds.add(id);
        yield ExitStatus.NO_ANSWER;
      }
      case Reply.Unconfirmed(String reason) -> {
        if (doubts.add(reason)) {
          console.say(reason);
        }
        yield ExitStatus.NO_ANSWER;
      }
    };
  }
}

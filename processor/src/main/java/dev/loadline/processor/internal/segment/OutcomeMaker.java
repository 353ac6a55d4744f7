package dev.loadline.processor.internal.segment;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.command.json.ParsedCommand;
import dev.loadline.processor.internal.operation.OperationResult;
import dev.loadline.processor.internal.operation.SegmentContext;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Makes the outcome of one command.
 *
 * @param token the segment's, just after the command
 */
record OutcomeMaker(SegmentContext segmentContext, IncomingCommand incoming, StreamToken token) {

  Outcome outcome(Instant time, OperationResult effect) {
    return new Outcome(
        incoming.id(),
        effect.status(),
        false,
        segmentContext.segment(),
        incoming.parts(),
        token.toString(),
        incoming.position().toString(),
        time,
        asked(effect),
        effect.tables(),
        effect.diff(),
        effect.sources(),
        effect.timings(),
        effect.errors(),
        null);
  }

  /** An operation that ran names its topics without aliases, which may change before a replay. */
  private Outcome.@Nullable Request asked(OperationResult effect) {
    if (!(incoming.parsed() instanceof ParsedCommand.Valid valid)) {
      return null;
    }
    Command command = valid.command();
    return new Outcome.Request(
        command.operation(),
        effect.status() == Outcome.Status.FAILED
            ? command.topics()
            : segmentContext.dataset().resolve(command.topics()).stream().map(Topic::name).toList(),
        command.scope(),
        command.dryRun(),
        command.actor().orElse(null),
        command.reason().orElse(null),
        command.point().orElse(null),
        command.watch().orElse(null));
  }

  /** The earlier outcome again, as the answer to this command. */
  Outcome repeated(Outcome first) {
    return new Outcome(
        first.id(),
        first.status(),
        true,
        first.segment(),
        incoming.parts(),
        token.toString(),
        incoming.position().toString(),
        first.time(),
        first.command(),
        first.tables(),
        first.diff(),
        first.sources(),
        first.steps(),
        first.errors(),
        first.omitted());
  }
}

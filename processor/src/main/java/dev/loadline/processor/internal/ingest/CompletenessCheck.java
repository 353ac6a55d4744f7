package dev.loadline.processor.internal.ingest;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.command.Outcome.SourceCounts;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.command.request.Request;
import dev.loadline.processor.source.Source;
import java.util.List;

/** Fails a topic that delivered nothing, or too little. */
final class CompletenessCheck {

  private CompletenessCheck() {}

  static void check(Request request, Topic topic, List<SourceCounts> sources) {
    Command command = request.command();
    if (sources.isEmpty()) {
      if (!topic.optional()) {
        throw nothingDelivered(request, topic);
      }
      return;
    }
    for (SourceCounts source : sources) {
      if (source.read() == 0
          && command.operation() == OperationType.REPLACE
          && !command.allowEmpty()) {
        LoadError error =
            LoadError.of(
                ErrorCode.EMPTY_SOURCE,
                "It has no rows, so it may have been cut short. Nothing was changed. If it is meant to be empty, add --allow-empty.");
        throw new LoadException(new SourceName(topic, source.file()).locate(error));
      }
    }
    Long minRows = request.expectOf(topic).minRows();
    long loaded = sources.stream().mapToLong(SourceCounts::loaded).sum();
    if (minRows != null && loaded < minRows) {
      throw new LoadException(
          ErrorCode.UNEXPECTED_SIZE,
          "Topic %s has %s rows, but expects at least %s. Nothing was loaded. Check the source, or lower expect.minRows."
              .formatted(topic.name(), loaded, minRows));
    }
  }

  private static LoadException nothingDelivered(Request request, Topic topic) {
    if (topic.source().equals(Source.inline())) {
      return new LoadException(
          ErrorCode.BAD_COMMAND,
          "Topic " + topic.name() + " is inline, so the command needs \"rows\".");
    }
    return new LoadException(
        ErrorCode.NO_FILES,
        "Topic %s has no data%s. Nothing was loaded. If that can be, make the topic optional."
            .formatted(
                topic.name(), request.scope().keys().isEmpty() ? "" : " for " + request.scope()));
  }
}

package dev.loadline.processor.internal.journal;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.internal.port.StreamIdentity;
import dev.loadline.store.internal.view.Change;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * Entries that become durable together, with the segment's token after them.
 *
 * @param commands the stream that the token points into
 * @param time by which old answers are forgotten
 */
public record Commit(
    List<JournalEntry> entries, StreamToken token, StreamIdentity commands, Instant time) {

  /** How many of its answers commit in all segments. */
  public long jointCommands() {
    return entries.stream()
        .filter(
            entry ->
                entry instanceof JournalEntry.Answer answer
                    && !answer.steps().isEmpty()
                    && answer.steps().getLast().kind() == Step.Kind.JOINT)
        .count();
  }

  /** Every change to rows, in order. */
  public List<Change> changes() {
    return entries.stream()
        .flatMap(
            entry ->
                entry instanceof JournalEntry.Answer answer
                    ? answer.changes()
                    : Stream.<Change>empty())
        .toList();
  }
}

package dev.loadline.processor.internal.history.failure;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.storage.EntryNames;
import dev.loadline.processor.source.Source;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.value.Values;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A failed command, and which of its topics no later command has made good. */
final class OpenFailure {
  /**
   * With a position after it, and perhaps a dash and more, the id of a command that runs the one at
   * that position again.
   */
  private static final String RETRY_PREFIX = "retry-of-";

  /** Somebody wanted these or saw them at once, or a status shows them for as long as they hold. */
  private static final Set<ErrorCode> NEED_NOBODY =
      Set.of(
          ErrorCode.CANCELLED,
          ErrorCode.SKIPPED,
          ErrorCode.WATCH_PAUSED,
          ErrorCode.CONFLICT,
          ErrorCode.DEADLINE_MISSED);

  private final Outcome outcome;
  private final Set<String> topics = new HashSet<>();
  private final boolean bringsRows;

  OpenFailure(Outcome outcome, Definition dataset) {
    this.outcome = outcome;
    Outcome.Request asked = outcome.command();
    List<Topic> named = asked == null ? List.of() : dataset.resolve(asked.topics());
    named.forEach(topic -> topics.add(topic.name()));
    bringsRows =
        asked != null
            && asked.operation().fetches()
            && named.stream().anyMatch(topic -> topic.source().equals(Source.inline()));
  }

  static boolean needsSomebody(Outcome outcome) {
    return outcome.failed()
        && !(outcome.command() != null && outcome.command().dryRun())
        && !NEED_NOBODY.contains(outcome.errors().getFirst().code());
  }

  Outcome outcome() {
    return outcome;
  }

  /** Whether the later failure says all that this one does. */
  boolean isRepeatedBy(OpenFailure later) {
    return isSentAgainAs(later.outcome)
        || outcome.position().equals(later.outcome.position())
        || (!topics.isEmpty()
            && later.topics.containsAll(topics)
            && isCoveredBy(later.outcome)
            && Objects.equals(file(), later.file()));
  }

  /** Takes note of a later command that committed, and says whether nothing is left to mend. */
  boolean mendWith(Outcome later) {
    if (isSentAgainAs(later)) {
      return true;
    }
    Outcome.Request done = later.command();
    if (done == null
        || !isCoveredBy(later)
        || (done.operation() == OperationType.LOAD && !readsFile(later))) {
      return false;
    }
    topics.removeAll(done.topics());
    return topics.isEmpty();
  }

  private boolean isSentAgainAs(Outcome later) {
    String retry = RETRY_PREFIX + outcome.position();
    return later.id().equals(outcome.id()) || (later.id() + "-").startsWith(retry + "-");
  }

  /** Only the same command can bring the rows that a command carried. */
  private boolean isCoveredBy(Outcome later) {
    Outcome.Request asked = outcome.command();
    Outcome.Request done = later.command();
    if (asked == null
        || done == null
        || bringsRows
        || (topics.isEmpty() && !asked.topics().isEmpty())) {
      return false;
    }
    OperationType operation = asked.operation();
    return (done.operation() == operation
            || (done.operation() == OperationType.REPLACE
                && (operation.fetches() || operation.unloads())))
        && done.scope().keys().stream()
            .allMatch(
                key ->
                    includes(
                        done.scope().selections().get(key), asked.scope().selections().get(key)));
  }

  /** A {@code LOAD} may name its files, and then says nothing of the others. */
  private boolean readsFile(Outcome later) {
    String file = file();
    return file == null
        || later.omitted() != null
        || later.sources().stream()
            .anyMatch(
                source ->
                    source.file() != null
                        && EntryNames.deliveredAs(file)
                            .equals(EntryNames.deliveredAs(source.file())));
  }

  private @Nullable String file() {
    return outcome.errors().getFirst().file();
  }

  /** A failed command's values may be as they were typed, so they are compared as text. */
  private static boolean includes(
      Scope.@Nullable Selection wide, Scope.@Nullable Selection narrow) {
    if (!(narrow instanceof Scope.AnyOf(List<Object> values))) {
      return narrow != null && narrow.equals(wide);
    }
    if (wide instanceof Scope.AnyOf(List<Object> listed)) {
      return texts(listed).containsAll(texts(values));
    }
    try {
      return wide != null
          && values.stream()
              .map(ColumnType.DATE::convert)
              .allMatch(wide.as(ColumnType.DATE)::contains);
    } catch (IllegalArgumentException notDates) {
      return false;
    }
  }

  private static Set<String> texts(List<Object> values) {
    return values.stream().map(Values::text).collect(Collectors.toSet());
  }
}

package dev.loadline.processor.internal.command.json;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.command.Outcome.Omitted;
import dev.loadline.processor.command.Outcome.Step;
import dev.loadline.processor.command.Outcome.TableCounts;
import dev.loadline.processor.command.Outcome.TableDiff;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds up several segments' parts of one outcome. The order in which they came does not matter. */
final class OutcomeMerge {

  private final List<Outcome> parts;
  private final List<Outcome> failed;
  private final List<Outcome> succeeded;

  OutcomeMerge(List<Outcome> parts) {
    this.parts = parts.stream().sorted(Comparator.comparingInt(Outcome::segment)).toList();
    failed = this.parts.stream().filter(Outcome::failed).toList();
    succeeded = this.parts.stream().filter(part -> !part.failed()).toList();
  }

  Outcome merged() {
    Outcome first = parts.getFirst();
    List<Map<String, TableDiff>> diffs = each(Outcome::diff);
    return new Outcome(
        first.id(),
        Collections.max(each(Outcome::status)),
        parts.stream().allMatch(Outcome::duplicate),
        first.segment(),
        Collections.max(each(Outcome::parts)),
        token().toString(),
        position().toString(),
        Collections.min(each(Outcome::time)),
        each(Outcome::command).stream().findFirst().orElse(null),
        byTable(each(Outcome::tables), TableCounts::plus),
        diffs.isEmpty() ? null : byTable(diffs, OutcomeMerge::sum),
        // Each part of a joint command has them all.
        each(Outcome::sources).stream().distinct().flatMap(List::stream).toList(),
        steps(),
        errors(),
        each(Outcome::omitted).stream().reduce(OutcomeMerge::sum).orElse(null));
  }

  /** The first sending's, so that a restore to it undoes the parts of every sending. */
  private StreamPosition position() {
    return Collections.min(
        each(part -> StreamPosition.parse(part.position())),
        Comparator.comparingLong(StreamPosition::offset));
  }

  private StreamToken token() {
    return parts.stream()
        .map(part -> StreamToken.parse(part.token()))
        .reduce(StreamToken.START, StreamToken::upperBound);
  }

  private List<Step> steps() {
    Map<List<String>, Step> steps = new LinkedHashMap<>();
    for (Outcome part : parts) {
      part.steps().forEach(s -> steps.merge(List.of(s.kind(), s.name()), s, OutcomeMerge::sum));
    }
    return List.copyOf(steps.values());
  }

  private List<LoadError> errors() {
    List<LoadError> errors =
        Stream.concat(failed.stream(), succeeded.stream())
            .flatMap(part -> part.errors().stream())
            .distinct()
            .collect(Collectors.toCollection(ArrayList::new));
    boolean dryRun =
        !each(Outcome::diff).isEmpty()
            || each(Outcome::command).stream().anyMatch(Outcome.Request::dryRun);
    if (!failed.isEmpty() && !succeeded.isEmpty() && !dryRun) {
      ErrorCode cause = errors.isEmpty() ? ErrorCode.OTHER : errors.getFirst().code();
      errors.add(LoadError.of(cause, partlyCommitted()));
    }
    return List.copyOf(errors);
  }

  private String partlyCommitted() {
    return "The command was committed in %s, but not in %s, to which the errors above apply. Fix the cause and send it again%s."
        .formatted(
            segments(succeeded),
            segments(failed),
            StreamPosition.isPosition(parts.getFirst().id())
                ? ""
                : " under the same id, which repeats nothing that was committed");
  }

  /** One field of each part that has it. */
  private <T> List<T> each(Function<Outcome, @Nullable T> field) {
    List<T> values = new ArrayList<>();
    for (Outcome part : parts) {
      T value = field.apply(part);
      if (value != null) {
        values.add(value);
      }
    }
    return values;
  }

  private static String segments(List<Outcome> some) {
    return some.stream()
        .map(part -> String.valueOf(part.segment()))
        .collect(Collectors.joining(", ", some.size() == 1 ? "segment " : "segments ", ""));
  }

  private static <T> Map<String, T> byTable(List<Map<String, T>> parts, BinaryOperator<T> sum) {
    Map<String, T> totals = new LinkedHashMap<>();
    parts.forEach(part -> part.forEach((table, counts) -> totals.merge(table, counts, sum)));
    return Collections.unmodifiableMap(totals);
  }

  private static TableDiff sum(TableDiff a, TableDiff b) {
    return new TableDiff(
        a.inserted() + b.inserted(),
        a.updated() + b.updated(),
        a.removed() + b.removed(),
        a.unchanged() + b.unchanged());
  }

  private static Step sum(Step a, Step b) {
    return new Step(a.kind(), a.name(), a.millis() + b.millis());
  }

  private static Omitted sum(Omitted a, Omitted b) {
    return new Omitted(Math.max(a.sources(), b.sources()), a.errors() + b.errors());
  }
}

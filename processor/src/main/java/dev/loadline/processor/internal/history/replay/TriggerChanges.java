package dev.loadline.processor.internal.history.replay;

import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.dataset.NamedTrigger;
import dev.loadline.processor.internal.dataset.plan.Planner;
import dev.loadline.processor.internal.journal.Schema;
import dev.loadline.processor.internal.journal.Staleness;
import dev.loadline.store.internal.view.View;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Sorts the triggers that differ from a segment's stored schema by what their rows need. */
public final class TriggerChanges {

  private final Definition dataset;
  private final Schema next;
  private final List<String> due = new ArrayList<>();
  private final Map<String, String> causes = new HashMap<>();
  private final Set<String> changed = new HashSet<>();
  private final Set<String> adopted = new HashSet<>();

  /**
   * @param isInStep whether a rebuilding trigger would leave its tables as they are
   */
  TriggerChanges(
      Definition dataset, Schema stored, Schema next, View rows, Predicate<NamedTrigger> isInStep) {
    this.dataset = dataset;
    this.next = next;
    for (NamedTrigger trigger : dataset.triggers().values()) {
      String name = trigger.name();
      String then = stored.triggers().get(name);
      Staleness.Failure failure = stored.staleness().failed().get(name);
      if (stored.version() > 0 && hasNewState(trigger, stored)) {
        due.add(name);
      } else if (stored.version() == 0 || trigger.fingerprint().equals(then)) {
        keepIfIn(stored.staleness().changed(), changed, name);
        keepIfIn(stored.adopted(), adopted, name);
      } else if (trigger.hasFingerprint(then)
          && (!trigger.canBeBackfilled() || !hasRows(trigger, rows) || isInStep.test(trigger))) {
        // Only the name of its class was stored, and nothing shows that its code has changed.
        adopted.add(name);
      } else if (trigger.canBeBackfilled()) {
        due.add(name);
      } else if (failure != null) {
        causes.put(name, failure.cause());
      } else if (hasRows(trigger, rows)) {
        changed.add(name);
      }
    }
  }

  /** The triggers to backfill. */
  List<String> due() {
    return due;
  }

  /**
   * The schema to commit. A trigger whose backfill failed is left out of its triggers, and so is
   * due again at the next claim.
   *
   * @param failures the cause for each backfill that failed
   */
  Schema schemaAfter(Map<String, String> failures) {
    causes.putAll(failures);
    Map<String, Staleness.Failure> failed = new HashMap<>();
    causes.forEach(
        (trigger, cause) -> {
          Set<String> tables = Planner.tablesDerived(dataset, List.of(), List.of(trigger));
          failed.put(trigger, new Staleness.Failure(cause, List.copyOf(tables)));
        });
    Map<String, String> filled = new HashMap<>(next.triggers());
    filled.keySet().removeAll(failed.keySet());
    return new Schema(
        next.segments(), next.catalog(), filled, new Staleness(failed, changed), adopted);
  }

  /** The schema, under the same version, if this outcome has brought a trigger up to date. */
  public static Optional<Schema> mendedBy(Outcome outcome, Schema schema, Definition dataset) {
    Staleness after = schema.staleness();
    OperationType operation =
        after.equals(Staleness.NONE)
            ? null
            : new RecordedAnswer(outcome, List.of())
                .committed()
                .map(Outcome.Request::operation)
                .orElse(null);
    if (operation == null) {
      return Optional.empty();
    }
    if (operation == OperationType.REPLAY) {
      after = new Staleness(after.failed(), Set.of());
    }
    Map<String, String> filled = new HashMap<>(schema.triggers());
    for (NamedTrigger trigger : dataset.triggers().values()) {
      if (trigger.catchesUpIn(operation) && hasFired(trigger, outcome)) {
        after = after.without(trigger.name());
        filled.put(trigger.name(), trigger.fingerprint());
      }
    }
    return after.equals(schema.staleness())
        ? Optional.empty()
        : Optional.of(
            new Schema(schema.segments(), schema.catalog(), filled, after, schema.adopted()));
  }

  private static boolean hasFired(NamedTrigger trigger, Outcome outcome) {
    return outcome.steps().stream()
        .anyMatch(step -> step.kind().equals("trigger") && step.name().equals(trigger.name()));
  }

  /** Its statement may be the same, and yet mean something else to this release. */
  private static boolean hasNewState(NamedTrigger trigger, Schema stored) {
    return trigger
        .state()
        .filter(
            state ->
                stored.catalog().layouts().stream()
                    .noneMatch(layout -> layout.table().name().equals(state.name())))
        .isPresent();
  }

  private boolean hasRows(NamedTrigger trigger, View rows) {
    return Stream.concat(trigger.inputs().stream(), trigger.outputs().stream())
        .anyMatch(table -> !rows.partitions(next.catalog().layout(table).id()).isEmpty());
  }

  private static void keepIfIn(Set<String> before, Set<String> after, String trigger) {
    if (before.contains(trigger)) {
      after.add(trigger);
    }
  }
}

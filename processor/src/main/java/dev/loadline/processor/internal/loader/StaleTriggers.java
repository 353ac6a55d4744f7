package dev.loadline.processor.internal.loader;

import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.definition.Definition;
import dev.loadline.processor.internal.definition.NamedTrigger;
import dev.loadline.processor.internal.journal.Schema;
import dev.loadline.store.internal.value.Names;
import java.util.List;
import java.util.Optional;

/**
 * A segment's triggers whose backfill failed, and which have not been over their whole input since.
 * Each claim tries the backfill again, so nothing of this is stored. Only the claim's thread
 * writes.
 */
final class StaleTriggers {
  private final Definition dataset;
  private volatile List<NamedTrigger> stale = List.of();

  StaleTriggers(Definition dataset) {
    this.dataset = dataset;
  }

  /** The stored schema leaves out the triggers whose backfill failed. */
  void claimed(Schema stored) {
    stale =
        dataset.triggers().values().stream()
            .filter(trigger -> !stored.triggers().containsKey(trigger.name()))
            .toList();
  }

  void committed(Outcome outcome) {
    if (!stale.isEmpty()) {
      stale = stale.stream().filter(trigger -> !wentOverAllInput(trigger, outcome)).toList();
    }
  }

  Optional<String> fault() {
    List<String> names = stale.stream().map(NamedTrigger::name).toList();
    return names.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "Trigger %s could not be backfilled, so what it derives or checks is out of date. Commands still run. For the cause, see: loadline history --operation REBUILD --status FAILED"
                .formatted(Names.list(names)));
  }

  /** One with a state of its own knows that it has not, and does so whenever it fires. */
  private static boolean wentOverAllInput(NamedTrigger trigger, Outcome outcome) {
    Outcome.Request asked = outcome.command();
    return asked != null
        && !outcome.failed()
        && !outcome.duplicate()
        && !asked.dryRun()
        && (asked.operation() == OperationType.REBUILD || trigger.state().isPresent())
        && outcome.steps().stream()
            .anyMatch(step -> step.kind().equals("trigger") && step.name().equals(trigger.name()));
  }
}

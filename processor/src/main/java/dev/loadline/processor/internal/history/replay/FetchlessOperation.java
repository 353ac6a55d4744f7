package dev.loadline.processor.internal.history.replay;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.dataset.NamedTrigger;
import dev.loadline.processor.internal.journal.Step;
import dev.loadline.processor.internal.operation.OperationResult;
import dev.loadline.processor.internal.operation.SegmentActivity;
import dev.loadline.processor.internal.operation.SegmentContext;
import dev.loadline.processor.internal.operation.StepLog;
import dev.loadline.processor.internal.operation.TriggerStep;
import dev.loadline.processor.internal.seal.Seals;
import dev.loadline.processor.trigger.RowTrigger;
import dev.loadline.store.Table;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.transaction.StoreTransaction;
import dev.loadline.store.internal.view.Change;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The steps of one operation that fetches nothing, in a transaction of their own. */
final class FetchlessOperation {
  private final SegmentContext segmentContext;
  private final StoreTransaction transaction;
  private final StepLog log;
  private final List<Outcome.Step> timings = new ArrayList<>();
  private final List<String> firstRuns = new ArrayList<>();

  FetchlessOperation(SegmentContext segmentContext, StoreTransaction base) {
    this.segmentContext = segmentContext;
    transaction = base.nested();
    log = new StepLog(transaction);
  }

  StoreTransaction transaction() {
    return transaction;
  }

  StepLog log() {
    return log;
  }

  /** As the steps so far have left them. */
  Seals seals() {
    return new Seals(segmentContext.dataset(), transaction).sparingFirstRunsOf(firstRuns);
  }

  /** See {@link Seals#sparingFirstRunsOf}. */
  void spareFirstRunsOf(Collection<String> triggers) {
    firstRuns.addAll(triggers);
  }

  /** Adds to what the outcome says of its steps. */
  void list(List<Outcome.Step> steps) {
    timings.addAll(steps);
  }

  /** The trigger's outputs, and its hidden table if it has one. */
  List<TableLayout> tablesOf(NamedTrigger trigger) {
    return Stream.concat(
            trigger.outputs().stream().sorted(), trigger.state().map(Table::name).stream())
        .map(transaction.catalog()::layout)
        .toList();
  }

  /** Runs a trigger, and returns the changes that are applied: those to tables not held fixed. */
  List<Change> fire(
      NamedTrigger trigger,
      OperationContext context,
      Map<String, RowTrigger> rowTriggers,
      Set<Integer> fixedTables) {
    long start = segmentContext.clock().millis();
    log.touch(new TreeSet<>(trigger.outputs()));
    List<Change> changes =
        new TriggerStep(segmentContext, transaction, trigger, seals())
            .changes(context, rowTriggers).stream()
                .filter(change -> !fixedTables.contains(change.partition().table()))
                .toList();
    step(Step.Kind.TRIGGER, trigger.name(), changes);
    long millis = Math.max(0, segmentContext.clock().millis() - start);
    timings.add(new Outcome.Step("trigger", trigger.name(), millis));
    return changes;
  }

  /** Runs a trigger as a load would. */
  void fire(NamedTrigger trigger, OperationContext context) {
    segmentContext.activity().enter(SegmentActivity.Phase.TRIGGERS, trigger.name());
    fire(trigger, context, segmentContext.dataset().rowTriggers(), Set.of());
  }

  void step(Step.Kind kind, String name, List<Change> changes) {
    changes.forEach(log::apply);
    log.endStep(kind, name, List.of());
  }

  /** For what no command has asked for. */
  OperationResult effect() {
    return effect(log.steps(), false);
  }

  OperationResult effect(Command command) {
    return effect(log.stepsFor(command), command.dryRun());
  }

  private OperationResult effect(List<Step> steps, boolean dryRun) {
    return new OperationResult(
        Outcome.Status.OK,
        steps,
        log.tables(),
        dryRun ? log.diff() : null,
        List.of(),
        timings,
        List.of());
  }
}

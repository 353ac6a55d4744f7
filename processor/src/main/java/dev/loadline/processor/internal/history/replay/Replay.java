package dev.loadline.processor.internal.history.replay;

import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.dataset.plan.Planner;
import dev.loadline.processor.internal.journal.Staleness;
import dev.loadline.processor.internal.journal.Step;
import dev.loadline.processor.internal.operation.OperationResult;
import dev.loadline.processor.internal.operation.RunContext;
import dev.loadline.processor.internal.operation.SegmentContext;
import dev.loadline.processor.internal.seal.Seals;
import dev.loadline.store.Condition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.transaction.StoreTransaction;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Runs the operations after a point again with today's triggers, and makes the tables what that
 * comes to. Triggers without outputs, such as assertions, can change no row, so they judge only the
 * result: a bad load that was corrected long ago does not stand in the way.
 */
final class Replay {
  private static final String STEP = "replay";

  private Replay() {}

  static OperationResult run(
      SegmentContext segmentContext,
      RewindCommand rewindCommand,
      AnswerHistory history,
      StoreTransaction present) {
    Definition dataset = segmentContext.dataset();
    FetchlessOperation work = new FetchlessOperation(segmentContext, present);
    work.log().touch(dataset.tables().keySet());
    Staleness staleness = history.store().schema().staleness();
    Seals seals =
        new Seals(dataset, present)
            .sparingFirstRunsOf(staleness.changed())
            .sparingFirstRunsOf(staleness.failed().keySet());
    try (RewoundStore rewind =
        new RewoundStore(rewindCommand, history, present, segmentContext.activity())) {
      Divergence divergence = new Divergence();
      rewind.rerunToTheEnd(
          (operation, state) ->
              OperationReplay.changesOf(operation, segmentContext, state, divergence));
      try (RewoundRows replayed = rewind.rows()) {
        TransactionDiff comparison = new TransactionDiff(present, replayed);
        for (TableLayout table : replayedTables(dataset, work)) {
          segmentContext.activity().compare(table.table().name());
          seals
              .hold(comparison.changes(table, Condition.all()), present.scratch())
              .forEach(work.log()::apply);
        }
      }
    }
    work.log().endStep(Step.Kind.REPLAY, STEP, List.of());
    OperationContext context =
        new RunContext(
            rewindCommand.id(),
            OperationType.REBUILD,
            List.of(),
            Scope.EMPTY,
            rewindCommand.time(),
            List.of());
    // What reads sealed rows must follow them as they stand, and not as the replay had them.
    segmentContext.triggerMemory().forget();
    Planner.triggers(dataset, seals.tablesHeld(), List.of()).stream()
        .filter(trigger -> !trigger.outputs().isEmpty())
        .forEach(trigger -> work.fire(trigger, context));
    check(dataset, context, work);
    return work.effect(rewindCommand.command());
  }

  /** A table that nothing writes never goes back, nor does the watches' ledger. */
  private static Set<TableLayout> replayedTables(Definition dataset, FetchlessOperation work) {
    Set<TableLayout> tables = new LinkedHashSet<>();
    dataset.tables().keySet().stream()
        .filter(dataset::writes)
        .forEach(name -> tables.add(work.transaction().catalog().layout(name)));
    dataset.triggers().values().stream()
        .filter(trigger -> !trigger.outputs().isEmpty())
        .forEach(trigger -> tables.addAll(work.tablesOf(trigger)));
    return tables;
  }

  private static void check(Definition dataset, OperationContext context, FetchlessOperation work) {
    List<String> changed =
        dataset.tables().keySet().stream()
            .filter(name -> work.log().rowsTouched(name) > 0)
            .toList();
    Planner.triggers(dataset, changed, List.of()).stream()
        .filter(trigger -> trigger.outputs().isEmpty())
        .forEach(trigger -> work.fire(trigger, context));
  }
}

package dev.loadline.processor.internal.history.replay;

import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.dataset.NamedTrigger;
import dev.loadline.processor.internal.dataset.plan.Planner;
import dev.loadline.processor.internal.journal.ConditionJson;
import dev.loadline.processor.internal.journal.Step;
import dev.loadline.processor.internal.operation.OperationResult;
import dev.loadline.processor.internal.operation.RunContext;
import dev.loadline.processor.internal.operation.SegmentActivity;
import dev.loadline.processor.internal.operation.SegmentContext;
import dev.loadline.processor.internal.seal.Seal;
import dev.loadline.processor.internal.seal.Seals;
import dev.loadline.processor.trigger.RowTrigger;
import dev.loadline.store.Condition;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.query.ViewTables;
import dev.loadline.store.internal.transaction.StoreTransaction;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Puts the loaded tables' rows in a scope back as they were at a point. Derived tables follow in
 * one of two ways: where a trigger and all its tables come out as they were then, its rows are put
 * back too, and otherwise it runs as after a load. No trigger changes a table that is restored,
 * since those rows have been through their triggers already.
 *
 * <p>The first step has the loaded tables, with the scope's condition for each. Then comes a step
 * for each trigger: RESTORE if its rows were put back, TRIGGER if it ran.
 */
final class Restore {
  private static final String STEP = "restore";

  private final SegmentContext segmentContext;
  private final Definition dataset;
  private final Catalog catalog;
  private final RestoreScope scope;
  private final FetchlessOperation work;
  private final RewoundRows then;
  private final TransactionDiff comparison;
  private final Map<String, Boolean> sameOutsideScope = new HashMap<>();

  private Restore(
      SegmentContext segmentContext,
      RestoreScope scope,
      FetchlessOperation work,
      RewoundRows then) {
    this.segmentContext = segmentContext;
    this.scope = scope;
    this.work = work;
    this.then = then;
    dataset = segmentContext.dataset();
    catalog = work.transaction().catalog();
    comparison = new TransactionDiff(work.transaction(), then);
  }

  static OperationResult run(
      SegmentContext segmentContext,
      RewindCommand rewindCommand,
      AnswerHistory history,
      StoreTransaction present) {
    RestoreScope scope = RestoreScope.check(rewindCommand.command(), segmentContext.dataset());
    FetchlessOperation work = new FetchlessOperation(segmentContext, present);
    try (RewoundStore rewind =
        new RewoundStore(rewindCommand, history, present, segmentContext.activity())) {
      rewind.stopAtThePoint();
      try (RewoundRows then = rewind.rows()) {
        try {
          Restore restore = new Restore(segmentContext, scope, work, then);
          restore.loadedTables();
          restore.derivedTables(
              rewind::hadRun, context(rewindCommand.id(), rewindCommand.time(), scope, work));
        } finally {
          then.requireSound();
        }
      }
    }
    return work.effect(rewindCommand.command());
  }

  /** To a trigger, a restore is a replace of its scope. */
  static OperationContext context(
      String id, Instant time, RestoreScope scope, FetchlessOperation work) {
    return new RunContext(
        id, OperationType.REPLACE, scope.topics(), scope.scope(), time, List.of());
  }

  private void loadedTables() {
    List<Step.Unloading> conditions = new ArrayList<>();
    for (String name : scope.tables()) {
      TableLayout table = catalog.layout(name);
      Condition rows = scope.rowsOf(table.table());
      conditions.add(new Step.Unloading(table.id(), ConditionJson.write(rows)));
      putBack(table, rows);
    }
    work.log().endStep(Step.Kind.RESTORE, STEP, conditions);
    work.seals().requireUnchangedBy(work.transaction());
  }

  private void derivedTables(Predicate<NamedTrigger> hadRun, OperationContext context) {
    List<NamedTrigger> triggers = Planner.triggers(dataset, scope.tables(), List.of());
    Set<NamedTrigger> running = mustRun(triggers, hadRun);
    Set<Integer> restored =
        scope.tables().stream().map(name -> catalog.layout(name).id()).collect(Collectors.toSet());
    Map<String, RowTrigger> stamps = KnownStamps.of(dataset, new ViewTables(catalog, then));
    for (NamedTrigger trigger : triggers) {
      if (running.contains(trigger)) {
        segmentContext.activity().enter(SegmentActivity.Phase.TRIGGERS, trigger.name());
        work.fire(trigger, context, stamps, restored);
      } else {
        work.tablesOf(trigger).stream()
            .filter(table -> !restored.contains(table.id()))
            .forEach(table -> putBack(table, Condition.all()));
        work.log().endStep(Step.Kind.RESTORE, trigger.name(), List.of());
      }
    }
  }

  /** Those that have changed, or have a table that may not come out as it was. */
  private Set<NamedTrigger> mustRun(List<NamedTrigger> triggers, Predicate<NamedTrigger> hadRun) {
    Set<NamedTrigger> running = new HashSet<>();
    Set<String> rederived = new HashSet<>();
    Set<String> sealed = sealedOtherwiseThanThen();
    for (int before = -1; before < running.size(); ) {
      before = running.size();
      for (NamedTrigger trigger : triggers) {
        if (!hadRun.test(trigger)
            || trigger.outputs().stream().anyMatch(sealed::contains)
            || Stream.concat(trigger.inputs().stream(), trigger.outputs().stream())
                .anyMatch(
                    table -> rederived.contains(table) || !canComeOutAsThen(table, triggers))) {
          running.add(trigger);
          trigger.outputs().stream()
              .filter(t -> !scope.tables().contains(t))
              .forEach(rederived::add);
        }
      }
    }
    return running;
  }

  /**
   * The tables with sealed rows that would change, or with rows that a seal held back then and does
   * not now.
   */
  private Set<String> sealedOtherwiseThanThen() {
    Seals seals = work.seals();
    Set<Seal> lifted = new HashSet<>(Seal.allIn(new ViewTables(catalog, then)));
    Seal.allIn(work.transaction().before()).forEach(lifted::remove);
    return dataset.tables().values().stream()
        .map(table -> catalog.layout(table.name()))
        .filter(
            table ->
                !scope.tables().contains(table.table().name())
                    && !dataset.isReference(table.table().name()))
        .filter(
            table ->
                lifted.stream()
                        .anyMatch(
                            seal ->
                                table.table().key().contains(catalog.presentNameOf(seal.column())))
                    || !comparison.agreeOn(table, seals.frozenRows(table)))
        .map(table -> table.table().name())
        .collect(Collectors.toSet());
  }

  /** Whether it differs only in rows that this restore may put back. */
  private boolean canComeOutAsThen(String name, List<NamedTrigger> triggers) {
    TableLayout table = catalog.layout(name);
    boolean reached =
        scope.tables().contains(name)
            || triggers.stream().anyMatch(trigger -> trigger.outputs().contains(name));
    Condition inScope = reached ? scope.rowsOf(table.table()) : Condition.none();
    return sameOutsideScope.computeIfAbsent(
        name, key -> comparison.agreeOn(table, inScope.negate()));
  }

  private void putBack(TableLayout table, Condition rows) {
    String name = table.table().name();
    segmentContext.activity().compare(name);
    if (!Catalog.isHidden(name)) {
      work.log().touch(List.of(name));
    }
    comparison.changes(table, rows).forEach(work.log()::apply);
  }
}

package dev.loadline.processor.internal.history.replay;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.command.request.Request;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.dataset.NamedTrigger;
import dev.loadline.processor.internal.dataset.plan.Plan;
import dev.loadline.processor.internal.dataset.plan.Planner;
import dev.loadline.processor.internal.journal.ConditionJson;
import dev.loadline.processor.internal.journal.Step;
import dev.loadline.processor.internal.operation.RunContext;
import dev.loadline.processor.internal.operation.SegmentContext;
import dev.loadline.processor.internal.seal.Seal;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.transaction.StoreTransaction;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.view.Change;
import dev.loadline.store.internal.view.View;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One recorded operation, run again: its topics' steps as journalled, and today's triggers. */
final class OperationReplay {
  private final RecordedAnswer recorded;
  private final Outcome.Request asked;
  private final Definition dataset;
  private final Catalog catalog;
  private final Divergence divergence;
  private final FetchlessOperation work;
  private final Deque<Step> loads;
  private final List<String> files = new ArrayList<>();

  /**
   * The recorded steps that wrote derived rows, by trigger, until that trigger has had its turn.
   */
  private final Map<String, Step> derived = new HashMap<>();

  /** The tables that a restore has put back, which its triggers do not change. */
  private final Set<Integer> restored = new HashSet<>();

  /** The tables that this operation changed by a trigger which has been removed since. */
  private final Set<String> frozen = new HashSet<>();

  private OperationReplay(
      RecordedAnswer recorded,
      Outcome.Request asked,
      Definition dataset,
      FetchlessOperation work,
      Divergence divergence) {
    this.recorded = recorded;
    this.asked = asked;
    this.dataset = dataset;
    this.work = work;
    this.divergence = divergence;
    catalog = work.transaction().catalog();
    loads = new ArrayDeque<>(recorded.steps(Step.Kind.LOAD));
    derivingSteps().forEach(step -> derived.put(step.name(), step));
  }

  private Stream<Step> derivingSteps() {
    return Stream.concat(
        recorded.steps(Step.Kind.TRIGGER).stream(),
        recorded.steps(Step.Kind.RESTORE).stream().skip(1));
  }

  /** What the operation changes in this state; nothing for a replay, or one that did not commit. */
  static List<Change> changesOf(
      RecordedAnswer recorded,
      SegmentContext segmentContext,
      StoreTransaction state,
      Divergence divergence) {
    recorded.steps(Step.Kind.REPLAY).forEach(divergence::noteLeftOut);
    Outcome.Request asked = recorded.committed().orElse(null);
    if (asked == null
        || !(Request.takesTopics(asked.operation())
            || SealCommand.isOne(asked.operation())
            || asked.operation() == OperationType.RESTORE)) {
      return List.of();
    }
    FetchlessOperation work = new FetchlessOperation(segmentContext, state);
    try {
      new OperationReplay(recorded, asked, segmentContext.dataset(), work, divergence).run();
    } catch (LoadException e) {
      throw failure(recorded.outcome(), e);
    }
    if (asked.operation() == OperationType.RESTORE) {
      segmentContext.triggerMemory().forget();
    } else {
      segmentContext.triggerMemory().keep();
    }
    return work.log().steps().stream()
        .flatMap(step -> RecordedAnswer.changes(step).stream())
        .toList();
  }

  private void run() {
    derivingSteps().forEach(this::repeatOnFrozenTables);
    recorded
        .steps(Step.Kind.SEAL)
        .forEach(step -> work.step(step.kind(), step.name(), RecordedAnswer.changes(step)));
    if (asked.operation() == OperationType.RESTORE) {
      restore();
    } else if (SealCommand.isOne(asked.operation())) {
      List<Seal> lifted = Seal.allIn(work.transaction().removed(() -> {}));
      SealCommand.deriveAgain(
          lifted, recorded.outcome().id(), recorded.outcome().time(), dataset, work, this::fire);
    } else if (Backfill.isOne(asked)) {
      Planner.triggers(dataset, frozen, Set.copyOf(derived.keySet())).forEach(this::fire);
    } else {
      recorded.steps(Step.Kind.UNLOAD).forEach(this::unload);
      loadAndFire();
    }
    derived.values().forEach(divergence::noteLeftOut);
  }

  /** No trigger is left to derive them again, so those that read them get the recorded rows. */
  private void repeatOnFrozenTables(Step step) {
    List<Change> changes =
        RecordedAnswer.changes(step).stream()
            .filter(change -> isFrozenInput(tableOf(change)))
            .toList();
    if (!changes.isEmpty()) {
      changes.forEach(change -> frozen.add(tableOf(change)));
      work.step(step.kind(), step.name(), changes);
    }
  }

  private boolean isFrozenInput(String table) {
    return !dataset.writes(table)
        && dataset.triggers().values().stream().anyMatch(reader -> reader.inputs().contains(table));
  }

  private String tableOf(Change change) {
    return catalog.layout(change.partition().table()).table().name();
  }

  /** The recorded topics may have gone since, or feed other tables. Then they all load first. */
  private void loadAndFire() {
    List<Topic> topics =
        dataset.topics().values().stream().filter(t -> asked.topics().contains(t.name())).toList();
    Set<String> touched = new HashSet<>();
    topics.forEach(topic -> touched.addAll(topic.tables()));
    boolean changed = touched.addAll(recordedTopicTables());
    changed |= touched.addAll(frozen);
    if (changed || topics.size() < asked.topics().size()) {
      loadThrough(asked.topics());
      Planner.triggers(dataset, touched, List.of()).forEach(this::fire);
      return;
    }
    for (Plan.Stage stage : Planner.plan(dataset, topics).stages()) {
      switch (stage) {
        case Plan.Fire(NamedTrigger trigger) -> fire(trigger);
        case Plan.Batch(List<Topic> batch) -> loadThrough(batch.stream().map(Topic::name).toList());
      }
    }
  }

  private List<String> recordedTopicTables() {
    return Stream.concat(recorded.steps(Step.Kind.UNLOAD).stream(), loads.stream())
        .flatMap(step -> step.changes().stream())
        .map(applied -> tableOf(applied.change()))
        .toList();
  }

  /** Keeps to the recorded order, which decided between rows with one key. */
  private void loadThrough(List<String> topics) {
    while (loads.stream().anyMatch(step -> topics.contains(step.name()))) {
      Step load = loads.removeFirst();
      work.step(Step.Kind.LOAD, load.name(), RecordedAnswer.changes(load));
      recorded.outcome().sources().stream()
          .filter(source -> source.topic().equals(load.name()))
          .map(Outcome.SourceCounts::file)
          .filter(Objects::nonNull)
          .forEach(files::add);
    }
  }

  private void unload(Step step) {
    for (Step.Unloading unloading : step.conditions()) {
      selectedAnew(unloading)
          .orElseGet(
              () ->
                  RecordedAnswer.changes(step).stream()
                      .filter(change -> change.partition().table() == unloading.table())
                      .toList())
          .forEach(work.log()::apply);
    }
    work.log().endStep(Step.Kind.UNLOAD, step.name(), step.conditions());
  }

  /**
   * Empty where the rows go that went then: if triggers have left the same rows as they did then,
   * or the condition has code or a value that the journal could not keep.
   */
  private Optional<List<Change>> selectedAnew(Step.Unloading unloading) {
    TableLayout table = catalog.layout(unloading.table());
    try {
      return ConditionJson.read(unloading.condition())
          .filter(condition -> divergence.affects(table))
          .map(condition -> work.transaction().removalOf(table, condition, () -> {}));
    } catch (IllegalArgumentException textIsNoSuchValue) {
      return Optional.empty();
    }
  }

  /** Derived rows that it put back are still right if their trigger has done the same so far. */
  private void restore() {
    Step loaded = recorded.steps().getFirst();
    work.step(Step.Kind.RESTORE, loaded.name(), RecordedAnswer.changes(loaded));
    loaded.conditions().forEach(table -> restored.add(table.table()));
    Set<String> touched = new HashSet<>(frozen);
    restored.forEach(id -> touched.add(catalog.layout(id).table().name()));
    for (NamedTrigger trigger : Planner.triggers(dataset, touched, List.of())) {
      Step step = derived.get(trigger.name());
      if (step != null && step.kind() == Step.Kind.RESTORE && standsAsRecorded(trigger, step)) {
        work.step(Step.Kind.RESTORE, trigger.name(), RecordedAnswer.changes(step));
        derived.remove(trigger.name());
      } else {
        fire(trigger);
      }
    }
  }

  private boolean standsAsRecorded(NamedTrigger trigger, Step step) {
    List<TableLayout> own = work.tablesOf(trigger);
    return Stream.concat(own.stream(), trigger.inputs().stream().map(catalog::layout))
            .noneMatch(divergence::affects)
        && RecordedAnswer.changes(step).stream()
            .allMatch(change -> own.contains(catalog.layout(change.partition().table())));
  }

  private void fire(NamedTrigger trigger) {
    fire(trigger, context());
  }

  private void fire(NamedTrigger trigger, OperationContext context) {
    if (trigger.outputs().isEmpty()) {
      return;
    }
    Step step = derived.remove(trigger.name());
    List<Change> then = step == null ? List.of() : RecordedAnswer.changes(step);
    StoreTransaction known =
        new StoreTransaction(catalog, View.EMPTY, work.transaction().scratch());
    then.forEach(known::apply);
    divergence.note(
        then,
        work.fire(trigger, context, KnownStamps.of(dataset, known.tables(() -> {})), restored));
  }

  private OperationContext context() {
    Outcome outcome = recorded.outcome();
    if (asked.operation() == OperationType.RESTORE) {
      return Restore.context(
          outcome.id(), outcome.time(), RestoreScope.recorded(scope(), dataset), work);
    }
    return new RunContext(
        outcome.id(),
        asked.operation(),
        asked.topics(),
        typedScope(),
        outcome.time(),
        List.copyOf(files));
  }

  private Scope typedScope() {
    try {
      Command command = Command.of(asked.operation(), asked.topics()).scope(scope()).build();
      return Request.toRead(command, dataset).scope();
    } catch (LoadException topicsHaveChanged) {
      return RestoreScope.recorded(scope(), dataset).scope();
    }
  }

  /** With today's names for its keys. */
  private Scope scope() {
    Map<String, Scope.Selection> renamed = new LinkedHashMap<>();
    asked
        .scope()
        .selections()
        .forEach((key, values) -> renamed.put(catalog.presentNameOf(key), values));
    return new Scope(renamed);
  }

  private static LoadException failure(Outcome at, LoadException cause) {
    List<LoadError> errors = new ArrayList<>(cause.errors());
    errors.add(
        LoadError.of(
            errors.getFirst().code(),
            "That happened while replaying the command %s of %s. Fix the trigger, or replay from %s, just after that command."
                .formatted(Names.quote(at.id()), at.time(), at.token())));
    return new LoadException(errors);
  }
}

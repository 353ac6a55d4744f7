package dev.loadline.processor.internal.operation;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.dataset.Channel;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.command.request.Request;
import dev.loadline.processor.internal.command.request.UnloadRules;
import dev.loadline.processor.internal.command.request.UserCode;
import dev.loadline.processor.internal.dataset.NamedTrigger;
import dev.loadline.processor.internal.dataset.plan.Plan;
import dev.loadline.processor.internal.ingest.FetchContext;
import dev.loadline.processor.internal.ingest.FetchResult;
import dev.loadline.processor.internal.ingest.FetchState;
import dev.loadline.processor.internal.journal.ConditionJson;
import dev.loadline.processor.internal.journal.Staleness;
import dev.loadline.processor.internal.journal.Step;
import dev.loadline.processor.internal.operation.trigger.RowTriggerRun;
import dev.loadline.processor.internal.seal.Seal;
import dev.loadline.processor.internal.seal.Seals;
import dev.loadline.store.Condition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.transaction.StoreTransaction;
import dev.loadline.store.internal.view.Change;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** One command's execution: all of its unloading, then its plan's stages. */
public final class Operation {

  private record Timed(String kind, String name) {}

  private final SegmentContext segmentContext;
  private final Request request;
  private final List<String> topicNames;
  private final Seal.Origin origin;
  private final Seals seals;
  private final StoreTransaction transaction;
  private final StepLog log;
  private final Deliveries deliveries;
  private final List<Outcome.SourceCounts> sources = new ArrayList<>();
  private final List<String> files = new ArrayList<>();
  private final List<LoadError> rejects = new ArrayList<>();
  private final List<Runnable> lastChecks = new ArrayList<>();
  private final List<Removal> removals = new ArrayList<>();
  private final Map<Topic, FetchResult> fetchResults = new HashMap<>();
  private final Map<Timed, Long> millis = new LinkedHashMap<>();
  private Staleness staleness;

  /** It works in a transaction of its own, nested in {@code base}. */
  public Operation(
      SegmentContext segmentContext,
      Request request,
      Seal.Origin origin,
      StoreTransaction base,
      Staleness staleness,
      Deliveries deliveries) {
    this.deliveries = deliveries;
    this.staleness = staleness;
    this.segmentContext = segmentContext;
    this.request = request;
    topicNames = request.topicNames();
    this.origin = origin;
    seals =
        new Seals(segmentContext.dataset(), base).sparingFirstRunsOf(staleness.failed().keySet());
    transaction = base.nested();
    log = new StepLog(transaction);
  }

  /**
   * Throws a {@link LoadException} for the command's faults, and anything else for the machine's.
   */
  public OperationResult run(Plan plan) {
    CommittedState.Update state = deliveries.state(segmentContext, request, transaction);
    OperationType type = request.command().operation();
    List<Topic> topics = plan.topics();
    topics.forEach(topic -> log.touch(topic.tables()));
    if (type.unloads()) {
      topics.forEach(this::unload);
    }
    if (type == OperationType.UNLOAD) {
      seals.requireUnchangedBy(transaction);
      assumeKeptDatesSealed();
    }
    for (Plan.Stage stage : plan.stages()) {
      switch (stage) {
        case Plan.Fire(NamedTrigger trigger) -> fire(trigger);
        case Plan.Batch(List<Topic> batch) when type.fetches() -> {
          load(batch, state);
          if (batch.contains(topics.getLast())) {
            seals.requireUnchangedBy(transaction);
            checkWhatIsLeft();
          }
        }
        case Plan.Batch ignored -> {}
      }
    }
    state.steps(sources).forEach(log::add);
    OperationResult effect = effect(sealWhatWasHeld());
    lastChecks.forEach(Runnable::run);
    return effect;
  }

  /**
   * A rule of retention unloads one date, and must not change what is derived for those it keeps.
   */
  private void assumeKeptDatesSealed() {
    for (LocalDate date : request.watchParameters().kept()) {
      for (String column : request.scope().keys()) {
        seals.assume(
            column, date, origin.because("It is kept, and was derived from dates that are not."));
      }
    }
  }

  private List<Outcome.Step> sealWhatWasHeld() {
    List<Seal> needed = seals.needed();
    if (needed.isEmpty()) {
      return List.of();
    }
    SealEdit edit = new SealEdit(transaction);
    needed.forEach(edit::add);
    log.add(edit.step());
    return edit.listed();
  }

  private void unload(Topic topic) {
    segmentContext.activity().enter(SegmentActivity.Phase.UNLOADING, topic.name());
    long start = segmentContext.clock().millis();
    List<Step.Unloading> conditions = new ArrayList<>();
    for (Channel channel : topic.channels()) {
      TableLayout table = transaction.catalog().layout(channel.table());
      List<Change> removal;
      Condition condition;
      try {
        condition =
            UnloadRules.condition(request, segmentContext.dataset(), topic, channel, this::context);
        removal = transaction.removalOf(table, condition, () -> {});
        conditions.add(new Step.Unloading(table.id(), ConditionJson.write(condition)));
      } catch (Throwable thrown) {
        throw UserCode.failure(
            ErrorCode.CHANNEL_FAILED, "The unload condition of topic " + topic.name(), thrown);
      }
      long before = log.rowsTouched(channel.table());
      removal.forEach(log::apply);
      removals.add(
          new Removal(topic, channel, condition, log.rowsTouched(channel.table()) - before));
    }
    log.endStep(Step.Kind.UNLOAD, topic.name(), conditions);
    millis.merge(
        new Timed("topic", topic.name()), segmentContext.clock().millis() - start, Long::sum);
  }

  /** A topic whose rows take stored values waits for the earlier ones that write its tables. */
  private void load(List<Topic> batch, CommittedState.Update state) {
    int from = 0;
    for (int i = 1; i < batch.size(); i++) {
      Topic topic = batch.get(i);
      List<Topic> earlier = batch.subList(from, i);
      if (request.keepsAbsentCells(topic)
          && earlier.stream().anyMatch(t -> !Collections.disjoint(t.tables(), topic.tables()))) {
        loadSideBySide(earlier, state);
        from = i;
      }
    }
    loadSideBySide(batch.subList(from, batch.size()), state);
  }

  private void loadSideBySide(List<Topic> batch, CommittedState.Update state) {
    Map<Topic, FetchState> states = new HashMap<>();
    batch.forEach(topic -> state.fetching(topic).ifPresent(own -> states.put(topic, own)));
    FetchContext fetchContext =
        new FetchContext(
            segmentContext.dataset(),
            request,
            context(),
            transaction,
            staleness,
            segmentContext.inlineHeaders(),
            states);
    for (Deliveries.Fetched fetched : deliveries.fetch(batch, fetchContext, segmentContext)) {
      for (Outcome.SourceCounts source : fetched.delivery().sources()) {
        sources.add(source);
        Optional.ofNullable(source.file()).ifPresent(files::add);
      }
      rejects.addAll(fetched.delivery().rejects());
      lastChecks.add(fetched.delivery().lastCheck());
      RowTriggerRun rowTriggers = rowTriggers();
      OverwriteCheck overwrites = new OverwriteCheck(request, transaction, removals);
      fetchResults.put(fetched.topic(), fetched.delivery());
      for (Change.Write write : fetched.delivery().writes()) {
        checking(() -> overwrites.check(fetched.topic(), write));
        log.applyDelivered(rowTriggers.edited(write));
      }
      checking(() -> state.loaded(fetched.topic(), removals, log::apply));
      log.endStep(Step.Kind.LOAD, fetched.topic().name(), List.of());
      // Listed again, so that the outcome has the steps in the order in which they loaded.
      Timed step = new Timed("topic", fetched.topic().name());
      millis.put(step, Objects.requireNonNullElse(millis.remove(step), 0L) + fetched.millis());
    }
  }

  private void checkWhatIsLeft() {
    if (!removals.isEmpty()) {
      removals.stream()
          .collect(
              Collectors.groupingBy(
                  r -> r.channel().table(), LinkedHashMap::new, Collectors.toList()))
          .values()
          .forEach(
              ofTable ->
                  checking(new ReplaceCheck(request, transaction, ofTable, fetchResults)::run));
    }
    new ShrinkCheck(request, transaction).check(log.tables());
  }

  /** A check tries the unload conditions on further rows, and so runs the user's code. */
  private static void checking(Runnable check) {
    try {
      check.run();
    } catch (Throwable thrown) {
      throw UserCode.failure(ErrorCode.CHANNEL_FAILED, "An unload condition", thrown);
    }
  }

  private void fire(NamedTrigger trigger) {
    segmentContext.activity().enter(SegmentActivity.Phase.TRIGGERS, trigger.name());
    long start = segmentContext.clock().millis();
    log.touch(new TreeSet<>(trigger.outputs()));
    new TriggerStep(segmentContext, transaction, trigger, seals)
        .changes(context(), segmentContext.dataset().rowTriggers())
        .forEach(log::apply);
    log.endStep(Step.Kind.TRIGGER, trigger.name(), List.of());
    if (trigger.catchesUpIn(request.command().operation())) {
      staleness = staleness.without(trigger.name());
    }
    millis.put(new Timed("trigger", trigger.name()), segmentContext.clock().millis() - start);
  }

  private RowTriggerRun rowTriggers() {
    return new RowTriggerRun(
        segmentContext.dataset().rowTriggers(),
        transaction,
        context(),
        segmentContext.workerPool());
  }

  private OperationContext context() {
    return context(request.scope());
  }

  private OperationContext context(Scope scope) {
    return new RunContext(
        origin.id(),
        request.command().operation(),
        topicNames,
        scope,
        origin.time(),
        List.copyOf(files),
        deliveries.series());
  }

  private OperationResult effect(List<Outcome.Step> sealed) {
    boolean dryRun = request.command().dryRun();
    List<Outcome.Step> timings = new ArrayList<>(sealed);
    millis.forEach(
        (step, took) -> timings.add(new Outcome.Step(step.kind, step.name, Math.max(0, took))));
    return new OperationResult(
        rejects.isEmpty() ? Outcome.Status.OK : Outcome.Status.OK_WITH_REJECTS,
        log.stepsFor(request.command()),
        log.tables(),
        dryRun ? log.diff() : null,
        sources,
        timings,
        rejects);
  }
}

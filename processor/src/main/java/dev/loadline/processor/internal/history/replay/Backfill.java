package dev.loadline.processor.internal.history.replay;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.internal.command.json.OutcomeJson;
import dev.loadline.processor.internal.dataset.NamedTrigger;
import dev.loadline.processor.internal.dataset.plan.Planner;
import dev.loadline.processor.internal.journal.JournalEntry;
import dev.loadline.processor.internal.journal.Migration;
import dev.loadline.processor.internal.journal.Restatement;
import dev.loadline.processor.internal.journal.Schema;
import dev.loadline.processor.internal.journal.SchemaDifference;
import dev.loadline.processor.internal.journal.Step;
import dev.loadline.processor.internal.journal.fold.FoldPosition;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.processor.internal.operation.OperationResult;
import dev.loadline.processor.internal.operation.RunContext;
import dev.loadline.processor.internal.operation.SealEdit;
import dev.loadline.processor.internal.operation.SegmentContext;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.layer.SortedRun;
import dev.loadline.store.internal.rocks.Snapshot;
import dev.loadline.store.internal.transaction.StoreTransaction;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.view.View;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the rebuilding triggers that are new or changed over all their input, and then what they
 * fire. Its answers go into the commit of the schema that names those triggers, so neither comes
 * without the other. See {@link TriggerChanges} for what that schema says of one that fails.
 */
public final class Backfill {
  private static final Logger LOG = LoggerFactory.getLogger(Backfill.class);
  private static final String ID = "backfill";

  private final SegmentContext segmentContext;
  private final StoreTransaction present;
  private final StreamToken token;
  private final long firstSequence;
  private final Set<String> newTriggers = new HashSet<>();
  private final List<JournalEntry> answers = new ArrayList<>();

  /** The cause, by trigger. */
  private final Map<String, String> failures = new TreeMap<>();

  private Backfill(
      SegmentContext segmentContext, StoreTransaction present, StreamToken token, long first) {
    this.segmentContext = segmentContext;
    this.present = present;
    this.token = token;
    firstSequence = first;
  }

  /**
   * The entries that take a store to the next schema: that schema, any migration, and any
   * backfills.
   */
  public static List<JournalEntry> entries(
      SegmentContext segmentContext,
      SegmentStore store,
      Schema schema,
      Snapshot now,
      Scratch scratch) {
    long first = store.place().entry();
    segmentContext.activity().cancellation().guard(now, scratch);
    Backfill backfill =
        new Backfill(
            segmentContext,
            new StoreTransaction(schema.catalog(), now, scratch),
            store.folded().map(FoldPosition::token).orElse(StreamToken.START),
            first + 1);
    backfill.newTriggers.addAll(schema.triggers().keySet());
    backfill.newTriggers.removeAll(store.schema().triggers().keySet());
    SchemaDifference difference = new SchemaDifference(store.schema().catalog(), schema.catalog());
    SortedMap<Integer, SortedRun> restated =
        segmentContext.activity().cancellation().run(() -> backfill.migrate(difference, now));
    TriggerChanges changes =
        new TriggerChanges(
            segmentContext.dataset(),
            store.schema(),
            schema,
            backfill.present.view(),
            backfill::isInStep);
    backfill.run(changes.due());
    now.requireSound();
    scratch.requireSound();
    List<JournalEntry> entries = new ArrayList<>(backfill.answers);
    entries.addFirst(
        new JournalEntry.SchemaChange(first, changes.schemaAfter(backfill.failures), restated));
    return entries;
  }

  /** A command that rebuilds must name topics, and a backfill names none. */
  public static boolean isOne(Outcome.Request asked) {
    return asked.operation() == OperationType.REBUILD && asked.topics().isEmpty();
  }

  /** Gives the rows that the change feed is to restate. Additions alone leave no answer. */
  private SortedMap<Integer, SortedRun> migrate(SchemaDifference difference, View stored) {
    difference.requireFits(stored, segmentContext.segment());
    if (difference.stored().layouts().stream()
        .anyMatch(old -> !Catalog.isHidden(old.table().name()) && difference.reshapes(old))) {
      List<Step.Applied> writes =
          new Migration(difference.next(), present.scratch())
              .writesFor(stored).stream().map(write -> new Step.Applied(write, null)).toList();
      List<Step> steps =
          new ArrayList<>(List.of(new Step(Step.Kind.MIGRATE, ID, List.of(), writes)));
      steps.addAll(segmentContext.state().followRenames(segmentContext.dataset(), present));
      steps.add(SealEdit.followingEdits(segmentContext.dataset(), present));
      record(
          "A schema that "
              + difference.items().stream()
                  .map(SchemaDifference.Item::description)
                  .collect(Collectors.joining(", ")),
          segmentContext.clock().wall().truncatedTo(ChronoUnit.MICROS),
          new OperationResult(
              Outcome.Status.OK, steps, Map.of(), null, List.of(), List.of(), List.of()));
    }
    return Restatement.ofChanged(difference, present.view(), present.scratch());
  }

  /** Whether a run over all its input would change no row. */
  private boolean isInStep(NamedTrigger trigger) {
    Instant time = segmentContext.clock().wall();
    OperationResult effect =
        segmentContext
            .activity()
            .cancellation()
            .run(() -> fire(() -> List.of(trigger), List.of(trigger.name()), time));
    return effect.errors().isEmpty()
        && effect.steps().stream().allMatch(step -> step.changes().isEmpty());
  }

  /** Tries them together, as one may check two others, and then alone. */
  private void run(List<String> triggers) {
    if (triggers.isEmpty()) {
      return;
    }
    Instant time = segmentContext.clock().wall().truncatedTo(ChronoUnit.MICROS);
    OperationResult effect =
        segmentContext
            .activity()
            .cancellation()
            .run(
                () ->
                    fire(
                        () -> Planner.triggers(segmentContext.dataset(), List.of(), triggers),
                        triggers,
                        time));
    boolean failed = effect.status() == Outcome.Status.FAILED;
    if (failed && triggers.size() > 1) {
      triggers.forEach(trigger -> run(List.of(trigger)));
      return;
    }
    record("Backfill of " + Names.list(triggers), time, effect);
    if (failed) {
      failures.put(triggers.getFirst(), effect.errors().getFirst().message());
    } else {
      // One that failed alone has passed now, if this has fired it.
      effect.steps().forEach(step -> failures.remove(step.name()));
    }
  }

  private OperationResult fire(
      Supplier<List<NamedTrigger>> plan, List<String> triggers, Instant time) {
    FetchlessOperation work = new FetchlessOperation(segmentContext, present);
    OperationContext context =
        new RunContext(ID, OperationType.REBUILD, List.of(), Scope.EMPTY, time, List.of());
    work.spareFirstRunsOf(newTriggers);
    segmentContext.activity().begin(ID);
    try {
      plan.get().forEach(trigger -> work.fire(trigger, context));
      return work.effect();
    } catch (LoadException e) {
      List<LoadError> errors = new ArrayList<>(e.errors());
      errors.add(
          LoadError.of(
              errors.getFirst().code(),
              "Trigger %s was not backfilled, so what it derives or checks is out of date. Correct the data and run loadline rebuild, or correct the trigger. The next start tries again."
                  .formatted(Names.list(triggers))));
      return OperationResult.failure(errors);
    } finally {
      segmentContext.activity().rest();
    }
  }

  private void record(String reason, Instant time, OperationResult effect) {
    if (effect.errors().isEmpty()) {
      LOG.info("{} in segment {} is ready to commit.", reason, segmentContext.segment());
    } else {
      LOG.error(
          "{} in segment {} failed. {}",
          reason,
          segmentContext.segment(),
          effect.errors().stream().map(LoadError::message).collect(Collectors.joining(" ")));
    }
    Outcome outcome =
        new Outcome(
            ID,
            effect.status(),
            false,
            segmentContext.segment(),
            1,
            token.toString(),
            new StreamPosition(0, token.nextOffset(0)).toString(),
            time,
            new Outcome.Request(
                OperationType.REBUILD, List.of(), Scope.EMPTY, false, null, reason, null, null),
            effect.tables(),
            null,
            List.of(),
            effect.timings(),
            effect.errors(),
            null);
    effect.steps().forEach(step -> RecordedAnswer.changes(step).forEach(present::apply));
    answers.add(
        new JournalEntry.Answer(
            firstSequence + answers.size(),
            ID,
            JournalEntry.IdUse.NONE,
            "",
            time,
            OutcomeJson.write(outcome),
            effect.steps()));
  }
}

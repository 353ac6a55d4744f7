package dev.loadline.processor.internal.history.replay;

import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.internal.dataset.NamedTrigger;
import dev.loadline.processor.internal.history.recovery.RetainedHistory;
import dev.loadline.processor.internal.history.recovery.TemporaryStore;
import dev.loadline.processor.internal.journal.Commit;
import dev.loadline.processor.internal.journal.CommitReader;
import dev.loadline.processor.internal.journal.ImportedAnswers;
import dev.loadline.processor.internal.journal.JournalEntry;
import dev.loadline.processor.internal.journal.JournalPosition;
import dev.loadline.processor.internal.journal.Migration;
import dev.loadline.processor.internal.journal.Schema;
import dev.loadline.processor.internal.journal.Step;
import dev.loadline.processor.internal.journal.fold.FoldPosition;
import dev.loadline.processor.internal.operation.SegmentActivity;
import dev.loadline.processor.internal.port.JournalTail;
import dev.loadline.processor.internal.port.StreamIdentity;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.rocks.Snapshot;
import dev.loadline.store.internal.rocks.StagedWrite;
import dev.loadline.store.internal.transaction.StoreTransaction;
import dev.loadline.store.internal.view.Change;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A temporary store that walks through the journal, one commit in memory at a time. Up to the point
 * it takes each answer as it was recorded.
 */
final class RewoundStore implements AutoCloseable {

  /** Works out what an operation after the point changes, in a transaction nested in this one. */
  interface Rerun {
    List<Change> changes(RecordedAnswer operation, StoreTransaction state);
  }

  private final RewindCommand rewindCommand;
  private final AnswerHistory history;
  private final RetainedHistory past;
  private final JournalPoint point;
  private final Catalog catalog;
  private final SegmentActivity activity;
  private final TemporaryStore base;
  private final Map<String, String> derivedBy = new HashMap<>();
  private Schema schema;

  /** The layouts that the journal has come to, also after the point. */
  private Catalog reached;

  private boolean passed;
  private long rows;

  /** Throws a {@link LoadException} if the point is out of reach. */
  RewoundStore(
      RewindCommand rewindCommand,
      AnswerHistory history,
      Catalog catalog,
      SegmentActivity activity) {
    this.rewindCommand = rewindCommand;
    this.history = history;
    this.catalog = catalog;
    this.activity = activity;
    point = rewindCommand.point(history);
    activity.enter(SegmentActivity.Phase.REWINDING, "");
    past = history.past().get();
    try {
      base =
          past.openNewest(snapshot -> !point.precedes(snapshot.token(), snapshot.taken()))
              .orElseThrow(
                  () ->
                      rewindCommand.refusal(
                          "is out of reach, since the journal has been trimmed",
                          past.snapshots().stream()
                              .findFirst()
                              .map(
                                  oldest ->
                                      "The oldest snapshot has the token %s, and was taken at %s. Choose that token, or a later point."
                                          .formatted(oldest.token(), oldest.taken()))
                              .orElse("Bring the snapshot folder back from a backup.")));
    } catch (RuntimeException | Error e) {
      past.close();
      throw e;
    }
    schema = base.store().schema();
    reached = schema.catalog();
    derivedBy.putAll(schema.triggers());
  }

  /** Walks to the point. Call this or {@link #rerunToTheEnd}, once. */
  void stopAtThePoint() {
    walk(null);
  }

  void rerunToTheEnd(Rerun rerun) {
    walk(rerun);
  }

  /** Whether the trigger, as it is today, had derived its tables at the point. */
  boolean hadRun(NamedTrigger trigger) {
    return history.store().schema().adopted().contains(trigger.name())
        ? trigger.hasFingerprint(derivedBy.get(trigger.name()))
        : trigger.fingerprint().equals(derivedBy.get(trigger.name()));
  }

  Snapshot snapshot() {
    Snapshot snapshot = base.store().snapshot();
    snapshot.guardWith(activity.cancellation()::check);
    return snapshot;
  }

  @Override
  public void close() {
    try (past) {
      base.close();
    }
  }

  private void walk(@Nullable Rerun rerun) {
    JournalPosition from = base.store().place();
    base.store().folded().map(FoldPosition::commands).ifPresent(this::requireSameStream);
    try (Scratch scratch = base.store().scratch();
        Snapshot stored = snapshot()) {
      write(new Migration(catalog, scratch).writesFor(stored));
    }
    JournalPosition end = history.store().place();
    try (JournalTail records = past.follow(from)) {
      CommitReader commits = new CommitReader(records, from);
      while (commits.place().record() < end.record()) {
        activity.advance(
            passed ? SegmentActivity.Phase.REPLAYING : SegmentActivity.Phase.REWINDING,
            rows,
            commits.place().offset() - from.offset(),
            end.offset() - from.offset());
        take(scratch -> entriesOf(commits.next(scratch)), rerun);
        if (passed && rerun == null) {
          return;
        }
      }
    }
    take(scratch -> history.unconfirmed(), rerun);
  }

  private List<JournalEntry> entriesOf(Commit commit) {
    requireSameStream(commit.commands());
    return commit.entries();
  }

  private void requireSameStream(StreamIdentity commands) {
    if (point instanceof JournalPoint.Before
        && !commands.equals(history.store().folded().orElseThrow().commands())) {
      throw streamWasRecreated();
    }
  }

  private LoadException streamWasRecreated() {
    return rewindCommand.refusal(
        "is ambiguous, since the command stream was recreated and its positions repeat",
        "Give the time that loadline history shows.");
  }

  private void take(Function<Scratch, List<JournalEntry>> commit, @Nullable Rerun rerun) {
    try (Scratch scratch = base.store().scratch();
        Snapshot before = snapshot()) {
      scratch.guardWith(activity.cancellation()::check);
      scratch.checkGuard();
      StoreTransaction state = new StoreTransaction(catalog, before, scratch);
      List<Change> all = new ArrayList<>();
      try {
        for (JournalEntry entry : commit.apply(scratch)) {
          List<Change> changes = changesOf(entry, state, rerun);
          changes.forEach(state::apply);
          all.addAll(changes);
        }
      } finally {
        // Users' code may have swallowed a fault of this store, or been blamed for it.
        before.requireSound();
        scratch.requireSound();
      }
      write(all);
    }
  }

  private List<Change> changesOf(
      JournalEntry entry, StoreTransaction state, @Nullable Rerun rerun) {
    Migration migration = new Migration(catalog, state.scratch());
    return switch (entry) {
      case JournalEntry.SchemaChange change -> {
        if (!passed) {
          enter(change.schema());
        }
        Catalog before = reached;
        reached = change.schema().catalog();
        yield passed && rerun == null
            ? List.of()
            : migration.dropsBetween(before, reached, state.view());
      }
      case JournalEntry.Answer answer -> {
        RecordedAnswer operation = RecordedAnswer.of(answer, migration);
        if (point instanceof JournalPoint.Time(Instant at)
            && !answer.time().isBefore(at)
            && ImportedAnswers.numberOf(operation.outcome()).isPresent()) {
          throw rewindCommand.beforeTheImport();
        }
        if (!passed && operation.comesAfter(point)) {
          passed = true;
          if (rewindCommand.namesAnId() && !answer.id().equals(rewindCommand.pointText())) {
            throw streamWasRecreated();
          }
        }
        if (passed) {
          yield rerun == null ? List.of() : rerun.changes(operation, state);
        }
        answer.steps().forEach(this::noteTriggersOf);
        yield operation.steps().stream()
            .flatMap(step -> RecordedAnswer.changes(step).stream())
            .toList();
      }
    };
  }

  /** A trigger that comes after the first schema counts from its first run. */
  private void enter(Schema next) {
    if (schema.version() == 0) {
      derivedBy.putAll(next.triggers());
    }
    derivedBy.replaceAll(
        (trigger, then) ->
            next.adopted().contains(trigger) ? next.triggers().getOrDefault(trigger, then) : then);
    derivedBy.entrySet().retainAll(next.triggers().entrySet());
    schema = next;
  }

  private void noteTriggersOf(Step step) {
    String fingerprint = schema.triggers().get(step.name());
    if (step.kind() == Step.Kind.REPLAY) {
      derivedBy.putAll(schema.triggers());
    } else if (step.kind() == Step.Kind.TRIGGER && fingerprint != null) {
      derivedBy.put(step.name(), fingerprint);
    }
  }

  private void write(List<Change> changes) {
    if (!changes.isEmpty()) {
      try (StagedWrite write = base.store().stage(catalog, changes)) {
        write.commit(List.of());
      }
    }
    for (Change change : changes) {
      rows += change instanceof Change.Write write ? write.entries().rows() : 0;
    }
  }
}

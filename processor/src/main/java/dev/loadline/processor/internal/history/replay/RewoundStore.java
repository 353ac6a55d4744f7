package dev.loadline.processor.internal.history.replay;

import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.internal.dataset.NamedTrigger;
import dev.loadline.processor.internal.history.recovery.CommitSeeker;
import dev.loadline.processor.internal.history.recovery.RetainedHistory;
import dev.loadline.processor.internal.history.recovery.TemporaryStore;
import dev.loadline.processor.internal.journal.Commit;
import dev.loadline.processor.internal.journal.ImportedAnswers;
import dev.loadline.processor.internal.journal.JournalEntry;
import dev.loadline.processor.internal.journal.JournalPosition;
import dev.loadline.processor.internal.journal.Migration;
import dev.loadline.processor.internal.journal.Schema;
import dev.loadline.processor.internal.journal.Step;
import dev.loadline.processor.internal.journal.fold.FoldPosition;
import dev.loadline.processor.internal.journal.fold.IndexedCommit;
import dev.loadline.processor.internal.journal.fold.JournalIndex;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.processor.internal.operation.SegmentActivity;
import dev.loadline.processor.internal.port.StreamIdentity;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.layer.KeyRange;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.layer.SortedRun;
import dev.loadline.store.internal.rocks.Snapshot;
import dev.loadline.store.internal.transaction.StoreTransaction;
import dev.loadline.store.internal.view.Change;
import dev.loadline.store.internal.view.View;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A temporary store that walks through the journal, one commit in memory at a time. Up to the point
 * it takes each answer as it was recorded. Where the index tells which partitions have changed
 * since the point, it holds only those, and passes over the commits that have none of them.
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
  private final View present;
  private final RewindOrigin origin;
  private final TemporaryStore base;

  /** The partitions that it holds, or null for all. A rerun may add to them. */
  private final @Nullable Set<Partition> held;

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
      StoreTransaction present,
      SegmentActivity activity) {
    this.rewindCommand = rewindCommand;
    this.history = history;
    this.present = present.view();
    catalog = present.catalog();
    this.activity = activity;
    point = rewindCommand.point(history);
    activity.enter(SegmentActivity.Phase.REWINDING, "");
    past = history.past().get();
    try (Snapshot stored = guarded(history.store())) {
      origin =
          RewindOrigin.before(point, past, new JournalIndex(stored::notes), history, catalog)
              .orElseThrow(this::outOfReach);
    } catch (RuntimeException | Error e) {
      past.close();
      throw e;
    }
    base = origin.store();
    held = origin.later() == null ? null : new HashSet<>(origin.later().partitions());
    schema = origin.schema();
    reached = schema.catalog();
    derivedBy.putAll(schema.triggers());
  }

  private LoadException outOfReach() {
    return rewindCommand.refusal(
        "is out of reach, since the journal has been trimmed",
        past.snapshots().stream()
            .findFirst()
            .map(
                oldest ->
                    "The oldest snapshot has the token %s, and was taken at %s. Choose that token, or a later point."
                        .formatted(oldest.token(), oldest.taken()))
            .orElse("Bring the snapshot folder back from a backup."));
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

  RewoundRows rows() {
    return new RewoundRows(guarded(base.store()), this::holds, present);
  }

  private boolean holds(Partition partition) {
    return held == null || held.contains(partition);
  }

  private Snapshot guarded(SegmentStore store) {
    Snapshot snapshot = store.snapshot();
    snapshot.guardWith(activity.cancellation()::check);
    return snapshot;
  }

  private Scratch newScratch() {
    Scratch scratch = base.store().scratch();
    scratch.guardWith(activity.cancellation()::check);
    return scratch;
  }

  @Override
  public void close() {
    try (past) {
      base.close();
    }
  }

  private void walk(@Nullable Rerun rerun) {
    origin.folded().map(FoldPosition::commands).ifPresent(this::requireSameStream);
    try (Scratch scratch = newScratch();
        Snapshot stored = guarded(base.store())) {
      write(new Migration(catalog, scratch).writesFor(stored), scratch);
    }
    long start = origin.place().offset();
    JournalPosition end = history.store().place();
    try (CommitSeeker journal = new CommitSeeker(past, this::newScratch, () -> {});
        Snapshot stored = guarded(history.store())) {
      JournalIndex index = new JournalIndex(stored::notes);
      for (JournalPosition place = origin.place(); place.record() < end.record(); ) {
        activity.advance(
            passed ? SegmentActivity.Phase.REPLAYING : SegmentActivity.Phase.REWINDING,
            rows,
            place.offset() - start,
            end.offset() - start);
        place =
            journal.read(
                nextNeeded(place, index),
                (commit, scratch) -> take(entriesOf(commit), scratch, rerun));
        if (passed && rerun == null) {
          return;
        }
      }
    }
    try (Scratch scratch = newScratch()) {
      take(history.unconfirmed(), scratch, rerun);
    }
  }

  /** The place of a commit, from this place on, before which there is nothing to take. */
  private JournalPosition nextNeeded(JournalPosition from, JournalIndex index) {
    LaterChanges later = origin.later();
    if (later == null || passed || !derivedBy.equals(schema.triggers())) {
      return from;
    }
    StreamIdentity commands = history.store().folded().orElseThrow().commands();
    JournalPosition place = from;
    for (long entry = from.entry(); ; ) {
      IndexedCommit commit = index.commitFrom(entry).orElse(null);
      if (commit == null || commit.place().entry() != entry) {
        return place;
      }
      place = commit.place();
      if (commit.end() >= later.firstEntry()
          || commit.partitions().stream().anyMatch(this::holds)
          || !commit.isOf(commands)
          || index.lastWithSchema(entry, commit.end() + 1).isPresent()) {
        return place;
      }
      entry = commit.end() + 1;
    }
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

  private void take(List<JournalEntry> entries, Scratch scratch, @Nullable Rerun rerun) {
    try (RewoundRows before = rows()) {
      scratch.checkGuard();
      StoreTransaction state = new StoreTransaction(catalog, before, scratch);
      List<Change> all = new ArrayList<>();
      try {
        for (JournalEntry entry : entries) {
          List<Change> changes = changesOf(entry, state, rerun);
          changes.forEach(state::apply);
          all.addAll(changes);
        }
      } finally {
        // Users' code may have swallowed a fault of this store, or been blamed for it.
        before.requireSound();
        scratch.requireSound();
      }
      write(all, scratch);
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
            .filter(change -> holds(change.partition()))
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

  /** A partition that it does not hold yet starts with its present rows. */
  private void write(List<Change> changes, Scratch scratch) {
    List<Change> all = new ArrayList<>();
    for (Change change : changes) {
      if (held != null && held.add(change.partition())) {
        BlockSchema table = BlockSchema.of(catalog.layout(change.partition().table()));
        SortedRun now =
            SortedRun.ofRows(
                present.layers(change.partition()).withDeletions(table, KeyRange.ALL),
                table,
                scratch);
        if (now.entries() > 0) {
          all.add(new Change.Write(change.partition(), now));
        }
      }
      all.add(change);
    }
    RewindOrigin.write(base, catalog, all);
    for (Change change : changes) {
      rows += change instanceof Change.Write write ? write.entries().rows() : 0;
    }
  }
}

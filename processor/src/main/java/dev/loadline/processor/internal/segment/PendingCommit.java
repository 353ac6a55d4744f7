package dev.loadline.processor.internal.segment;

import dev.loadline.processor.internal.journal.JournalEntry;
import dev.loadline.processor.internal.journal.Schema;
import dev.loadline.processor.internal.journal.Step;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.processor.internal.journal.fold.StoredAnswers;
import dev.loadline.processor.internal.operation.Cancellation;
import dev.loadline.processor.internal.port.PublishedOutcome;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.rocks.Snapshot;
import dev.loadline.store.internal.transaction.StoreTransaction;
import dev.loadline.store.internal.view.View;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The answers that will share the next commit. Each operation runs on the unconfirmed changes of
 * those before it, which may include those of one commit that is under way.
 */
final class PendingCommit implements AutoCloseable {

  private final SegmentStore store;
  private final Snapshot snapshot;
  private final Scratch scratch;
  private final StoreTransaction unconfirmed;
  private final List<JournalEntry> entries = new ArrayList<>();
  private final List<PublishedOutcome> outcomes = new ArrayList<>();
  private final Map<String, StoredAnswers.Kept> usedUp = new HashMap<>();

  private final Cancellation cancellation;
  private final long firstSequence;
  private @Nullable PendingCommit earlier;
  private Schema schema;
  private long packedBytes;

  /** On top of all that the store has. */
  PendingCommit(SegmentStore store, Catalog catalog, Cancellation cancellation) {
    this(store, catalog, cancellation, null);
  }

  private PendingCommit(
      SegmentStore store,
      Catalog catalog,
      Cancellation cancellation,
      @Nullable PendingCommit earlier) {
    this.store = store;
    this.cancellation = cancellation;
    this.earlier = earlier;
    schema = earlier == null ? store.schema() : earlier.schema;
    firstSequence = earlier == null ? store.place().entry() : earlier.nextSequence();
    snapshot = store.snapshot();
    scratch = store.scratch();
    cancellation.guard(snapshot, scratch);
    View base = earlier == null ? snapshot : earlier.unconfirmed.view().over(snapshot);
    unconfirmed = new StoreTransaction(catalog, base, scratch);
  }

  /**
   * Ends this one, whose commit is the next that the store will get, and begins one on top of it.
   * Closing that closes this, so the commit must have ended by then.
   */
  PendingCommit successor() {
    // A later command's cancellation must not reach the commit.
    scratch.guardWith(() -> {});
    snapshot.close();
    closeEarlier();
    return new PendingCommit(store, unconfirmed.catalog(), cancellation, this);
  }

  /** Of the rows that its answers write. */
  long packedBytes() {
    return packedBytes;
  }

  StoreTransaction transaction() {
    return unconfirmed;
  }

  long nextSequence() {
    return firstSequence + entries.size();
  }

  /** The answer that has used up the id, if it is still remembered at this time. */
  Optional<StoredAnswers.Kept> committedAnswerTo(String id, Instant now) {
    return Optional.ofNullable(usedUp.get(id))
        .or(() -> Optional.ofNullable(earlier == null ? null : earlier.usedUp.get(id)))
        .filter(kept -> !kept.time().isBefore(store.cutOff(now)))
        .or(() -> store.remembered(snapshot, id, now))
        .filter(StoredAnswers.Kept::usedUp);
  }

  /**
   * Adds an answer, unless the store failed while it was worked out. Users' code can catch or wrap
   * such a fault, and the command must be neither blamed for it nor committed despite it.
   */
  void add(JournalEntry.Answer answer, PublishedOutcome outcome) {
    snapshot.requireSound();
    scratch.requireSound();
    if (earlier != null) {
      earlier.scratch.requireSound();
    }
    for (Step step : answer.steps()) {
      for (Step.Applied applied : step.changes()) {
        unconfirmed.apply(applied.change());
        packedBytes += applied.change().packedBytes();
      }
    }
    if (answer.idUse() == JournalEntry.IdUse.USED_UP) {
      usedUp.put(answer.id(), StoredAnswers.Kept.of(answer));
    }
    entries.add(answer);
    outcomes.add(outcome);
  }

  /** Adds a schema of the same version, in which fewer triggers are out of date. */
  void add(Schema mended) {
    entries.add(new JournalEntry.SchemaChange(nextSequence(), mended, new TreeMap<>()));
    schema = mended;
  }

  Schema schema() {
    return schema;
  }

  SegmentStore store() {
    return store;
  }

  List<JournalEntry> entries() {
    return entries;
  }

  List<PublishedOutcome> outcomes() {
    return outcomes;
  }

  @Override
  public void close() {
    snapshot.close();
    try (scratch) {
      closeEarlier();
    }
  }

  private void closeEarlier() {
    try (PendingCommit committed = earlier) {
      earlier = null;
    }
  }
}

package dev.loadline.processor.internal.history.replay;

import dev.loadline.processor.internal.history.recovery.RetainedHistory;
import dev.loadline.processor.internal.history.recovery.TemporaryStore;
import dev.loadline.processor.internal.history.snapshot.SnapshotException;
import dev.loadline.processor.internal.history.snapshot.StoredSnapshot;
import dev.loadline.processor.internal.journal.JournalPosition;
import dev.loadline.processor.internal.journal.Schema;
import dev.loadline.processor.internal.journal.fold.FoldPosition;
import dev.loadline.processor.internal.journal.fold.JournalIndex;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.rocks.ExportedPartitions;
import dev.loadline.store.internal.rocks.StagedWrite;
import dev.loadline.store.internal.view.Change;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The newest state before a point that the journal goes on from: a snapshot, or the empty store.
 *
 * @param store has its rows, and is the caller's to close
 * @param folded empty at the start of the journal
 * @param later if it is not null, the store has only these partitions
 */
record RewindOrigin(
    TemporaryStore store,
    Optional<FoldPosition> folded,
    Schema schema,
    @Nullable LaterChanges later) {

  /** Empty if the point is out of reach. */
  static Optional<RewindOrigin> before(
      JournalPoint point,
      RetainedHistory past,
      JournalIndex index,
      AnswerHistory history,
      Catalog catalog) {
    Predicate<StoredSnapshot> suits =
        snapshot -> !point.precedes(snapshot.token(), snapshot.taken());
    Optional<StoredSnapshot> newest =
        past.snapshots().reversed().stream().filter(suits).findFirst();
    Optional<ExportedPartitions> export = newest.map(StoredSnapshot::partitions);
    try {
      Optional<FoldPosition> folded = export.flatMap(SegmentStore::foldedIn);
      Schema schema = export.map(SegmentStore::schemaIn).orElse(Schema.NONE);
      long entry = folded.map(position -> position.place().entry()).orElse(0L);
      // Rows that have moved to another table's id since are not where the index has them.
      boolean hasMoved = schema.catalog().retired().size() < catalog.retired().size();
      LaterChanges later =
          hasMoved || (export.isEmpty() && !past.isWhole())
              ? null
              : LaterChanges.after(point, entry, index, history).orElse(null);
      if (later != null
          && newest.map(one -> one.isWorthSeeking(later.partitions().size())).orElse(true)) {
        return Optional.of(
            new RewindOrigin(copyOf(export, later, past, catalog), folded, schema, later));
      }
    } catch (SnapshotException damaged) {
      // Opening it in full passes over it, and says so.
    }
    return past.openNewest(suits)
        .map(
            whole -> new RewindOrigin(whole, whole.store().folded(), whole.store().schema(), null));
  }

  JournalPosition place() {
    return folded.map(FoldPosition::place).orElse(JournalPosition.START);
  }

  private static TemporaryStore copyOf(
      Optional<ExportedPartitions> export,
      LaterChanges later,
      RetainedHistory past,
      Catalog catalog) {
    TemporaryStore copy = past.openBlank();
    try {
      for (Partition partition : export.isEmpty() ? Set.<Partition>of() : later.partitions()) {
        try (Scratch scratch = copy.store().scratch()) {
          List<Change> rows =
              export.orElseThrow().writes(catalog.layout(partition.table()), partition, scratch);
          write(copy, catalog, rows);
        }
      }
      return copy;
    } catch (RuntimeException | Error e) {
      copy.close();
      throw e;
    }
  }

  static void write(TemporaryStore to, Catalog catalog, List<Change> changes) {
    if (!changes.isEmpty()) {
      try (StagedWrite write = to.store().stage(catalog, changes)) {
        write.commit(List.of());
      }
    }
  }
}

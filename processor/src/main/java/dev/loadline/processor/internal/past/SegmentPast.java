package dev.loadline.processor.internal.past;

import dev.loadline.processor.internal.history.recovery.CommitSeeker;
import dev.loadline.processor.internal.history.recovery.RetainedHistory;
import dev.loadline.processor.internal.history.snapshot.SnapshotException;
import dev.loadline.processor.internal.history.snapshot.StoredSnapshot;
import dev.loadline.processor.internal.journal.JournalPosition;
import dev.loadline.processor.internal.journal.fold.FoldPosition;
import dev.loadline.processor.internal.journal.fold.JournalIndex;
import dev.loadline.processor.internal.journal.fold.Notes;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.processor.internal.read.NotesQuery;
import dev.loadline.processor.internal.read.SegmentCopy;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.TableLayout;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What leads up to one copy of a segment. One thread at a time uses it. */
final class SegmentPast implements AutoCloseable {
  /** A state that the journal goes on from. Without a snapshot it is the empty store. */
  record Origin(JournalPosition place, @Nullable StoredSnapshot snapshot) {
    /** The table's partitions then. */
    List<Partition> partitions(int table) {
      return snapshot == null ? List.of() : snapshot.partitions().of(table);
    }
  }

  private final PastReads shared;
  private final int segment;
  private final SegmentCopy present;
  private final RetainedHistory history;
  private final Notes notes;
  private final Optional<FoldPosition> folded;
  private final long indexStart;

  SegmentPast(PastReads shared, int segment, SegmentCopy present) {
    this.shared = shared;
    this.segment = segment;
    this.present = present;
    notes = NotesQuery.of(present);
    folded = SegmentStore.foldedIn(notes);
    indexStart = new JournalIndex(notes).start().orElse(end());
    history = shared.history(segment);
  }

  PastReads shared() {
    return shared;
  }

  int segment() {
    return segment;
  }

  SegmentCopy present() {
    return present;
  }

  Optional<FoldPosition> folded() {
    return folded;
  }

  /** The first entry that the copy lacks. */
  long end() {
    return folded.map(position -> position.place().entry()).orElse(0L);
  }

  /** Newest first. */
  List<Origin> origins() {
    return Stream.concat(
            history.snapshots().reversed().stream()
                .filter(snapshot -> snapshot.place().entry() <= end())
                .map(snapshot -> new Origin(snapshot.place(), snapshot)),
            Stream.of(new Origin(JournalPosition.START, null)).filter(empty -> history.isWhole()))
        .toList();
  }

  /** Works from the first of the origins whose snapshot proves sound. There is at least one. */
  static <T> T fromFirstSound(List<Origin> origins, Function<Origin, T> work) {
    for (Origin origin : origins.subList(0, origins.size() - 1)) {
      try {
        return work.apply(origin);
      } catch (SnapshotException damaged) {
        // verify reports it.
      }
    }
    return work.apply(origins.getLast());
  }

  /** It is whole from this entry on, which must be in reach. */
  JournalIndex indexFrom(long entry) {
    if (entry >= indexStart) {
      return new JournalIndex(notes);
    }
    JournalPosition from = origins().getLast().place();
    return new JournalIndex(
        notes.with(shared.lateIndex(segment).covering(from, indexStart, history, this::seeker)));
  }

  CommitSeeker seeker() {
    return shared.seeker(history);
  }

  /** The layouts that the table's rows have had, the present one last. */
  List<TableLayout> layoutsOf(int table) {
    Catalog catalog = present.catalog();
    return Stream.concat(
            catalog.retired().stream()
                .filter(
                    old ->
                        catalog.successorOf(old.id()).filter(now -> now.id() == table).isPresent()),
            Stream.of(catalog.layout(table)))
        .toList();
  }

  /** The one of those that held its rows just before the entry. */
  TableLayout layoutBefore(long entry, int table) {
    List<TableLayout> layouts = layoutsOf(table);
    if (layouts.size() == 1) {
      return layouts.getFirst();
    }
    Set<Integer> inUse = indexFrom(entry).tablesBefore(entry).orElseGet(this::oldestTables);
    return layouts.stream()
        .filter(layout -> inUse.contains(layout.id()))
        .findFirst()
        .orElse(layouts.getLast());
  }

  @Override
  public void close() {
    history.close();
  }

  private Set<Integer> oldestTables() {
    return Optional.ofNullable(origins().getLast().snapshot())
        .map(snapshot -> JournalIndex.tablesOf(SegmentStore.schemaIn(snapshot.partitions())))
        .orElse(Set.of());
  }
}

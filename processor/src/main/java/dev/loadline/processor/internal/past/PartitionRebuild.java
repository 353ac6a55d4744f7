package dev.loadline.processor.internal.past;

import dev.loadline.processor.internal.history.recovery.CommitSeeker;
import dev.loadline.processor.internal.history.snapshot.StoredSnapshot;
import dev.loadline.processor.internal.journal.JournalEntry;
import dev.loadline.processor.internal.journal.JournalPosition;
import dev.loadline.processor.internal.journal.fold.JournalIndex;
import dev.loadline.processor.internal.journal.fold.PartitionTouch;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.layer.KeyRange;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.layer.SortedRun;
import dev.loadline.store.internal.rocks.ExportedPartitions;
import dev.loadline.store.internal.view.Change;
import dev.loadline.store.internal.view.Overlay;
import dev.loadline.store.internal.view.Recoding;
import dev.loadline.store.internal.view.View;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Makes some partitions of one table as they were just before an entry, in one pass over the
 * commits that changed them. Each starts where it was last replaced, or else from a snapshot.
 */
final class PartitionRebuild {
  private final SegmentPast past;
  private final long entry;
  private final Recoding recoding;
  private final List<Partition> stored;

  /** The partitions go by the layout that the recoding starts from. */
  PartitionRebuild(SegmentPast past, long entry, Recoding recoding, List<Partition> stored) {
    this.past = past;
    this.entry = entry;
    this.recoding = recoding;
    this.stored = stored;
  }

  /** The rows of each, in the present layout. */
  Map<Partition, SortedRun> into(Scratch result) {
    return SegmentPast.fromFirstSound(
        past.origins().stream().filter(origin -> origin.place().entry() <= entry).toList(),
        origin -> {
          try (Scratch work = past.shared().scratch()) {
            Overlay rows = new Overlay(View.EMPTY, past.present().catalog(), work);
            fold(origin, rows, work);
            BlockSchema schema = BlockSchema.of(recoding.to());
            return stored.stream()
                .map(recoding::partition)
                .collect(
                    Collectors.toMap(
                        partition -> partition,
                        partition ->
                            SortedRun.ofRows(
                                rows.layers(partition).withDeletions(schema, KeyRange.ALL),
                                schema,
                                result)));
          }
        });
  }

  private void fold(SegmentPast.Origin origin, Overlay rows, Scratch work) {
    JournalIndex index = past.indexFrom(origin.place().entry());
    Optional<ExportedPartitions> snapshot =
        Optional.ofNullable(origin.snapshot()).map(StoredSnapshot::partitions);
    Set<JournalPosition> commits = new TreeSet<>(Comparator.comparingLong(JournalPosition::offset));
    Map<Partition, Long> firstEntries = new HashMap<>();
    for (Partition partition : stored) {
      long drop = -1;
      for (PartitionTouch touch :
          index.touches(partition, origin.place().entry(), entry).reversed()) {
        commits.add(touch.commit());
        drop = touch.lastDrop() < entry ? touch.lastDrop() : -1;
        if (drop >= 0) {
          break;
        }
      }
      firstEntries.put(partition, drop);
      if (drop < 0 && snapshot.isPresent()) {
        snapshot
            .get()
            .writes(recoding.from(), partition, work)
            .forEach(write -> rows.apply(recoding.change(write, work)));
      }
    }
    try (CommitSeeker journal = past.seeker()) {
      for (JournalPosition place : commits) {
        journal.read(
            place,
            (commit, scratch) -> {
              for (JournalEntry each : commit.entries()) {
                if (each instanceof JournalEntry.Answer answer && answer.sequence() < entry) {
                  answer
                      .changes()
                      .filter(
                          change ->
                              firstEntries.getOrDefault(change.partition(), entry)
                                  <= answer.sequence())
                      .forEach(change -> rows.apply(copy(recoding.change(change, scratch), work)));
                }
              }
            });
      }
    }
  }

  private static Change copy(Change change, Scratch scratch) {
    return change instanceof Change.Write write
        ? new Change.Write(write.partition(), write.entries().copyInto(scratch))
        : change;
  }
}

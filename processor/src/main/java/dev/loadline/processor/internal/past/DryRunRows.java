package dev.loadline.processor.internal.past;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.processor.internal.command.json.OutcomeJson;
import dev.loadline.processor.internal.history.recovery.CommitSeeker;
import dev.loadline.processor.internal.history.replay.JournalPoint;
import dev.loadline.processor.internal.journal.JournalEntry;
import dev.loadline.processor.internal.journal.JournalPosition;
import dev.loadline.processor.internal.journal.Step;
import dev.loadline.processor.internal.journal.fold.JournalIndex;
import dev.loadline.processor.internal.journal.fold.StoredAnswers;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.KeyRange;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.layer.SortedRun;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.view.Change;
import dev.loadline.store.internal.view.Recoding;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Collects, from the segments' journals, what a dry run would have done to one table. */
final class DryRunRows {
  private record Sides(SortedRun before, SortedRun after) {}

  private final TableLayout table;
  private final JournalPoint command;
  private final Scratch scratch;
  private final SortedMap<Partition, Sides> partitions = new TreeMap<>();
  private boolean found;

  /** The point is the one just before the dry run. */
  DryRunRows(TableLayout table, JournalPoint command, Scratch scratch) {
    this.table = table;
    this.command = command;
    this.scratch = scratch;
  }

  /** {@code stored} is the table in that segment, if it has heard of it. */
  void addPartOf(SegmentPast past, Optional<TableLayout> stored) {
    long entry = new PointSearch(past, command).entry();
    JournalIndex index = past.indexFrom(entry);
    StoredAnswers.Numbered next = index.answerFrom(entry).filter(this::isTheCommand).orElse(null);
    if (next == null) {
      return;
    }
    found = true;
    List<TableLayout> layouts = stored.map(layout -> past.layoutsOf(layout.id())).orElse(List.of());
    JournalPosition place = index.commitFrom(next.entry()).orElseThrow().place();
    try (CommitSeeker journal = past.seeker()) {
      journal.read(
          place,
          (commit, own) ->
              add(
                  (JournalEntry.Answer) commit.entries().get((int) (next.entry() - place.entry())),
                  layouts,
                  own));
    }
  }

  RowDiff into(RowDiff diff) {
    if (!found) {
      throw new IllegalArgumentException(
          "No command there has been answered for this table's segments. Give the id or the position of a dry run.");
    }
    BlockSchema schema = BlockSchema.of(table);
    partitions
        .values()
        .forEach(
            sides ->
                diff.between(
                    sides.before.batches(schema, KeyRange.ALL).batches(),
                    sides.after.batches(schema, KeyRange.ALL).batches()));
    return diff;
  }

  private boolean isTheCommand(StoredAnswers.Numbered answer) {
    StreamPosition position =
        StreamPosition.parse(OutcomeJson.read(answer.kept().outcome()).position());
    return command.equals(new JournalPoint.Before(List.of(position)));
  }

  private void add(JournalEntry.Answer answer, List<TableLayout> layouts, Scratch own) {
    if (answer.uncommitted().isEmpty()) {
      throw new IllegalArgumentException(
          "The command %s has kept no rows to show. Send it as a dry run with showDiff, or see what a committed one did with from and to."
              .formatted(Names.quote(answer.id())));
    }
    for (Step.Applied applied : answer.uncommitted().getFirst().changes()) {
      for (TableLayout layout : layouts) {
        if (applied.change() instanceof Change.Write(Partition partition, SortedRun rows)
            && partition.table() == layout.id()) {
          Recoding recoding = new Recoding(layout, table);
          partitions.put(
              recoding.partition(partition),
              new Sides(
                  recoding.run(Objects.requireNonNull(applied.oldRows()), own).copyInto(scratch),
                  recoding.run(rows, own).copyInto(scratch)));
        }
      }
    }
  }
}

package dev.loadline.processor.internal.history.replay;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadException;
import dev.loadline.store.Column;
import dev.loadline.store.Condition;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.Entries;
import dev.loadline.store.internal.layer.KeyRange;
import dev.loadline.store.internal.layer.Layers;
import dev.loadline.store.internal.layer.SortedRun;
import dev.loadline.store.internal.query.Filter;
import dev.loadline.store.internal.transaction.StoreTransaction;
import dev.loadline.store.internal.view.Change;
import dev.loadline.store.internal.view.Difference;
import dev.loadline.store.internal.view.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;

/** How a transaction's rows differ from wanted ones. It reads both in key order, and holds none. */
record TransactionDiff(StoreTransaction present, RewoundRows wanted) {

  /**
   * The fewest changes that make the selected rows the wanted ones. A selected row whose key is
   * wanted outside the selection goes back there.
   */
  List<Change> changes(TableLayout table, Condition selected) {
    Filter filter = new Filter(table, selected);
    List<Change> changes = new ArrayList<>();
    for (Partition partition : partitions(filter)) {
      if (filter.takesWholePartitions() && rows(wanted, filter, partition).next() == null) {
        if (rows(present.view(), filter, partition).next() != null) {
          changes.add(new Change.Drop(partition));
        }
        continue;
      }
      SortedRun run = SortedRun.of(corrections(table, filter, partition), table, present.scratch());
      requireValues(run, table);
      if (run.entries() > 0) {
        changes.add(new Change.Write(partition, run));
      }
    }
    return changes;
  }

  boolean agreeOn(TableLayout table, Condition selected) {
    Filter filter = new Filter(table, selected);
    return partitions(filter).stream()
        .allMatch(one -> corrections(table, filter, one).next() == null);
  }

  /** A column may have become notNull since. */
  private static void requireValues(SortedRun run, TableLayout table) {
    for (Column column : table.columnsById().subList(table.keySize(), table.columnsById().size())) {

      if (!column.nullable()
          && run.batches(BlockSchema.of(table), KeyRange.ALL)
                  .batches()
                  .map(Batch::withoutDeletions)
                  .map(rows -> rows.filter(rows.column(table.idOf(column.name()))::isNull))
                  .countRows()
              > 0) {
        throw new LoadException(
            ErrorCode.BAD_POINT,
            "%s.%s is notNull, but rows that would come back have null there. Nothing was changed. Choose a later point, or start without the notNull."
                .formatted(table.table(), column.name()));
      }
    }
  }

  private SortedSet<Partition> partitions(Filter filter) {
    SortedSet<Partition> partitions = new TreeSet<>(filter.partitions(present.view()));
    partitions.addAll(filter.partitions(wanted));
    // Where neither has rows of its own, both read the same ones.
    partitions.removeIf(
        one -> !wanted.holds().test(one) && !present.view().patches().containsKey(one));
    return partitions;
  }

  /** The wanted rows that are missing or differ, and deletions for rows that are not wanted. */
  private Entries corrections(TableLayout table, Filter filter, Partition partition) {
    Layers elsewhere = filter.takesWholePartitions() ? Layers.NONE : wanted.layers(partition);
    return Difference.between(
            rows(present.view(), filter, partition),
            rows(wanted, filter, partition),
            table.keySize())
        .entries(
            pair ->
                pair.after() != null
                    ? pair.after()
                    : Objects.requireNonNullElseGet(
                        elsewhere.findRow(pair.either().key()), pair.either()::asDeletion));
  }

  private static Batches rows(View view, Filter filter, Partition partition) {
    return filter.batches(partition, view.layers(partition));
  }
}

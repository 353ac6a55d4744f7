package dev.loadline.processor.internal.operation;

import dev.loadline.processor.internal.journal.Step;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.block.BlockWriter;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.layer.SortedRun;
import dev.loadline.store.internal.transaction.StoreTransaction;
import dev.loadline.store.internal.view.Change;
import dev.loadline.store.internal.view.Difference;
import java.util.Optional;

/**
 * Packs what a transaction has changed in one partition: the new rows, and those that they replace.
 */
final class NetRows {
  private NetRows() {}

  static Step.Applied of(StoreTransaction transaction, Partition partition) {
    BlockSchema schema = BlockSchema.of(transaction.catalog().layout(partition.table()));
    SortedRun.Builder before = new SortedRun.Builder(transaction.scratch());
    SortedRun.Builder after = new SortedRun.Builder(transaction.scratch());
    BlockWriter oldRows = new BlockWriter(schema, before);
    BlockWriter newRows = new BlockWriter(schema, after);
    Difference rows = transaction.difference(partition);
    for (Difference.Pair pair = rows.next(); pair != null; pair = rows.next()) {
      Optional.ofNullable(pair.before()).ifPresent(oldRows::add);
      Optional.ofNullable(pair.after()).ifPresent(newRows::add);
    }
    oldRows.flush();
    newRows.flush();
    return new Step.Applied(new Change.Write(partition, after.build()), before.build());
  }
}

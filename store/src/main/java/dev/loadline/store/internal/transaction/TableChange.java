package dev.loadline.store.internal.transaction;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.block.RowCodec;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.view.Difference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a transaction has made of one table: the rows that differ, unless they are too many. */
public sealed interface TableChange {
  /**
   * An updated row is in both lists, in its old and its new form. Any thread may read the batches,
   * which have one partition after another.
   */
  record ByRows(List<Batch> removed, List<Batch> added) implements TableChange {
    /** So many rows are always worth listing. */
    private static final int FEW = 1024;

    private static final int MOST = 1 << 16;
    private static final int MOST_BYTES = 16 << 20;

    /** A listed row costs about as much as this many do in a scan. */
    private static final int COST = 16;

    public boolean isEmpty() {
      return removed.isEmpty() && added.isEmpty();
    }
  }

  /** Reading the changed partitions afresh is quicker than listing their rows. */
  record InBulk() implements TableChange {}

  static TableChange of(
      StoreTransaction transaction, TableLayout table, List<Partition> partitions) {
    List<Entry> removed = new ArrayList<>();
    List<Entry> added = new ArrayList<>();
    long pairs = 0;
    long bytes = 0;
    for (Partition partition : partitions) {
      Difference rows = transaction.difference(partition);
      long kept = -1;
      long own = 0;
      for (Difference.Pair pair = rows.next(); pair != null; pair = rows.next()) {
        if (++own > ByRows.FEW && kept < 0) {
          kept = rowsKept(transaction, partition);
        }
        bytes += keep(pair.before(), removed) + keep(pair.after(), added);
        if (own > ByRows.FEW + (Math.max(0, kept) + rows.unchanged()) / ByRows.COST
            || ++pairs > ByRows.MOST
            || bytes > ByRows.MOST_BYTES) {
          return new InBulk();
        }
      }
    }
    BlockSchema schema = BlockSchema.of(table);
    return new ByRows(batches(removed, schema), batches(added, schema));
  }

  /** About how many of the partition's rows stay as they are, if nearly all do. */
  private static long rowsKept(StoreTransaction transaction, Partition partition) {
    long rows = transaction.base().layers(partition).estimatedRows();
    return transaction.rowsTouched(partition) * ByRows.COST > rows ? 0 : rows;
  }

  private static int keep(@Nullable Entry row, List<Entry> rows) {
    if (row == null) {
      return 0;
    }
    rows.add(rows.size() < ByRows.FEW ? row : row.detached());
    return row.size();
  }

  private static List<Batch> batches(List<Entry> rows, BlockSchema schema) {
    List<Batch> batches = new ArrayList<>(1);
    for (int from = 0; from < rows.size(); from += Batch.MOST_ROWS) {
      int to = Math.min(rows.size(), from + Batch.MOST_ROWS);
      batches.add(RowCodec.toBatch(rows.subList(from, to), schema));
    }
    return batches;
  }
}

package dev.loadline.store.internal.sort;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.BatchList;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.codec.TableLayout;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * A table's columns as they are sorted: the partition column first, so that each partition's rows
 * lie together, and the rows' origins last.
 *
 * <pre>
 * origin: [record:32 bits][line:32 bits]
 * </pre>
 */
record SortColumns(TableLayout layout) {

  BlockSchema schema() {
    List<ColumnType> types = new ArrayList<>(layout.types());
    types.addFirst(types.remove(moved()));
    types.add(ColumnType.LONG);
    return new BlockSchema(layout.schemaVersion(), types, layout.keySize());
  }

  Batch toSort(Batch rows, int[] records, int[] lines) {
    Vector[] columns = new Vector[rows.width() + 1];
    for (int id = 0; id < rows.width(); id++) {
      columns[placeOf(id)] = rows.column(id);
    }
    long[] origins = new long[rows.size()];
    for (int row = 0; row < origins.length; row++) {
      origins[row] = (long) records[row] << 32 | lines[row];
    }
    columns[rows.width()] = Vector.ofLongs(origins);
    return Batch.of(columns, rows.deleted());
  }

  Batch toTable(Batch sorted) {
    return new Batch(
        sorted.size(), sorted.width() - 1, id -> sorted.columnOnce(placeOf(id)), sorted.deleted());
  }

  static RowOrigin origin(BatchList rows, int address) {
    Batch batch = rows.batchAt(address);
    long origin = batch.column(batch.width() - 1).values()[BatchList.rowOf(address)];
    return new RowOrigin((int) (origin >>> 32), (int) origin);
  }

  static int[] records(Batch sorted) {
    long[] origins = sorted.columnOnce(sorted.width() - 1).values();
    int[] records = new int[sorted.size()];
    for (int row = 0; row < records.length; row++) {
      records[row] = (int) (origins[row] >>> 32);
    }
    return records;
  }

  /** Sets the bit of each of these rows' records. */
  static void markRecords(BatchList rows, int[] addresses, BitSet records) {
    int size = 0;
    for (Batch batch : rows.batches()) {
      size += batch.size();
    }
    if (addresses.length < size) {
      for (int address : addresses) {
        records.set(origin(rows, address).record());
      }
      return;
    }
    for (Batch batch : rows.batches()) {
      long[] origins = batch.column(batch.width() - 1).values();
      for (int from = 0, to = 1; from < batch.size(); to++) {
        if (to == batch.size() || origins[to] >>> 32 != (origins[to - 1] >>> 32) + 1) {
          records.set((int) (origins[from] >>> 32), (int) (origins[to - 1] >>> 32) + 1);
          from = to;
        }
      }
    }
  }

  int placeOf(int id) {
    return id == moved() ? 0 : id < moved() ? id + 1 : id;
  }

  private int moved() {
    return Math.max(0, layout.partitionId());
  }
}

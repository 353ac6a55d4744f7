package dev.loadline.processor.internal.ingest;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.block.RowCodec;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.KeyLookup;
import dev.loadline.store.internal.view.View;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The cells of one table that a LOAD's records do not give, and that keep their stored values. They
 * are noted as the records come, and filled in as the sorted rows are packed.
 */
final class AbsentCells {

  /** A cell in one of the rows that several channels make of a record. */
  private record Cell(int column, int record, ByteBuffer key) {}

  /** A row that a log has given, and the one that had its key before. */
  private record Version(Batch rows, int row, int record, @Nullable Version earlier) {}

  /** Null unless a record builds on the earlier ones with its key, as those of a log do. */
  private final @Nullable Map<ByteBuffer, Version> newest;

  private final TableLayout table;
  private final View stored;

  /** For each column's id, the records that lack it. */
  private final BitSet[] records;

  private final BitSet columns = new BitSet();

  /** The nulls that a record gives through one channel, while it lacks the column in another. */
  private final Set<Cell> cleared = new HashSet<>();

  AbsentCells(TableLayout table, View stored, boolean isLog) {
    newest = isLog ? new HashMap<>() : null;
    this.table = table;
    this.stored = stored;
    records = new BitSet[table.columnsById().size()];
  }

  void note(int column, int record) {
    if (!columns.get(column)) {
      columns.set(column);
      records[column] = new BitSet();
    }
    records[column].set(record);
  }

  void noteNull(int column, int record, Batch rows, int row) {
    if (lacks(column, record, rows, row)) {
      cleared.add(cell(column, record, rows, row));
    }
  }

  /** Sees all rows, in the order of their records. */
  void remember(Batch rows, int[] theirRecords) {
    for (int row = 0; newest != null && row < rows.size(); row++) {
      ByteBuffer key = keyOf(rows, row);
      newest.put(key, new Version(rows, row, theirRecords[row], newest.get(key)));
    }
  }

  boolean mayBeStoredIn(Partition partition) {
    return !columns.isEmpty()
        && (newest != null || !stored.layers(partition).oldestFirst().isEmpty());
  }

  /** Any thread may ask, once all records have come. */
  Batches complete(Partition partition, Batch rows, int[] theirRecords) {
    Batches parts = KeyLookup.rowsOf(stored.layers(partition), BlockSchema.of(table), rows);
    return new Batches() {
      private int end;

      @Override
      public @Nullable Batch next() {
        Batch old = parts.next();
        if (old == null) {
          return null;
        }
        int start = end;
        end += old.size();
        return merged(rows.slice(start, end), old, Arrays.copyOfRange(theirRecords, start, end));
      }
    };
  }

  private Batch merged(Batch rows, Batch old, int[] theirRecords) {
    return new Batch(
        rows.size(),
        rows.width(),
        id -> columns.get(id) ? merged(id, rows, old, theirRecords) : rows.column(id),
        rows.deleted());
  }

  private Vector merged(int id, Batch rows, Batch old, int[] theirRecords) {
    Vector own = rows.column(id);
    Vector merged = new Vector(own.type(), own.size());
    for (int row = 0; row < own.size(); row++) {
      if (!isAbsent(id, theirRecords[row], rows, row)) {
        merged.addFrom(own, row);
        continue;
      }
      Version given = newest == null ? null : newest.get(keyOf(rows, row));
      while (given != null && isAbsent(id, given.record, given.rows, given.row)) {
        given = given.earlier;
      }
      merged.addFrom(
          given == null ? old.column(id) : given.rows.column(id), given == null ? row : given.row);
    }
    return merged;
  }

  private boolean isAbsent(int column, int record, Batch rows, int row) {
    return rows.column(column).isNull(row)
        && lacks(column, record, rows, row)
        && (cleared.isEmpty() || !cleared.contains(cell(column, record, rows, row)));
  }

  private ByteBuffer keyOf(Batch rows, int row) {
    return ByteBuffer.wrap(RowCodec.key(rows, row, table.keySize()));
  }

  private boolean lacks(int column, int record, Batch rows, int row) {
    return columns.get(column) && records[column].get(record) && !rows.isDeleted(row);
  }

  private Cell cell(int column, int record, Batch rows, int row) {
    return new Cell(column, record, keyOf(rows, row));
  }
}

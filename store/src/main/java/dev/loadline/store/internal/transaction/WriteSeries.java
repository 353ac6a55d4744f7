package dev.loadline.store.internal.transaction;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.SameCells;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.block.BlockWriter;
import dev.loadline.store.internal.block.RowCodec;
import dev.loadline.store.internal.bytes.ByteSink;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.Layers;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.layer.SortedRun;
import dev.loadline.store.internal.sort.RowSorter;
import dev.loadline.store.internal.view.Change;
import dev.loadline.store.internal.view.Difference;
import dev.loadline.store.internal.view.View;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The few rows that each of several commands writes to one table, sorted together. */
public final class WriteSeries {
  private final TableLayout table;
  private final RowSorter.Sorted sorted;
  private final Entry[] entries;

  /** Equal neighbours are one object. */
  private final Partition[] partitions;

  /** For each row, its command's number. */
  private final long[] numbers;

  /** For each command, the places of its rows. */
  private final int[][] places;

  private final int commands;

  /**
   * @param ends for each command, the number of the record after its last
   */
  public WriteSeries(TableLayout table, RowSorter.Sorted sorted, int[] ends) {
    this.table = table;
    this.sorted = sorted;
    Batch rows = sorted.rows();
    entries = new Entry[rows.size()];
    partitions = new Partition[rows.size()];
    numbers = new long[rows.size()];
    int[] counts = new int[ends.length];
    int firstWithDuplicate = ends.length;
    ByteSink cells = new ByteSink((int) rows.rowBytes() + Long.BYTES);
    for (int row = 0; row < entries.length; row++) {
      entries[row] = RowCodec.toEntry(rows, row, table.keySize(), cells);
      partitions[row] =
          staysInPartition(row) ? partitions[row - 1] : table.partitionOf(entries[row]);
      int found = Arrays.binarySearch(ends, sorted.records()[row]);
      int number = found >= 0 ? found + 1 : -found - 1;
      numbers[row] = number;
      counts[number]++;
      if (sorted.repeats().get(row) && numbers[row - 1] == number) {
        firstWithDuplicate = Math.min(firstWithDuplicate, number);
      }
    }
    commands = firstWithDuplicate;
    places = new int[ends.length][];
    Arrays.setAll(places, number -> new int[counts[number]]);
    for (int row = entries.length - 1; row >= 0; row--) {
      places[(int) numbers[row]][--counts[(int) numbers[row]]] = row;
    }
  }

  private boolean staysInPartition(int row) {
    int id = table.partitionId();
    return row > 0
        && (id < 0
            || SameCells.at(sorted.rows().column(id), row - 1, sorted.rows().column(id), row));
  }

  /** How many commands come before the first that has one key twice. */
  public int commands() {
    return commands;
  }

  /** Sets the bit of each record that has a row here. */
  public void markRecords(BitSet records) {
    for (int record : sorted.records()) {
      records.set(record);
    }
  }

  public List<Change.Write> writesOf(int command, Scratch scratch) {
    List<Change.Write> writes = new ArrayList<>(1);
    int[] own = places[command];
    for (int from = 0, to; from < own.length; from = to) {
      Partition partition = partitions[own[from]];
      SortedRun.Builder run = new SortedRun.Builder(scratch);
      BlockWriter writer = new BlockWriter(BlockSchema.of(table), run);
      for (to = from; to < own.length && partitions[own[to]].equals(partition); to++) {
        writer.add(entries[own[to]]);
      }
      writer.flush();
      writes.add(new Change.Write(partition, run.build()));
    }
    return writes;
  }

  /**
   * What so many of the {@linkplain #commands commands} make of these rows, one after the other.
   * Each row has its command's number in one more column.
   */
  public TableChange.ByRows changeOf(View base, int taken) {
    List<Entry> removed = new ArrayList<>(entries.length);
    long[] removedBy = new long[entries.length];
    int[] added = new int[entries.length];
    int count = 0;
    Layers stored = Layers.NONE;
    for (int row = 0; row < entries.length; row++) {
      if (row == 0 || !partitions[row].equals(partitions[row - 1])) {
        stored = base.layers(partitions[row]);
      }
      Entry before =
          sorted.repeats().get(row) ? rowAt(row - 1) : stored.findRow(entries[row].key());
      if (numbers[row] < taken && new Difference.Pair(before, rowAt(row)).differs()) {
        if (before != null) {
          removedBy[removed.size()] = numbers[row];
          removed.add(before);
        }
        if (!entries[row].deleted()) {
          added[count++] = row;
        }
      }
    }
    return new TableChange.ByRows(
        removed.isEmpty()
            ? List.of()
            : List.of(
                RowCodec.toBatch(removed, BlockSchema.of(table))
                    .with(Vector.ofLongs(Arrays.copyOf(removedBy, removed.size())))),
        count == 0
            ? List.of()
            : List.of(
                sorted.rows().with(Vector.ofLongs(numbers)).select(added, count).materialized()));
  }

  private @Nullable Entry rowAt(int row) {
    return entries[row].deleted() ? null : entries[row];
  }
}

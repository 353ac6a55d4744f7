package dev.loadline.store.internal.transaction;

import dev.loadline.store.Row;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.layer.SortedRun;
import dev.loadline.store.internal.parallel.WorkerPool;
import dev.loadline.store.internal.sort.DuplicateResolver;
import dev.loadline.store.internal.sort.RowOrigin;
import dev.loadline.store.internal.sort.RowSorter;
import java.util.BitSet;
import java.util.SortedMap;
import java.util.TreeMap;

/** Sorts any number of a table's rows, of which no two may have one key. */
public final class UniqueRows implements AutoCloseable, DuplicateResolver {
  private final RowSorter sorter;

  public UniqueRows(TableLayout table, Scratch scratch, WorkerPool workerPool) {
    sorter = new RowSorter(table, scratch, workerPool);
  }

  public void add(Batch rows) {
    int[] noOrigins = new int[rows.size()];
    sorter.add(rows, noOrigins, noOrigins);
  }

  /** Throws a {@link DuplicateKeyException} for the first key that repeats. */
  public SortedMap<Partition, SortedRun> sorted() {
    SortedMap<Partition, SortedRun> runs = new TreeMap<>();
    sorter.sort(this).forEach(write -> runs.put(write.partition(), write.entries()));
    sorter.close();
    return runs;
  }

  @Override
  public boolean admits(int record) {
    return true;
  }

  @Override
  public boolean admitsAll() {
    return true;
  }

  @Override
  public boolean keepsLast() {
    return false;
  }

  @Override
  public void refused(RowOrigin earlier, RowOrigin later, Row row) {
    throw new DuplicateKeyException(row);
  }

  @Override
  public void kept(BitSet records) {}

  @Override
  public void close() {
    sorter.close();
  }
}

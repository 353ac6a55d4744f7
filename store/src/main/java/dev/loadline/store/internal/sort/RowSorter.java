package dev.loadline.store.internal.sort;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.BatchList;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.parallel.WorkerPool;
import dev.loadline.store.internal.view.Change;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Takes one table's rows in any order, and gives them as one run a partition. When the node's sort
 * memory is used up it spills a sorted run. The rows that it gives do not depend on the worker
 * pool.
 */
public final class RowSorter implements AutoCloseable {

  private static final int RESERVATION_BYTES = 1 << 20;

  /** About how many times smaller rows get by being packed. */
  private static final int USUAL_PACKING = 4;

  /**
   * Rows by their partition and key, and those with one key in the order in which they came.
   *
   * @param repeats the rows that have the key of the one before
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record Sorted(Batch rows, int[] records, BitSet repeats) {}

  private final SortColumns columns;
  private final Scratch scratch;
  private final WorkerPool workerPool;
  private final BlockCutter cutter = new BlockCutter();
  private final List<Batch> held = new ArrayList<>();
  private @Nullable SpilledRuns spilled;
  private long heldBytes;
  private long reserved;

  public RowSorter(TableLayout layout, Scratch scratch, WorkerPool workerPool) {
    columns = new SortColumns(layout);
    this.scratch = scratch;
    this.workerPool = workerPool;
  }

  /**
   * Keeps a batch, whose keys have no null. Its whole vectors count against the memory, so they
   * should not have much room to spare.
   *
   * @param records each row's number in the load, which never falls, from one call to the next too
   * @param lines where each row's record is in its source
   */
  public void add(Batch rows, int[] records, int[] lines) {
    if (rows.size() == 0) {
      return;
    }
    Batch batch = columns.toSort(rows, records, lines);
    held.add(batch);
    long before = cutter.bytes();
    long texts = cutter.measure(batch);
    long packing =
        (long) batch.size() * (Integer.BYTES + BlockScatter.BYTES_PER_ROW)
            + texts
            + (cutter.bytes() - before) / USUAL_PACKING;
    // Sorting is over before packing begins.
    heldBytes += Math.max((long) batch.size() * RadixSort.BYTES_PER_ROW, packing);
    for (int id = 0; id < batch.width(); id++) {
      heldBytes += batch.column(id).heapBytes();
    }
    // The first reservation's worth is free, so that a busy node never spills row by row.
    while (heldBytes > reserved + RESERVATION_BYTES
        && scratch.sortMemory().tryReserve(RESERVATION_BYTES)) {
      reserved += RESERVATION_BYTES;
    }
    if (heldBytes > reserved + RESERVATION_BYTES || held.size() == BatchList.MOST_BATCHES) {
      spill();
    }
  }

  /** The rows that the resolver leaves. It can be called again, with another resolver. */
  public List<Change.Write> sort(DuplicateResolver resolver) {
    WorkerPool threads = cutter.threadsAmong(workerPool);
    Packer packer = new Packer(columns, cutter, scratch, threads, resolver);
    if (spilled == null) {
      SortedRows sorted = sortHeld();
      packer.add(sorted.rows(), packer.choose(sorted));
    } else {
      spill().mergeInto(packer, threads);
    }
    return packer.finish();
  }

  /** All the rows, unless there are none or more than one batch can take. */
  public Optional<Sorted> sortFew() {
    int count = held.stream().mapToInt(Batch::size).sum();
    if (spilled != null || count == 0 || count > Batch.MOST_ROWS) {
      return Optional.empty();
    }
    SortedRows sorted = sortHeld();
    Batch rows = sorted.rows().gather(sorted.addresses(), 0, count);
    return Optional.of(
        new Sorted(
            columns.toTable(rows).materialized(), SortColumns.records(rows), sorted.repeats()));
  }

  @Override
  public void close() {
    scratch.sortMemory().release(reserved);
    reserved = 0;
    heldBytes = 0;
    held.clear();
  }

  private SpilledRuns spill() {
    SpilledRuns runs = spilled == null ? new SpilledRuns(columns.schema(), scratch) : spilled;
    spilled = runs;
    if (!held.isEmpty()) {
      runs.add(sortHeld(), cutter, cutter.threadsAmong(workerPool));
    }
    close();
    return runs;
  }

  private SortedRows sortHeld() {
    return RadixSort.sort(
        new BatchList(held), columns.layout().keySize(), workerPool, scratch::checkGuard);
  }
}

package dev.loadline.store.internal.sort;

import dev.loadline.store.Row;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.BatchList;
import dev.loadline.store.internal.batch.SortOrder;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.block.BlockWriter;
import dev.loadline.store.internal.block.RowCodec;
import dev.loadline.store.internal.bytes.ByteSink;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.layer.SortedRun;
import dev.loadline.store.internal.parallel.WorkerPool;
import dev.loadline.store.internal.value.BinarySearch;
import dev.loadline.store.internal.view.Change;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Packs sorted rows into one run a partition, with one row for each key. One thread chooses the
 * rows, since a refusal bears on later ones, and the worker pool packs them.
 */
final class Packer {

  private final SortColumns columns;
  private final BlockSchema schema;
  private final TableLayout layout;
  private final BlockCutter cutter;

  private final Scratch scratch;
  private final WorkerPool workerPool;
  private final DuplicateResolver resolver;
  private final BitSet kept = new BitSet();
  private final Map<Partition, List<SortedRun>> runs = new LinkedHashMap<>();

  /** The rows of one block, which may be ready to be packed by column as they are. */
  private record Part(Partition partition, BlockCutter.Stretch stretch, boolean isReady) {}

  Packer(
      SortColumns columns,
      BlockCutter cutter,
      Scratch scratch,
      WorkerPool workerPool,
      DuplicateResolver resolver) {
    this.columns = columns;
    this.cutter = cutter;
    this.scratch = scratch;
    this.workerPool = workerPool;
    this.resolver = resolver;
    layout = columns.layout();
    schema = BlockSchema.of(layout);
  }

  /** The addresses of the rows that stay, in order. */
  int[] choose(SortedRows sorted) {
    int[] addresses = sorted.addresses();
    if (sorted.repeats().isEmpty() && resolver.admitsAll()) {
      return addresses;
    }
    int[] chosen = new int[addresses.length];
    int count = 0;
    boolean keyIsTaken = false;
    for (int i = 0; i < addresses.length; i++) {
      keyIsTaken &= sorted.repeats().get(i);
      RowOrigin origin = SortColumns.origin(sorted.rows(), addresses[i]);
      if (!resolver.admits(origin.record())) {
        continue;
      }
      if (!keyIsTaken) {
        chosen[count++] = addresses[i];
        keyIsTaken = true;
      } else if (resolver.keepsLast()) {
        chosen[count - 1] = addresses[i];
      } else {
        resolver.refused(
            SortColumns.origin(sorted.rows(), chosen[count - 1]),
            origin,
            row(sorted.rows(), addresses[i]));
      }
    }
    return Arrays.copyOf(chosen, count);
  }

  /** Takes chosen rows, whose keys are later than all before. */
  void add(BatchList rows, int[] chosen) {
    SortColumns.markRecords(rows, chosen, kept);
    BlockCutter.Cuts cuts = cutter.cuts(rows, chosen);
    List<Part> parts = new ArrayList<>();
    List<BlockCutter.Stretch> ready = new ArrayList<>();
    List<Part> others = new ArrayList<>();
    for (int from = 0, to; from < chosen.length; from = to) {
      to = partitionEnd(rows, chosen, from);
      Partition partition = partitionOf(rows, chosen[from]);
      for (BlockCutter.Stretch stretch : cuts.between(from, to)) {
        boolean isReady = stretch.rows() > BlockWriter.FEW_ROWS && !resolver.completes(partition);
        parts.add(new Part(partition, stretch, isReady));
        if (isReady) {
          ready.add(stretch);
        } else {
          others.add(parts.getLast());
        }
      }
    }
    Iterator<SortedRun> byColumn =
        ready.isEmpty()
            ? Collections.emptyIterator()
            : new SortedBlocks(schema, columns::placeOf, scratch, workerPool)
                .pack(rows, chosen, ready)
                .iterator();
    Iterator<SortedRun> rest = workerPool.map(others, part -> pack(rows, chosen, part)).iterator();
    for (Part part : parts) {
      runs.computeIfAbsent(part.partition, first -> new ArrayList<>())
          .add((part.isReady ? byColumn : rest).next());
    }
  }

  List<Change.Write> finish() {
    resolver.kept(kept);
    List<Change.Write> writes = new ArrayList<>(runs.size());
    runs.forEach(
        (partition, parts) -> writes.add(new Change.Write(partition, SortedRun.joined(parts))));
    return writes;
  }

  private SortedRun pack(BatchList rows, int[] chosen, Part part) {
    SortedRun.Builder run = new SortedRun.Builder(scratch);
    scratch.checkGuard();
    Batch sorted = rows.gather(chosen, part.stretch.from(), part.stretch.to());
    if (resolver.completes(part.partition)) {
      BlockWriter writer = new BlockWriter(schema, run);
      resolver
          .complete(part.partition, columns.toTable(sorted), SortColumns.records(sorted))
          .forEach(writer::add);
      writer.flush();
    } else {
      BlockWriter.pack(columns.toTable(sorted), schema, run);
    }
    return run.build();
  }

  private int partitionEnd(BatchList rows, int[] chosen, int from) {
    if (layout.partitionId() < 0) {
      return chosen.length;
    }
    Batch first = rows.batchAt(chosen[from]);
    int firstRow = BatchList.rowOf(chosen[from]);
    return BinarySearch.firstOf(
        chosen.length,
        i ->
            SortOrder.compare(
                    rows.batchAt(chosen[i]), BatchList.rowOf(chosen[i]), first, firstRow, 0, 1)
                > 0);
  }

  private Partition partitionOf(BatchList rows, int address) {
    int cells = layout.partitionId() < 0 ? 0 : 1;
    return new Partition(
        layout.id(), RowCodec.key(rows.batchAt(address), BatchList.rowOf(address), cells));
  }

  private Row row(BatchList rows, int address) {
    Batch batch = columns.toTable(rows.batchAt(address));
    Entry entry =
        RowCodec.toEntry(batch, BatchList.rowOf(address), layout.keySize(), new ByteSink(64));
    return layout.row(entry);
  }
}

package dev.loadline.store.internal.sort;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.BatchList;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.layer.KeyRange;
import dev.loadline.store.internal.layer.Layers;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.layer.SortedRun;
import dev.loadline.store.internal.parallel.WorkerPool;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * Sorted runs that have left the memory. They are not merged row by row: each range of keys is read
 * from all of them and sorted again, so that ranges can be worked on side by side.
 */
final class SpilledRuns {

  private static final long RANGE_BYTES = 8 << 20;
  private static final int MOST_RANGES_AT_ONCE = 4;

  private final BlockSchema schema;
  private final Scratch scratch;
  private final List<SortedRun> runs = new ArrayList<>();

  /** The unpacked bytes of the blocks that end with each key. */
  private final NavigableMap<byte[], Long> blockBytes = new TreeMap<>(Arrays::compareUnsigned);

  SpilledRuns(BlockSchema schema, Scratch scratch) {
    this.schema = schema;
    this.scratch = scratch;
  }

  void add(SortedRows sorted, BlockCutter cutter, WorkerPool workerPool) {
    int[] addresses = sorted.addresses();
    List<BlockCutter.Stretch> stretches =
        cutter.cuts(sorted.rows(), addresses).between(0, addresses.length);
    // However few the rows: packed by row, a deletion would lose its origin.
    SortedBlocks blocks = new SortedBlocks(schema, id -> id, scratch, workerPool);
    SortedRun run = SortedRun.joined(blocks.pack(sorted.rows(), addresses, stretches));
    List<byte[]> lastKeys = run.lastKeys();
    for (int i = 0; i < stretches.size(); i++) {
      blockBytes.merge(lastKeys.get(i), stretches.get(i).bytes(), Long::sum);
    }
    runs.add(run);
  }

  void mergeInto(Packer packer, WorkerPool workerPool) {
    List<KeyRange> pending = new ArrayList<>();
    byte[] from = Layers.START;
    long bytes = 0;
    for (var block : blockBytes.entrySet()) {
      byte[] after = KeyRange.justAfter(block.getKey());
      if (block.getValue() > RANGE_BYTES) {
        pending.add(new KeyRange(from, block.getKey()));
        merge(pending, packer, workerPool);
        mergeOneKey(new KeyRange(block.getKey(), after), packer);
      } else if ((bytes += block.getValue()) >= RANGE_BYTES) {
        pending.add(new KeyRange(from, after));
      } else {
        continue;
      }
      from = after;
      bytes = 0;
      if (pending.size() == Math.min(workerPool.size(), MOST_RANGES_AT_ONCE)) {
        merge(pending, packer, workerPool);
      }
    }
    pending.add(new KeyRange(from, null));
    merge(pending, packer, workerPool);
  }

  private void merge(List<KeyRange> pending, Packer packer, WorkerPool workerPool) {
    for (SortedRows sorted : workerPool.map(pending, this::sorted)) {
      packer.add(sorted.rows(), packer.choose(sorted));
    }
    pending.clear();
  }

  /** Any number of rows may have one key, so only the one that stays is held. */
  private void mergeOneKey(KeyRange key, Packer packer) {
    List<Batch> held = new ArrayList<>();
    within(key)
        .forEach(
            batch -> {
              held.add(batch);
              SortedRows sorted = sort(held);
              int[] chosen = packer.choose(sorted);
              held.clear();
              if (chosen.length > 0) {
                held.add(sorted.rows().gather(chosen, 0, chosen.length).materialized());
              }
            });
    BatchList rows = new BatchList(held);
    packer.add(rows, rows.addresses());
  }

  private SortedRows sorted(KeyRange range) {
    List<Batch> batches = new ArrayList<>();
    within(range).forEach(batches::add);
    return sort(batches);
  }

  private SortedRows sort(List<Batch> batches) {
    return RadixSort.sort(
        new BatchList(batches), schema.keySize(), WorkerPool.ALONE, scratch::checkGuard);
  }

  private Batches within(KeyRange range) {
    return Batches.concat(
            runs.stream()
                .<Supplier<Batches>>map(run -> () -> run.batches(schema, range).batches())
                .iterator())
        .map(Batch::materialized);
  }
}

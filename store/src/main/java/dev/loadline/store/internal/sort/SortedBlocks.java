package dev.loadline.store.internal.sort;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.BatchList;
import dev.loadline.store.internal.block.BlockBuilder;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.block.ChunkWriter;
import dev.loadline.store.internal.block.RowCodec;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.layer.SortedRun;
import dev.loadline.store.internal.parallel.WorkerPool;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.IntUnaryOperator;

/** Packs stretches of sorted rows as blocks by column, on the worker pool. */
final class SortedBlocks {

  /** Fewer rows fit in the cache as they are. */
  private static final long WORTH_SCATTERING_BYTES = 12 << 20;

  private final BlockSchema schema;
  private final IntUnaryOperator placeOf;
  private final Scratch scratch;
  private final WorkerPool workerPool;

  // What threads have finished with, for the next block.
  private final Queue<ChunkWriter> writers = new ConcurrentLinkedQueue<>();
  private final Queue<BlockScatter.Room> rooms = new ConcurrentLinkedQueue<>();

  /**
   * @param placeOf for each column of the schema, its place among those of the sorted rows
   */
  SortedBlocks(
      BlockSchema schema, IntUnaryOperator placeOf, Scratch scratch, WorkerPool workerPool) {
    this.schema = schema;
    this.placeOf = placeOf;
    this.scratch = scratch;
    this.workerPool = workerPool;
  }

  /** A run of one block for each stretch. */
  List<SortedRun> pack(BatchList rows, int[] addresses, List<BlockCutter.Stretch> stretches) {
    List<BlockBuilder> blocks =
        workerPool.map(
            stretches,
            each ->
                new BlockBuilder(inSchema(rows.gather(addresses, each.from(), each.to())), schema));
    if (pays(stretches)) {
      BlockScatter scatter = new BlockScatter(rows, addresses, stretches, workerPool);
      for (int id = 0; id < schema.types().size(); id++) {
        scatter.select(placeOf.applyAsInt(id));
        workerPool.forEach(blocks.size(), block -> packColumn(scatter, block, blocks.get(block)));
      }
    }
    SortedRun[] runs = new SortedRun[blocks.size()];
    workerPool.forEach(
        runs.length,
        block -> {
          scratch.checkGuard();
          int last = addresses[stretches.get(block).to() - 1];
          ChunkWriter writer = Objects.requireNonNullElseGet(writers.poll(), ChunkWriter::new);
          SortedRun.Builder run = new SortedRun.Builder(scratch);
          run.accept(
              RowCodec.key(inSchema(rows.batchAt(last)), BatchList.rowOf(last), schema.keySize()),
              blocks.get(block).finish(writer));
          writers.add(writer);
          runs[block] = run.build();
        });
    return List.of(runs);
  }

  /** Long rows are quick to fetch, and all their chunks at once would take much room. */
  private boolean pays(List<BlockCutter.Stretch> stretches) {
    long rows = 0;
    long bytes = 0;
    for (BlockCutter.Stretch stretch : stretches) {
      rows += stretch.rows();
      bytes += stretch.bytes();
    }
    return bytes >= WORTH_SCATTERING_BYTES
        && bytes <= rows * schema.types().size() * BlockScatter.LONGEST_MEAN_TEXT
        && stretches.size() <= BlockScatter.MOST_BLOCKS;
  }

  private void packColumn(BlockScatter scatter, int block, BlockBuilder builder) {
    scratch.checkGuard();
    ChunkWriter writer = Objects.requireNonNullElseGet(writers.poll(), ChunkWriter::new);
    BlockScatter.Room room = Objects.requireNonNullElseGet(rooms.poll(), BlockScatter.Room::new);
    builder.packColumn(scatter.column(block, room), writer);
    rooms.add(room);
    writers.add(writer);
  }

  private Batch inSchema(Batch sorted) {
    return new Batch(
        sorted.size(),
        schema.types().size(),
        id -> sorted.columnOnce(placeOf.applyAsInt(id)),
        sorted.deleted());
  }
}

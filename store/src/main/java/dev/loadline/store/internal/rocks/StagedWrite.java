package dev.loadline.store.internal.rocks;

import dev.loadline.store.internal.block.Block;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.block.BlockWriter;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.layer.Entries;
import dev.loadline.store.internal.layer.KeyRange;
import dev.loadline.store.internal.layer.Layer;
import dev.loadline.store.internal.layer.Layers;
import dev.loadline.store.internal.layer.SortedRun;
import dev.loadline.store.internal.rocks.RocksHandles.Family;
import dev.loadline.store.internal.view.Overlay;
import dev.loadline.store.internal.view.Patch;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.rocksdb.WriteBatch;

/**
 * A set of changes that is ready to become visible in one write batch. A partition with few changes
 * gets them as deltas. Any other gets a new generation, and the batch switches its pointer. If the
 * write is closed uncommitted, the next opening of the store collects what was staged.
 */
public final class StagedWrite implements AutoCloseable {

  private final Store store;
  private final RocksHandles database;
  private final Catalog catalog;
  private final WriteBatch batch = new WriteBatch();
  private final List<Generation> retired = new ArrayList<>();
  private final Map<Generation, List<Entry>> newDeltas = new LinkedHashMap<>();
  private final long earlierCommits;
  private long roomForDeltas;
  private boolean closed;

  StagedWrite(Store store, Catalog catalog) {
    this.store = store;
    this.catalog = catalog;
    database = store.database();
    earlierCommits = store.commits();
    roomForDeltas = store.limits().batchDeltaBytes();
  }

  /** Makes the rows and the notes visible at once. */
  public synchronized void commit(List<MetadataEntry> notes) {
    if (closed || store.commits() != earlierCommits) {
      throw new IllegalStateException(
          "This write has been closed, or the store has changed since it was staged.");
    }
    add(notes);
    newDeltas.forEach(store::cacheDeltas);
    database.write(batch);
    store.committed(retired);
  }

  @Override
  public synchronized void close() {
    closed = true;
    batch.close();
  }

  void stageRows(Snapshot before, Overlay after, NewBlocks blocks) {
    after
        .patches()
        .forEach(
            (partition, patch) -> {
              Optional<Generation> old = before.generation(partition);
              if (old.isEmpty() || !stageAsDeltas(partition, old.get(), patch)) {
                old.ifPresent(retired::add);
                stageAsGeneration(partition, after.layers(partition), blocks);
              }
            });
    blocks.finish(batch);
    deleteFrom(Family.BLOCKS, retired);
    deleteFrom(Family.DELTAS, retired.stream().filter(old -> old.deltaWrites() > 0).toList());
  }

  private void add(List<MetadataEntry> notes) {
    database.run(
        db -> {
          for (MetadataEntry note : notes) {
            if (note.value() == null) {
              batch.delete(Keys.note(note.key()));
            } else {
              batch.put(Keys.note(note.key()), note.value());
            }
          }
        });
  }

  private boolean stageAsDeltas(Partition partition, Generation old, Patch patch) {

    // Deletions get no free allowance, so that a partition which they empty leaves the store.
    long allowance =
        Math.max(old.blockRows() / 2, patch.hasDeletions() ? 0 : store.limits().freeDeltas());
    if (patch.dropsBase() || old.deltaWrites() + patch.writes() > allowance) {
      return false;
    }
    List<Entry> deltas = new ArrayList<>();
    long room = roomForDeltas;
    Entries entries = patch.layers().entries(Layers.START);
    for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
      room -= Keys.GENERATION_BYTES + entry.size();
      if (room < 0) {
        return false;
      }
      deltas.add(entry);
    }
    roomForDeltas = room;
    newDeltas.put(old, deltas);
    database.run(
        db -> {
          for (Entry delta : deltas) {
            byte[] key = Keys.row(old.number(), delta.key());
            batch.put(database.handle(Family.DELTAS), key, StoredDeltas.encode(delta));
          }
          batch.put(Keys.partition(partition), old.withMoreDeltas(deltas.size()).encode());
        });
    return true;
  }

  private void stageAsGeneration(Partition partition, Layers rows, NewBlocks blocks) {
    GenerationWriter generation = new GenerationWriter(store.newGeneration(), blocks);
    List<Layer> layers = rows.oldestFirst();
    if (layers.size() == 1 && layers.getFirst() instanceof SortedRun run && run.deletions() == 0) {
      run.copyBlocksTo(generation);
    } else {
      BlockSchema schema = BlockSchema.of(catalog.layout(partition.table()));
      BlockWriter writer = new BlockWriter(schema, generation);
      rows.batches(schema, KeyRange.ALL).forEach(writer::add);
      writer.flush();
    }
    database.run(
        db -> {
          batch.put(Keys.nextGeneration(), Keys.generation(generation.number + 1));
          if (generation.rows == 0) {
            batch.delete(Keys.partition(partition));
          } else {
            batch.put(
                Keys.partition(partition),
                new Generation(generation.number, generation.rows, generation.bytes, 0).encode());
          }
        });
  }

  private void deleteFrom(Family family, List<Generation> generations) {
    List<Long> numbers = generations.stream().map(Generation::number).toList();
    database.run(
        db -> {
          for (GenerationRange range : GenerationRange.covering(numbers)) {
            batch.deleteRange(database.handle(family), range.from(), range.to());
          }
        });
  }

  private static final class GenerationWriter implements BlockWriter.Sink {

    private final long number;
    private final NewBlocks blocks;
    private long rows;
    private long bytes;

    GenerationWriter(long number, NewBlocks blocks) {
      this.number = number;
      this.blocks = blocks;
    }

    @Override
    public void accept(byte[] lastKey, byte[] packed) {
      byte[] key = Keys.row(number, lastKey);
      List<byte[]> parts = Block.parts(packed);
      for (int part = 0; part < parts.size(); part++) {
        blocks.add(part == 0 ? key : Keys.chunk(key, part - 1), parts.get(part));
      }
      rows += Block.Header.of(packed).entries();
      bytes += packed.length;
    }
  }
}

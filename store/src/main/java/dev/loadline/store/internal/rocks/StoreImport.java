package dev.loadline.store.internal.rocks;

import dev.loadline.store.internal.StoreException;
import dev.loadline.store.internal.block.Block;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.rocks.RocksHandles.Family;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.rocksdb.RocksDB;
import org.rocksdb.WriteBatch;

/**
 * Makes a store from the items of a {@link StoreExport}. Until {@link #finish} has returned, the
 * folder holds only a part, and must not be taken for a store.
 */
public final class StoreImport implements AutoCloseable {

  private static final long BATCH_BYTES = 4 << 20;
  private static final long BLOCK_FILE_BYTES = 64 << 20;

  private final Store store;
  private final RocksHandles database;
  private final Path blockFile;
  private final WriteBatch batch = new WriteBatch();
  private final Map<Partition, Generation> partitions = new HashMap<>();
  private Partition partition = Partition.firstOf(0);
  private NewBlocks blocks;
  private long blockBytes;
  private byte[] lastBlock = {};

  /** The folder must be new. */
  public StoreImport(Stores stores, Path folder) {
    store = stores.open(folder);
    database = store.database();
    blockFile = folder.resolve("scratch").resolve("import");
    blocks = newBlocks();
  }

  /** Adds some whole items, which follow those that were added before. */
  public void add(byte[] items) {
    for (StoreExport.Item item : StoreExport.itemsOf(items)) {
      add(item.kind(), item.key(), item.value());
      if (blockBytes >= BLOCK_FILE_BYTES) {
        endBlockFile();
      }
      writeBatchOf(BATCH_BYTES);
    }
  }

  /** Returns once the whole store is on disk. */
  public void finish() {
    endBlockFile();
    partitions.forEach(
        (key, generation) -> {
          put(Family.DEFAULT, Keys.partition(key), generation.encode());
          writeBatchOf(BATCH_BYTES);
        });
    put(Family.DEFAULT, Keys.nextGeneration(), Keys.generation(store.newGeneration()));
    writeBatchOf(0);
    database.run(RocksDB::syncWal);
  }

  @Override
  public void close() {
    blocks.close();
    batch.close();
    store.close();
  }

  private void add(byte kind, byte[] key, byte[] value) {
    switch (kind) {
      case StoreExport.PARTITION -> {
        partition = partitionIn(key);
        partitions.put(partition, new Generation(store.newGeneration(), 0, 0, 0));
      }
      case StoreExport.BLOCK -> addBlock(key, value);
      case StoreExport.PATCHED_PARTITION -> partition = partitionIn(key);
      case StoreExport.DELTA -> {
        put(Family.DELTAS, Keys.row(generation().number(), key), value);
        partitions.put(partition, generation().withMoreDeltas(1));
      }
      case StoreExport.NOTE -> put(Family.DEFAULT, Keys.note(key), value);
      default -> throw new StoreException("The snapshot has an item of unknown kind " + kind + ".");
    }
  }

  private void addBlock(byte[] key, byte[] packed) {
    Generation before = generation();
    byte[] stored = Keys.row(before.number(), key);
    blocks.add(stored, packed);
    blockBytes += packed.length;
    boolean isChunk = StoreExport.isChunkOf(lastBlock, stored);
    lastBlock = isChunk ? lastBlock : stored;
    long rows = before.blockRows() + (isChunk ? 0 : Block.Header.of(packed).entries());
    partitions.put(
        partition, new Generation(before.number(), rows, before.blockBytes() + packed.length, 0));
  }

  private Generation generation() {
    Generation generation = partitions.get(partition);
    if (generation == null) {
      throw new StoreException("The snapshot has rows outside its partitions.");
    }
    return generation;
  }

  private void endBlockFile() {
    blocks.finish(batch);
    blocks.close();
    blocks = newBlocks();
    blockBytes = 0;
  }

  private NewBlocks newBlocks() {
    return new NewBlocks(database, blockFile, store.limits().batchBlockBytes());
  }

  private void put(Family family, byte[] key, byte[] value) {
    database.run(db -> batch.put(database.handle(family), key, value));
  }

  private void writeBatchOf(long leastBytes) {
    if (batch.getDataSize() >= leastBytes) {
      database.write(batch);
      batch.clear();
    }
  }

  private static Partition partitionIn(byte[] key) {
    if (key.length < Keys.partition(Partition.firstOf(0)).length) {
      throw new StoreException("The snapshot has a partition's key that is cut short.");
    }
    return Keys.partitionIn(key);
  }
}

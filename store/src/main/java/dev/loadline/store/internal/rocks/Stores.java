package dev.loadline.store.internal.rocks;

import dev.loadline.store.internal.StoreException;
import dev.loadline.store.internal.layer.MemoryBudget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import org.rocksdb.Cache;
import org.rocksdb.LRUCache;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.RocksDB;

/** Opens a node's stores, which share its caches and memory budgets. Close them before this. */
public final class Stores implements AutoCloseable {

  private static final long NATIVE_CACHE_BYTES = 192L << 20;

  /** Few, so that a large file's filter fits its shard many times over. */
  private static final int CACHE_SHARD_BITS = 3;

  /** The share of the cache in which scans do not displace indexes and filters. */
  private static final double INDEX_SHARE = 0.5;

  /** Table files that all stores keep open. RocksDB lets none have fewer than ten. */
  private static final int OPEN_TABLE_FILES = 1024;

  private static final int FEW_STORES = 32;

  final Cache nativeCache;
  final WriteBuffers writeBuffers;
  final int tableFilesOfAStore;

  /** Whether each file that a store keeps open counts. */
  final boolean areMany;

  final MemoryBudget blockMemory;
  final MemoryBudget sortMemory;
  final StoreLimits limits;
  final BlockCache blockCache;
  final DeltaCache deltaCache;
  final Executor background;
  private final List<RocksHandles> databases = new CopyOnWriteArrayList<>();
  private boolean closed;

  /** For one store. */
  public Stores(Path nativeFolder, StoreLimits limits, Executor background) {
    this(nativeFolder, limits, 1, background);
  }

  /**
   * Loads RocksDB, if this process has not yet.
   *
   * @param nativeFolder where RocksDB's library is unpacked, so that kills leave no copies in the
   *     temporary folder
   * @param count how many stores share the budgets
   * @param background runs the compactions that give disk space back after large unloads
   */
  public Stores(Path nativeFolder, StoreLimits limits, int count, Executor background) {
    loadLibrary(nativeFolder);
    this.limits = limits;
    areMany = count > FEW_STORES;
    this.background = background;
    nativeCache = new LRUCache(NATIVE_CACHE_BYTES, CACHE_SHARD_BITS, false, INDEX_SHARE);
    writeBuffers = new WriteBuffers(nativeCache, count, databases);
    tableFilesOfAStore = OPEN_TABLE_FILES / Math.max(2, count);
    blockMemory = new MemoryBudget(limits.blockBytes());
    sortMemory = new MemoryBudget(limits.sortBytes());
    blockCache = new BlockCache(limits.cacheBytes());
    deltaCache = new DeltaCache(limits.cacheBytes() / 2);
  }

  /** Does the slow part of the constructor, so that a node can do it beside other work. */
  public static void loadLibrary(Path nativeFolder) {
    try {
      NativeLibraryLoader.getInstance()
          .loadLibrary(Files.createDirectories(nativeFolder).toString());
    } catch (IOException | RuntimeException | UnsatisfiedLinkError e) {
      throw new StoreException("Could not load RocksDB from " + nativeFolder + ": " + e, e);
    }
    RocksDB.loadLibrary();
  }

  /** Opens the store in the folder, or creates it. */
  public synchronized Store open(Path folder) {
    if (closed) {
      throw new StoreException("Could not open the store in " + folder + ": the node is stopping.");
    }
    Store store = Store.open(folder, this);
    databases.removeIf(RocksHandles::isClosed);
    databases.add(store.database());
    return store;
  }

  /** It does not wait for a store that is being opened. */
  public StoreSizes figures() {
    return new StoreSizes(
        cacheUsage(),
        total("rocksdb.cur-size-all-mem-tables"),
        total("rocksdb.total-sst-files-size"),
        total("rocksdb.estimate-pending-compaction-bytes"));
  }

  private long cacheUsage() {
    synchronized (nativeCache) {
      return nativeCache.isOwningHandle() ? nativeCache.getUsage() : 0;
    }
  }

  private long total(String property) {
    return databases.stream().mapToLong(database -> database.total(property)).sum();
  }

  @Override
  public synchronized void close() {
    closed = true;
    writeBuffers.close();
    synchronized (nativeCache) {
      nativeCache.close();
    }
  }
}

package dev.loadline.store.internal.rocks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.store.internal.StoreException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;
import org.rocksdb.AbstractNativeReference;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.DBOptions;
import org.rocksdb.FlushOptions;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.Logger;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/**
 * The native handles of one RocksDB. Touching one after it is closed would kill the JVM, so each
 * use goes through {@link #call}: closing waits for calls under way, and later ones throw.
 */
final class RocksHandles implements AutoCloseable {

  /** The column families, in the order in which they are opened. */
  enum Family {
    DEFAULT,
    BLOCKS,
    DELTAS
  }

  /** Work on native handles. */
  @FunctionalInterface
  interface Call<T extends @Nullable Object> {
    T on(RocksDB db) throws RocksDBException;
  }

  /** As {@link Call}, with no result. */
  @FunctionalInterface
  interface Action {
    void on(RocksDB db) throws RocksDBException;
  }

  @SuppressWarnings("ArrayRecordComponent")
  record Pair(byte[] key, byte[] value) {}

  /** Spares the open file of RocksDB's own log. Its errors are thrown as well. */
  private static final class NoLogFile extends Logger {
    NoLogFile() {
      super(InfoLogLevel.FATAL_LEVEL);
    }

    @Override
    protected void log(InfoLogLevel level, String message) {}
  }

  /** Each range delete in a memtable slows its reads, so flush before they pile up. */
  private static final int MOST_RANGE_DELETES_IN_MEMORY = 256;

  /** What RocksDB takes off its limit of open files for those that are no tables. */
  private static final int OTHER_FILES = 10;

  private final Path folder;
  private final WriteBuffers writeBuffers;
  private final Deque<AbstractNativeReference> owned = new ArrayDeque<>();
  private final List<ColumnFamilyHandle> handles = new ArrayList<>();

  private final ReadWriteLock use = new ReentrantReadWriteLock();
  private final RocksDB db;
  private final OpenSnapshots snapshots;
  private final WriteOptions unsynced;
  private final Options blockFileOptions;
  private volatile boolean closed;
  private volatile @Nullable String damage;

  RocksHandles(Path folder, Stores shared) throws IOException {
    this.folder = folder;
    writeBuffers = shared.writeBuffers;
    requireSealKept();
    DBOptions options =
        own(chainedLogs())
            .setCreateIfMissing(true)
            .setCreateMissingColumnFamilies(true)
            .setWriteBufferManager(writeBuffers.manager)
            .setMaxTotalWalSize(64L << 20)
            .setMaxOpenFiles(OTHER_FILES + shared.tableFilesOfAStore)
            // Each shard of that cache would keep a file of its own, whatever the limit.
            .setTableCacheNumshardbits(shared.tableFilesOfAStore < 256 ? 0 : 4)
            .setAllowFAllocate(false)
            .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
            .setKeepLogFileNum(2);
    if (shared.areMany) {
      options.setLogger(own(new NoLogFile()));
    }
    ColumnFamilyOptions small =
        writeBuffers.addFilter(familyOptions(shared, CompressionType.LZ4_COMPRESSION));
    ColumnFamilyOptions packed = familyOptions(shared, CompressionType.NO_COMPRESSION);
    blockFileOptions = own(new Options(options, packed));
    // The journal is the durable copy: what a power cut takes from here is folded in again.
    unsynced = own(new WriteOptions());
    try {
      db =
          RocksDB.open(
              options,
              folder.toString(),
              List.of(
                  new ColumnFamilyDescriptor(RocksDB.DEFAULT_COLUMN_FAMILY, small),
                  new ColumnFamilyDescriptor("blocks".getBytes(UTF_8), packed),
                  new ColumnFamilyDescriptor("deltas".getBytes(UTF_8), small)),
              handles);
    } catch (RocksDBException e) {
      owned.forEach(AbstractNativeReference::close);
      DamageMark.leaveIfCorrupt(folder, e);
      throw new StoreException("Could not open the store in " + folder + ": " + e.getMessage(), e);
    }
    snapshots = new OpenSnapshots(db);
    seal();
  }

  private void requireSealKept() throws IOException {
    Optional<String> breach = ManifestCheck.breach(folder);
    if (breach.isPresent()) {
      StoreException fault = new StoreException(breach.get());
      DamageMark.leave(folder, fault);
      throw fault;
    }
  }

  /** Each log file then names the one before, so that recovery cannot pass over a lost one. */
  private static DBOptions chainedLogs() {
    Properties withoutSetters = new Properties();
    withoutSetters.setProperty("track_and_verify_wals", "true");
    return Objects.requireNonNull(DBOptions.getDBOptionsFromProps(withoutSetters));
  }

  private ColumnFamilyOptions familyOptions(Stores shared, CompressionType compression) {
    return writeBuffers
        .size(own(new ColumnFamilyOptions()))
        .setCompressionType(compression)
        .setMemtableMaxRangeDeletions(MOST_RANGE_DELETES_IN_MEMORY)
        .setTableFormatConfig(
            new BlockBasedTableConfig()
                .setBlockCache(shared.nativeCache)
                // Outside the cache, these would grow with the data.
                .setCacheIndexAndFilterBlocks(true)
                .setPinL0FilterAndIndexBlocksInCache(true)
                .setFilterPolicy(own(new BloomFilter(10))));
  }

  private <T extends AbstractNativeReference> T own(T reference) {
    owned.push(reference);
    return reference;
  }

  <T extends @Nullable Object> T call(Call<T> call) {
    use.readLock().lock();
    try {
      requireOpen();
      return call.on(db);
    } catch (RocksDBException e) {
      if (DamageMark.leaveIfCorrupt(folder, e)) {
        damage = String.valueOf(e.getMessage());
      }
      throw new StoreException("The store in " + folder + " failed: " + e.getMessage(), e);
    } finally {
      use.readLock().unlock();
    }
  }

  /** One that has met damage counts as closed, so that other copies serve until it is replaced. */
  void requireOpen() {
    if (closed) {
      throw new StoreException("The store in " + folder + " has been closed.");
    }
    String met = damage;
    if (met != null) {
      throw new StoreException("The store in " + folder + " is damaged: " + met);
    }
  }

  /** See {@link ManifestCheck#renew}. */
  void seal() {
    ManifestCheck.renew(folder);
  }

  void run(Action action) {
    call(
        open -> {
          action.on(open);
          return true;
        });
  }

  /** Only for use within {@link #call}. */
  @SuppressWarnings("EnumOrdinal")
  ColumnFamilyHandle handle(Family family) {
    return handles.get(family.ordinal());
  }

  /** Only for use within {@link #call}. */
  Options blockFileOptions() {
    return blockFileOptions;
  }

  /** A RocksDB property summed over the column families; 0 once this is closed. */
  long total(String property) {
    try {
      return call(open -> open.getAggregatedLongProperty(property));
    } catch (StoreException closedOrFailed) {
      return 0;
    }
  }

  boolean isClosed() {
    return closed;
  }

  void write(WriteBatch batch) {
    run(open -> open.write(unsynced, batch));
    writeBuffers.wrote(batch.getDataSize());
  }

  /** Has the memtables written out in the background, unless this is closed or has failed. */
  void startFlush() {
    try (FlushOptions soon = new FlushOptions().setWaitForFlush(false).setAllowWriteStall(true)) {
      run(open -> open.flush(soon, handles));
    } catch (StoreException closedOrFailed) {
      // The caller writes to another store. This one's own next write meets the fault.
    }
  }

  /** Reads a key as it is now. */
  byte @Nullable [] get(Family family, byte[] key) {
    return this.<byte @Nullable []>call(open -> open.get(handle(family), key));
  }

  /** Up to {@code limit} pairs from one key to just before another. */
  List<Pair> scan(
      org.rocksdb.@Nullable Snapshot at, Family family, byte[] from, byte[] to, int limit) {
    return call(
        open -> {
          try (Slice bound = new Slice(to);
              ReadOptions options = new ReadOptions().setSnapshot(at).setIterateUpperBound(bound);
              RocksIterator cursor = open.newIterator(handle(family), options)) {
            List<Pair> pairs = new ArrayList<>();
            for (cursor.seek(from); cursor.isValid(); cursor.next()) {
              pairs.add(new Pair(cursor.key(), cursor.value()));
              if (pairs.size() == limit) {
                break;
              }
            }
            cursor.status();
            return pairs;
          }
        });
  }

  /** The pair with the greatest key before {@code to}, if that is not before {@code from}. */
  Optional<Pair> last(org.rocksdb.Snapshot at, Family family, byte[] from, byte[] to) {
    return call(
        open -> {
          try (Slice lower = new Slice(from);
              Slice upper = new Slice(to);
              ReadOptions options =
                  new ReadOptions()
                      .setSnapshot(at)
                      .setIterateLowerBound(lower)
                      .setIterateUpperBound(upper);
              RocksIterator cursor = open.newIterator(handle(family), options)) {
            cursor.seekToLast();
            cursor.status();
            return cursor.isValid()
                ? Optional.of(new Pair(cursor.key(), cursor.value()))
                : Optional.empty();
          }
        });
  }

  org.rocksdb.Snapshot takeSnapshot() {
    return call(open -> snapshots.take());
  }

  /** Harmless after {@link #close}, which releases them all. */
  void release(org.rocksdb.Snapshot snapshot) {
    snapshots.release(snapshot).forEach(Runnable::run);
  }

  /** Runs the task once the snapshots that are open now are released, unless this closes first. */
  void afterOpenSnapshots(Runnable task) {
    if (!snapshots.delay(task)) {
      task.run();
    }
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    db.cancelAllBackgroundWork(false);
    use.writeLock().lock();
    try {
      closed = true;
      snapshots.releaseAll();
      handles.forEach(ColumnFamilyHandle::close);
      db.close();
      owned.forEach(AbstractNativeReference::close);
    } finally {
      use.writeLock().unlock();
    }
  }
}

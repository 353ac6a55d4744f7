package dev.loadline.store.internal.rocks;

import dev.loadline.store.internal.StoreException;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.rocksdb.CompressionType;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteOptions;

/**
 * A sorted map of bytes in a folder, which is gone once it is closed. It takes about 24 MiB of
 * memory beside its indexes. One thread uses it.
 */
public final class DiskMap implements AutoCloseable {
  private static final int WRITE_BUFFER_BYTES = 8 << 20;
  private static final int OPEN_FILES = 64;

  private final String folder;
  private final Options options =
      new Options()
          .setCreateIfMissing(true)
          .setWriteBufferSize(WRITE_BUFFER_BYTES)
          .setMaxOpenFiles(OPEN_FILES)
          .setCompressionType(CompressionType.LZ4_COMPRESSION)
          .setAvoidFlushDuringShutdown(true);
  private final WriteOptions unlogged = new WriteOptions().setDisableWAL(true);
  private final RocksDB database;

  /** Starts empty, whatever the folder holds. */
  public DiskMap(Path folder) {
    this.folder = folder.toString();
    try {
      RocksDB.destroyDB(this.folder, options);
      database = RocksDB.open(options, this.folder);
    } catch (RocksDBException e) {
      unlogged.close();
      options.close();
      throw fault(e);
    }
  }

  /** Null removes the key. */
  public void put(byte[] key, byte @Nullable [] value) {
    try {
      if (value == null) {
        database.delete(unlogged, key);
      } else {
        database.put(unlogged, key, value);
      }
    } catch (RocksDBException e) {
      throw fault(e);
    }
  }

  public byte @Nullable [] get(byte[] key) {
    try {
      return database.get(key);
    } catch (RocksDBException e) {
      throw fault(e);
    }
  }

  /** In the order of the keys' unsigned bytes. */
  public void forEach(BiConsumer<byte[], byte[]> action) {
    try (RocksIterator entries = database.newIterator()) {
      for (entries.seekToFirst(); entries.isValid(); entries.next()) {
        action.accept(entries.key(), entries.value());
      }
      entries.status();
    } catch (RocksDBException e) {
      throw fault(e);
    }
  }

  @Override
  public void close() {
    try (options;
        unlogged) {
      database.close();
      RocksDB.destroyDB(folder, options);
    } catch (RocksDBException e) {
      throw fault(e);
    }
  }

  private StoreException fault(RocksDBException cause) {
    return new StoreException(
        "Could not use the scratch folder "
            + folder
            + ": "
            + cause.getMessage()
            + ". Check its disk.",
        cause);
  }
}

package dev.loadline.store.internal.layer;

import dev.loadline.store.internal.PrivateFiles;
import dev.loadline.store.internal.StoreException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds packed blocks until their changes are applied or dropped: in memory while the budget lasts,
 * and then in a file. Any thread may use it.
 */
public final class Scratch implements AutoCloseable {

  /** A block of one very wide row is copied as it is used, and the copies need the room. */
  private static final int LARGEST_HELD_BLOCK = 1 << 20;

  private final Path path;
  private final MemoryBudget blockMemory;
  private final MemoryBudget sortMemory;
  private volatile Runnable guard = () -> {};
  private long reserved;
  private int siblings;
  private long fileSize;
  private boolean closed;
  private @Nullable StoreException fault;

  // Not a FileChannel, which closes for everyone when a trigger's time limit interrupts a read.
  private @Nullable RandomAccessFile file;

  public Scratch(Path path, MemoryBudget blockMemory, MemoryBudget sortMemory) {
    this.path = path;
    this.blockMemory = blockMemory;
    this.sortMemory = sortMemory;
  }

  public MemoryBudget sortMemory() {
    return sortMemory;
  }

  /** A new name beside its own file, for one that the caller makes and deletes. */
  public synchronized Path newSibling() {
    return path.resolveSibling(path.getFileName() + "-" + ++siblings);
  }

  /** Has the guard run whenever a block is kept or read. It stops the work by throwing. */
  public void guardWith(Runnable guard) {
    this.guard = guard;
  }

  /** For long work on this scratch's transaction that touches no block. */
  public void checkGuard() {
    guard.run();
  }

  /** Throws a fault that its file had, in case the code that met it swallowed it. */
  public synchronized void requireSound() {
    if (fault != null) {
      throw fault;
    }
  }

  synchronized Supplier<byte[]> keep(byte[] block) {
    checkGuard();
    if (!closed && block.length <= LARGEST_HELD_BLOCK && blockMemory.tryReserve(block.length)) {
      reserved += block.length;
      return () -> {
        checkGuard();
        return block;
      };
    }
    long position = fileSize;
    int length = block.length;
    try {
      fileAt(position).write(block);
    } catch (IOException e) {
      throw failedTo("write", e);
    }
    fileSize += length;
    return () -> read(position, length);
  }

  private synchronized byte[] read(long position, int length) {
    checkGuard();
    byte[] block = new byte[length];
    try {
      fileAt(position).readFully(block);
    } catch (IOException e) {
      throw failedTo("read", e);
    }
    return block;
  }

  private StoreException failedTo(String verb, IOException cause) {
    fault = new StoreException("Could not " + verb + " " + path + ": " + cause.getMessage(), cause);
    return fault;
  }

  private RandomAccessFile fileAt(long position) throws IOException {
    if (closed) {
      throw new IOException("its transaction has ended");
    }
    if (file == null) {
      file = new RandomAccessFile(PrivateFiles.create(path).toFile(), "rw");
    }
    file.seek(position);
    return file;
  }

  @Override
  public synchronized void close() {
    closed = true;
    blockMemory.release(reserved);
    reserved = 0;
    if (file != null) {
      try {
        file.close();
        Files.deleteIfExists(path);
      } catch (IOException e) {
        throw failedTo("remove", e);
      }
    }
  }
}

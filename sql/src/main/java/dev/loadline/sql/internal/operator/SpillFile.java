package dev.loadline.sql.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.store.internal.PrivateFiles;
import dev.loadline.store.internal.StoreException;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.BatchCodec;
import dev.loadline.store.internal.batch.Batches;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The batches that one run has no memory for. The file is made when the first one comes, and is
 * deleted on closing. Any thread may use it.
 */
public final class SpillFile implements AutoCloseable {
  private static final long BYTES_BETWEEN_CHECKS = 64 << 20;

  private final Supplier<Path> names;
  private final Runnable guard;
  private @Nullable Path path;
  // Not a FileChannel, which an interruption would close in the middle of another thread's read.
  private @Nullable RandomAccessFile file;
  private long size;
  private long checkedAt;
  private boolean closed;

  SpillFile(Supplier<Path> names, Runnable guard) {
    this.names = names;
    this.guard = guard;
  }

  private record Extent(long position, int length) {}

  /** A sequence of batches. One thread adds them, and then any may read them. */
  public final class Run {
    private final List<Extent> extents = new ArrayList<>();
    private long rows;

    /** Writes all of its columns. */
    public void add(Batch batch) {
      guard.run();
      if (batch.size() > 0) {
        byte[] encoded = BatchCodec.encode(batch);
        extents.add(append(encoded));
        rows += batch.size();
      }
    }

    /** A new cursor from the start. Any thread may read its batches. */
    public Batches batches() {
      Iterator<Extent> each = List.copyOf(extents).iterator();
      return () -> {
        guard.run();
        return each.hasNext() ? BatchCodec.decode(read(each.next())) : null;
      };
    }

    public long rows() {
      return rows;
    }
  }

  Run newRun() {
    return new Run();
  }

  private synchronized Extent append(byte[] bytes) {
    try {
      fileAt(size).write(bytes);
      size += bytes.length;
      if (size - checkedAt > BYTES_BETWEEN_CHECKS) {
        checkedAt = size;
        requireRoom();
      }
      return new Extent(size - bytes.length, bytes.length);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** The store is on the same disk, and must not run out of it. */
  private void requireRoom() throws IOException {
    if (Files.getFileStore(requireNonNull(path)).getUsableSpace() < size) {
      throw new StatementException(
          "The statement has spilled %s MB, which is half of the disk's free space. Narrow it, or make room."
              .formatted(size >> 20));
    }
  }

  private synchronized byte[] read(Extent extent) {
    byte[] bytes = new byte[extent.length];
    try {
      fileAt(extent.position).readFully(bytes);
      return bytes;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private RandomAccessFile fileAt(long position) throws IOException {
    if (closed) {
      throw new CancellationException("The statement has ended.");
    }
    if (file == null) {
      path = names.get();
      Files.createDirectories(path.toAbsolutePath().getParent());
      file = new RandomAccessFile(PrivateFiles.create(path).toFile(), "rw");
    }
    file.seek(position);
    return file;
  }

  private StoreException failure(IOException cause) {
    return new StoreException("Could not spill to " + path + ": " + cause.getMessage(), cause);
  }

  @Override
  public synchronized void close() {
    closed = true;
    try {
      if (file != null) {
        file.close();
        Files.deleteIfExists(requireNonNull(path));
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }
}

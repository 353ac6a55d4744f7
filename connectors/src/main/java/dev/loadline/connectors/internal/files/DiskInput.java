package dev.loadline.connectors.internal.files;

import dev.loadline.processor.internal.ingest.split.ScratchFetch;
import dev.loadline.processor.internal.storage.RequestQueue;
import dev.loadline.processor.internal.storage.Storage;
import dev.loadline.processor.source.Fetch;
import dev.loadline.store.internal.PrivateFiles;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.DoubleConsumer;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** A file or an object. Its checksum and its progress are of the bytes as they are stored. */
final class DiskInput implements FileInput, Closeable {

  private static final int BUFFER_BYTES = 64 * 1024;

  private final FoundFile file;
  private final ByteCount count;
  private final Fetch fetch;
  private final boolean mayGuessHeader;
  private final CRC32C checksum = new CRC32C();
  private Future<byte[]> start;
  private long summed;
  private @Nullable Path download;
  private volatile @Nullable IOException failure;

  DiskInput(FoundFile file, Prefetch ahead, ByteCount count, Fetch fetch, boolean mayGuessHeader) {
    start = ahead.startOf(file);
    this.mayGuessHeader = mayGuessHeader;
    this.fetch = fetch;
    this.file = file;
    this.count = count;
  }

  @Override
  public InputStream open() throws IOException {
    return text(summing());
  }

  @Override
  public InputStream peek() throws IOException {
    return text(cancellable(stored(0)));
  }

  /**
   * One file of this archive. {@code progress} hears of each run of bytes that its main pass
   * unpacks.
   */
  FileInput entry(ZipArchive zip, String name, DoubleConsumer progress) {
    return new FileInput() {
      @Override
      public InputStream open() throws IOException {
        return text(
            new ProxyInputStream(zip.read(name)) {
              @Override
              protected void afterRead(int bytes) {
                progress.accept(Math.max(bytes, 0));
              }
            });
      }

      @Override
      public InputStream peek() throws IOException {
        return text(cancellable(zip.read(name)));
      }

      @Override
      public Set<String> askedFields() {
        return fetch.askedFields();
      }

      @Override
      public boolean mayGuessHeader() {
        return mayGuessHeader;
      }

      @Override
      public Path path() throws IOException {
        throw new BadContentException(
            "is not text, so it cannot be read inside an archive. Unpack it.");
      }

      @Override
      public void progress(double share) {}
    };
  }

  /** A pass that delivers no record would not otherwise hear that the operation has given up. */
  private InputStream cancellable(InputStream bytes) {
    AtomicBoolean cancelled = new AtomicBoolean();
    fetch.onCancel(() -> cancelled.set(true));
    return new FilterInputStream(bytes) {
      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        if (cancelled.get()) {
          throw new CancellationException("The fetch has ended.");
        }
        return super.read(into, offset, length);
      }
    };
  }

  @Override
  public Set<String> askedFields() {
    return fetch.askedFields();
  }

  @Override
  public boolean mayGuessHeader() {
    return mayGuessHeader;
  }

  @Override
  public Path path() throws IOException {
    if (file.isLocal()) {
      return file.location();
    }
    if (download == null) {
      InputStream bytes = stored(0);
      download = PrivateFiles.create(((ScratchFetch) fetch).newScratchFile());
      try (bytes;
          OutputStream copy = Files.newOutputStream(download)) {
        byte[] buffer = new byte[4 * BUFFER_BYTES];
        for (int read = bytes.read(buffer); read >= 0; read = bytes.read(buffer)) {
          copy.write(buffer, 0, read);
          // It throws once the operation has given up.
          count.reach(0);
        }
      }
    }
    return download;
  }

  @Override
  public void progress(double share) {
    count.reach((long) (share * file.stamp().size()));
  }

  /** Of the whole file: it reads what the main pass has left. */
  String checksum() throws IOException {
    if (summed < file.stamp().size()) {
      try (InputStream rest = summing()) {
        rest.transferTo(OutputStream.nullOutputStream());
      }
    }
    return FoundFile.textOf(checksum);
  }

  /** The same, before any main pass, and with no progress. */
  String checksumAhead() throws IOException {
    if (summed == 0) {
      try (InputStream all = new CheckedInputStream(cancellable(stored(0)), checksum)) {
        summed = all.transferTo(OutputStream.nullOutputStream());
      }
    }
    return FoundFile.textOf(checksum);
  }

  /** Counts the whole file as read. */
  void finish() {
    count.finish(file);
  }

  FoundFile file() {
    return file;
  }

  /** Why an object could not be read, which a decoder may have taken for damage. */
  Optional<IOException> failure() {
    return Optional.ofNullable(failure);
  }

  /** It may be read again afterwards, and until then holds none of the object. */
  @Override
  public void close() throws IOException {
    start.cancel(true);
    start = Prefetch.NOTHING;
    Path copy = download;
    download = null;
    if (copy != null) {
      Files.deleteIfExists(copy);
    }
  }

  private InputStream stored(long from) throws IOException {
    if (file.isLocal()) {
      return file.open(from);
    }
    if (download != null) {
      return Storage.of(download).read(download, file.stamp(), from);
    }
    byte[] first = RequestQueue.await(start);
    int known = (int) Math.min(from, first.length);
    return new ProxyInputStream(
        new SequenceInputStream(
            new ByteArrayInputStream(first, known, first.length - known),
            file.open(Math.max(from, first.length)))) {
      @Override
      protected void handleIOException(IOException e) throws IOException {
        failure = e;
        throw e;
      }
    };
  }

  private InputStream summing() throws IOException {
    InputStream stored = stored(summed);
    // The buffer hides every method but the one that counts.
    return new BufferedInputStream(
        new CheckedInputStream(stored, checksum) {
          @Override
          public int read(byte[] into, int offset, int length) throws IOException {
            int read = super.read(into, offset, length);
            summed += Math.max(read, 0);
            count.reach(summed);
            return read;
          }
        });
  }

  private static InputStream text(InputStream stored) throws IOException {
    InputStream bytes = new BufferedInputStream(stored, BUFFER_BYTES);
    try {
      Optional<Compression> compression = Compression.of(start(bytes));
      if (compression.isPresent()) {
        bytes = new BufferedInputStream(compression.get().decode(bytes), BUFFER_BYTES);
      }
      Optional<BinaryKind> kind = BinaryKind.of(start(bytes));
      if (kind.isPresent()) {
        String verb = compression.map(own -> "is " + own + " that holds ").orElse("is ");
        throw new BadContentException(
            verb + kind.get().description() + ", not text. " + kind.get().advice());
      }
      return bytes;
    } catch (IOException | RuntimeException e) {
      bytes.close();
      throw e;
    }
  }

  private static byte[] start(InputStream bytes) throws IOException {
    bytes.mark(BinaryKind.TELLING_BYTES);
    byte[] start = bytes.readNBytes(BinaryKind.TELLING_BYTES);
    bytes.reset();
    return start;
  }
}

package dev.loadline.connectors.internal.files;

import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.value.Values;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;

/**
 * An open zip archive that is within the limits. No entry gives more bytes than it declares, or
 * other ones.
 */
public final class ZipArchive implements Closeable {

  private static final int MOST_ENTRIES = 10_000;
  private static final long ALWAYS_ALLOWED_BYTES = 1_000_000_000;
  private static final int MOST_GROWTH = 200;

  private final ZipFile zip;
  private final SortedMap<String, ZipArchiveEntry> entries = new TreeMap<>(Values::compare);

  private ZipArchive(ZipFile zip) {
    this.zip = zip;
  }

  public static ZipArchive open(Path path) throws IOException {
    long size = Files.size(path);
    ZipArchive archive;
    try {
      archive = new ZipArchive(ZipFile.builder().setPath(path).get());
    } catch (IOException e) {
      throw new BadContentException(
          "is a zip archive that is cut short or damaged. Send the command again once the file is complete.",
          e);
    }
    try {
      archive.list(Math.max(ALWAYS_ALLOWED_BYTES, MOST_GROWTH * size));
      return archive;
    } catch (IOException e) {
      archive.close();
      throw e;
    }
  }

  /** Those of its files, in order. */
  public List<String> names() {
    return List.copyOf(entries.keySet());
  }

  /** Unpacked. */
  public long sizeOf(String name) {
    return entry(name).getSize();
  }

  /** The stream fails at its end if the bytes were not the right ones. */
  public InputStream read(String name) throws IOException {
    ZipArchiveEntry entry = entry(name);
    if (!zip.canReadEntryData(entry)) {
      throw new BadContentException(
          "is encrypted, or packed in an unusual way. Pack it again, with no password.");
    }
    InputStream unpacked;
    try {
      unpacked = zip.getInputStream(entry);
    } catch (IOException e) {
      throw damaged();
    }
    return new CheckedInputStream(unpacked, new CRC32()) {
      private long left = entry.getSize();

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return readNBytes(one, 0, 1) == 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        int read;
        try {
          read = super.read(into, offset, length);
        } catch (IOException e) {
          throw damaged();
        }
        left -= Math.max(read, 0);
        if (left < 0 || (read < 0 && (left > 0 || getChecksum().getValue() != entry.getCrc()))) {
          throw damaged();
        }
        return read;
      }
    };
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }

  private ZipArchiveEntry entry(String name) {
    return Objects.requireNonNull(entries.get(name));
  }

  private void list(long mostBytes) throws BadContentException {
    long left = mostBytes;
    for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
      if (!entry.isDirectory() && entries.put(entry.getName(), entry) != null) {
        throw new BadContentException(
            "holds %s twice. Pack it again, with one of them."
                .formatted(Names.quote(entry.getName())));
      }
      if (entries.size() > MOST_ENTRIES) {
        throw new BadContentException(
            "passes the limit of 10,000 files in an archive. Pack fewer.");
      }
      left -= entry.getSize();
      if (left < 0) {
        throw new BadContentException(
            "passes the limit of what an archive unpacks to: 1 GB, or 200 times its size if that is more. Unpack or split it.");
      }
    }
  }

  private static BadContentException damaged() {
    return new BadContentException(
        "is damaged: it does not unpack to what its archive lists. Pack or copy it again.");
  }
}

package dev.loadline.connectors.internal.files;

import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.internal.storage.FileStamp;
import dev.loadline.processor.internal.storage.Storage;
import dev.loadline.processor.internal.watch.ledger.Ledger;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/**
 * A regular file, as it was when it was found.
 *
 * @param path where it arrived
 * @param name as users know it
 * @param values what its path says of the placeholders
 * @param location where its bytes are, which is elsewhere once it is archived
 */
public record FoundFile(
    Path path, String name, Map<String, Object> values, FileStamp stamp, Path location) {

  /** When it last changed, by the file system's clock. */
  public Instant changed() {
    return Instant.EPOCH.plusNanos(stamp.changed());
  }

  /**
   * Whether this is the delivery that the ledger has: untouched, or with the same content or ETag.
   * Where loaded files leave for an archive, one that has any other stamp is a new delivery.
   */
  public boolean isThatOf(Ledger.Entry entry, boolean archiving) {
    FileStamp was = entry.stamp();
    return stamp.equals(was)
        || (stamp.size() == was.size()
            && !(archiving && entry.loaded())
            && (isLocal()
                ? checksum().equals(Optional.of(entry.checksum()))
                : stamp.inode() == was.inode()));
  }

  boolean isLocal() {
    return Storage.isLocal(location);
  }

  /** Its bytes as they are stored, from an offset on. */
  InputStream open(long from) throws IOException {
    return Storage.of(location).read(location, stamp, from);
  }

  boolean isArchived() {
    return !location.equals(path);
  }

  /** Empty if the file cannot be read, or changes meanwhile. */
  Optional<String> checksum() {
    CRC32C sum = new CRC32C();
    try (InputStream bytes = new CheckedInputStream(open(0), sum)) {
      bytes.transferTo(OutputStream.nullOutputStream());
      return Optional.of(textOf(sum)).filter(text -> isUnchanged());
    } catch (IOException | LoadException unreadable) {
      return Optional.empty();
    }
  }

  static String textOf(CRC32C checksum) {
    return "crc32c:%08x".formatted(checksum.getValue());
  }

  void checkUnchanged() {
    if (!isUnchanged()) {
      throw FileErrors.changed(name);
    }
  }

  boolean isUnchanged() {
    return isAt(Storage.Entry.at(location));
  }

  /** Those that have changed or gone. Objects in one folder are looked at together. */
  static List<FoundFile> changedAmong(List<FoundFile> files) {
    List<FoundFile> changed = new ArrayList<>();
    for (List<FoundFile> group :
        files.stream()
            .collect(
                Collectors.groupingBy(
                    file -> Storage.of(file.location), LinkedHashMap::new, Collectors.toList()))
            .values()) {
      FoundFile first = group.getFirst();
      try {
        Iterator<Storage.Entry> entries =
            Storage.of(first.location)
                .entriesAt(group.stream().map(FoundFile::location).toList())
                .iterator();
        for (FoundFile file : group) {
          if (!file.isAt(entries.next())) {
            changed.add(file);
          }
        }
      } catch (IOException e) {
        throw FileErrors.unreadable(first.name, e);
      }
    }
    return changed;
  }

  private boolean isAt(Storage.Entry entry) {
    try {
      return entry.stat().filter(found -> stamp.equals(found.stamp())).isPresent();
    } catch (NoSuchFileException e) {
      return false;
    } catch (IOException e) {
      throw FileErrors.unreadable(name, e);
    }
  }

  /**
   * Whether another stamp is this file's after a move, which keeps its size, and on disks its time.
   */
  boolean mayHaveBecome(FileStamp other, Path place) {
    // A copy to another file system may lose the time's fraction.
    return stamp.size() == other.size()
        && (!isLocal()
            || !Storage.isLocal(place)
            || Math.abs(stamp.modified() - other.modified()) < 2_000_000_000L);
  }
}

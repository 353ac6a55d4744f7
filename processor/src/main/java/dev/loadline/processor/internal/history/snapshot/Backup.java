package dev.loadline.processor.internal.history.snapshot;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.internal.hash.Sha256;
import dev.loadline.processor.internal.storage.Storage;
import dev.loadline.processor.internal.storage.StorageException;
import dev.loadline.store.internal.value.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * What an import reads: a backup, or the newest sound snapshot of each segment of a dataset.
 *
 * @param token the one place of all segments; null for snapshots, of which each has its own
 * @param segments in order
 */
public record Backup(Path folder, @Nullable StreamToken token, List<Part> segments) {

  private static final Pattern SEGMENT = Pattern.compile("segment-(0|[1-9]\\d{0,2})");

  /** One segment's store, and any commit that it has yet to fold. */
  public record Part(StoredSnapshot store, @Nullable StoredSnapshot tail) {

    public Stream<StoredSnapshot> folders() {
      return Stream.concat(Stream.of(store), Stream.ofNullable(tail));
    }
  }

  /**
   * Finds it in a backup's folder, a dataset's folder of snapshots, or a folder with one of those.
   *
   * @throws SnapshotException if there is none, or it is not whole
   */
  public static Backup in(Path folder) {
    try {
      if (Storage.exists(folder.resolve(BackupWriter.INDEX))) {
        return listedIn(folder);
      }
      if (Storage.exists(folder.resolve("segment-0").resolve(SnapshotManifest.FILE))) {
        throw new SnapshotException(
            "The backup in %s was cut short, since its file \"%s\" is missing. Take it again."
                .formatted(folder, BackupWriter.INDEX));
      }
      return newestSnapshotsIn(onlyDatasetIn(folder));
    } catch (IOException e) {
      throw new SnapshotException("The folder " + folder + " cannot be read: " + e + ".", e);
    }
  }

  /** Whether the name is one that a {@link BackupWriter} gives, and so stays within its folder. */
  public static boolean hasFile(String path) {
    return path.matches("backup|segment-\\d{1,3}(\\.tail)?/(manifest|[0-9a-f]{64})");
  }

  /** Whether such a file is one of those with rows, which may be written in any order. */
  public static boolean isPiece(String path) {
    return !path.equals(BackupWriter.INDEX) && !path.endsWith(SnapshotManifest.FILE);
  }

  /** Reads it all, and throws at the first file that does not match its checksum. */
  public void requireSound() {
    segments.stream().flatMap(Part::folders).forEach(each -> each.read(piece -> {}));
  }

  public long bytes() {
    return segments.stream().flatMap(Part::folders).mapToLong(StoredSnapshot::bytes).sum();
  }

  /** Equal for equal contents, wherever they lie. */
  public String fingerprint() {
    MessageDigest digest = Sha256.digest();
    segments.stream()
        .flatMap(Part::folders)
        .forEach(each -> digest.update(each.manifest().encode()));
    return HexFormat.of().formatHex(digest.digest());
  }

  private static Backup listedIn(Path folder) throws IOException {
    Path file = folder.resolve(BackupWriter.INDEX);
    try {
      List<String> lines = SnapshotManifest.linesOf(SnapshotManifest.bytesOf(file));
      Map<String, StoredSnapshot> listed = new HashMap<>();
      for (String line : SnapshotManifest.all(lines, "folder")) {
        String name = line.substring(0, line.indexOf(' '));
        byte[] manifest =
            SnapshotManifest.bytesOf(folder.resolve(name).resolve(SnapshotManifest.FILE));
        if (!line.equals(name + " " + Sha256.hex(manifest))) {
          throw new IllegalArgumentException("the manifest in " + name + " is not its own");
        }
        listed.put(
            name, new StoredSnapshot(folder.resolve(name), SnapshotManifest.decode(manifest)));
      }
      List<Part> parts = new ArrayList<>();
      for (String name = "segment-0"; listed.containsKey(name); name = "segment-" + parts.size()) {
        parts.add(
            new Part(
                Objects.requireNonNull(listed.get(name)), listed.get(name + BackupWriter.TAIL)));
      }
      return new Backup(folder, StreamToken.parse(SnapshotManifest.first(lines, "token")), parts);
    } catch (SnapshotManifest.NewerFormatException e) {
      throw new SnapshotException("The backup in " + folder + " " + e.getMessage(), e);
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new SnapshotException(
          "The backup in %s is damaged: %s.".formatted(folder, e.getMessage()), e);
    } catch (NoSuchFileException e) {
      throw new SnapshotException(
          "The backup in %s is damaged: %s is missing.".formatted(folder, e.getFile()), e);
    }
  }

  private static Path onlyDatasetIn(Path folder) throws IOException {
    List<Path> inner = Storage.foldersIn(folder);
    List<Path> datasets = new ArrayList<>();
    for (Path each : Stream.concat(Stream.of(folder), inner.stream()).toList()) {
      Path first = each.resolve("segment-0");
      if (Storage.isLocal(first) ? Files.isDirectory(first) : Storage.hasEntries(first)) {
        datasets.add(each);
      }
    }
    if (datasets.size() != 1) {
      throw new SnapshotException(
          datasets.isEmpty()
              ? "There is neither a backup nor a dataset's snapshots in %s.".formatted(folder)
              : "There are several datasets' folders in %s. Name one of: %s."
                  .formatted(folder, Names.list(datasets.stream().map(Path::toString).toList())));
    }
    return datasets.getFirst();
  }

  private static Backup newestSnapshotsIn(Path folder) throws IOException {
    if (Storage.exists(folder.resolve(BackupWriter.INDEX))) {
      return listedIn(folder);
    }
    long count =
        Storage.foldersIn(folder).stream()
            .filter(each -> SEGMENT.matcher(String.valueOf(each.getFileName())).matches())
            .count();
    List<Part> parts = new ArrayList<>();
    while (parts.size() < count) {
      parts.add(new Part(newestIn(folder.resolve("segment-" + parts.size())), null));
    }
    return new Backup(folder, null, parts);
  }

  private static StoredSnapshot newestIn(Path segment) throws IOException {
    List<String> faults = new ArrayList<>();
    for (SnapshotName name : SnapshotName.wholeAmong(SnapshotName.allIn(segment)).reversed()) {
      Path folder = name.in(segment);
      try {
        StoredSnapshot snapshot = new StoredSnapshot(folder, SnapshotManifest.of(folder));
        snapshot.read(piece -> {});
        return snapshot;
      } catch (SnapshotManifest.NewerFormatException e) {
        throw new SnapshotException("The snapshot " + folder + " " + e.getMessage(), e);
      } catch (NoSuchFileException | IllegalArgumentException | SnapshotException e) {
        if (e.getCause() instanceof StorageException outage) {
          throw outage;
        }
        faults.add(
            e instanceof SnapshotException
                ? e.getMessage()
                : "The snapshot " + folder + " has no sound manifest.");
        LoggerFactory.getLogger(Backup.class).warn("{} An older one is tried.", faults.getLast());
      }
    }
    throw new SnapshotException(
        ("There is no sound snapshot in " + segment + ". " + String.join(" ", faults)).strip());
  }
}

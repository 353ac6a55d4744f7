package dev.loadline.connectors.internal.files;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.internal.storage.ObjectPath;
import dev.loadline.processor.internal.storage.Storage;
import dev.loadline.store.internal.value.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Where a topic's files are: under the base folder, and then in its watch's archive, if it has one.
 * A file that has arrived hides the archived one of its name.
 */
final class TopicLocation {
  private final Path base;
  private final @Nullable Path archive;
  private final boolean searchesArchive;

  TopicLocation(Path baseFolder) {
    this(baseFolder, Optional.empty());
  }

  TopicLocation(Path baseFolder, Optional<Path> archive) {
    this(baseFolder, archive, true);
  }

  private TopicLocation(Path baseFolder, Optional<Path> archive, boolean searchesArchive) {
    base = baseFolder.toAbsolutePath().normalize();
    this.archive = archive.map(folder -> Storage.resolve(base, folder).normalize()).orElse(null);
    this.searchesArchive = searchesArchive && archive.isPresent();
  }

  Path base() {
    return base;
  }

  Optional<Path> archive() {
    return Optional.ofNullable(archive);
  }

  /** A site that finds only files that are not archived yet. */
  TopicLocation leavingArchive() {
    return new TopicLocation(base, archive(), false);
  }

  /** The archive may lie inside the topic's folder, where patterns must pass over it. */
  boolean isInArchive(Path path) {
    return archive != null && path.startsWith(archive);
  }

  /**
   * The archive repeats a path from the base folder on, or else from the file system's root. An
   * object from another bucket has that bucket's name in front.
   */
  Path archived(Path path) {
    Path folder = archive().orElseThrow();
    if (path instanceof ObjectPath object) {
      boolean inSameBucket =
          folder instanceof ObjectPath other && other.bucket().equals(object.bucket());
      return RootFolder.resolve(
          folder, (inSameBucket ? "./" : object.bucket() + "/") + object.key());
    }
    Path start = path.startsWith(base) ? base : Objects.requireNonNull(path.getRoot());
    return Storage.resolve(folder, start.relativize(path));
  }

  /** It gets a hidden file, since an empty folder is what an unmount leaves. */
  void createArchive() throws IOException {
    Path folder = archive().orElseThrow();
    if (!hasEntries(folder)) {
      Storage.of(folder).put(folder.resolve(".loadline-archive"), new byte[0]);
    }
  }

  void checkArchive() {
    if (archive != null && !hasEntries(archive)) {
      throw FileErrors.of(
          ErrorCode.NO_FILES,
          archive.toString(),
          "is the archive, and is missing or empty. See if it is mounted, or put any file into it to go on without its files.");
    }
  }

  /** In name order. The archive comes second, so that a file on its way there is not missed. */
  List<FoundFile> find(ScopedPattern scoped, Predicate<Path> ignored) {
    RootFolder folder = new RootFolder(base, scoped.pattern());
    List<FoundFile> arrived = FileSearch.find(folder, scoped, ignored.or(this::isInArchive));
    if (!searchesArchive) {
      return arrived;
    }
    RootFolder kept = new RootFolder(folder, archived(folder.root()));
    SortedMap<String, FoundFile> all = new TreeMap<>(Values::compare);
    for (FoundFile file : FileSearch.find(kept, scoped, path -> false)) {
      Path path = Storage.resolve(folder.root(), kept.root().relativize(file.path()));
      if (!ignored.test(path) && !ArchiveMove.isOlderVersion(path)) {
        all.put(folder.nameOf(path), asArrived(file, folder, path));
      }
    }
    arrived.forEach(file -> all.put(file.name(), file));
    return List.copyOf(all.values());
  }

  Optional<FoundFile> file(RootFolder folder, Path path) {
    Optional<FoundFile> arrived = folder.file(path, Map.of());
    return arrived.isPresent() || !searchesArchive
        ? arrived
        : folder.file(archived(path), Map.of()).map(file -> asArrived(file, folder, path));
  }

  boolean has(Path path) {
    return exists(path) || (searchesArchive && exists(archived(path)));
  }

  private static boolean exists(Path path) {
    try {
      return Storage.isLocal(path) ? Files.exists(path) : Storage.of(path).stat(path).isPresent();
    } catch (IOException e) {
      throw FileErrors.unreadable(path.toString(), e);
    }
  }

  /** A file that an earlier operation loaded may leave for the archive while this one runs. */
  void checkUnchangedOrArchived(List<FoundFile> files) {
    for (FoundFile file : FoundFile.changedAmong(files)) {
      if (!hasLeftForArchive(file)) {
        throw FileErrors.changed(file.name());
      }
    }
  }

  private boolean hasLeftForArchive(FoundFile file) {
    if (archive == null || file.isArchived()) {
      return false;
    }
    Path place = archived(file.path());
    try {
      return Storage.of(file.path()).stat(file.path()).isEmpty()
          && Storage.of(place)
              .stat(place)
              .filter(kept -> file.mayHaveBecome(kept.stamp(), place))
              .isPresent();
    } catch (IOException notThere) {
      return false;
    }
  }

  static boolean hasEntries(Path folder) {
    try {
      return Storage.hasEntries(folder);
    } catch (NotDirectoryException absent) {
      return false;
    } catch (IOException e) {
      throw FileErrors.unreadable(folder.toString(), e);
    }
  }

  private static FoundFile asArrived(FoundFile archived, RootFolder folder, Path path) {
    return new FoundFile(
        path, folder.nameOf(path), archived.values(), archived.stamp(), archived.location());
  }
}

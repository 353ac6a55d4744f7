package dev.loadline.processor.internal.storage;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where files are kept: in local folders, or as objects in buckets. A path knows its storage. A
 * failure to look is always an {@link IOException}, and never taken for absence. Any thread may
 * call.
 */
public interface Storage {
  /**
   * A name in a folder.
   *
   * @param listed what the listing has told of it, if anything
   */
  record Entry(Path path, @Nullable FileStatus listed) {
    public static Entry at(Path path) {
      return new Entry(path, null);
    }

    public Optional<FileStatus> stat() throws IOException {
      return listed != null ? Optional.of(listed) : Storage.of(path).stat(path);
    }
  }

  static Storage of(Path path) {
    return path instanceof ObjectPath object ? object.storage() : LocalStorage.INSTANCE;
  }

  /** Whether it is on a file system, where files have links, modes, and writers that stall. */
  static boolean isLocal(Path path) {
    return !(path instanceof ObjectPath);
  }

  /** As {@link Path#resolve(Path)}, for two paths that may be of different storages. */
  static Path resolve(Path base, Path other) {
    return other.isAbsolute() ? other : base.resolve(other.toString());
  }

  static boolean isLink(Path path) {
    return isLocal(path) && Files.isSymbolicLink(path);
  }

  /**
   * The folder's entries whose names start so, in no order; none if there is no such folder. The
   * caller closes the stream, which may throw {@link UncheckedIOException}.
   */
  Stream<Entry> list(Path folder, String start) throws IOException;

  /** As {@link #list}, or else all files below the folder, where that takes fewer requests. */
  default Stream<Entry> scan(Path folder) throws IOException {
    return list(folder, "");
  }

  /** An entry for each path, in order, with those statuses that are cheaper to get together. */
  default List<Entry> entriesAt(List<Path> paths) throws IOException {
    return paths.stream().map(Entry::at).toList();
  }

  /** Empty if nothing is there. An object store has no folders to tell of. */
  Optional<FileStatus> stat(Path path) throws IOException;

  /**
   * The bytes of one version, from an offset on. An object store gives no byte of another version,
   * and throws {@link NoSuchFileException}. A local file may be written to in place, so compare its
   * stamp afterwards.
   */
  InputStream read(Path file, FileStamp version, long from) throws IOException;

  /** All of a file, cut off after so many bytes, or a {@link NoSuchFileException}. */
  byte[] readUpTo(Path file, int mostBytes) throws IOException;

  /**
   * Makes or replaces a file, and the folders above it. It appears whole and durable, or not at
   * all.
   */
  void put(Path file, InputStream bytes, long size) throws IOException;

  default void put(Path file, byte[] bytes) throws IOException {
    put(file, new ByteArrayInputStream(bytes), bytes.length);
  }

  /** Puts one version of a file of any storage. */
  default void copy(Path from, FileStamp version, Path to) throws IOException {
    try (InputStream bytes = of(from).read(from, version, 0)) {
      put(to, bytes, version.size());
    }
  }

  /** Deletes a file, if it is there. */
  void delete(Path file) throws IOException;

  /** Deletes a file, unless it has another version by now. */
  default void delete(Path file, FileStamp version) throws IOException {
    if (stat(file).filter(found -> found.stamp().equals(version)).isPresent()) {
      delete(file);
    }
  }

  /** Deletes a folder with all in it, if it is there. */
  void deleteFolder(Path folder) throws IOException;

  /** Runs work that waits for this storage: beside the caller, where that saves time. */
  <T> Future<T> start(Callable<T> request);

  static boolean exists(Path path) throws IOException {
    return of(path).stat(path).isPresent();
  }

  /** The folders in a folder, by name; none if it is no folder itself. */
  static List<Path> foldersIn(Path folder) throws IOException {
    if (isLocal(folder) && !Files.isDirectory(folder)) {
      return List.of();
    }
    return entriesOf(folder, "").stream()
        .filter(
            one -> one.listed() != null ? one.listed().isFolder() : Files.isDirectory(one.path()))
        .map(Entry::path)
        .toList();
  }

  /** The whole of {@link #list}, by name. */
  static List<Entry> entriesOf(Path folder, String start) throws IOException {
    try (Stream<Entry> entries = of(folder).list(folder, start)) {
      return entries.sorted(Comparator.comparing(Entry::path)).toList();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  static boolean hasEntries(Path folder) throws IOException {
    try (Stream<Entry> entries = of(folder).list(folder, "")) {
      return entries.findAny().isPresent();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }
}

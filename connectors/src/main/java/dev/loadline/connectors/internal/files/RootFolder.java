package dev.loadline.connectors.internal.files;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.internal.storage.FileStatus;
import dev.loadline.processor.internal.storage.Storage;
import dev.loadline.processor.internal.storage.Storage.Entry;
import dev.loadline.store.internal.value.Names;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A pattern's fixed folder, which no path may lead out of. A failure to look is always an error,
 * never taken for absence. Paths are absolute and normalized.
 */
final class RootFolder {

  private final Path base;
  private final Path root;
  private final boolean absolute;

  RootFolder(Path baseFolder, PathPattern pattern) {
    this.base = baseFolder.toAbsolutePath().normalize();
    this.root = base.resolve(pattern.prefix()).normalize();
    this.absolute = !Storage.isLocal(root) || Path.of(pattern.prefix()).isAbsolute();
  }

  /** The same folder at another place. */
  RootFolder(RootFolder original, Path root) {
    this.base = original.base;
    this.root = root;
    this.absolute = original.absolute;
  }

  Path base() {
    return base;
  }

  Path root() {
    return root;
  }

  /**
   * Relative to the base folder, unless an absolute pattern has led away from that. An object has
   * its URL.
   */
  String nameOf(Path path) {
    if (!Storage.isLocal(path)) {
      return path.toString();
    }
    Path shown = absolute && !path.startsWith(base) ? path : base.relativize(path);
    return path.equals(base) ? "." : shown.toString().replace(File.separatorChar, '/');
  }

  /** The names from this folder down to a path inside it. */
  List<String> namesOf(Path path) {
    List<String> names = new ArrayList<>();
    if (!path.equals(root)) {
      root.relativize(path).forEach(name -> names.add(name.toString()));
    }
    return names;
  }

  static Path resolve(Path start, String name) {
    try {
      return start.resolve(name).normalize();
    } catch (InvalidPathException e) {
      throw FileErrors.of(
          ErrorCode.BAD_SCOPE, name, "cannot be a file's name here: " + e.getReason() + ".");
    }
  }

  boolean exists() {
    return isFolder(Entry.at(root));
  }

  /** In a bucket any name will do for a folder, which may be empty. */
  boolean isFolder(Entry entry) {
    return (entry.listed() == null && !Storage.isLocal(entry.path()))
        || stat(entry).filter(FileStatus::isFolder).isPresent();
  }

  /** Empty if there is nothing at the path, or a folder. */
  Optional<FoundFile> file(Path path, Map<String, Object> values) {
    return file(Entry.at(path), values);
  }

  Optional<FoundFile> file(Entry entry, Map<String, Object> values) {
    return stat(entry)
        .filter(found -> !found.isFolder())
        .map(found -> file(entry.path(), values, found));
  }

  FoundFile file(Path path, Map<String, Object> values, FileStatus found) {
    if (!found.isFile()) {
      throw FileErrors.of(
          ErrorCode.SOURCE_FAILED, nameOf(path), "is a pipe or a device, not a regular file.");
    }
    return new FoundFile(path, nameOf(path), values, found.stamp(), path);
  }

  /** The entries whose names start so. It fails if the folder has gone since it was seen. */
  List<Entry> list(Path folder, String start) {
    try {
      List<Entry> entries = Storage.entriesOf(folder, start);
      if (entries.isEmpty() && !isFolder(Entry.at(folder))) {
        throw new NoSuchFileException(folder.toString());
      }
      return entries;
    } catch (IOException e) {
      throw FileErrors.unreadable(nameOf(folder), e);
    }
  }

  /**
   * Fails if the path lies outside, as written or through a link. Whether there is anything at a
   * place outside makes no difference to the answer.
   */
  void checkInside(Path path, ErrorCode code) {
    if (!path.startsWith(root) || !realPath(path).startsWith(realPath(root))) {
      throw FileErrors.of(
          code,
          nameOf(path),
          "leads outside the topic's folder, %s. Only files inside it can be read."
              .formatted(Names.quote(nameOf(root))));
    }
  }

  /** Of the path, or else of the nearest folder above it that exists. */
  private Path realPath(Path path) {
    try {
      Path parent = path.getParent();
      return parent == null
              || !Storage.isLocal(path)
              || Files.exists(path, LinkOption.NOFOLLOW_LINKS)
          ? path.toRealPath()
          : realPath(parent);
    } catch (IOException e) {
      throw FileErrors.unreadable(nameOf(path), e);
    }
  }

  Optional<FileStatus> stat(Entry entry) {
    try {
      return entry.stat();
    } catch (IOException e) {
      throw FileErrors.unreadable(nameOf(entry.path()), e);
    }
  }
}

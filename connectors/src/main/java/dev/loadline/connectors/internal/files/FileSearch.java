package dev.loadline.connectors.internal.files;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.internal.storage.Storage;
import dev.loadline.processor.internal.storage.Storage.Entry;
import dev.loadline.store.internal.value.Values;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** One walk for the files that match a pattern. It enters only folders that can hold one. */
final class FileSearch {

  private final RootFolder folder;
  private final ScopedPattern scoped;
  private final PathValues values;
  private final Predicate<Path> ignored;
  private final SortedMap<String, FoundFile> found = new TreeMap<>(Values::compare);

  private FileSearch(RootFolder folder, ScopedPattern scoped, Predicate<Path> ignored) {
    this.folder = folder;
    this.scoped = scoped;
    this.values = new PathValues(scoped);
    this.ignored = ignored;
  }

  /** In name order. Finds none if the fixed folder is missing. */
  static List<FoundFile> find(RootFolder folder, ScopedPattern scoped, Predicate<Path> ignored) {
    FileSearch search = new FileSearch(folder, scoped, ignored);
    if (search.folder.exists()) {
      search.walk(search.folder.root(), 0);
    }
    return List.copyOf(search.found.values());
  }

  private void walk(Path parent, int level) {
    if (scoped.pattern().isAnyFolders(level)) {
      walk(parent, level + 1);
      folder.list(parent, "").forEach(entry -> descend(entry, level));
      return;
    }
    for (Entry entry : candidates(parent, level)) {
      if (level == scoped.pattern().names().size() - 1) {
        take(entry);
      } else if (mayBeInScope(entry.path()) && folder.isFolder(entry)) {
        folder.checkInside(entry.path(), ErrorCode.SOURCE_FAILED);
        walk(entry.path(), level + 1);
      }
    }
  }

  /** {@code **} follows no link, so that it meets no folder twice. */
  private void descend(Entry entry, int level) {
    Path path = entry.path();
    if (TemporaryNames.hides(path.getFileName().toString())) {
      return;
    }
    if (!Storage.isLink(path)) {
      if (folder.isFolder(entry)) {
        walk(path, level);
      }
    } else if (Files.isDirectory(path)) {
      folder.checkInside(path, ErrorCode.SOURCE_FAILED);
    }
  }

  private List<Entry> candidates(Path parent, int level) {
    Optional<String> name = scoped.exactName(level);
    if (name.isPresent()) {
      return List.of(Entry.at(RootFolder.resolve(parent, name.get())));
    }
    return folder.list(parent, scoped.fixedStart(level)).stream()
        .filter(entry -> scoped.takes(level, entry.path().getFileName().toString()))
        .toList();
  }

  private boolean mayBeInScope(Path entry) {
    return PathValues.outside(scoped.scope(), values.ofFolders(folder.namesOf(entry))).isEmpty();
  }

  private void take(Entry entry) {
    Path path = entry.path();
    if (ignored.test(path)
        || (entry.listed() != null
            ? entry.listed().isFolder()
            : Storage.isLocal(path) && Files.isDirectory(path))) {
      return;
    }
    values
        .ofFile(folder.namesOf(path), folder.nameOf(path))
        .flatMap(pathValues -> folder.file(entry, pathValues))
        .ifPresent(this::add);
  }

  private void add(FoundFile file) {
    // A path without open parts is the operator's own choice, wherever its link leads.
    if (!scoped.pattern().namesOneFile() && Storage.isLink(file.path())) {
      folder.checkInside(file.path(), ErrorCode.SOURCE_FAILED);
    }
    FoundFile other = found.put(file.name(), file);
    if (other != null && !other.path().equals(file.path())) {
      throw FileErrors.of(
          ErrorCode.SOURCE_FAILED,
          file.name(),
          "stands for two files, whose names this locale cannot spell. Run in a UTF-8 locale.");
    }
  }
}

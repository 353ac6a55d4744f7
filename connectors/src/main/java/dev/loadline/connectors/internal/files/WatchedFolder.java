package dev.loadline.connectors.internal.files;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.internal.storage.FileStamp;
import dev.loadline.processor.internal.storage.FileStatus;
import dev.loadline.processor.internal.storage.Storage;
import dev.loadline.processor.internal.storage.Storage.Entry;
import dev.loadline.processor.internal.watch.ledger.FolderStamp;
import dev.loadline.processor.internal.watch.ledger.Ledger;
import dev.loadline.processor.internal.watch.plan.WatchedFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.function.Predicate;

/**
 * A topic's folder as a watch asks about it: path by path, with the answers that a fetch would get.
 * A failure to look is a {@link LoadException}. For one thread at a time.
 */
public final class WatchedFolder implements WatchedFiles {
  private static final FileStamp NO_FILE = new FileStamp(-1, 1, 1, 0);

  /**
   * How a scope stands with its topic's requirements.
   *
   * @param missing a sentence for each thing that a load would lack
   * @param signals the markers, manifests and required files that are there
   */
  public record Readiness(List<String> missing, List<FoundFile> signals) {}

  private final TopicLocation location;
  private final ScopedPattern open;
  private final Requirements requirements;
  private final Archive archive;
  private final RootFolder folder;
  private final RequirementsCheck completeness;
  private final Predicate<Path> isSignal;

  WatchedFolder(TopicLocation location, ScopedPattern open, Requirements requirements, Lock moves) {
    this.location = location;
    this.open = open;
    this.requirements = requirements;
    folder = new RootFolder(location.base(), open.pattern());
    archive = new Archive(location, folder, moves);
    completeness = new RequirementsCheck(location, requirements, open::typeOf);
    isSignal = completeness.signals();
  }

  @Override
  public Path root() {
    return folder.root();
  }

  /** Empty if no file can have the name. */
  public Optional<Path> pathOf(String name) {
    try {
      return Optional.of(RootFolder.resolve(location.base(), name));
    } catch (LoadException noPath) {
      return Optional.empty();
    }
  }

  public Optional<FileStatus> stat(Entry entry) {
    return folder.stat(entry);
  }

  /** Whether its files give events, and can be looked at without a request. */
  public boolean isLocal() {
    return Storage.isLocal(root());
  }

  public LoadException unreadable(Path path, IOException cause) {
    return FileErrors.unreadable(folder.nameOf(path), cause);
  }

  /** It fails if there is no such folder. */
  @Override
  public FolderStamp folderStamp() {
    if (!isLocal()) {
      return new FolderStamp(String.valueOf(root().getRoot()), 0);
    }
    FileStatus found =
        stat(Entry.at(root()))
            .filter(FileStatus::isFolder)
            .orElseThrow(
                () ->
                    FileErrors.of(
                        ErrorCode.NO_FILES,
                        root().toString(),
                        "is missing. Create it, or see if it is mounted."));
    try {
      return new FolderStamp(FileStatus.mountPointOf(root()).toString(), found.stamp().inode());
    } catch (IOException e) {
      throw unreadable(root(), e);
    }
  }

  @Override
  public boolean isEmpty() {
    return !TopicLocation.hasEntries(root());
  }

  @Override
  public Optional<Map<String, Object>> valuesOf(String name) {
    try {
      return pathOf(name)
          .filter(this::matches)
          .flatMap(path -> new PathValues(open).ofWatchedFile(folder.namesOf(path), name));
    } catch (LoadException unclear) {
      return Optional.empty();
    }
  }

  @Override
  public Optional<FileStamp> stampOf(String name) {
    return pathOf(name)
        .filter(path -> valuesOf(name).isPresent())
        .flatMap(path -> location.file(folder, path))
        .map(FoundFile::stamp);
  }

  /** Whether a REPLACE would find a file of this name. */
  public boolean has(String name) {
    return stampOf(name).isPresent();
  }

  /** Stands for a file that has gone. Empty if the name is not that of a file of the topic. */
  public Optional<FoundFile> absent(String name) {
    return pathOf(name)
        .flatMap(
            path -> valuesOf(name).map(values -> new FoundFile(path, name, values, NO_FILE, path)));
  }

  public boolean hasFilesIn(Scope scope) {
    return !location.find(open.with(scope), isSignal).isEmpty();
  }

  /** Whether a search would enter this folder below the topic's. */
  public boolean mayHoldFiles(Path path) {
    List<String> names = folder.namesOf(path);
    if (location.isInArchive(path) || !fits(names, 0, true)) {
      return false;
    }
    if (!Storage.isLink(path)) {
      return true;
    }
    if (Files.isDirectory(path)) {
      folder.checkInside(path, ErrorCode.SOURCE_FAILED);
    }
    return names.size() <= open.pattern().fixedDepth();
  }

  @Override
  public Path example() {
    return root().resolve(open.pattern().example(open::typeOf));
  }

  @Override
  public boolean matches(Path path) {
    return path.startsWith(root())
        && fits(folder.namesOf(path), 0, false)
        && !location.isInArchive(path)
        && !isSignal(path);
  }

  public boolean isSignal(Path path) {
    return isSignal.test(path);
  }

  /** The file at a path that {@link #matches}. It fails if the path's values are unclear. */
  public Optional<FoundFile> file(Path path, FileStatus found) {
    return new PathValues(open)
        .ofWatchedFile(folder.namesOf(path), folder.nameOf(path))
        .map(values -> folder.file(path, values, found));
  }

  public boolean hasRequirements() {
    return !requirements.all().isEmpty();
  }

  public boolean hasManifest() {
    return !requirements.manifests().isEmpty();
  }

  /** It lists the scope's files. A file that is cut short shows only when it is read. */
  public Readiness readiness(Scope scope, boolean optional, boolean replaces) {
    ScopedPattern scoped = open.with(scope);
    List<FoundFile> signals = new ArrayList<>();
    List<String> missing = new ArrayList<>();
    try {
      for (PathPattern pattern : requirements.all()) {
        signals.addAll(
            location.find(new ScopedPattern(pattern, open::typeOf, scope), path -> false));
      }
      TopicFiles topic =
          new TopicFiles(replaces ? location : location.leavingArchive(), scoped, isSignal);
      List<FoundFile> files = topic.matching();
      if (!files.isEmpty() || replaces) {
        completeness.check(topic, files, scope);
      }
      if (files.isEmpty() && !optional && location.find(scoped, isSignal).isEmpty()) {
        missing.add("No file matches " + scoped + ".");
      }
    } catch (LoadException e) {
      e.errors().stream().map(WatchedFolder::withoutAdvice).forEach(missing::add);
    }
    return new Readiness(missing, signals);
  }

  /** For a topic that fires nothing, whose own files are then among the signals. */
  public Readiness readinessOfAll(boolean optional, boolean replaces) {
    Readiness readiness = readiness(Scope.EMPTY, optional, replaces);
    if (!readiness.missing().isEmpty()) {
      return readiness;
    }
    try {
      List<FoundFile> signals = new ArrayList<>(readiness.signals());
      signals.addAll(location.find(open, isSignal));
      return new Readiness(List.of(), signals);
    } catch (LoadException e) {
      return new Readiness(List.of(withoutAdvice(e.errors().getFirst())), List.of());
    }
  }

  /** The error's message, less what it tells the sender of a command to do. */
  public static String withoutAdvice(LoadError error) {
    return error.message().replace(FileErrors.ONCE_IT_IS_THERE, "");
  }

  /** Only for a watch that has one. */
  public Archive archive() {
    return archive;
  }

  @Override
  public List<Existing> existing(Instant time, Predicate<Map<String, Object>> wanted) {
    TopicFiles topic =
        new TopicFiles(location.leavingArchive(), open, isSignal.or(this::isUnclear));
    topic.checkFolder();
    List<Existing> existing = new ArrayList<>();
    for (FoundFile file : topic.matching()) {
      if (!file.changed().isAfter(time) && wanted.test(file.values())) {
        String checksum = file.isLocal() ? file.checksum().orElse("") : "";
        Ledger.Entry entry = new Ledger.Entry(file.stamp(), checksum, false);
        existing.add(new Existing(file.name(), file.values(), entry));
      }
    }
    return existing;
  }

  private boolean isUnclear(Path path) {
    try {
      return isLocal()
          ? stat(Entry.at(path)).flatMap(found -> file(path, found)).isEmpty()
          : valuesOf(folder.nameOf(path)).isEmpty();
    } catch (LoadException unclear) {
      return true;
    }
  }

  /** Whether the names are those of the pattern from this level on, or of its leading folders. */
  private boolean fits(List<String> names, int level, boolean leading) {
    boolean patternEnded = level == open.pattern().names().size();
    if (names.isEmpty() || patternEnded) {
      return names.isEmpty() && patternEnded != leading;
    }
    List<String> rest = names.subList(1, names.size());
    if (open.pattern().isAnyFolders(level)) {
      return fits(names, level + 1, leading)
          || (!TemporaryNames.hides(names.getFirst()) && fits(rest, level, leading));
    }
    return open.takes(level, names.getFirst()) && fits(rest, level + 1, leading);
  }
}

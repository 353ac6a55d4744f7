package dev.loadline.connectors.internal.files;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.internal.watch.Ledger;
import dev.loadline.processor.internal.watch.Watchable;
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
public final class Landing {
  /**
   * How a scope stands with its topic's requirements.
   *
   * @param missing a sentence for each thing that a load would lack
   * @param signals the markers, manifests and required files that are there
   */
  public record Readiness(List<String> missing, List<FoundFile> signals) {}

  private final Site site;
  private final ScopedPattern open;
  private final Requirements requirements;
  private final Lock moves;
  private final Folder folder;
  private final Completeness completeness;
  private final Predicate<Path> isSignal;

  Landing(Site site, ScopedPattern open, Requirements requirements, Lock moves) {
    this.site = site;
    this.open = open;
    this.requirements = requirements;
    this.moves = moves;
    folder = new Folder(site.base(), open.pattern());
    completeness = new Completeness(site, requirements, open::typeOf);
    isSignal = completeness.signals();
  }

  public Path root() {
    return folder.root();
  }

  /** Empty if no file can have the name. */
  public Optional<Path> pathOf(String name) {
    try {
      return Optional.of(Folder.resolve(site.base(), name));
    } catch (LoadException noPath) {
      return Optional.empty();
    }
  }

  public Optional<Stat> stat(Path path) {
    return folder.stat(path);
  }

  public LoadException unreadable(Path path, IOException cause) {
    return FileErrors.unreadable(folder.nameOf(path), cause);
  }

  /** The file system that the topic's folder is on. It fails if there is no such folder. */
  public Object device() {
    if (!folder.exists()) {
      throw FileErrors.of(
          ErrorCode.NO_FILES, root().toString(), "is missing. Create it, or see if it is mounted.");
    }
    try {
      return Stat.UNIX ? Files.getAttribute(root(), "unix:dev") : "";
    } catch (IOException e) {
      throw unreadable(root(), e);
    }
  }

  /** Whether a search would enter this folder below the topic's. */
  public boolean mayHoldFiles(Path path) {
    List<String> names = folder.namesOf(path);
    if (site.isInArchive(path) || !fits(names, 0, true)) {
      return false;
    }
    if (!Files.isSymbolicLink(path)) {
      return true;
    }
    if (Files.isDirectory(path)) {
      folder.checkInside(path, ErrorCode.SOURCE_FAILED);
    }
    return names.size() <= open.pattern().fixedDepth();
  }

  /** Whether the path's names are those of a file of the topic. It touches no file. */
  public boolean matches(Path path) {
    return fits(folder.namesOf(path), 0, false) && !site.isInArchive(path) && !isSignal(path);
  }

  public boolean isSignal(Path path) {
    return isSignal.test(path);
  }

  /** The file at a path that {@link #matches}. It fails if the path's values are unclear. */
  public Optional<FoundFile> file(Path path, Stat found) {
    return new PathValues(open)
        .ofFile(folder.namesOf(path), folder.nameOf(path))
        .map(values -> folder.file(path, values, found));
  }

  public boolean hasRequirements() {
    return !requirements.all().isEmpty();
  }

  /** It lists the scope's files. A file that is cut short shows only when it is read. */
  public Readiness readiness(Scope scope, boolean optional, boolean replaces) {
    ScopedPattern scoped = open.with(scope);
    List<FoundFile> signals = new ArrayList<>();
    List<String> missing = new ArrayList<>();
    try {
      for (PathPattern pattern : requirements.all()) {
        signals.addAll(site.find(new ScopedPattern(pattern, open::typeOf, scope), path -> false));
      }
      TopicFiles topic = new TopicFiles(replaces ? site : site.leavingArchive(), scoped, isSignal);
      List<FoundFile> files = topic.matching();
      if (!files.isEmpty() || replaces) {
        completeness.check(topic, files, scope);
      }
      if (files.isEmpty() && !optional && site.find(scoped, isSignal).isEmpty()) {
        missing.add("No file matches " + scoped + ".");
      }
    } catch (LoadException e) {
      e.errors().stream().map(Landing::withoutAdvice).forEach(missing::add);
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
      signals.addAll(site.find(open, isSignal));
      return new Readiness(List.of(), signals);
    } catch (LoadException e) {
      return new Readiness(List.of(withoutAdvice(e.errors().getFirst())), List.of());
    }
  }

  /** The error's message, less what it tells the sender of a command to do. */
  public static String withoutAdvice(LoadError error) {
    return error.message().replace(FileErrors.ONCE_IT_IS_THERE, "");
  }

  /** Creates the archive's folder, unless it has had files, which would then seem to be lost. */
  public void prepareArchive(boolean hasHadFiles) {
    Path archive = site.archive().orElseThrow();
    try {
      if (hasHadFiles) {
        site.checkArchive();
      } else {
        site.createArchive();
      }
    } catch (IOException e) {
      throw FileErrors.unwritable(archive.toString(), "cannot be created as the archive", e);
    }
  }

  /** Moves a loaded file to the archive. False if it has to wait, since the topic is being read. */
  public boolean archive(FoundFile file) {
    if (!moves.tryLock()) {
      return false;
    }
    try {
      site.checkArchive();
      new Archiving(file, site.archived(file.path())).run();
      return true;
    } catch (IOException e) {
      throw FileErrors.unwritable(file.name(), "is loaded, but cannot be moved to the archive", e);
    } finally {
      moves.unlock();
    }
  }

  List<Watchable.Existing> existing(Instant time, Predicate<Map<String, Object>> wanted) {
    TopicFiles topic = new TopicFiles(site.leavingArchive(), open, isSignal.or(this::isUnclear));
    topic.checkFolder();
    List<Watchable.Existing> existing = new ArrayList<>();
    for (FoundFile file : topic.matching()) {
      if (!file.changed().isAfter(time) && wanted.test(file.values())) {
        Ledger.Entry entry = new Ledger.Entry(file.stamp(), file.checksum().orElse(""), false);
        existing.add(new Watchable.Existing(file.name(), file.values(), entry));
      }
    }
    return existing;
  }

  private boolean isUnclear(Path path) {
    try {
      return stat(path).flatMap(found -> file(path, found)).isEmpty();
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

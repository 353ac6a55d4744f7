package dev.loadline.connectors.internal.watch;

import dev.loadline.connectors.internal.files.FileSource;
import dev.loadline.connectors.internal.files.FoundFile;
import dev.loadline.connectors.internal.files.WatchedFolder;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.storage.FileStatus;
import dev.loadline.processor.internal.storage.Storage;
import dev.loadline.processor.internal.storage.Storage.Entry;
import dev.loadline.processor.internal.storage.StorageException;
import dev.loadline.processor.internal.watch.plan.WatchPlan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps up with one topic's files. A sweep looks at all of them, and then rests for a time that
 * grows with their number, so that its share of a core stays the same. Hints are followed at once.
 *
 * <p>In a bucket a sweep is one listing of all keys. One request that fails for good counts as the
 * absence of the whole folder, so that the others do not each wait to fail.
 */
final class FolderScan implements FolderWalk.Visitor, AutoCloseable {
  private static final int WORK_A_STEP = 2000;
  private static final Duration REST_AN_ENTRY = Duration.ofMillis(1);
  private static final Duration SHORTEST_REST = Duration.ofSeconds(1);

  private record Remark(String text, long sweep) {}

  final Topic topic;
  final WatchedFolder watchedFolder;
  private final Backlogs backlogs;
  private final ChangeHints hints;
  private final FolderWalk sweeping = new FolderWalk(this);
  private final FolderWalk hinted = new FolderWalk(this);
  private final Map<Path, PendingFile> known = new HashMap<>();
  private final Map<Path, Remark> unreadable = new TreeMap<>();
  private final Map<Path, Remark> strays = new TreeMap<>();
  private Optional<String> absence = Optional.empty();
  private Instant nextFolderCheck = Instant.MIN;
  private Instant nextSweep = Instant.MIN;
  private long sweep;
  private long sweepWork;
  private boolean swept;

  FolderScan(WatchPlan plan, Topic topic, Backlogs backlogs, ChangeHints hints) {
    this.topic = topic;
    this.backlogs = backlogs;
    this.hints = hints;
    watchedFolder =
        ((FileSource) topic.source()).watchedFolder(plan.typesIn(topic), plan.watch().archive());
  }

  /** Whether there is more to do at once. */
  boolean step(Set<Path> heard, Instant now) {
    if (!now.isBefore(nextFolderCheck)) {
      nextFolderCheck = now.plus(SHORTEST_REST);
      absence = findAbsence();
    }
    if (absence.isPresent()) {
      nextSweep = Instant.MIN;
      return false;
    }
    heard.stream().filter(path -> path.startsWith(watchedFolder.root())).forEach(this::hear);
    hinted.advance(WORK_A_STEP);
    if (sweeping.isDone() && !now.isBefore(nextSweep)) {
      sweep++;
      sweepWork = 0;
      sweeping.add(watchedFolder.root());
    }
    if (!sweeping.isDone()) {
      sweepWork += sweeping.advance(WORK_A_STEP);
      if (sweeping.isDone() && absence.isEmpty()) {
        endSweep(now);
      }
    }
    return !sweeping.isDone() || !hinted.isDone();
  }

  /** Whether it has seen all files once. */
  boolean hasSwept() {
    return swept;
  }

  /** Why the topic's folder is not to be had at all. */
  Optional<String> absence() {
    return absence;
  }

  /** The absence, or else the first folder inside that cannot be read. */
  Optional<String> trouble() {
    return absence.or(() -> unreadable.values().stream().map(Remark::text).findFirst());
  }

  /** What is wrong with each file that seems meant for the topic, but belongs to no scope. */
  List<String> strays() {
    return strays.values().stream().map(Remark::text).toList();
  }

  /** A file that cannot be looked at has not gone. */
  boolean mayHave(String name) {
    if (!watchedFolder.isLocal()
        && (!swept
            || absence.isPresent()
            || watchedFolder.pathOf(name).filter(known::containsKey).isPresent())) {
      return true;
    }
    try {
      return watchedFolder.has(name);
    } catch (LoadException unreadable) {
      return true;
    }
  }

  void look(Path path) {
    look(List.of(path));
  }

  void look(List<Path> paths) {
    Path root = watchedFolder.root();
    try {
      List<Path> own = paths.stream().filter(path -> path.startsWith(root) && !isCutOff()).toList();
      Storage.of(root).entriesAt(own).stream()
          .takeWhile(entry -> !isCutOff())
          .forEach(entry -> visit(entry, hinted));
    } catch (IOException e) {
      failed(root, e);
    }
  }

  private boolean isCutOff() {
    return !watchedFolder.isLocal() && absence.isPresent();
  }

  @Override
  public void entering(Path folder) {
    unreadable.remove(folder);
    if (watchedFolder.isLocal()) {
      hints.follow(folder);
    }
  }

  @Override
  public void visit(Entry entry, FolderWalk walk) {
    Path path = entry.path();
    PendingFile pendingFile = known.get(path);
    boolean mayBeFile = pendingFile != null || watchedFolder.matches(path);
    try {
      FileStatus found =
          mayBeFile || watchedFolder.mayHoldFiles(path)
              ? watchedFolder.stat(entry).orElse(null)
              : null;
      if (found != null && found.isFolder() && (!mayBeFile || watchedFolder.mayHoldFiles(path))) {
        walk.add(path);
      }
      strays.remove(path);
      if (found == null || found.isFolder() || !mayBeFile) {
        forget(path);
      } else if (pendingFile != null && pendingFile.file.stamp().equals(found.stamp())) {
        pendingFile.sweep = sweep;
      } else {
        watchedFolder.file(path, found).ifPresent(file -> note(file, pendingFile));
      }
    } catch (LoadException e) {
      if (e.getCause() instanceof StorageException cause) {
        failed(watchedFolder.root(), cause);
        return;
      }
      boolean isStray =
          mayBeFile && (!watchedFolder.isLocal() || Files.exists(path, LinkOption.NOFOLLOW_LINKS));
      (isStray ? strays : unreadable).put(path, new Remark(String.valueOf(e.getMessage()), sweep));
    }
  }

  @Override
  public void failed(Path folder, IOException cause) {
    String text = String.valueOf(watchedFolder.unreadable(folder, cause).getMessage());
    if (watchedFolder.isLocal()) {
      unreadable.put(folder, new Remark(text, sweep));
    } else {
      absence = Optional.of(text);
    }
  }

  @Override
  public void close() {
    sweeping.close();
    hinted.close();
  }

  private Optional<String> findAbsence() {
    try {
      watchedFolder.folderStamp();
      if (isCutOff()) {
        // It fails while the bucket is out of reach.
        boolean unused = watchedFolder.isEmpty();
        backlogs.endOutage();
      }
      return Optional.empty();
    } catch (LoadException e) {
      return Optional.ofNullable(e.getMessage());
    }
  }

  private void hear(Path path) {
    if (path.equals(watchedFolder.root())) {
      hinted.add(path);
    } else if (watchedFolder.isSignal(path)) {
      backlogs.reconsiderAll();
    } else {
      look(path);
    }
  }

  private void note(FoundFile file, @Nullable PendingFile earlier) {
    // The values live on in the scope, which all of its files share.
    FoundFile lean = new FoundFile(file.path(), file.name(), Map.of(), file.stamp(), file.path());
    PendingFile pendingFile =
        earlier == null
            ? backlogs.arrived(this, lean, file.values())
            : backlogs.changed(earlier, lean);
    pendingFile.sweep = sweep;
    known.put(file.path(), pendingFile);
  }

  void forget(Path path) {
    PendingFile gone = known.remove(path);
    if (gone != null) {
      backlogs.left(gone);
    }
  }

  private void endSweep(Instant now) {
    PendingFile.lookAgain(
        known.values().stream().filter(pendingFile -> pendingFile.sweep != sweep).toList());
    unreadable.values().removeIf(remark -> remark.sweep != sweep);
    strays.values().removeIf(remark -> remark.sweep != sweep);
    swept = true;
    nextSweep = now.plus(restAfter(sweepWork));
  }

  /** How long a sweep of so many entries rests. */
  static Duration restAfter(long entries) {
    return Collections.max(List.of(SHORTEST_REST, REST_AN_ENTRY.multipliedBy(entries)));
  }
}

package dev.loadline.connectors.internal.watch;

import dev.loadline.connectors.internal.files.FoundFile;
import dev.loadline.processor.internal.watch.ledger.Ledger;
import dev.loadline.processor.internal.watch.ledger.WatchScope;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** One scope's files that are not known to be loaded. Each is pending until the ledger has it. */
final class Backlog {
  private record FileOfTopic(FolderScan scan, String name) {
    FileOfTopic(PendingFile pendingFile) {
      this(pendingFile.scan, pendingFile.file.name());
    }
  }

  final WatchScope scope;
  final ScopeScheduler scheduler = new ScopeScheduler(this);
  private final Set<PendingFile> pending = new LinkedHashSet<>();
  private final Set<PendingFile> toLookUp = new LinkedHashSet<>();
  private final List<PendingFile> toCompare = new ArrayList<>();
  private final Map<FolderScan, Integer> filesByTopic = new HashMap<>(2);
  private final Map<FileOfTopic, PendingFile> deletions = new HashMap<>(0);
  private Ledger.Version version = Ledger.Version.NONE;
  private Instant newestChange = Instant.EPOCH;
  private long changes;

  Backlog(WatchScope scope) {
    this.scope = scope;
  }

  void add(PendingFile pendingFile) {
    filesByTopic.merge(pendingFile.scan, 1, Integer::sum);
    pend(pendingFile);
  }

  void addDeletion(PendingFile absent) {
    if (deletions.putIfAbsent(new FileOfTopic(absent), absent) == null) {
      pend(absent);
    }
  }

  boolean isDeletion(PendingFile pendingFile) {
    return !deletions.isEmpty() && pendingFile.equals(deletions.get(new FileOfTopic(pendingFile)));
  }

  void dropDeletion(PendingFile absent) {
    deletions.remove(new FileOfTopic(absent));
    pending.remove(absent);
    toLookUp.remove(absent);
    changes++;
    reconsider();
    endDeliveryIfEmpty();
  }

  void change(PendingFile pendingFile, FoundFile file, Instant now) {
    if (!pending.contains(pendingFile)) {
      pendingFile.since = now;
    }
    pendingFile.file = file;
    pendingFile.changed = now;
    pendingFile.failure = null;
    pend(pendingFile);
  }

  /** A loaded file that leaves for the archive is still one of the scope's, and so no change. */
  void remove(PendingFile pendingFile, boolean archiving) {
    filesByTopic.merge(pendingFile.scan, -1, Integer::sum);
    toLookUp.remove(pendingFile);
    if (pending.remove(pendingFile) || !archiving) {
      changes++;
      reconsider();
    }
    endDeliveryIfEmpty();
  }

  /** Has all pending files looked up again, after the ledger may have changed. */
  void doubt() {
    toLookUp.addAll(pending);
    reconsider();
  }

  void reconsider() {
    scheduler.reconsider();
  }

  /** The part of settling that needs the store. */
  void lookUp(Ledger ledger) {
    if (!toLookUp.isEmpty()) {
      version = ledger.version(scope);
      for (PendingFile pendingFile : toLookUp) {
        pendingFile.recorded =
            ledger
                .entry(scope, pendingFile.scan.topic.name(), pendingFile.file.name())
                .orElse(null);
      }
      toCompare.addAll(toLookUp);
      toLookUp.clear();
    }
  }

  /** Drops the files that the ledger has, and passes on the loaded ones. It may read files. */
  void settle(boolean archiving, Consumer<PendingFile> loaded) {
    for (PendingFile pendingFile : toCompare) {
      Ledger.Entry entry = pendingFile.recorded;
      pendingFile.recorded = null;
      pendingFile.isRedelivery = entry != null;
      if (isDeletion(pendingFile)) {
        if (entry == null) {
          dropDeletion(pendingFile);
        }
      } else if (entry != null
          && pendingFile.file.isThatOf(entry, archiving)
          && pending.remove(pendingFile)) {
        pendingFile.failure = null;
        reconsider();
        if (entry.loaded()) {
          loaded.accept(pendingFile);
        }
      }
    }
    toCompare.clear();
    endDeliveryIfEmpty();
  }

  Collection<PendingFile> pending() {
    return pending;
  }

  /** When the first of the pending files came. There must be one. */
  Instant oldest() {
    return pending.stream()
        .map(pendingFile -> pendingFile.since)
        .min(Instant::compareTo)
        .orElseThrow();
  }

  boolean isIdle() {
    return pending.isEmpty() && !scheduler.isUnderWay();
  }

  int files() {
    return filesByTopic.values().stream().mapToInt(Integer::intValue).sum();
  }

  int filesOf(FolderScan scan) {
    return filesByTopic.getOrDefault(scan, 0);
  }

  Ledger.Version version() {
    return version;
  }

  /** Of any of its files, by the file system's clock. */
  Instant newestChange() {
    return newestChange;
  }

  /** Counts the arrivals, changes and removals so far. */
  long changes() {
    return changes;
  }

  private void pend(PendingFile pendingFile) {
    pending.add(pendingFile);
    toLookUp.add(pendingFile);
    changes++;
    if (pendingFile.file.changed().isAfter(newestChange)) {
      newestChange = pendingFile.file.changed();
    }
    reconsider();
  }

  private void endDeliveryIfEmpty() {
    if (pending.isEmpty()) {
      scheduler.endDelivery();
    }
  }
}

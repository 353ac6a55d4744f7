package dev.loadline.connectors.internal.watch;

import dev.loadline.connectors.internal.files.FoundFile;
import dev.loadline.processor.internal.port.NodeClock;
import dev.loadline.processor.internal.watch.ledger.WatchScope;
import dev.loadline.processor.internal.watch.plan.WatchPlan;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Sorts what the scans find into scopes, of all segments, since any may become this node's. */
final class Backlogs {
  private final WatchPlan plan;
  private final NodeClock clock;
  private final Map<String, Backlog> all = new HashMap<>();

  /** For each segment, those that have pending files or a command under way. */
  private final List<NavigableMap<String, Backlog>> open;

  Backlogs(WatchPlan plan, NodeClock clock) {
    this.plan = plan;
    this.clock = clock;
    open =
        IntStream.range(0, plan.segments())
            .<NavigableMap<String, Backlog>>mapToObj(segment -> new TreeMap<>())
            .toList();
  }

  /** In the order of their keys, so that earlier dates load first. */
  Collection<Backlog> open(int segment) {
    return open.get(segment).values();
  }

  PendingFile arrived(FolderScan scan, FoundFile file, Map<String, Object> values) {
    WatchScope scope = plan.scopeOf(values);
    Backlog backlog = all.computeIfAbsent(scope.key(), key -> new Backlog(scope));
    Instant now = clock.instant();
    // A restart must not put off the deadline of a file that was there before it.
    Instant changed = file.changed().minus(clock.leap());
    Instant since = !scan.hasSwept() && changed.isBefore(now) ? changed : now;
    PendingFile pendingFile = new PendingFile(scan, backlog, file, since, now);
    backlog.add(pendingFile);
    open.get(scope.segment()).put(scope.key(), backlog);
    return pendingFile;
  }

  PendingFile changed(PendingFile pendingFile, FoundFile file) {
    Backlog backlog = pendingFile.backlog;
    backlog.change(pendingFile, file, clock.instant());
    open.get(backlog.scope.segment()).put(backlog.scope.key(), backlog);
    return pendingFile;
  }

  void deleted(FolderScan scan, FoundFile absent) {
    WatchScope scope = plan.scopeOf(absent.values());
    Backlog backlog = all.computeIfAbsent(scope.key(), key -> new Backlog(scope));
    Instant now = clock.instant();
    backlog.addDeletion(new PendingFile(scan, backlog, absent, now, now));
    open.get(scope.segment()).put(scope.key(), backlog);
  }

  void left(PendingFile pendingFile) {
    pendingFile.backlog.remove(pendingFile, plan.watch().archive().isPresent());
    tidy(pendingFile.backlog);
  }

  void tidy(Backlog backlog) {
    if (backlog.isIdle()) {
      open.get(backlog.scope.segment()).remove(backlog.scope.key(), backlog);
      if (backlog.files() == 0) {
        all.remove(backlog.scope.key(), backlog);
      }
    }
  }

  void endOutage() {
    open.forEach(backlogs -> backlogs.values().forEach(backlog -> backlog.scheduler.endOutage()));
  }

  void reconsiderAll() {
    open.forEach(backlogs -> backlogs.values().forEach(Backlog::reconsider));
  }
}

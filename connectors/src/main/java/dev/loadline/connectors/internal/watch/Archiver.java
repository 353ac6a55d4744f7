package dev.loadline.connectors.internal.watch;

import dev.loadline.connectors.internal.files.FoundFile;
import dev.loadline.processor.command.LoadException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.IntPredicate;

/** Moves the files that the ledger has as loaded. After a crash, the first sweep finds the rest. */
final class Archiver {
  private static final int FILES_A_STEP = 500;
  private static final Duration RETRY = Duration.ofSeconds(5);

  private record Loaded(PendingFile pendingFile, FoundFile file) {}

  private final Deque<Loaded> ahead = new ArrayDeque<>();
  private final Deque<Loaded> stuck = new ArrayDeque<>();
  private final int mostFiles;
  private Instant nextRetry = Instant.MIN;
  private Optional<String> trouble = Optional.empty();

  /** A move to or from a bucket takes some requests, so a step has few of those. */
  Archiver(boolean local) {
    mostFiles = local ? FILES_A_STEP : 5;
  }

  void add(PendingFile pendingFile) {
    ahead.add(new Loaded(pendingFile, pendingFile.file));
  }

  /** Whether there is more to do at once. Another node's files are left to that node. */
  boolean step(Instant now, IntPredicate owns) {
    if (!now.isBefore(nextRetry)) {
      nextRetry = now.plus(RETRY);
      ahead.addAll(stuck);
      stuck.clear();
    }
    for (int i = 0; i < mostFiles && !ahead.isEmpty(); i++) {
      Loaded next = ahead.removeFirst();
      try {
        if (!owns.test(next.pendingFile.backlog.scope.segment())) {
          next.pendingFile.scan.forget(next.file.path());
        } else if (next.pendingFile.scan.watchedFolder.archive().add(next.file)) {
          next.pendingFile.lookAgain();
        } else {
          ahead.addFirst(next);
          return false;
        }
      } catch (LoadException e) {
        trouble = Optional.ofNullable(e.getMessage());
        stuck.add(next);
      }
    }
    if (ahead.isEmpty() && stuck.isEmpty()) {
      trouble = Optional.empty();
    }
    return !ahead.isEmpty();
  }

  Optional<String> trouble() {
    return trouble;
  }
}

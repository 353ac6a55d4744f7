package dev.loadline.connectors.internal.watch;

import dev.loadline.connectors.internal.files.FoundFile;
import dev.loadline.processor.internal.watch.ledger.Ledger;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A file in a watched folder, from when it is first seen until it leaves. In a mirror, also the
 * absence of a loaded file, until its rows have gone.
 */
final class PendingFile {
  final FolderScan scan;
  final Backlog backlog;
  FoundFile file;

  /** When it began to wait, and when it was last seen to change. Both are monotonic times. */
  Instant since;

  Instant changed;

  /** The last sweep in which it was looked at. */
  long sweep;

  /** What the ledger has under its name, from the look-up until the comparison. */
  Ledger.@Nullable Entry recorded;

  /** Whether the ledger has an earlier version of it. */
  boolean isRedelivery;

  /** Why it is not sent again until it changes. */
  @Nullable String failure;

  PendingFile(FolderScan scan, Backlog backlog, FoundFile file, Instant since, Instant now) {
    this.scan = scan;
    this.backlog = backlog;
    this.file = file;
    this.since = since;
    this.changed = now;
  }

  void lookAgain() {
    lookAgain(List.of(this));
  }

  /** A bucket tells of many files in one request. */
  static void lookAgain(Collection<PendingFile> files) {
    files.stream()
        .collect(
            Collectors.groupingBy(
                one -> one.scan,
                LinkedHashMap::new,
                Collectors.mapping(one -> one.file.path(), Collectors.toList())))
        .forEach(FolderScan::look);
    for (PendingFile one : files) {
      if (one.backlog.isDeletion(one) && one.scan.mayHave(one.file.name())) {
        one.backlog.dropDeletion(one);
      }
    }
  }
}

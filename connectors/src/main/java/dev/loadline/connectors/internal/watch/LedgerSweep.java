package dev.loadline.connectors.internal.watch;

import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.internal.watch.ledger.Ledger;
import dev.loadline.processor.internal.watch.plan.WatchPlan;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Goes through the files that one segment has loaded of one topic, for what no folder's listing
 * shows: that an archived file is still being written, or that a mirrored one has gone.
 */
final class LedgerSweep {
  private static final int FILES_A_STEP = 2000;

  private final WatchContext watchContext;
  private final Backlogs backlogs;
  private final FolderScan scan;
  private final int segment;
  private Ledger.File last = Ledger.File.START;
  private long files;
  private Instant next = Instant.MIN;
  private Optional<String> trouble = Optional.empty();
  private Optional<String> troubleOfSweep = Optional.empty();

  LedgerSweep(WatchContext watchContext, Backlogs backlogs, FolderScan scan, int segment) {
    this.watchContext = watchContext;
    this.backlogs = backlogs;
    this.scan = scan;
    this.segment = segment;
  }

  void step(Instant now) {
    WatchPlan plan = watchContext.plan();
    if (now.isBefore(next) || !(plan.mirrors() || plan.watch().archive().isPresent())) {
      return;
    }
    watchContext
        .host()
        .read(
            segment,
            tables ->
                new Ledger(tables, plan.watch().name())
                    .filesAfter(scan.topic.name(), last)
                    .limit(FILES_A_STEP)
                    .toList())
        .ifPresent(page -> visit(page, now));
  }

  Optional<String> trouble() {
    return trouble;
  }

  private void visit(List<Ledger.File> page, Instant now) {
    page.forEach(this::visit);
    files += page.size();
    if (page.size() == FILES_A_STEP) {
      last = page.getLast();
      return;
    }
    next = now.plus(FolderScan.restAfter(files * watchContext.plan().segments()));
    last = Ledger.File.START;
    files = 0;
    trouble = troubleOfSweep;
    troubleOfSweep = Optional.empty();
  }

  private void visit(Ledger.File file) {
    try {
      if (watchContext.plan().watch().archive().isPresent() && file.entry().loaded()) {
        scan.watchedFolder
            .archive()
            .followUp(file, watchContext.clock().trusted())
            .ifPresent(scan::look);
      }
      if (watchContext.plan().mirrors() && !scan.mayHave(file.name())) {
        scan.watchedFolder.absent(file.name()).ifPresent(absent -> backlogs.deleted(scan, absent));
      }
    } catch (LoadException e) {
      troubleOfSweep = Optional.ofNullable(e.getMessage());
    }
  }
}

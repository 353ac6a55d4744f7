package dev.loadline.connectors.internal.watch;

import dev.loadline.connectors.internal.watch.SegmentWatch.Halt;
import dev.loadline.connectors.internal.watch.WatchStatus.State;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.dataset.Watch;
import dev.loadline.processor.internal.port.NodeClock;
import dev.loadline.processor.internal.storage.Storage;
import dev.loadline.processor.internal.watch.ledger.Ledger;
import dev.loadline.processor.internal.watch.plan.WatchPlan;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One watch on one node. One thread steps it, and any may ask how it stands. */
public final class Watcher implements AutoCloseable {
  private static final int MOST_STRAYS_SHOWN = 5;
  private static final Duration BETWEEN_ARCHIVE_REQUESTS = Duration.ofSeconds(30);

  private final Watch watch;
  private final ChangeHints hints;
  private final NodeClock clock;
  private final Instant since;
  private final Backlogs backlogs;
  private final WatchContext watchContext;
  private final Archiver archiver;
  private final NavigableMap<Integer, SegmentWatch> owned = new TreeMap<>();
  private boolean sawArchive;
  private Instant nextArchiveCheck = Instant.MIN;
  private Optional<String> missingArchive = Optional.empty();
  private volatile List<WatchStatus> statuses = List.of();
  private volatile List<String> troubles = List.of();

  public Watcher(WatchPlan plan, WatchHost host, ChangeHints hints, NodeClock clock) {
    this.watch = plan.watch();
    this.hints = hints;
    this.clock = clock;
    since = clock.wall();
    backlogs = new Backlogs(plan, clock);
    List<FolderScan> scans =
        plan.watched().stream().map(topic -> new FolderScan(plan, topic, backlogs, hints)).toList();
    watchContext = WatchContext.of(plan, scans, host, clock);
    archiver =
        new Archiver(
            watch.archive().filter(Storage::isLocal).isPresent()
                && scans.stream().allMatch(scan -> scan.watchedFolder.isLocal()));
  }

  /** How the watch stands, from one look that sends nothing and moves nothing. */
  public static List<WatchStatus> survey(WatchPlan plan, WatchHost host, NodeClock clock) {
    try (Watcher watcher = new Watcher(plan, host, ChangeHints.NONE, clock)) {
      boolean busy = true;
      while (busy) {
        busy = watcher.scan();
      }
      Halt idle = new Halt(State.STOPPED, "It fires only under: loadline run");
      watcher.stepSegments(watcher.halt().or(() -> Optional.of(idle)));
      watcher.publish();
      return watcher.statuses();
    }
  }

  /** Does a share of the work, and tells whether there is more to do at once. */
  public boolean step() {
    boolean busy = scan();
    stepSegments(halt());
    if (watch.archive().isPresent()) {
      prepareArchive();
      busy |= archiver.step(clock.instant(), owned::containsKey);
    }
    publish();
    return busy;
  }

  /** For each segment that the node owns, the whole and then its scopes. */
  public List<WatchStatus> statuses() {
    return statuses;
  }

  /** A sentence for each folder that cannot be read or written. */
  public List<String> troubles() {
    return troubles;
  }

  @Override
  public void close() {
    owned.values().forEach(SegmentWatch::close);
    watchContext.scans().forEach(FolderScan::close);
  }

  private boolean scan() {
    Set<Path> heard = hints.take();
    boolean busy = false;
    for (FolderScan scan : watchContext.scans()) {
      busy |= scan.step(heard, clock.instant());
    }
    return busy;
  }

  private Optional<Halt> halt() {
    Optional<String> absence =
        watchContext.scans().stream().flatMap(scan -> scan.absence().stream()).findFirst();
    if (absence.or(() -> missingArchive).isPresent()) {
      return absence.or(() -> missingArchive).map(why -> new Halt(State.STOPPED, why));
    }
    return watchContext.scans().stream().allMatch(FolderScan::hasSwept)
        ? Optional.empty()
        : Optional.of(new Halt(State.STARTING, "It is looking through its folders."));
  }

  private void stepSegments(Optional<Halt> halt) {
    for (int segment = 0; segment < watchContext.plan().segments(); segment++) {
      if (watchContext.host().owns(segment)) {
        owned
            .computeIfAbsent(
                segment, gained -> new SegmentWatch(watchContext, backlogs, gained, since))
            .step(clock.instant(), halt, this::loaded);
      } else {
        Optional.ofNullable(owned.remove(segment)).ifPresent(SegmentWatch::close);
      }
    }
  }

  private void loaded(PendingFile pendingFile) {
    if (watch.archive().isPresent()) {
      archiver.add(pendingFile);
    }
  }

  private void prepareArchive() {
    if (clock.instant().isBefore(nextArchiveCheck)) {
      return;
    }
    List<Ledger.State> states =
        owned.values().stream().flatMap(segment -> segment.state().stream()).toList();
    try {
      if (!states.isEmpty()) {
        // Once it is there, other nodes' files may go to it.
        boolean hasHadFiles = sawArchive || states.stream().anyMatch(Ledger.State::archiving);
        watchContext.scans().getFirst().watchedFolder.archive().prepare(hasHadFiles);
        sawArchive = true;
        if (watch.archive().filter(Storage::isLocal).isEmpty()) {
          nextArchiveCheck = clock.instant().plus(BETWEEN_ARCHIVE_REQUESTS);
        }
      }
      missingArchive = Optional.empty();
    } catch (LoadException e) {
      missingArchive = Optional.ofNullable(e.getMessage());
    }
  }

  private void publish() {
    List<String> faults =
        Stream.of(
                watchContext.scans().stream().flatMap(scan -> scan.trouble().stream()),
                missingArchive.or(archiver::trouble).stream(),
                owned.values().stream().flatMap(SegmentWatch::troubles))
            .flatMap(each -> each)
            .distinct()
            .toList();
    Stream<String> strays =
        watchContext.scans().stream()
            .flatMap(scan -> scan.strays().stream())
            .limit(MOST_STRAYS_SHOWN);
    String remarks = Stream.concat(faults.stream(), strays).collect(Collectors.joining(" "));
    statuses = owned.values().stream().flatMap(one -> one.statuses(remarks).stream()).toList();
    troubles = faults.stream().map(fault -> "Watch " + watch.name() + ": " + fault).toList();
  }
}

package dev.loadline.connectors.internal.watch;

import dev.loadline.connectors.internal.watch.WatchStatus.State;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Watch;
import dev.loadline.processor.internal.command.WatchParameters;
import dev.loadline.processor.internal.watch.LossCheck;
import dev.loadline.processor.internal.watch.ledger.Ledger;
import dev.loadline.processor.internal.watch.ledger.WatchScope;
import dev.loadline.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A watch's work for one segment, for as long as this node owns that. */
final class SegmentWatch implements AutoCloseable {
  private static final int MOST_UNDER_WAY = 256;
  private static final int MOST_SHOWN = 100;
  private static final Duration START_RETRY = Duration.ofSeconds(30);
  private static final Duration FOLDER_CHECK = Duration.ofSeconds(1);
  private static final Duration LONGEST_POLL = Duration.ofMinutes(1);

  /** Why no scope's command is sent. */
  record Halt(State state, String why) {}

  private final WatchContext watchContext;
  private final Watch watch;
  private final Backlogs backlogs;
  private final int segment;
  private final Instant watchedSince;
  private final List<LedgerSweep> sweeps;
  private Optional<String> wrongFolder = Optional.empty();
  private Instant nextFolderCheck = Instant.MIN;
  private Ledger.@Nullable State state;
  private Optional<Halt> halt = Optional.of(new Halt(State.STARTING, "It is reading its ledger."));
  private @Nullable CompletableFuture<Outcome> start;
  private Instant nextStart = Instant.MIN;

  SegmentWatch(WatchContext watchContext, Backlogs backlogs, int segment, Instant watchedSince) {
    this.watchContext = watchContext;
    this.watch = watchContext.plan().watch();
    this.backlogs = backlogs;
    this.segment = segment;
    this.watchedSince = watchedSince;
    sweeps =
        watchContext.scans().stream()
            .map(scan -> new LedgerSweep(watchContext, backlogs, scan, segment))
            .toList();
    backlogs.open(segment).forEach(Backlog::doubt);
  }

  /**
   * Sends what is due, unless the whole watch is halted.
   *
   * @param loaded takes the files that the ledger has as loaded
   */
  void step(Instant now, Optional<Halt> ofWatch, Consumer<PendingFile> loaded) {
    // Outcomes are taken before the ledger is read, so that it has their files.
    takeOutcomes(now);
    Ledger.State read =
        watchContext.host().read(segment, tables -> lookUp(tables, now)).orElse(null);
    if (read == null) {
      return;
    }
    List<Backlog> open = List.copyOf(backlogs.open(segment));
    adopt(read, ofWatch.or(() -> wrongFolder.map(why -> new Halt(State.STOPPED, why))), now);
    long room = MOST_UNDER_WAY - open.stream().filter(b -> b.scheduler.isUnderWay()).count();
    for (Backlog backlog : open) {
      backlog.settle(watch.archive().isPresent(), loaded);
      if (backlog.isIdle()) {
        backlogs.tidy(backlog);
      } else if (backlog.scheduler.isDue(now)) {
        if (halt.isPresent()) {
          backlog.scheduler.hold(halt.get().state, halt.get().why);
        } else if (room > 0) {
          backlog.scheduler.advance(
              watchContext, now, now.plus(pollInterval(backlog, open.size())));
          room -= backlog.scheduler.isUnderWay() ? 1 : 0;
        }
      }
    }
    if (halt.isEmpty()) {
      sweeps.forEach(sweep -> sweep.step(now));
    }
  }

  Stream<String> troubles() {
    return Stream.concat(
        wrongFolder.stream(), sweeps.stream().flatMap(sweep -> sweep.trouble().stream()));
  }

  /** Empty until the ledger has been read. */
  Optional<Ledger.State> state() {
    return Optional.ofNullable(state);
  }

  /** The whole, and then some of its scopes: the overdue ones first, and then the failed. */
  List<WatchStatus> statuses(String remarks) {
    List<WatchStatus> scopes =
        isUnstarted() ? List.of() : backlogs.open(segment).stream().map(this::status).toList();
    WatchStatus whole =
        new WatchStatus(
            watch.name(),
            segment,
            null,
            halt.map(Halt::state).orElse(State.WATCHING),
            scopes.stream().mapToLong(WatchStatus::pendingFiles).sum(),
            earliest(scopes.stream().map(WatchStatus::oldest)),
            earliest(scopes.stream().map(WatchStatus::firesAt)),
            halt.map(Halt::why).orElse(remarks));
    Comparator<WatchStatus> byUrgency =
        Comparator.comparing((WatchStatus scope) -> scope.state() != State.OVERDUE)
            .thenComparing(scope -> scope.state() != State.FAILED && scope.state() != State.SEALED);
    return Stream.concat(Stream.of(whole), scopes.stream().sorted(byUrgency).limit(MOST_SHOWN))
        .toList();
  }

  @Override
  public void close() {
    backlogs.open(segment).forEach(backlog -> backlog.scheduler.abandon());
    if (start != null) {
      start.cancel(false);
    }
  }

  private void takeOutcomes(Instant now) {
    List<Backlog> open = List.copyOf(backlogs.open(segment));
    List<WatchScope> committed = new ArrayList<>();
    for (Backlog backlog : open) {
      if (backlog.scheduler.land(watchContext, now)) {
        committed.add(backlog.scope);
      }
    }
    committed.forEach(scope -> open.forEach(backlog -> backlog.scheduler.retryAfter(scope)));
  }

  private Ledger.State lookUp(Tables tables, Instant now) {
    if (!now.isBefore(nextFolderCheck)) {
      nextFolderCheck = now.plus(FOLDER_CHECK);
      wrongFolder =
          watchContext.scans().stream()
              .flatMap(scan -> wrongFolder(scan, tables).stream())
              .findFirst();
    }
    Ledger ledger = new Ledger(tables, watch.name());
    Ledger.State read = ledger.state();
    if (state != null && !state.started() && read.started()) {
      backlogs.open(segment).forEach(Backlog::doubt);
    }
    for (Backlog backlog : backlogs.open(segment)) {
      if (!backlog.scheduler.isUnderWay()) {
        backlog.lookUp(ledger);
      }
    }
    return read;
  }

  /** A folder that cannot be looked at is its scan's trouble. */
  private Optional<String> wrongFolder(FolderScan scan, Tables tables) {
    try {
      return scan.absence().isPresent()
          ? Optional.empty()
          : new LossCheck(watchContext.plan(), scan.topic, tables).wrongFolder(scan.watchedFolder);
    } catch (LoadException unreadable) {
      return Optional.empty();
    }
  }

  private void adopt(Ledger.State read, Optional<Halt> ofWatch, Instant now) {
    if (state != null && state.resumes() != read.resumes()) {
      backlogs.open(segment).forEach(backlog -> backlog.scheduler.forgetFailures());
    }
    state = read;
    Optional<Halt> before = halt;
    halt = ofWatch.or(() -> isUnstarted() ? Optional.of(begin(now)) : Optional.empty());
    if (read.paused()) {
      halt = Optional.of(new Halt(State.PAUSED, "It sends nothing until it is resumed."));
    }
    if (!halt.equals(before)) {
      backlogs.open(segment).forEach(Backlog::reconsider);
    }
  }

  private boolean isUnstarted() {
    return state == null || !(state.started() || watch.includeExisting());
  }

  /** Has the files that were there before the watch entered in the ledger. */
  private Halt begin(Instant now) {
    if (start != null
        && start.state() == Future.State.SUCCESS
        && start.resultNow().failed()
        && now.isBefore(nextStart)) {
      return new Halt(State.STARTING, start.resultNow().errors().getFirst().message());
    }
    if (start == null || (start.isDone() && !now.isBefore(nextStart))) {
      nextStart = now.plus(START_RETRY);
      Command.Builder first = Command.of(OperationType.RESUME, List.of()).watch(watch.name());
      first.actor("watch " + watch.name());
      start = watchContext.host().send(first.build(), WatchParameters.seenAt(watchedSince));
    }
    return new Halt(State.STARTING, "It is noting the files that were there before it.");
  }

  /** Each look lists the scope's files, and the looks of all scopes add up. */
  private static Duration pollInterval(Backlog backlog, int scopes) {
    Duration interval = Duration.ofMillis(450 + 50L * scopes + 5L * backlog.files());
    return Collections.min(List.of(interval, LONGEST_POLL));
  }

  private WatchStatus status(Backlog backlog) {
    ScopeScheduler.Standing standing = backlog.scheduler.standing();
    return new WatchStatus(
        watch.name(),
        segment,
        backlog.scope.key(),
        standing.state(),
        backlog.pending().size(),
        backlog.pending().isEmpty() ? null : onTheWall(backlog.oldest()),
        onTheWall(standing.firesAt()),
        standing.detail());
  }

  private @Nullable Instant onTheWall(@Nullable Instant monotonic) {
    return monotonic == null ? null : monotonic.plus(watchContext.clock().leap());
  }

  private static @Nullable Instant earliest(Stream<@Nullable Instant> times) {
    return times.filter(Objects::nonNull).min(Comparator.naturalOrder()).orElse(null);
  }
}

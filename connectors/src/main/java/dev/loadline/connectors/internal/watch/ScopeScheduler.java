package dev.loadline.connectors.internal.watch;

import dev.loadline.connectors.internal.files.WatchedFolder;
import dev.loadline.connectors.internal.watch.WatchStatus.State;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.dataset.Watch;
import dev.loadline.processor.internal.watch.LossCheck;
import dev.loadline.processor.internal.watch.ledger.Ledger;
import dev.loadline.processor.internal.watch.ledger.WatchScope;
import dev.loadline.store.internal.value.Names;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Takes one scope's pending files to their command: what they wait for, and when it is sent. */
final class ScopeScheduler {
  private static final Duration RESEND_AFTER = Duration.ofSeconds(5);

  /** Where the scope stands, and when it is looked at again if nothing changes. */
  record Standing(State state, String detail, @Nullable Instant firesAt, Instant until) {}

  private final Backlog backlog;
  private Standing standing = new Standing(State.WAITING, "", null, Instant.MIN);
  private boolean stale = true;
  private @Nullable CommandInFlight flight;
  private CommandInFlight.@Nullable Failure failure;

  /** Since when only quiet has been lacking. {@code maxWait} must not cut other waits short. */
  private @Nullable Instant waitingSince;

  private Instant lastEnd = Instant.EPOCH;
  private Ledger.Version lastVersion = Ledger.Version.NONE;
  private Instant notBefore = Instant.MIN;
  private boolean reportedOverdue;

  /** Whether the last operation was this node's, whose end it then knows better than the ledger. */
  private boolean endedHere;

  ScopeScheduler(Backlog backlog) {
    this.backlog = backlog;
  }

  Standing standing() {
    return standing;
  }

  boolean isUnderWay() {
    return flight != null;
  }

  boolean isDue(Instant now) {
    return flight == null && (stale || !now.isBefore(standing.until));
  }

  void reconsider() {
    stale = true;
  }

  void endDelivery() {
    waitingSince = null;
    failure = null;
    reportedOverdue = false;
  }

  void forgetFailures() {
    failure = null;
    backlog.pending().forEach(arrival -> arrival.failure = null);
    reconsider();
  }

  /** A failure that no file was blamed for need not wait for its retry. */
  void endOutage() {
    if (failure != null && failure.retry() != null) {
      failure = null;
      reconsider();
    }
  }

  /** For when the segment has left this node. */
  void abandon() {
    if (flight != null) {
      flight.outcome().cancel(false);
      flight = null;
    }
    endedHere = false;
    endDelivery();
    forgetFailures();
  }

  /** A row that was in the way may have left the scope that has just been replaced. */
  void retryAfter(WatchScope replaced) {
    if (failure != null && failure.isAboutAStoredRow() && backlog.scope.isNextTo(replaced)) {
      failure = null;
      reconsider();
    }
  }

  /** Takes the outcome, if it has come, and tells whether that is of a commit. */
  boolean land(WatchContext watchContext, Instant now) {
    CommandInFlight landed = flight;
    if (landed == null || !landed.outcome().isDone()) {
      return false;
    }
    if (landed.outcome().state() != Future.State.SUCCESS) {
      notBefore = now.plus(RESEND_AFTER);
    } else if (landed.isReport()) {
      reportedOverdue =
          landed.outcome().resultNow().errors().stream()
              .noneMatch(e -> e.code() == ErrorCode.WATCH_PAUSED);
    } else {
      lastEnd = now;
      endedHere = true;
      waitingSince = null;
      failure = landed.assess(watchContext, now).orElse(null);
    }
    flight = null;
    backlog.doubt();
    return landed.outcome().state() == Future.State.SUCCESS
        && !landed.outcome().resultNow().failed();
  }

  /** Waits for a reason that is not the scope's own, until it is reconsidered. */
  void hold(State state, String why) {
    waitingSince = null;
    stand(state, why, null, Instant.MAX);
  }

  /**
   * Sends the scope's command if it is due. There must be pending files.
   *
   * @param poll when to look again for markers, which may come without a hint
   */
  void advance(WatchContext watchContext, Instant now, Instant poll) {
    if (now.isBefore(notBefore)) {
      stand(State.WAITING, "Kafka did not confirm the last command.", notBefore, notBefore);
      return;
    }
    WatchedFolder.Readiness readiness = watchContext.readiness(backlog);
    if (failure != null
        && (!failure.holds(sight(readiness), now) || isUnsealed(watchContext, failure))) {
      failure = null;
    }
    if (!readiness.missing().isEmpty()) {
      lack(watchContext, readiness.missing(), now, poll);
    } else if (failure != null && failure.error().code() == ErrorCode.INCOMPLETE) {
      lack(watchContext, List.of(WatchedFolder.withoutAdvice(failure.error())), now, poll);
    } else if (failure != null) {
      waitingSince = null;
      stand(
          failure.seal().isPresent() ? State.SEALED : State.FAILED,
          failure.text(),
          failure.retry(),
          poll);
    } else {
      await(watchContext, readiness, now, poll);
    }
  }

  private static boolean isUnsealed(WatchContext watchContext, CommandInFlight.Failure failure) {
    return failure
        .seal()
        .flatMap(seal -> watchContext.host().seals().map(all -> !all.contains(seal)))
        .orElse(false);
  }

  private void lack(WatchContext watchContext, List<String> missing, Instant now, Instant poll) {
    waitingSince = null;
    Instant deadline =
        watchContext.plan().watch().deadline().map(backlog.oldest()::plus).orElse(Instant.MAX);
    String detail = String.join(" ", missing);
    if (now.isBefore(deadline)) {
      stand(State.INCOMPLETE, detail, null, deadline.isBefore(poll) ? deadline : poll);
      return;
    }
    stand(State.OVERDUE, detail, null, poll);
    if (!reportedOverdue) {
      send(
          watchContext,
          WatchCommand.overdue(watchContext.plan(), backlog, missing),
          CommandInFlight.Sight.NONE);
    }
  }

  private void await(
      WatchContext watchContext, WatchedFolder.Readiness readiness, Instant now, Instant poll) {
    if (!due().isEmpty() && !timing(watchContext, now).firesAt().isAfter(now)) {
      // Hints may be missing, so a file can be quiet only in appearance.
      PendingFile.lookAgain(due());
    }
    List<PendingFile> due = due();
    if (due.isEmpty()) {
      String why =
          backlog.pending().stream()
              .map(file -> file.failure)
              .filter(Objects::nonNull)
              .findFirst()
              .orElse("");
      hold(State.FAILED, why);
      return;
    }
    TimingRules timing = timing(watchContext, now);
    if (timing.firesAt().isAfter(now)) {
      stand(State.WAITING, timing.reason(), timing.firesAt(), timing.firesAt());
      return;
    }
    Watch watch = watchContext.plan().watch();
    QuietFiles files = QuietFiles.among(due, watch, backlog, now);
    PendingFile needed = files.needed(watch, readiness.signals()).orElse(null);
    if (needed != null) {
      String why = " has not been quiet for long enough, and the scope cannot load without it.";
      stand(
          State.WAITING,
          Names.quote(needed.file.name()) + why,
          timing.quiet(),
          TimingRules.quietAt(watch, needed));
      return;
    }
    List<String> gone = watchContext.goneFiles(backlog.scope).orElse(null);
    if (gone == null) {
      return;
    }
    if (!gone.isEmpty() && !watchContext.plan().mirrors()) {
      lack(watchContext, List.of(LossCheck.explain(gone)), now, poll);
      return;
    }
    boolean mayEmpty = !gone.isEmpty() || due.stream().anyMatch(backlog::isDeletion);
    WatchCommand watchCommand = WatchCommand.load(watchContext, backlog, files, mayEmpty);
    // A part's failure says nothing of the whole, so it must not hold the scope back.
    CommandInFlight.Sight sight =
        files.later().isEmpty() ? sight(readiness) : CommandInFlight.Sight.NONE;
    CommandInFlight sent = send(watchContext, watchCommand, sight);
    stand(State.LOADING, "Command " + sent.id() + " is under way.", null, Instant.MAX);
  }

  private List<PendingFile> due() {
    return backlog.pending().stream().filter(arrival -> arrival.failure == null).toList();
  }

  private TimingRules timing(WatchContext watchContext, Instant now) {
    waitingSince = Objects.requireNonNullElse(waitingSince, now);
    Watch watch = watchContext.plan().watch();
    if (!backlog.version().equals(lastVersion)) {
      lastVersion = backlog.version();
      // The clock that wrote the ledger may have been ahead of this one.
      Instant ended =
          Collections.min(List.of(now, lastVersion.ended().minus(watchContext.clock().leap())));
      lastEnd = endedHere ? lastEnd : Collections.max(List.of(lastEnd, ended));
    }
    return TimingRules.of(watch, due(), waitingSince, lastEnd);
  }

  private CommandInFlight.Sight sight(WatchedFolder.Readiness readiness) {
    return new CommandInFlight.Sight(backlog.changes(), readiness.signals());
  }

  private CommandInFlight send(
      WatchContext watchContext, WatchCommand watchCommand, CommandInFlight.Sight sight) {
    flight =
        new CommandInFlight(
            watchCommand,
            sight,
            watchContext.host().send(watchCommand.command(), watchCommand.watchParameters()));
    return flight;
  }

  private void stand(State state, String detail, @Nullable Instant firesAt, Instant until) {
    standing = new Standing(state, detail, firesAt, until);
    stale = false;
  }
}

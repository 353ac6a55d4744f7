package dev.loadline.it.simulation;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.checkpoint.internal.worker.Progress;
import dev.loadline.checkpoint.internal.worker.SegmentWorker;
import dev.loadline.checkpoint.internal.worker.WorkerStatus;
import dev.loadline.processor.internal.cluster.standby.Standby;
import dev.loadline.processor.internal.follow.FollowerStatus;
import dev.loadline.processor.internal.follow.TopicFollower;
import dev.loadline.processor.internal.follow.log.TopicOffsets;
import dev.loadline.processor.internal.history.maintenance.Snapshotter;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.processor.internal.projection.FeedPorts;
import dev.loadline.processor.internal.read.SegmentUnavailableException;
import dev.loadline.processor.internal.read.SegmentView;
import dev.loadline.processor.internal.segment.Loader;
import dev.loadline.store.internal.StoreException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import org.axonframework.messaging.eventhandling.processing.streaming.token.TrackingToken;

/** One segment on one running node: its worker, its standby and its projection. */
final class SimulatedSegment {

  enum Role {
    OWNER,
    STANDBY,
    NONE
  }

  private final SimulationContext around;
  private final SimulationTrace trace;
  private final SimulatedNode node;
  private final Loader loader;
  private final int segment;
  private final SegmentWorker worker;
  private final Standby standby;
  private final SimulatedProjection follower;
  private final TopicFollower logFollower;
  private final Function<IntToLongFunction, Snapshotter> snapshotters;
  private Role role = Role.NONE;
  private boolean mustStop;
  private boolean commitHasFailed;
  private boolean storeHasFailed;

  SimulatedSegment(
      SimulationContext around,
      SimulatedNode node,
      FeedPorts ports,
      int segment,
      Function<IntToLongFunction, Snapshotter> snapshotters) {
    this.snapshotters = snapshotters;
    this.around = around;
    this.trace = around.world().trace;
    this.node = node;
    this.loader = ports.loader();
    this.segment = segment;
    logFollower = around.traffic().followerOn(loader);
    worker = loader.workers().get(segment);
    standby = new Standby(segment, loader.stores(), ports.journal(), ports.clock());
    follower = new SimulatedProjection(around, ports, segment);
  }

  SimulatedNode node() {
    return node;
  }

  int segment() {
    return segment;
  }

  Role role() {
    return role;
  }

  SimulatedProjection follower() {
    return follower;
  }

  Optional<FollowerStatus> logStatus() {
    return logFollower.status();
  }

  WorkerStatus status() {
    return worker.status();
  }

  /** Releases cleanly what it did before. */
  void become(Role next) {
    if (next == role) {
      return;
    }
    Role before = role;
    role = next;
    turn(
        "becomes " + next,
        () -> {
          standby.rest();
          if (before == Role.OWNER) {
            follower.release();
            worker.release();
          }
          worker.resume();
          commitHasFailed = false;
        });
  }

  /** Takes a step of the worker or of the standby. */
  void step() {
    turn(
        "steps as " + role,
        () -> {
          Optional<String> before = stoppage();
          Progress unused = role == Role.OWNER ? worker.step() : standby.step();
          mustStop |= commitHasFailed;
          commitHasFailed = false;
          stopsForFaultsAndOnlyForThem(before);
          if (around.world().hasLog && segment == TopicOffsets.SEGMENT && node.isAlive()) {
            logFollower.step();
          }
          node.stepWatch();
        });
  }

  /** Runs a commit beside the worker, whose next step must show any fault that it meets. */
  void commitInBackground(Runnable commit) {
    boolean ofTheTurn = mustStop;
    mustStop = false;
    around.stage().act(this, commit);
    if (mustStop) {
      commitHasFailed = true;
      trace.met("a commit under way fails");
    }
    mustStop = ofTheTurn;
  }

  /** A zombie takes one too. It would wait for a commit under way, so then it takes none. */
  void takeSnapshot() {
    turn(
        "takes a snapshot",
        () -> {
          try (SegmentView unused = loader.view(segment, Duration.ZERO)) {
            snapshotters
                .apply(
                    own ->
                        around.world().publishesChanges ? follower.oldestNeeded() : Long.MAX_VALUE)
                .take();
          } catch (SegmentUnavailableException | StoreException notNow) {
            return;
          }
          if (around.journal().oldest(segment) > 0) {
            trace.met("a trimmed journal");
          }
        });
  }

  void stepProjection() {
    // A claim would wait in real time for a commit that cannot end meanwhile.
    boolean wouldWait = loader.owns(segment) && !loader.isAtRest(segment) && !follower.isRunning();
    if (role == Role.OWNER && around.world().publishesChanges && !wouldWait) {
      turn(
          "steps its projection",
          () -> {
            follower.step();
            trace.require(
                Promise.NEVER_SILENT,
                !mustStop || !node.isAlive() || follower.showsItHasStopped(),
                () -> this + "'s projection met a fault, and does not show it.");
            follower.requestTooLate();
          });
    }
  }

  /** Notes that the turn under way has met a fault of the machine. */
  void mustStop() {
    mustStop = true;
  }

  /** Opening a segment's store closes the one in use, whose every call then fails. */
  void failStore() {
    loader.stores().open(segment).close();
    storeHasFailed = true;
  }

  /** Checks the journal, and all that a reader could get from this seat now. */
  void check() {
    Invariants invariants = around.invariants();
    invariants.checkJournal();
    if (!node.isAlive()) {
      return;
    }
    try (SegmentView view = view().orElse(null)) {
      if (view != null) {
        invariants.checkStore(toString(), segment, view);
      }
    }
    if (role == Role.OWNER && around.journal().isNewestOwner(this)) {
      try (SegmentView view = loader.view(segment, Duration.ZERO)) {
        invariants.checkRead(toString(), segment, view);
      } catch (SegmentUnavailableException e) {
        // A read may wait or fail. It may not be stale.
      }
    }
    TrackingToken stored = status().storedToken();
    trace.require(
        Promise.TOKENS_MOVE_BY_TRIGGER,
        stored == null
            || StreamToken.from(stored).nextOffset(0) <= invariants.journalToken(segment),
        () -> "%s calls %s stored, which the journal has not reached.".formatted(this, stored));
  }

  /** Checks the store as a crash has left it, before any claim mends it, and returns its token. */
  long checkColdStore() {
    try (SegmentStore store = loader.stores().open(segment);
        SegmentView view = SegmentView.of(store).orElseThrow()) {
      around.invariants().checkStore(this + " after its crash", segment, view);
      return Invariants.tokenOf(view);
    }
  }

  /** The token of the store that it has open, if it has one. */
  Optional<Long> token() {
    try (SegmentView view = view().orElse(null)) {
      return Optional.ofNullable(view).map(Invariants::tokenOf);
    }
  }

  Optional<String> fault() {
    return role == Role.OWNER ? Optional.ofNullable(status().fault()) : standby.fault();
  }

  @Override
  public String toString() {
    return node + "/" + segment;
  }

  Optional<SegmentView> view() {
    return role == Role.OWNER ? loader.peek(segment) : standby.view();
  }

  private void turn(String what, Runnable action) {
    trace.note(this + " " + what);
    mustStop = false;
    around
        .stage()
        .act(
            this,
            () -> {
              action.run();
              check();
              try {
                around.stage().reach(FaultPoint.BETWEEN_STEPS);
              } catch (TurnScheduler.Struck dead) {
                // There is no step left to cut short.
              }
            });
  }

  /** The fault for which it rests now. */
  private Optional<String> stoppage() {
    return role == Role.OWNER && status().state() != WorkerStatus.State.FAILED
        ? Optional.empty()
        : fault();
  }

  private void stopsForFaultsAndOnlyForThem(Optional<String> before) {
    if (!node.isAlive()) {
      return;
    }
    Optional<String> now = stoppage();
    // A store that has fallen behind the trimmed journal stops, and starts again from a snapshot.
    boolean wasTrimmedAway =
        around.world().trims
            && now.filter(fault -> fault.startsWith("The journal starts at")).isPresent();
    boolean hasJustStopped = now.isPresent() && !now.equals(before);
    trace.require(
        Promise.NEVER_SILENT,
        !mustStop || now.isPresent(),
        () -> this + " met a fault, and does not show it.");
    trace.require(
        Promise.PROGRESS,
        !hasJustStopped || mustStop || storeHasFailed || wasTrimmedAway,
        () -> this + " stopped, though nothing struck it: " + now.orElseThrow());
    if (token().isPresent()) {
      storeHasFailed = false;
    }
  }
}

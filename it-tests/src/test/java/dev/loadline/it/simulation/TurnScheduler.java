package dev.loadline.it.simulation;

import dev.loadline.store.internal.parallel.PoolTask;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Takes the seats' turns, and lets faults strike them. All nodes share the one thread: while a seat
 * is paused, the turns of others run inside its own.
 */
final class TurnScheduler {

  /** How an injected fault reaches the code that it strikes. */
  static final class Struck extends RuntimeException {
    Struck(String what) {
      super(what, null, true, false);
    }
  }

  private record Commit(SimulatedSegment seat, PoolTask<?> task) {}

  private static final int MOST_FAULTS = 4;

  private final World world;
  private final Consumer<SimulatedSegment> duringPause;
  private final Deque<SimulatedSegment> acting = new ArrayDeque<>();
  private final List<Commit> background = new ArrayList<>();
  private final int severity;
  private int faultsLeft = MOST_FAULTS;
  private boolean calm;

  TurnScheduler(World world, Consumer<SimulatedSegment> duringPause) {
    this.world = world;
    this.duringPause = duringPause;
    severity = world.oneOf(List.of(1, 1, 2, 3));
  }

  void stopFaults() {
    calm = true;
  }

  void act(SimulatedSegment seat, Runnable turn) {
    acting.push(seat);
    try {
      turn.run();
    } finally {
      acting.pop();
    }
  }

  /** Has the acting seat's commit run at some later point, in whichever seat's turn. */
  void runLater(PoolTask<?> commit) {
    SimulatedSegment seat = actor();
    world.trace.note(seat + " begins a commit");
    background.add(new Commit(seat, commit));
  }

  /** The seat whose code is calling a port. */
  SimulatedSegment actor() {
    return acting.getFirst();
  }

  boolean isInMidTurn(SimulatedSegment seat) {
    return acting.contains(seat);
  }

  /**
   * Lets time pass, and maybe a fault strike. Nothing of a dead node gets past this.
   *
   * @return the fault, if it is for the caller to play out
   */
  Optional<SimulatedFault> reach(FaultPoint point) {
    SimulatedSegment seat = actor();
    background.removeIf(commit -> commit.task.isDone());
    if (point == FaultPoint.IN_TRIGGER && background.stream().anyMatch(c -> c.seat.equals(seat))) {
      world.trace.met("a command runs on a commit under way");
    }
    if (!background.isEmpty() && world.oneIn(5)) {
      Commit next = background.removeFirst();
      next.seat.commitInBackground(next.task);
    }
    requireAlive(seat);
    world.letPass(world.oneIn(20) ? 60 : world.random.nextInt(3));
    if (calm || faultsLeft == 0 || world.random.nextInt(1000) >= point.perMille * severity) {
      return Optional.empty();
    }
    faultsLeft--;
    // Only a power cut can come between two writes to a store, so it is the commonest.
    SimulatedFault fault =
        world.oneIn(4) ? SimulatedFault.POWER_CUT : world.oneOf(SimulatedFault.possibleAt(point));
    world.trace.met(fault.name());
    world.trace.met((fault.isCrash() ? "a crash at " : "a fault at ") + point);
    switch (fault) {
      case KILL, POWER_CUT, DISK_LOST -> seat.node().crash(fault);
      case STORE_FAILS -> seat.failStore();
      case PAUSE -> duringPause.accept(seat);
      case OUTAGE -> {
        seat.mustStop();
        throw new Struck("Nothing answers.");
      }
      case OUT_OF_MEMORY -> {
        seat.mustStop();
        throw new OutOfMemoryError("simulated");
      }
      case COMMIT_LOST, COMMIT_DELAYED, COMMIT_UNCONFIRMED -> {
        return Optional.of(fault);
      }
    }
    requireAlive(seat);
    return Optional.empty();
  }

  /** Fails a projection's handler. That reopens no store, so it is not rationed as faults are. */
  void mayFailHandler() {
    if (!calm && world.oneIn(16)) {
      world.trace.met("a handler fails");
      actor().mustStop();
      throw new Struck("The handler fails.");
    }
  }

  private static void requireAlive(SimulatedSegment seat) {
    if (!seat.node().isAlive()) {
      throw new Struck("The node is dead.");
    }
  }
}

package dev.loadline.it.simulation;

import dev.loadline.checkpoint.CheckpointTrigger;
import dev.loadline.checkpoint.internal.ClaimTrigger;
import dev.loadline.checkpoint.internal.worker.WorkerStatus;
import dev.loadline.processor.internal.projection.FeedPorts;
import dev.loadline.processor.internal.projection.ProjectionStatus;
import dev.loadline.processor.internal.projection.ProjectionWorker;
import dev.loadline.processor.projection.ChangeToken;
import dev.loadline.processor.projection.Projection;
import java.time.Duration;
import java.util.List;
import org.axonframework.messaging.eventhandling.processing.streaming.segmenting.Segment;
import org.axonframework.messaging.eventhandling.processing.streaming.token.TrackingToken;

/** A seat's projection: a real worker with two writers, whose requests come at any time. */
final class SimulatedProjection {

  private static final Duration AN_INSTANT = Duration.ofNanos(1);

  private final World world;
  private final FaultyJournal journal;
  private final SimulatedReplicas replicas;
  private final List<ReplicaWriter> writers;
  private final ProjectionWorker worker;
  private boolean asked;

  SimulatedProjection(SimulationContext around, FeedPorts ports, int segment) {
    world = around.world();
    journal = around.journal();
    replicas = around.replicas();
    writers =
        replicas.of(segment).stream()
            .map(
                replica ->
                    new ReplicaWriter(world, around.stage(), replica, this::checkpointWasAskedFor))
            .toList();
    worker =
        new ProjectionWorker(
            "replicas",
            Projection.of(writers.toArray()),
            new Segment(segment, world.segments - 1),
            ports);
  }

  void step() {
    worker.step();
    asked = false;
  }

  boolean isRunning() {
    return worker.status().state() == WorkerStatus.State.RUNNING;
  }

  long oldestNeeded() {
    return worker.oldestNeeded();
  }

  void release() {
    worker.release();
  }

  /** Whether it shows a fault, or has no segment to show one for. */
  boolean showsItHasStopped() {
    ProjectionStatus status = worker.status();
    return !worker.isOwned()
        || (status.state() == WorkerStatus.State.FAILED && status.fault() != null);
  }

  void requestCheckpoint() {
    ReplicaWriter writer = world.oneOf(writers);
    ChangeToken early = new ChangeToken(0, world.random.nextLong(writer.handled().entries() + 1));
    TrackingToken token = world.oneOf(List.of(TrackingToken.LATEST, writer.handled(), early));
    writer.trigger().ifPresent(trigger -> trigger.requestCheckpoint(token));
    asked = true;
  }

  /** Has the triggers of ended claims ask, which must neither wake a sleeping worker nor store. */
  void requestTooLate() {
    List<CheckpointTrigger> ended = writers.getFirst().endedTriggers();
    if (ended.isEmpty()) {
      return;
    }
    worker.awaitWork(Duration.ZERO);
    if (sleeps()) {
      ended.forEach(trigger -> requestInVain((ClaimTrigger) trigger));
      world.trace.met("a late checkpoint request");
      world.trace.require(
          Promise.TOKENS_MOVE_BY_TRIGGER,
          sleeps(),
          () -> "an ended claim's trigger woke the worker.");
    }
  }

  private void requestInVain(ClaimTrigger ended) {
    TrackingToken before = ended.requested();
    ended.requestCheckpoint();
    world.trace.require(
        Promise.TOKENS_MOVE_BY_TRIGGER,
        ended.requested().equals(before),
        () -> "an ended claim's trigger took a request.");
  }

  private boolean sleeps() {
    return journal.isAwaitedBy(() -> worker.awaitWork(AN_INSTANT));
  }

  /** Unasked, a token may pass only entries that brought the writers no event. */
  private void checkpointWasAskedFor(TrackingToken requested) {
    world.trace.require(
        Promise.TOKENS_MOVE_BY_TRIGGER,
        asked || replicas.storedToken(worker.segment()).covers(writers.getFirst().handled()),
        () -> "nobody asked this claim's trigger for the checkpoint at " + requested + ".");
  }
}

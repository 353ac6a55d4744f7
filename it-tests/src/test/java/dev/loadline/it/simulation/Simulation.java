package dev.loadline.it.simulation;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.internal.port.CommitResult;
import dev.loadline.processor.internal.read.SegmentView;
import dev.loadline.store.Row;
import dev.loadline.store.Tables;
import dev.loadline.store.internal.query.ViewTables;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * One run: random turns under faults, with the promises checked in and after each, and then turns
 * without faults until all is done. It depends on its seed alone.
 */
final class Simulation implements AutoCloseable {

  private static final int TURNS = 60;
  private static final int MOST_ROUNDS_TO_FINISH = 1000;

  private final World world;
  private final Path folder;
  private final SimulationModel model;
  private final Producer producer;
  private final TurnScheduler stage;
  private final LogTraffic traffic;
  private final FileTraffic deliveries;
  private final SimulatedReplicas replicas;
  private final Invariants invariants;
  private final SimulatedCluster cluster;

  Simulation(long seed, Path folder, ScheduledExecutorService alarms) {
    this.folder = folder;
    world = new World(seed);
    model = new SimulationModel(world.segments, world.trace);
    producer = new Producer(world, model, this::cancel);
    deliveries = new FileTraffic(world, producer, folder);
    stage = new TurnScheduler(world, this::goOnWithout);
    replicas = new SimulatedReplicas(world, stage);
    SimulatedLog log = new SimulatedLog(stage::reach);
    traffic = new LogTraffic(world, producer, model, log);
    Consumer<Outcome> listener = producer::hear;
    invariants =
        new Invariants(
            world,
            model,
            listener.andThen(traffic::hear).andThen(deliveries::hear),
            folder.resolve("scratch"));
    FaultyJournal journal = new FaultyJournal(world, stage);
    Map<Boolean, Dataset> bySchema = new HashMap<>();
    Supplier<Dataset> dataset =
        () ->
            bySchema.computeIfAbsent(
                world.hasNewSchema, first -> SimulatedDataset.dataset(world, stage, log, folder));
    cluster =
        new SimulatedCluster(
            new SimulationContext(
                world, stage, journal, replicas, invariants, dataset, traffic, deliveries, alarms),
            folder);
  }

  SimulationTrace trace() {
    return world.trace;
  }

  /** Ends at the first broken promise, which the trace then names. */
  void run() {
    if (world.hasWatch) {
      deliveries.dropFile();
    }
    cluster.deadNodes().forEach(cluster::start);
    int turnOfTheSchema = world.changesSchema ? world.random.nextInt(TURNS) : -1;
    for (int turn = 0; turn < (world.hasLog ? 2 * TURNS : TURNS) && isSound(); turn++) {
      cluster.deadNodes().stream().filter(node -> world.oneIn(4)).forEach(cluster::start);
      if (turn == turnOfTheSchema) {
        world.trace.met("a new schema");
        cluster.stopAll();
        world.hasNewSchema = true;
        cluster.deadNodes().forEach(cluster::start);
      }
      takeAnyTurn();
    }
    stage.stopFaults();
    world.trace.note("the faults stop");
    cluster.agree();
    for (int round = 0;
        round < MOST_ROUNDS_TO_FINISH && isSound() && !unfinished().isEmpty();
        round++) {
      world.letPass(5_000);
      traffic.unblock();
      cluster.activeSeats().forEach(Simulation::work);
    }
    world.trace.require(
        Promise.PROGRESS, unfinished().isEmpty(), () -> String.join(" ", unfinished()));
  }

  @Override
  public void close() {
    cluster.close();
    invariants.close();
    Disks.wipe(folder);
  }

  /**
   * A node that is down reads the request when it starts, and a living one does so now. With none,
   * nobody can cancel.
   */
  private boolean cancel(StreamPosition position) {
    cluster.livingNodes().stream().limit(1).forEach(node -> node.cancel(position));
    cluster.livingNodes().forEach(SimulatedNode::refresh);
    return !cluster.livingNodes().isEmpty();
  }

  private boolean isSound() {
    return world.trace.breach().isEmpty();
  }

  private void takeAnyTurn() {
    world.letPass(world.oneIn(10) ? 2_000 : world.random.nextInt(100));
    int segment = world.random.nextInt(world.segments);
    int dice = world.random.nextInt(100);
    if (world.hasLog && dice < 10) {
      traffic.takeTurn();
    } else if (dice < 14) {
      IntStream.rangeClosed(0, world.random.nextInt(world.isBusy ? 12 : 3))
          .forEach(each -> producer.send());
    } else if (dice < 15) {
      cluster.handOver(segment);
    } else if (dice < 16) {
      cluster.takeAway(segment);
    } else if (world.hasWatch && dice < 22) {
      deliveries.dropFile();
    } else if (!world.delayedCommits.isEmpty() && world.oneIn(3)) {
      boolean lands = world.delayedCommits.pop().get() instanceof CommitResult.Committed;
      world.trace.met(lands ? "a delayed commit lands" : "a delayed commit is fenced");
      invariants.checkJournal();
    } else if (!cluster.activeSeats().isEmpty()) {
      takeTurn(world.oneOf(cluster.activeSeats()));
    }
  }

  private void takeTurn(SimulatedSegment seat) {
    if (cluster.isZombie(seat) && world.oneIn(seat.fault().isPresent() ? 2 : 12)) {
      cluster.inform(seat);
    } else if (seat.role() == SimulatedSegment.Role.OWNER
        && world.takesSnapshots
        && world.oneIn(6)) {
      seat.takeSnapshot();
    } else if (seat.role() == SimulatedSegment.Role.OWNER
        && world.publishesChanges
        && world.oneIn(3)) {
      if (world.oneIn(2)) {
        seat.follower().requestCheckpoint();
      }
      seat.stepProjection();
    } else {
      seat.step();
    }
  }

  /** While a seat stands still in mid-turn, another node takes its segment and the rest go on. */
  private void goOnWithout(SimulatedSegment paused) {
    Optional<SimulatedSegment> heir =
        paused.role() == SimulatedSegment.Role.OWNER
            ? cluster.takeAway(paused.segment())
            : Optional.empty();
    for (int turns = world.random.nextInt(12); turns > 0 && isSound(); turns--) {
      if (heir.filter(cluster.activeSeats()::contains).isPresent() && world.oneIn(2)) {
        takeTurn(heir.get());
      } else {
        takeAnyTurn();
      }
    }
    world.trace.note(paused + " goes on");
  }

  private static void work(SimulatedSegment seat) {
    seat.step();
    seat.follower().requestCheckpoint();
    seat.stepProjection();
  }

  private List<String> unfinished() {
    List<String> left = new ArrayList<>();
    Optional<Long> end = Optional.of((long) world.commands.end());
    for (SimulatedSegment seat : cluster.activeSeats()) {
      if (!seat.token().equals(end) || seat.fault().isPresent()) {
        left.add(
            "%s is at %s of %s, with the fault %s."
                .formatted(seat, seat.token(), end, seat.fault()));
      }
    }
    for (int segment = 0; segment < world.segments && world.publishesChanges; segment++) {
      Map<String, List<Row>> rows = model.states(segment).getLast();
      if (!replicas.of(segment).stream().allMatch(replica -> replica.matches(rows))) {
        left.add("A replica of segment " + segment + " lacks changes.");
      }
    }
    if (world.hasWatch && left.isEmpty()) {
      List<SegmentView> views =
          cluster.activeSeats().stream().flatMap(seat -> seat.view().stream()).toList();
      deliveries
          .lackingIn(
              views.stream()
                  .<Tables>map(view -> new ViewTables(view.catalog(), view.snapshot()))
                  .toList())
          .forEach(file -> left.add(file + " is not loaded."));
      views.forEach(SegmentView::close);
    }
    if (!traffic.isAllSent()) {
      left.add(
          "The log has records that no command takes: "
              + cluster.activeSeats().stream().flatMap(seat -> seat.logStatus().stream()).toList());
    }
    return left;
  }
}

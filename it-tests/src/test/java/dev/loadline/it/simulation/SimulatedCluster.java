package dev.loadline.it.simulation;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The nodes, and who is meant to own what. It stands in for the consumer group, and is worse than
 * one: a former owner may hear late that it is one, and claim again before it does.
 */
final class SimulatedCluster implements AutoCloseable {

  private final World world;
  private final TurnScheduler stage;
  private final List<SimulatedNode> nodes;
  private final List<SimulatedNode> owners = new ArrayList<>();

  SimulatedCluster(SimulationContext around, Path folder) {
    world = around.world();
    stage = around.stage();
    nodes =
        IntStream.range(0, world.oneOf(List.of(1, 2, 2, 2, 3)))
            .mapToObj(number -> new SimulatedNode(around, folder.resolve("node" + number)))
            .toList();
    IntStream.range(0, world.segments).forEach(segment -> owners.add(world.oneOf(nodes)));
  }

  List<SimulatedNode> deadNodes() {
    return nodes.stream().filter(node -> !node.isAlive()).toList();
  }

  List<SimulatedNode> livingNodes() {
    return nodes.stream().filter(SimulatedNode::isAlive).toList();
  }

  /** The seats that have a role, and can take a turn now. */
  List<SimulatedSegment> activeSeats() {
    return freeSeats().filter(seat -> seat.role() != SimulatedSegment.Role.NONE).toList();
  }

  boolean isZombie(SimulatedSegment seat) {
    return seat.role() == SimulatedSegment.Role.OWNER && !isMeantToOwn(seat);
  }

  void start(SimulatedNode node) {
    node.start();
    node.seats().forEach(this::inform);
  }

  /** Gives the seat the role that it is meant to have. */
  void inform(SimulatedSegment seat) {
    if (seat.node().isAlive()) {
      seat.become(
          isMeantToOwn(seat)
              ? SimulatedSegment.Role.OWNER
              : world.oneIn(3) ? SimulatedSegment.Role.STANDBY : SimulatedSegment.Role.NONE);
    }
  }

  /** Gives the segment to another living node, if there is one. Only that node is told. */
  Optional<SimulatedSegment> takeAway(int segment) {
    List<SimulatedSegment> heirs =
        freeSeats().filter(seat -> seat.segment() == segment && !isMeantToOwn(seat)).toList();
    if (heirs.isEmpty()) {
      return Optional.empty();
    }
    SimulatedSegment heir = world.oneOf(heirs);
    owners.set(segment, heir.node());
    inform(heir);
    return Optional.of(heir);
  }

  /** Moves the segment as a rebalance does: its owner releases it first. */
  void handOver(int segment) {
    List<SimulatedSegment> former =
        activeSeats().stream()
            .filter(seat -> seat.segment() == segment && isMeantToOwn(seat))
            .toList();
    former.forEach(seat -> seat.become(SimulatedSegment.Role.NONE));
    takeAway(segment);
    former.forEach(this::inform);
  }

  /** Leaves each segment with a living owner, and no other. */
  void agree() {
    deadNodes().stream().filter(owners::contains).forEach(this::start);
    activeSeats().stream().filter(this::isZombie).forEach(this::inform);
  }

  @Override
  public void close() {
    stopAll();
  }

  void stopAll() {
    nodes.forEach(SimulatedNode::stop);
  }

  private boolean isMeantToOwn(SimulatedSegment seat) {
    return owners.get(seat.segment()).equals(seat.node());
  }

  private Stream<SimulatedSegment> freeSeats() {
    return nodes.stream()
        .filter(SimulatedNode::isAlive)
        .flatMap(node -> node.seats().stream())
        .filter(seat -> !stage.isInMidTurn(seat));
  }
}

package dev.loadline.processor.simulation;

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
final class Cluster implements AutoCloseable {

  private final World world;
  private final Stage stage;
  private final List<Node> nodes;
  private final List<Node> owners = new ArrayList<>();

  Cluster(Surroundings around, Path folder) {
    world = around.world();
    stage = around.stage();
    nodes =
        IntStream.range(0, world.oneOf(List.of(1, 2, 2, 2, 3)))
            .mapToObj(number -> new Node(around, folder.resolve("node" + number)))
            .toList();
    IntStream.range(0, world.segments).forEach(segment -> owners.add(world.oneOf(nodes)));
  }

  List<Node> deadNodes() {
    return nodes.stream().filter(node -> !node.isAlive()).toList();
  }

  /** The seats that have a role, and can take a turn now. */
  List<Seat> activeSeats() {
    return freeSeats().filter(seat -> seat.role() != Seat.Role.NONE).toList();
  }

  boolean isZombie(Seat seat) {
    return seat.role() == Seat.Role.OWNER && !isMeantToOwn(seat);
  }

  void start(Node node) {
    node.start();
    node.seats().forEach(this::inform);
  }

  /** Gives the seat the role that it is meant to have. */
  void inform(Seat seat) {
    if (seat.node().isAlive()) {
      seat.become(
          isMeantToOwn(seat)
              ? Seat.Role.OWNER
              : world.oneIn(3) ? Seat.Role.STANDBY : Seat.Role.NONE);
    }
  }

  /** Gives the segment to another living node, if there is one. Only that node is told. */
  Optional<Seat> takeAway(int segment) {
    List<Seat> heirs =
        freeSeats().filter(seat -> seat.segment() == segment && !isMeantToOwn(seat)).toList();
    if (heirs.isEmpty()) {
      return Optional.empty();
    }
    Seat heir = world.oneOf(heirs);
    owners.set(segment, heir.node());
    inform(heir);
    return Optional.of(heir);
  }

  /** Moves the segment as a rebalance does: its owner releases it first. */
  void handOver(int segment) {
    List<Seat> former =
        activeSeats().stream()
            .filter(seat -> seat.segment() == segment && isMeantToOwn(seat))
            .toList();
    former.forEach(seat -> seat.become(Seat.Role.NONE));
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
    nodes.forEach(Node::stop);
  }

  private boolean isMeantToOwn(Seat seat) {
    return owners.get(seat.segment()).equals(seat.node());
  }

  private Stream<Seat> freeSeats() {
    return nodes.stream()
        .filter(Node::isAlive)
        .flatMap(node -> node.seats().stream())
        .filter(seat -> !stage.isInMidTurn(seat));
  }
}

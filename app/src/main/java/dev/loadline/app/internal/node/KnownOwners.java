package dev.loadline.app.internal.node;

import dev.loadline.processor.internal.sharing.Member;
import dev.loadline.processor.internal.sharing.Peer;
import dev.loadline.processor.internal.sharing.Placement;
import dev.loadline.processor.internal.sharing.Seat;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Owners by the last placement, except that the node knows its own address best. */
final class KnownOwners implements Owners {
  private static final Placement UNKNOWN = new Placement(List.of(), List.of());
  private static final Seat VACANT = new Seat(null, null, false, List.of());

  private volatile Peer self;
  private volatile Placement placement = UNKNOWN;

  KnownOwners(Peer self) {
    this.self = self;
  }

  void advertise(URI url) {
    self = new Peer(self.id(), self.name(), url);
  }

  void learn(Placement agreed) {
    placement = agreed;
  }

  void forget() {
    placement = UNKNOWN;
  }

  Seat seat(int segment) {
    return seat(placement, segment);
  }

  @Override
  public Peer self() {
    return self;
  }

  @Override
  public List<Peer> nodes() {
    return placement.members().stream().map(this::peer).toList();
  }

  @Override
  public boolean isAlone() {
    return placement.members().size() <= 1;
  }

  @Override
  public Optional<Peer> owner(int segment) {
    Placement now = placement;
    return now.member(seat(now, segment).owner()).map(this::peer);
  }

  @Override
  public List<Peer> standbys(int segment) {
    Placement now = placement;
    Seat seat = seat(now, segment);
    return Stream.<@Nullable String>concat(Stream.ofNullable(seat.heir()), seat.standbys().stream())
        .filter(id -> !Objects.equals(id, seat.owner()))
        .flatMap(id -> now.member(id).stream())
        .map(this::peer)
        .toList();
  }

  private static Seat seat(Placement placement, int segment) {
    return segment < placement.seats().size() ? placement.seats().get(segment) : VACANT;
  }

  private Peer peer(Member member) {
    return member.id().equals(self.id()) ? self : member.peer();
  }
}

package dev.loadline.processor.internal.sharing;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where the segments are in one generation of the group.
 *
 * @param members the nodes that share the segments, as they described themselves
 * @param seats one for each segment
 */
public record Placement(List<Member> members, List<Seat> seats) {

  public Placement {
    members = List.copyOf(members);
    seats = List.copyOf(seats);
  }

  /** Decides from the members' words alone, whatever their order. There must be one. */
  public static Placement among(List<Member> members) {
    return new Placer(members).place();
  }

  /** Empty for a node that was refused, since it declares another number of segments. */
  public Optional<Member> member(@Nullable String id) {
    return members.stream().filter(member -> member.id().equals(id)).findFirst();
  }

  /** The segments that the node is to run. */
  public List<Integer> runBy(String node) {
    return IntStream.range(0, seats.size())
        .filter(segment -> seats.get(segment).roleOf(node) == Role.OWNER)
        .boxed()
        .toList();
  }

  /** Whether the others need to hear what a member now has to say, and so it must join again. */
  public boolean isOutdatedBy(Member now) {
    Member then = member(now.id()).orElse(null);
    boolean fits = now.holds().size() == seats.size();
    if (then == null || !fits) {
      // A restarted node is handed the placement that was made for its earlier self.
      return fits || then != null;
    }
    if (members.size() == 1) {
      return then.isLeaving() && !now.isLeaving();
    }
    return !then.peer().equals(now.peer())
        || then.willingness() != now.willingness()
        || then.standbys() != now.standbys()
        || IntStream.range(0, seats.size()).anyMatch(segment -> awaitsWordOf(now, segment));
  }

  private boolean awaitsWordOf(Member now, int segment) {
    Seat seat = seats.get(segment);
    if (now.id().equals(seat.owner())) {
      return now.hold(segment) != Hold.CLAIMED
          && members.stream().anyMatch(other -> other.isReady() && !other.id().equals(now.id()));
    }
    return now.id().equals(seat.heir()) && !seat.yielding() && now.hold(segment).isWarm();
  }
}

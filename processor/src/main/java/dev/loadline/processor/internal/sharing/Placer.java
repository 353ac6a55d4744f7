package dev.loadline.processor.internal.sharing;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Makes one placement. A segment stays where it runs, a free one goes to its best copy, and then as
 * few as possible move to even the shares out.
 */
final class Placer {
  private record Move(int segment, Member from, Member to) {}

  private final int segments;
  private final List<Member> members;

  /** Who has each segment now, and who is to have it in the end. */
  private final Map<Integer, Member> owners = new HashMap<>();

  private final Map<Integer, Member> targets = new HashMap<>();

  /** Those that were there first decide how many segments there are. */
  Placer(List<Member> all) {
    List<Member> sorted = all.stream().sorted(comparing(Member::id)).toList();
    segments = Collections.max(sorted, comparingInt(Member::generation)).holds().size();
    members = sorted.stream().filter(member -> member.holds().size() == segments).toList();
  }

  Placement place() {
    allSegments().forEach(this::keep);
    allSegments().filter(segment -> !targets.containsKey(segment)).forEach(this::adopt);
    for (Optional<Move> move = nextMove(); move.isPresent(); move = nextMove()) {
      targets.put(move.get().segment(), move.get().to());
    }
    StandbyChoice standbys = new StandbyChoice(members, segments);
    List<Seat> seats = new ArrayList<>();
    for (int segment = 0; segment < segments; segment++) {
      Member target = targets.get(segment);
      seats.add(seat(segment, target == null ? List.of() : standbys.choose(segment, target)));
    }
    return new Placement(members, seats);
  }

  /** Of two that believe they run a segment, the one with the older news has been fenced. */
  private void keep(int segment) {
    members.stream()
        .filter(member -> member.hold(segment) == Hold.CLAIMED)
        .max(comparingInt(Member::generation))
        .ifPresent(
            holder -> {
              owners.put(segment, holder);
              if (!holder.isLeaving()) {
                targets.put(segment, holder);
              }
            });
  }

  /** A node that is behind gets it only for want of another, and then shows why it cannot run. */
  private void adopt(int segment) {
    members.stream()
        .filter(member -> !member.isLeaving())
        .min(
            comparing(Member::willingness)
                .thenComparing(member -> member.hold(segment))
                .thenComparingInt(this::share))
        .ifPresent(
            best -> {
              targets.put(segment, best);
              if (best.hold(segment).isWarm()) {
                owners.putIfAbsent(segment, best);
              }
            });
  }

  /** From the fullest node to the emptiest, and rather a free segment than one that runs. */
  private Optional<Move> nextMove() {
    Comparator<Move> best =
        Comparator.<Move>comparingInt(move -> share(move.to()) - share(move.from()))
            .thenComparing(move -> move.from().hold(move.segment()) == Hold.CLAIMED)
            .thenComparing(move -> move.to().hold(move.segment()))
            .thenComparing(move -> move.from().hold(move.segment()), Comparator.reverseOrder());
    return allSegments()
        .boxed()
        .flatMap(
            segment ->
                Optional.ofNullable(targets.get(segment)).stream()
                    .flatMap(from -> members.stream().map(to -> new Move(segment, from, to))))
        .filter(move -> move.to().isReady() && share(move.from()) - share(move.to()) > 1)
        .min(best);
  }

  private Seat seat(int segment, List<String> standbys) {
    Member target = targets.get(segment);
    Member owner = owners.getOrDefault(segment, target);
    if (owner == null || target == null) {
      return new Seat(owner == null ? null : owner.id(), null, true, standbys);
    }
    boolean warm = target.hold(segment).isWarm();
    if (owner.equals(target) || (warm && owner.hold(segment) != Hold.CLAIMED)) {
      return new Seat(target.id(), null, false, standbys);
    }
    return new Seat(owner.id(), target.id(), warm || owner.isLeaving(), standbys);
  }

  private int share(Member member) {
    return (int) targets.values().stream().filter(t -> t.id().equals(member.id())).count();
  }

  private IntStream allSegments() {
    return IntStream.range(0, segments);
  }
}

package dev.loadline.app.internal.reads;

import dev.loadline.app.internal.node.runtime.Deadline;
import dev.loadline.app.internal.node.runtime.Owners;
import dev.loadline.app.internal.protocol.Freshness;
import dev.loadline.app.internal.protocol.WaitSyntax;
import dev.loadline.processor.internal.cluster.Peer;
import dev.loadline.processor.internal.read.SegmentCopy;
import dev.loadline.processor.internal.read.SegmentUnavailableException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One read's search for a copy of each segment. It asks Kafka for the journal's ends once. */
final class CopySearch {

  /** Even a read that will not wait for a segment has to give Kafka time to answer. */
  private static final Duration LEAST_WAIT_FOR_KAFKA = Duration.ofSeconds(5);

  /** Where a node's reads look. */
  record Places(
      Owners owners,
      OwnCopies own,
      Peers peers,
      Supplier<CompletableFuture<List<Long>>> journalEnds) {}

  private final Places places;
  private final Freshness freshness;
  private final Duration patience;
  private @Nullable CompletableFuture<List<Long>> ends;

  CopySearch(Places places, Freshness freshness, Duration patience) {
    this.places = places;
    this.freshness = freshness;
    this.patience = patience;
  }

  /** Tries until its patience ends, each time with the owners as they are then known. */
  SegmentCopy open(int segment) {
    Deadline deadline = Deadline.after(patience);
    while (true) {
      try {
        return attempt(segment, deadline);
      } catch (SegmentMiss miss) {
        if (miss.isLasting()) {
          throw new SegmentUnavailableException(segment, miss.why() + ".");
        }
        if (!deadline.pause()) {
          throw new SegmentUnavailableException(
              segment,
              "%s, after %s. See loadline status."
                  .formatted(miss.why(), WaitSyntax.format(patience)));
        }
      }
    }
  }

  private SegmentCopy attempt(int segment, Deadline deadline) {
    return switch (freshness) {
      case Freshness.Current() -> current(segment, deadline);
      case Freshness.After(var token) -> {
        try {
          yield hereOrAtOwner(segment, new ReadRequirement.Token(token));
        } catch (SegmentMiss behind) {
          // A segment that the command did not concern is in no hurry to store its token.
          yield current(segment, deadline);
        }
      }
      case Freshness.Stale() -> anywhere(segment);
    };
  }

  private SegmentCopy current(int segment, Deadline deadline) {
    return hereOrAtOwner(segment, new ReadRequirement.JournalEnd(ends(deadline).get(segment)));
  }

  private SegmentCopy anywhere(int segment) {
    ReadRequirement requirement = new ReadRequirement.Nothing();
    try {
      return hereOrAtOwner(segment, requirement);
    } catch (SegmentMiss atOwner) {
      for (Peer standby : places.owners.standbys(segment)) {
        try {
          return at(standby, segment, requirement);
        } catch (SegmentMiss atStandby) {
          // The owner's reason says more.
        }
      }
      throw atOwner;
    }
  }

  private SegmentCopy hereOrAtOwner(int segment, ReadRequirement requirement) {
    Optional<? extends SegmentCopy> here = places.own.atHand(segment, requirement);
    return here.isPresent()
        ? here.get()
        : at(places.owners.owner(segment).orElseThrow(SegmentMiss::noOwner), segment, requirement);
  }

  private SegmentCopy at(Peer node, int segment, ReadRequirement requirement) {
    return node.id().equals(places.owners.self().id())
        ? places.own.open(segment, requirement)
        : PeerSnapshot.open(places.peers, node, segment, requirement);
  }

  private List<Long> ends(Deadline deadline) {
    if (ends == null || ends.isCompletedExceptionally()) {
      ends = places.journalEnds.get();
      Deadline.after(LEAST_WAIT_FOR_KAFKA).await(ends);
    }
    deadline.await(ends);
    if (ends.state() != Future.State.SUCCESS) {
      throw SegmentMiss.forNow(
          "Kafka does not say where the journal ends, which a current read must know"
              + (ends.isDone() ? " (" + ends.exceptionNow().getMessage() + ")" : ""));
    }
    return ends.resultNow();
  }
}

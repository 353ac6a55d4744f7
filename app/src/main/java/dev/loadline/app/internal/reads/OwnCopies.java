package dev.loadline.app.internal.reads;

import dev.loadline.app.internal.node.runtime.Deadline;
import dev.loadline.app.internal.node.runtime.Owners;
import dev.loadline.processor.internal.journal.fold.FoldPosition;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.processor.internal.read.SegmentView;
import dev.loadline.processor.internal.segment.Loader;
import dev.loadline.processor.internal.segment.LoaderPorts;
import dev.loadline.store.internal.StoreException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;

/**
 * This node's stores, as owner or standby. What a store has folded in decides whether it serves a
 * read, and never what the node believes about its claim: a thawed node's belief is out of date.
 */
public final class OwnCopies {

  /** How long one attempt waits for an owner's commit. Then the asker looks for the owner anew. */
  static final Duration ATTEMPT = Duration.ofSeconds(1);

  /** A small commit is folded in within this, which spares a read of the journal. */
  private static final Duration QUICK_COMMIT = Duration.ofMillis(200);

  private static final Duration GLANCE = Duration.ofMillis(2);

  private final Loader loader;
  private final IntFunction<Optional<SegmentView>> standbys;
  private final Owners owners;
  private final AbortedTails tails;

  OwnCopies(
      Loader loader,
      IntFunction<Optional<SegmentView>> standbys,
      Owners owners,
      LoaderPorts ports) {
    this.loader = loader;
    this.standbys = standbys;
    this.owners = owners;
    tails = new AbortedTails(ports.journal(), ports.tasks());
  }

  /** A snapshot that meets the need, if there is one right now. */
  Optional<SegmentView> atHand(int segment, ReadRequirement requirement) {
    SegmentView view = loader.peek(segment).or(() -> standbys.apply(segment)).orElse(null);
    if (view == null
        || foldedIn(view).filter(store -> meets(segment, store, requirement)).isPresent()) {
      return Optional.ofNullable(view);
    }
    view.close();
    return Optional.empty();
  }

  /**
   * A snapshot that meets the need. An owner takes a moment to reach the journal's end.
   *
   * @throws SegmentMiss if there is none
   */
  public SegmentView open(int segment, ReadRequirement requirement) {
    Optional<SegmentView> view = atHand(segment, requirement);
    if (view.isEmpty()
        && requirement instanceof ReadRequirement.JournalEnd end
        && owners.isMine(segment)) {
      view = await(segment, end, Deadline.after(QUICK_COMMIT)).or(() -> pastAborted(segment, end));
    }
    return view.orElseThrow(() -> SegmentMiss.forNow(whyNot(segment)));
  }

  private Optional<SegmentView> await(int segment, ReadRequirement requirement, Deadline deadline) {
    Optional<SegmentView> view = Optional.empty();
    while (view.isEmpty() && !deadline.remaining().isZero()) {
      LockSupport.parkNanos(GLANCE.toNanos());
      view = atHand(segment, requirement);
    }
    return view;
  }

  private Optional<SegmentView> pastAborted(int segment, ReadRequirement.JournalEnd end) {
    // While the owner commits or recovers, its store is about to move anyway.
    if (!loader.isAtRest(segment)) {
      return await(segment, end, Deadline.after(ATTEMPT));
    }
    Optional<FoldPosition> store;
    try (SegmentView view = loader.peek(segment).orElse(null)) {
      store = view == null ? Optional.empty() : foldedIn(view);
    }
    store.ifPresent(
        now -> tails.look(segment, now.place().offset(), end.offset(), Deadline.after(ATTEMPT)));
    return atHand(segment, end);
  }

  private boolean meets(int segment, FoldPosition store, ReadRequirement requirement) {
    return requirement.isMetBy(store)
        || (requirement instanceof ReadRequirement.JournalEnd(long end)
            && tails.isKnown(segment, store.place().offset(), end));
  }

  /** Empty too if the store has just been closed. */
  private static Optional<FoldPosition> foldedIn(SegmentView view) {
    try {
      return SegmentStore.foldedIn(view.snapshot());
    } catch (StoreException e) {
      return Optional.empty();
    }
  }

  private String whyNot(int segment) {
    String node = owners.self().name();
    if (!owners.isMine(segment)) {
      return "the node %s has no copy of it that is new enough".formatted(node);
    }
    return "its owner, %s, is still committing or recovering, has stopped, or has been replaced"
        .formatted(node);
  }
}

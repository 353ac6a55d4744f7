package dev.loadline.processor.internal.segment;

import dev.loadline.processor.internal.journal.Staleness;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.processor.internal.read.SegmentUnavailableException;
import dev.loadline.processor.internal.read.SegmentView;
import dev.loadline.store.internal.StoreException;
import dev.loadline.store.internal.codec.Catalog;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Lets readers at a segment's store only when it holds every published outcome's rows. It is shut
 * from before a commit reaches the journal until the store has it, which after a failure is in the
 * next claim. A reader waits only for the commit that was under way when it came.
 */
final class ReadGate {

  /** Within a claim staleness only shrinks, so it is safe beside a later snapshot. */
  private record Serving(SegmentStore store, Catalog catalog, Staleness staleness) {
    SegmentView view() {
      return new SegmentView(store.snapshot(), catalog, staleness);
    }
  }

  private final int segment;
  private volatile CompletableFuture<Serving> serving = new CompletableFuture<>();
  private volatile @Nullable Serving last;

  ReadGate(int segment) {
    this.segment = segment;
  }

  /** One thread at a time opens and shuts the gate: the one that claims or commits. */
  void open(SegmentStore store, Catalog catalog) {
    Serving now = new Serving(store, catalog, store.schema().staleness());
    last = now;
    serving.complete(now);
  }

  void shut() {
    if (isOpen()) {
      serving = new CompletableFuture<>();
    }
  }

  /** Turns away those who wait, and all who come later. */
  void shutForGood() {
    shut();
    serving.completeExceptionally(new IllegalStateException("the node has stopped."));
  }

  boolean isOpen() {
    return serving.state() == Future.State.SUCCESS;
  }

  /** As of the last commit here. */
  Staleness staleness() {
    Serving now = last;
    return now == null ? Staleness.NONE : now.staleness;
  }

  /** The store as it is, without the commit under way. Empty unless a claim has it open. */
  Optional<SegmentView> peek() {
    try {
      return Optional.ofNullable(last).map(Serving::view);
    } catch (StoreException closed) {
      return Optional.empty();
    }
  }

  SegmentView enter(Duration patience) {
    try {
      return serving.get(patience.toMillis(), TimeUnit.MILLISECONDS).view();
    } catch (TimeoutException e) {
      throw new SegmentUnavailableException(
          segment,
          "it is still committing or recovering, or has stopped, after %s ms. See loadline status."
              .formatted(patience.toMillis()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SegmentUnavailableException(segment, "the wait for it was interrupted.");
    } catch (ExecutionException e) {
      throw new SegmentUnavailableException(segment, "the node has stopped.");
    } catch (StoreException e) {
      throw new SegmentUnavailableException(segment, String.valueOf(e.getMessage()));
    }
  }
}

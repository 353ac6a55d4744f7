package dev.loadline.app.internal.reads;

import dev.loadline.app.internal.node.NodeSettings;
import dev.loadline.app.internal.node.Workings;
import dev.loadline.app.internal.protocol.Freshness;
import dev.loadline.processor.internal.loader.Loader;
import dev.loadline.processor.internal.loader.Reading;
import dev.loadline.processor.internal.loader.SegmentView;
import dev.loadline.processor.internal.read.SegmentCopy;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;

/** A node's reads of the whole dataset, and its part in those of other nodes. Thread-safe. */
public final class Reads implements AutoCloseable {

  private final Loader loader;
  private final boolean embeddedBroker;
  private final CopySearch.Places places;
  private final HeldSnapshots held;
  private final Future<?> sweep;

  public Reads(Workings workings, IntFunction<Optional<SegmentView>> standbys) {
    loader = workings.loader();
    embeddedBroker = workings.settings().broker() instanceof NodeSettings.Embedded;
    places =
        new CopySearch.Places(
            workings.owners(),
            new OwnCopies(loader, standbys, workings.owners(), workings.ports()),
            new Peers(workings.ports().journal().identity()),
            workings.kafka().journalEnds()::now);
    held = new HeldSnapshots(workings.ports().clock());
    sweep =
        workings.ports().alarms().scheduleWithFixedDelay(held::releaseIdle, 1, 1, TimeUnit.MINUTES);
  }

  /** Starts a read, which waits up to its patience for each segment that it needs. */
  public Reading read(Freshness freshness, Duration patience) {
    if (embeddedBroker && places.owners().isAlone()) {
      return loader.read(segment -> alone(segment, freshness, patience));
    }
    return loader.read(new CopySearch(places, freshness, patience)::open);
  }

  public Peers peers() {
    return places.peers();
  }

  public OwnCopies own() {
    return places.own();
  }

  public HeldSnapshots held() {
    return held;
  }

  /** The snapshots that are still held end with their stores. */
  @Override
  public void close() {
    sweep.cancel(false);
    places.peers().close();
  }

  /** Nobody else writes the journal, so a store that is not committing is at its end. */
  private SegmentCopy alone(int segment, Freshness freshness, Duration patience) {
    Optional<? extends SegmentCopy> withoutWaiting =
        switch (freshness) {
          case Freshness.Current() -> Optional.empty();
          case Freshness.After(var token) -> own().atHand(segment, new Need.Token(token));
          case Freshness.Stale() -> own().atHand(segment, new Need.Nothing());
        };
    return withoutWaiting.isPresent() ? withoutWaiting.get() : loader.view(segment, patience);
  }
}

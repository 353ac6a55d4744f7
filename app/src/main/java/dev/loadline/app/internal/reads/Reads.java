package dev.loadline.app.internal.reads;

import dev.loadline.app.internal.node.runtime.NodeSettings;
import dev.loadline.app.internal.node.runtime.ServiceContext;
import dev.loadline.app.internal.protocol.Freshness;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.past.PastReads;
import dev.loadline.processor.internal.read.Reading;
import dev.loadline.processor.internal.read.SegmentCopy;
import dev.loadline.processor.internal.read.SegmentView;
import dev.loadline.processor.internal.segment.Loader;
import dev.loadline.sql.internal.query.SqlSummarizer;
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
  private final PastReads past;
  private final Future<?> sweep;

  public Reads(ServiceContext serviceContext, IntFunction<Optional<SegmentView>> standbys) {
    loader = serviceContext.loader();
    embeddedBroker = serviceContext.settings().broker() instanceof NodeSettings.Embedded;
    places =
        new CopySearch.Places(
            serviceContext.owners(),
            new OwnCopies(loader, standbys, serviceContext.owners(), serviceContext.ports()),
            new Peers(serviceContext.ports().journal().identity()),
            serviceContext.kafka().journalEnds()::now);
    held =
        new HeldSnapshots(
            serviceContext.ports().clock(), new SqlSummarizer(loader.queryResources()));
    past = new PastReads(Definition.of(serviceContext.settings().dataset()), loader.stores());
    sweep =
        serviceContext
            .ports()
            .alarms()
            .scheduleWithFixedDelay(held::releaseIdle, 1, 1, TimeUnit.MINUTES);
  }

  /** Starts a read, which waits up to its patience for each segment that it needs. */
  public Reading read(Freshness freshness, Duration patience) {
    if (embeddedBroker && places.owners().isAlone()) {
      return loader.read(segment -> alone(segment, freshness, patience), patience);
    }
    return loader.read(new CopySearch(places, freshness, patience)::open, patience);
  }

  public PastReads past() {
    return past;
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
    past.close();
  }

  /** Nobody else writes the journal, so a store that is not committing is at its end. */
  private SegmentCopy alone(int segment, Freshness freshness, Duration patience) {
    Optional<? extends SegmentCopy> withoutWaiting =
        switch (freshness) {
          case Freshness.Current() -> Optional.empty();
          case Freshness.After(var token) ->
              own().atHand(segment, new ReadRequirement.Token(token));
          case Freshness.Stale() -> own().atHand(segment, new ReadRequirement.Nothing());
        };
    return withoutWaiting.isPresent() ? withoutWaiting.get() : loader.view(segment, patience);
  }
}

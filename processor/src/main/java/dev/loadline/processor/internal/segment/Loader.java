package dev.loadline.processor.internal.segment;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.checkpoint.internal.worker.HandlerComponent;
import dev.loadline.checkpoint.internal.worker.SegmentWorker;
import dev.loadline.checkpoint.internal.worker.WorkerContext;
import dev.loadline.checkpoint.internal.worker.WorkerSettings;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.DatasetException;
import dev.loadline.processor.internal.cluster.version.CancelRequest;
import dev.loadline.processor.internal.cluster.version.DatasetVersionCheck;
import dev.loadline.processor.internal.cluster.version.RollbackPolicy;
import dev.loadline.processor.internal.command.routing.CommandLimits;
import dev.loadline.processor.internal.command.routing.Router;
import dev.loadline.processor.internal.command.routing.SharedCommands;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.dataset.builtin.TriggerMemory;
import dev.loadline.processor.internal.dataset.plan.Plans;
import dev.loadline.processor.internal.follow.OffsetState;
import dev.loadline.processor.internal.history.recovery.SegmentStores;
import dev.loadline.processor.internal.ingest.InlineHeaders;
import dev.loadline.processor.internal.journal.Schema;
import dev.loadline.processor.internal.journal.SchemaDifference;
import dev.loadline.processor.internal.journal.Staleness;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.processor.internal.operation.Cancellation;
import dev.loadline.processor.internal.operation.SegmentActivity;
import dev.loadline.processor.internal.operation.SegmentContext;
import dev.loadline.processor.internal.read.Reading;
import dev.loadline.processor.internal.read.SegmentCopy;
import dev.loadline.processor.internal.read.SegmentView;
import dev.loadline.processor.internal.vote.Votes;
import dev.loadline.processor.internal.watch.WatchState;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.parallel.QueryResources;
import dev.loadline.store.internal.parallel.WorkerPool;
import dev.loadline.store.internal.rocks.Snapshot;
import dev.loadline.store.internal.rocks.StoreLimits;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.axonframework.messaging.eventhandling.processing.streaming.segmenting.Segment;

/** A dataset's segments on one node: a worker for each, and reads across them. */
public final class Loader implements AutoCloseable {

  /** What the node has for one segment, whether or not it holds the claim. */
  private record Lane(SegmentWorker worker, ReadGate gate) {}

  private final Definition dataset;
  private final LoaderPorts ports;
  private final SegmentStores stores;
  private final Router router;
  private final ClaimContext shared;
  private final DatasetVersionCheck versionCheck;
  private final List<SegmentActivity> activities;
  private final List<Lane> lanes = new ArrayList<>();
  private volatile Catalog catalog;

  private Loader(Definition dataset, LoaderPorts ports, Path dataDir, StoreLimits limits) {
    this.dataset = dataset;
    this.ports = ports;
    router = new Router(dataset);
    SharedCommands commands =
        new SharedCommands(
            ports.commands(), router, CommandLimits.forHeap(Runtime.getRuntime().maxMemory()));
    activities = Stream.generate(SegmentActivity::new).limit(dataset.segments()).toList();
    versionCheck = new DatasetVersionCheck(dataset, ports.journal().schemas(), this::obey);
    Votes votes =
        dataset.segments() == 1
            ? null
            : new Votes(
                ports.journal().votes(),
                dataset.segments(),
                ports.commands().identity().streamId());
    shared = new ClaimContext(ports, commands, versionCheck, votes);
    catalog = Schema.NONE.evolveTo(dataset).catalog();
    stores = new SegmentStores(dataset, ports.journal(), dataDir, limits, ports.tasks());
  }

  /**
   * Prepares the workers, which claim nothing until they are stepped.
   *
   * @param skip the commands that an operator wants failed instead of run
   * @throws DatasetException if the dataset would lose or misread what is stored here
   */
  public static Loader open(
      Dataset dataset, LoaderPorts ports, Path dataDir, Set<StreamPosition> skip) {
    StoreLimits limits = StoreLimits.forHeap(Runtime.getRuntime().maxMemory());
    return open(dataset, ports, dataDir, skip, limits, RollbackPolicy.AFTER_AN_EDIT);
  }

  /** As the other {@code open}, with the caller's own limits, and its own leave to go back. */
  public static Loader open(
      Dataset dataset,
      LoaderPorts ports,
      Path dataDir,
      Set<StreamPosition> skip,
      StoreLimits limits,
      RollbackPolicy goBack) {
    Loader loader = new Loader(Definition.of(dataset), ports, dataDir, limits);
    try {
      loader.versionCheck.refresh();
      loader.router.segments().forEach(each -> loader.requireFitsStore(each.getSegmentId()));
      loader.versionCheck.declare(dataDir, goBack);
    } catch (RuntimeException e) {
      loader.close();
      throw e;
    }
    loader.router.segments().forEach(segment -> loader.addLane(segment, Set.copyOf(skip)));
    return loader;
  }

  /** Whether this node's dataset is the newest. */
  public DatasetVersionCheck versionCheck() {
    return versionCheck;
  }

  /** One for each segment, in order. */
  public List<SegmentWorker> workers() {
    return lanes.stream().map(Lane::worker).toList();
  }

  public SegmentStores stores() {
    return stores;
  }

  /** Whether this node holds the segment's claim, and has recovered it. */
  public boolean owns(int segment) {
    return lanes.get(segment).worker.owns();
  }

  /** This node's store of the segment, once it holds every published outcome's rows. */
  public SegmentView view(int segment, Duration patience) {
    return lanes.get(segment).gate.enter(patience);
  }

  /** The claim's store of the segment as it is now, which may be behind. It never waits. */
  public Optional<SegmentView> peek(int segment) {
    return lanes.get(segment).gate.peek();
  }

  /** Whether the segment has a claim here that is not in the middle of a commit with answers. */
  public boolean isAtRest(int segment) {
    return lanes.get(segment).gate.isOpen();
  }

  /** What the segment is busy with, if anything. It never waits. */
  public Optional<SegmentActivity.Progress> progress(int segment) {
    return activities.get(segment).progress();
  }

  /** Of the command that the segment is running, if any. It never waits. */
  public Optional<SegmentActivity.Start> started(int segment) {
    return activities.get(segment).start();
  }

  /** See {@link SegmentActivity#readTo}. It never waits. */
  public Optional<StreamToken> readTo(int segment) {
    return activities.get(segment).readTo();
  }

  /**
   * Has the segments fail the command unless they have run it, on whichever node, and after any
   * restart. This node acts at once, and each other at its next {@link
   * DatasetVersionCheck#refresh}.
   */
  public void cancel(StreamPosition position, Set<Integer> segments) {
    versionCheck.publish(
        new CancelRequest(position, ports.commands().identity().streamId(), segments));
  }

  public Cancellation cancellation(int segment) {
    return activities.get(segment).cancellation();
  }

  /** Which of the segment's triggers are out of date; none unless it runs here. It never waits. */
  public Staleness staleness(int segment) {
    return owns(segment) ? lanes.get(segment).gate.staleness() : Staleness.NONE;
  }

  /** Starts a read that sees the rows of every outcome published so far. */
  public Reading read(Duration patience) {
    return read(segment -> view(segment, patience), patience);
  }

  /** Starts a read on the copies that the function opens, and which the read then closes. */
  public Reading read(IntFunction<SegmentCopy> segments, Duration patience) {
    return new Reading(dataset, catalog, router, segments, patience, queryResources());
  }

  public QueryResources queryResources() {
    return new QueryResources(WorkerPool.of(ports.tasks()), stores::newSpillFile);
  }

  /** Release the workers first. One that is still in a step can commit nothing to its store. */
  @Override
  public synchronized void close() {
    lanes.forEach(lane -> lane.gate.shutForGood());
    stores.close();
    Optional.ofNullable(shared.votes()).ifPresent(Votes::close);
  }

  private void obey(CancelRequest request) {
    if (request.commands().equals(ports.commands().identity().streamId())) {
      IntStream.range(0, dataset.segments())
          .filter(request.segments()::contains)
          .forEach(segment -> cancellation(segment).cancel(request.position()));
    }
  }

  /** A store that lags may be from before edits that the dataset has stopped naming. */
  private void requireFitsStore(int segment) {
    stores.inspect(
        segment,
        store -> {
          try {
            catalog = fitted(store, segment);
          } catch (DatasetException doesNotFit) {
            if (!versionCheck.hasDeclarations() || stores.isCurrent(store, segment)) {
              throw doesNotFit;
            }
          }
        });
  }

  private Catalog fitted(SegmentStore store, int segment) {
    Catalog next = store.schema().evolveTo(dataset).catalog();
    try (Snapshot rows = store.snapshot()) {
      new SchemaDifference(store.schema().catalog(), next).requireFits(rows, segment);
    }
    return next;
  }

  private void addLane(Segment segment, Set<StreamPosition> skip) {
    int id = segment.getSegmentId();
    ReadGate gate = new ReadGate(id);
    CommandRunner answers =
        new CommandRunner(
            new SegmentContext(
                dataset,
                router,
                id,
                ports.clock(),
                ports.tasks(),
                ports.alarms(),
                ports.sources(),
                activities.get(id),
                new InlineHeaders(),
                new OffsetState(new WatchState()),
                TriggerMemory.shareOf(dataset.segments())),
            skip,
            () -> stores.past(id),
            new Plans(dataset));
    SegmentLoader loader =
        new SegmentLoader(
            answers,
            faults -> {
              versionCheck.requireNewest();
              LoaderClaim claim =
                  new LoaderClaim(
                      answers, shared, faults, stores.open(id), gate, stores.folderOf(id));
              catalog = claim.catalog();
              return claim;
            });
    WorkerContext processor =
        new WorkerContext(dataset.name(), loader, loader, List.of(HandlerComponent.of(loader)));
    SegmentWorker worker =
        new SegmentWorker(processor, segment, WorkerSettings.DEFAULTS, ports.clock());
    lanes.add(new Lane(worker, gate));
  }
}

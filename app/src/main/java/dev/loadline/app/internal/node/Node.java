package dev.loadline.app.internal.node;

import dev.loadline.app.internal.broker.BrokerStartException;
import dev.loadline.app.internal.monitor.NodeMeters;
import dev.loadline.app.internal.monitor.OperationMonitor;
import dev.loadline.app.internal.node.runtime.NodeSettings;
import dev.loadline.app.internal.node.runtime.NodeThreads;
import dev.loadline.app.internal.node.runtime.Owners;
import dev.loadline.app.internal.node.runtime.Service;
import dev.loadline.app.internal.node.runtime.ServiceContext;
import dev.loadline.app.internal.query.QueryService;
import dev.loadline.app.internal.reads.Reads;
import dev.loadline.app.internal.watch.Watches;
import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.checkpoint.internal.worker.WorkerStatus;
import dev.loadline.connectors.internal.kafka.KafkaClock;
import dev.loadline.connectors.internal.kafka.KafkaDataset;
import dev.loadline.connectors.internal.kafka.KafkaFaultException;
import dev.loadline.connectors.internal.kafka.KafkaSetupException;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.DatasetException;
import dev.loadline.processor.internal.command.routing.Router;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.history.maintenance.GuardedClock;
import dev.loadline.processor.internal.history.recovery.SegmentStores;
import dev.loadline.processor.internal.journal.Staleness;
import dev.loadline.processor.internal.operation.SegmentActivity.Progress;
import dev.loadline.processor.internal.operation.SegmentActivity.Start;
import dev.loadline.processor.internal.segment.Loader;
import dev.loadline.processor.internal.segment.LoaderPorts;
import java.net.URI;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a dataset's segments, or its share of them. Thread-safe. */
public final class Node implements AutoCloseable {

  private final NodeSettings settings;
  private final OpenResources parts;
  private final NodeThreads threads;
  private final CompletableFuture<String> death = new CompletableFuture<>();
  private final Map<String, String> client;
  private final KafkaDataset kafka;
  private final Loader loader;
  private final NodeSegments segments;
  private final CommandIndex index;
  private final Lags lags;
  private final Reads reads;
  private final QueryService queries;
  private final ProjectionService projections;
  private final SnapshotService snapshots;
  private final Watches watches;
  private final NodeMeters meters;
  private final ReplicationMonitor replication;
  private final List<Service> services = new ArrayList<>();
  private final Submissions submissions;
  private final GuardedClock clock = new GuardedClock(InstantSource.system(), System::nanoTime);
  private final ClockMonitor clockMonitor;
  private volatile boolean stopping;

  private Node(NodeSettings settings, OpenResources parts, NodeThreads threads) {
    this.settings = settings;
    this.parts = parts;
    this.threads = threads;
    Dataset dataset = settings.dataset();
    NodeBase base = NodeBase.open(settings, parts);
    DataFolder folder = base.folder();
    ExecutorService tasks = base.tasks();
    ScheduledExecutorService alarms = base.alarms();
    client = base.client();
    kafka = base.kafka();
    submissions = new Submissions(kafka.sender());
    meters = parts.add("metrics", new NodeMeters(dataset.name(), folder.path()));
    var commands = kafka.commandsAccepting(settings.options().newCommands());
    Optional<KafkaClock> otherClock =
        Optional.of(kafka.clock())
            .filter(any -> settings.broker() instanceof NodeSettings.External);
    clockMonitor =
        parts.add("clock", new ClockMonitor(clock, otherClock, alarms, meters.registry()));
    var ports =
        new LoaderPorts(commands, kafka.journal(), clock, tasks, alarms)
            .withSources(
                kafka.sources(
                    Definition.of(dataset).logTopics(),
                    settings.broker() instanceof NodeSettings.Embedded))
            .withMonitor(new OperationMonitor(meters.registry()));
    loader = parts.add("store", LoaderStart.open(settings, ports, folder.path()));
    segments = parts.add("segments", new NodeSegments(settings, folder, kafka, loader, clock));
    index = new CommandIndex(kafka.commandScan(), new Router(Definition.of(dataset)));
    lags = new Lags(kafka.commandScan(), loader);
    meters.showStores(loader.stores()::figures);
    meters.showSegments(dataset.segments(), segments::statuses, lags::of);
    meters.showRunningTimes(dataset.segments(), loader::started, ports.clock());
    meters.showStaleTriggers(dataset.segments(), loader::staleness);
    meters.showReadiness(() -> troubles().isEmpty());
    start("standing", new DatasetVersionService(loader.versionCheck()));
    ServiceContext serviceContext =
        new ServiceContext(settings, kafka, ports, loader, segments.owners(), meters.registry());
    replication = new ReplicationMonitor(serviceContext, tasks);
    reads = parts.add("reads", new Reads(serviceContext, segments::standbyView));
    queries = new QueryService(dataset.tables(), meters.registry());
    projections = start("projections", new ProjectionService(serviceContext));
    watches = start("watches", new Watches(serviceContext, reads));
    snapshots = start("snapshots", new SnapshotService(serviceContext, projections::oldestNeeded));
  }

  /** Starts a service, which from then on counts toward health and closes with the node. */
  private <S extends Service> S start(String name, S service) {
    services.add(parts.add(name, service));
    return service;
  }

  /**
   * Returns as the segments begin to recover; {@link #recovered} says when they have.
   *
   * @throws NodeStartException if the data folder, Kafka or the stored data does not suit
   */
  public static Node start(NodeSettings settings) {
    OpenResources parts = new OpenResources();
    NodeThreads threads = parts.add("watchdog", new NodeThreads());
    try {
      Node node = threads.call(() -> new Node(settings, parts, threads));
      var unused = threads.death().thenAccept(node::die);
      return node;
    } catch (BrokerStartException
        | KafkaSetupException
        | KafkaFaultException
        | DatasetException e) {
      parts.close();
      throw new NodeStartException(String.valueOf(e.getMessage()), e);
    } catch (RuntimeException | Error e) {
      parts.close();
      throw e;
    }
  }

  public SegmentStores stores() {
    return loader.stores();
  }

  public NodeSettings settings() {
    return settings;
  }

  public Watches watches() {
    return watches;
  }

  public SnapshotService snapshots() {
    return snapshots;
  }

  public ProjectionService projections() {
    return projections;
  }

  /** Where producers find the dataset's Kafka. */
  public String bootstrapServers() {
    return client.getOrDefault("bootstrap.servers", "");
  }

  /** What a client of the dataset's Kafka needs, with any password. */
  public Map<String, String> clientProperties() {
    return Map.copyOf(client);
  }

  /** Completes once each segment runs, or keeps failing. */
  public CompletableFuture<List<WorkerStatus>> recovered() {
    return segments.recovered();
  }

  /** Completes once each segment has run the commands on the stream, or keeps failing. */
  public CompletableFuture<List<WorkerStatus>> caughtUp() {
    return segments.caughtUp();
  }

  public Owners owners() {
    return segments.owners();
  }

  /** Tells the other nodes where this one's HTTP API answers. */
  public void advertise(URI url) {
    segments.advertise(url);
  }

  /** As this node last had it, also after its release. */
  public WorkerStatus segment(int id) {
    return segments.status(id);
  }

  /** The segments that this node runs. */
  public List<WorkerStatus> segments() {
    return segments.statuses();
  }

  /** A sentence for each reason not to use this node now; none when it is ready. */
  public List<String> troubles() {
    return stopping
        ? List.of(death.getNow("The node is stopping."))
        : Stream.of(
                segments.troubles().stream(),
                IntStream.range(0, settings.dataset().segments())
                    .mapToObj(loader::staleness)
                    .flatMap(stale -> stale.failures().stream())
                    .distinct(),
                services.stream().flatMap(service -> service.troubles().stream()))
            .flatMap(troubles -> troubles)
            .toList();
  }

  /** What is wrong with the dataset as a whole, though it leaves the node ready. */
  public List<String> datasetFaults() {
    return Stream.concat(replication.faults().stream(), clockMonitor.faults().stream()).toList();
  }

  /** Those of the {@link #troubles} that keep commands from running. */
  public List<String> segmentTroubles() {
    return segments.troubles();
  }

  /** Completes with the reason if a thread dies that the node needs, which then closes. */
  public CompletableFuture<String> death() {
    return death;
  }

  public NodeThreads threads() {
    return threads;
  }

  private void die(String reason) {
    death.complete(reason);
    close();
  }

  /** The node's metrics, in Prometheus's text format. */
  public String metrics() {
    return meters.scrape();
  }

  /**
   * Sends commands as they are. Those with one key keep their order.
   *
   * @throws NodeUnavailableException if the node is stopping, and has sent none
   */
  public List<Submission> submit(@Nullable String key, List<byte[]> commands) {
    if (stopping) {
      throw new NodeUnavailableException("The node is stopping, so nothing was sent.");
    }
    return submissions.submit(key, commands);
  }

  public boolean isStopping() {
    return stopping;
  }

  /** Empty if it is unknown. It may wait a moment for Kafka. */
  public Optional<Long> lag(WorkerStatus status) {
    return lags.of(status);
  }

  public CommandIndex commands() {
    return index;
  }

  /**
   * See {@link Loader#cancel}.
   *
   * @throws NodeUnavailableException if it is unknown whether Kafka has the cancellation
   */
  public void cancel(CommandIndex.Queued command) {
    try {
      loader.cancel(command.position(), command.segments());
    } catch (KafkaFaultException e) {
      throw new NodeUnavailableException(
          e.getMessage() + " The command may or may not be cancelled. Cancel it again.");
    }
  }

  /** The segment's commands that are sure to fail as cancelled. */
  public List<StreamPosition> cancelled(int segment) {
    return loader.cancellation(segment).pending();
  }

  /** See {@link Loader#progress}. */
  public Optional<Progress> progress(int segment) {
    return loader.progress(segment);
  }

  /** As {@link Loader#started}, by the machine's clock. */
  public Optional<Start> started(int segment) {
    return loader
        .started(segment)
        .map(start -> new Start(start.position(), start.time().plus(clock.leap())));
  }

  /** See {@link Loader#staleness}. */
  public Staleness staleness(int segment) {
    return loader.staleness(segment);
  }

  public QueryService queries() {
    return queries;
  }

  public Reads reads() {
    return reads;
  }

  /**
   * The first half of {@link #close}: takes no more commands, gives up those that run, releases
   * each segment, and ends every wait for an outcome.
   */
  public synchronized void drain() {
    if (stopping) {
      return;
    }
    stopping = true;
    threads.close();
    if (!segments.release()) {
      // The store stays open for as long as a busy segment may still use it.
      parts.abandon(loader);
      var unused = segments.ended().thenRun(loader::close);
    }
    submissions.drain();
  }

  /** Drains, and then closes the store, the Kafka clients and the broker, each within a limit. */
  @Override
  public synchronized void close() {
    drain();
    parts.close();
  }
}

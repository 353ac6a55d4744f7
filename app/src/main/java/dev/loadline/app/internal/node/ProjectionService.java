package dev.loadline.app.internal.node;

import dev.loadline.app.internal.node.runtime.Deadline;
import dev.loadline.app.internal.node.runtime.Service;
import dev.loadline.app.internal.node.runtime.ServiceContext;
import dev.loadline.checkpoint.internal.ComponentFailedException;
import dev.loadline.checkpoint.internal.fault.FaultText;
import dev.loadline.checkpoint.internal.worker.WorkerStatus.State;
import dev.loadline.connectors.internal.kafka.KafkaFeed;
import dev.loadline.connectors.internal.kafka.KafkaFeedTopics;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.internal.command.routing.Router;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.dataset.ProjectionRules;
import dev.loadline.processor.internal.port.FollowsEdits;
import dev.loadline.processor.internal.projection.FeedPorts;
import dev.loadline.processor.internal.projection.ProjectionReset;
import dev.loadline.processor.internal.projection.ProjectionStart;
import dev.loadline.processor.internal.projection.ProjectionStatus;
import dev.loadline.processor.internal.projection.ProjectionWorker;
import dev.loadline.processor.internal.projection.ScratchPool;
import dev.loadline.processor.internal.projection.StartPointSearch;
import dev.loadline.processor.internal.projection.changes.MergedChanges;
import dev.loadline.processor.projection.Prepared;
import dev.loadline.processor.projection.Projection;
import dev.loadline.store.Table;
import dev.loadline.store.internal.value.Names;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Runs the Kafka feed and the dataset's projections, in the segments that this node owns. For a
 * dataset in which no table publishes its changes, it does nothing at all. Thread-safe.
 */
public final class ProjectionService implements Service {
  private static final Duration STOP_LIMIT = Duration.ofSeconds(10);
  private static final Duration RESET_LIMIT = Duration.ofSeconds(30);

  /** How long {@link #flush} lets a failing projection try again. */
  private static final Duration FAULT_GRACE = Duration.ofSeconds(2);

  private static final long MOST_SCRATCH_BYTES = 128L << 20;

  private final List<ProjectionThread> threads = new ArrayList<>();
  private final List<KafkaFeed> feeds = new ArrayList<>();
  private final @Nullable FeedPorts ports;

  ProjectionService(ServiceContext serviceContext) {
    Dataset dataset = serviceContext.settings().dataset();
    List<Table> published = ProjectionRules.published(dataset.tables());
    if (published.isEmpty()) {
      ports = null;
      return;
    }
    KafkaFeedTopics topics = serviceContext.kafka().feedTopics();
    Map<String, Projection> all = new LinkedHashMap<>();
    all.put(ProjectionRules.KAFKA_FEED, Projection.of(KafkaFeed.ofChanges()));
    all.putAll(Definition.of(dataset).projections());
    all.forEach((name, projection) -> prepare(dataset, name, projection, published));
    Path scratch = serviceContext.settings().dataDir().resolve("projections");
    all.forEach(
        (name, projection) ->
            connect(projection, new KafkaFeed.Context(topics, name, published, scratch)));
    FeedPorts shared = ports(serviceContext, topics, scratch);
    ports = shared;
    for (var segment : new Router(Definition.of(dataset)).segments()) {
      all.forEach(
          (name, projection) ->
              threads.add(
                  ProjectionThread.start(new ProjectionWorker(name, projection, segment, shared))));
    }
    threads.forEach(thread -> ProjectionMeters.register(thread, serviceContext.meters()));
  }

  /** Each projection in each segment that this node owns. */
  public List<ProjectionStatus> statuses() {
    return owned().stream().map(ProjectionThread::status).toList();
  }

  /**
   * Waits until each projection has stored a token after all that is committed now, or fails.
   *
   * @return those that have not
   */
  public List<ProjectionStatus> flush(Duration limit) {
    Deadline deadline = Deadline.after(limit);
    Deadline grace = Deadline.after(FAULT_GRACE);
    List<ProjectionThread> behind = new ArrayList<>(owned());
    behind.forEach(thread -> thread.worker().flush());
    do {
      behind.removeIf(thread -> thread.worker().isFlushed());
    } while (behind.stream().anyMatch(thread -> !grace.isOver() || isWorking(thread))
        && deadline.pause());
    return behind.stream().map(ProjectionThread::status).toList();
  }

  /**
   * Resets a projection in the segments that this node owns, to a point or else to the current
   * rows. A point that any segment cannot reach, on whichever node, resets none.
   *
   * @return those segments
   */
  public synchronized List<Integer> reset(String name, Optional<StartPointSearch.Wanted> point) {
    List<String> names = threads.stream().map(thread -> thread.worker().name()).distinct().toList();
    if (!names.contains(name)) {
      throw new IllegalArgumentException(
          "There is no projection " + Names.quote(name) + "." + Names.hint(name, names));
    }
    Optional<List<ProjectionStart>> origins = point.map(this::origins);
    Map<ProjectionWorker, ProjectionThread> own = new LinkedHashMap<>();
    owned().stream()
        .filter(thread -> thread.worker().name().equals(name))
        .forEach(thread -> own.put(thread.worker(), thread));
    try {
      ProjectionReset.run(
          List.copyOf(own.keySet()),
          segment -> origins.map(each -> each.get(segment)).orElseGet(ProjectionStart.Rows::new),
          (worker, part) -> await(Objects.requireNonNull(own.get(worker)), part));
    } catch (ComponentFailedException e) {
      throw new NodeUnavailableException(
          "Projection %s was not reset. Reset it again once this is mended: %s"
              .formatted(name, FaultText.of(e)));
    }
    return own.keySet().stream().map(ProjectionWorker::segment).toList();
  }

  /** See {@link MergedChanges}. Some table must publish its changes. */
  public MergedChanges changes(Optional<StartPointSearch.Wanted> from, boolean follow) {
    return new MergedChanges(Objects.requireNonNull(ports), from, follow);
  }

  /** The journal's offset before which no projection needs anything; 0 while that is unknown. */
  long oldestNeeded(int segment) {
    return threads.stream()
        .map(ProjectionThread::worker)
        .filter(worker -> worker.segment() == segment)
        .mapToLong(ProjectionWorker::oldestNeeded)
        .min()
        .orElse(Long.MAX_VALUE);
  }

  /** None: loads and reads do not depend on a projection, so its fault leaves the node ready. */
  @Override
  public List<String> troubles() {
    return List.of();
  }

  @Override
  public void close() {
    Deadline deadline = Deadline.after(STOP_LIMIT);
    threads.stream().map(ProjectionThread::stop).toList().forEach(deadline::await);
    feeds.forEach(KafkaFeed::close);
  }

  private void connect(Projection projection, KafkaFeed.Context context) {
    for (Object handler : projection.handlers()) {
      if (handler instanceof KafkaFeed feed) {
        feeds.add(feed.connect(context));
      }
    }
  }

  private List<ProjectionThread> owned() {
    return threads.stream().filter(thread -> thread.worker().isOwned()).toList();
  }

  private List<ProjectionStart> origins(StartPointSearch.Wanted point) {
    try {
      return StartPointSearch.ofReset(point, Objects.requireNonNull(ports));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(e.getMessage() + " Nothing was reset.", e);
    }
  }

  private static boolean isWorking(ProjectionThread thread) {
    return thread.worker().isOwned() && thread.status().state() != State.FAILED;
  }

  private static void await(ProjectionThread thread, Runnable part) {
    Future<?> reset = thread.submit(part);
    if (Deadline.after(RESET_LIMIT).await(reset) && reset.state() == Future.State.SUCCESS) {
      return;
    }
    String reason =
        reset.cancel(false)
            ? "A handler or Kafka is still busy after " + RESET_LIMIT.toSeconds() + " s."
            : reset.state() == Future.State.FAILED ? reset.exceptionNow().getMessage() : "";
    throw new NodeUnavailableException(
        "Projection %s may not have been reset in segment %s and those after it. %s Reset it again."
            .formatted(thread.worker().name(), thread.worker().segment(), reason));
  }

  private static void prepare(
      Dataset dataset, String name, Projection projection, List<Table> published) {
    for (Object handler : projection.handlers()) {
      if (handler instanceof FollowsEdits follower) {
        follower.follow(Definition.of(dataset).edits());
      }
      if (handler instanceof Prepared prepared) {
        try {
          prepared.prepare(dataset.name(), name, published);
        } catch (RuntimeException e) {
          throw new NodeStartException(
              "The handler %s of projection %s could not be prepared: %s"
                  .formatted(handler.getClass().getName(), name, e),
              e);
        }
      }
    }
  }

  private static FeedPorts ports(
      ServiceContext serviceContext, KafkaFeedTopics topics, Path scratch) {
    ScratchPool scratches =
        new ScratchPool(
            scratch, Math.min(MOST_SCRATCH_BYTES, Runtime.getRuntime().maxMemory() / 16));
    return new FeedPorts(
        serviceContext.loader(),
        serviceContext.ports().commands(),
        serviceContext.ports().journal(),
        topics,
        scratches,
        serviceContext.ports().clock());
  }
}

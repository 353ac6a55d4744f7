package dev.loadline.app.internal.node;

import dev.loadline.app.internal.node.runtime.Deadline;
import dev.loadline.app.internal.node.runtime.Lifetime;
import dev.loadline.app.internal.node.runtime.NodeThreads;
import dev.loadline.app.internal.node.runtime.Service;
import dev.loadline.app.internal.node.runtime.ServiceContext;
import dev.loadline.connectors.internal.kafka.KafkaDiskUse;
import dev.loadline.processor.dataset.Snapshots;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.history.maintenance.RestoreWindow;
import dev.loadline.processor.internal.history.maintenance.Snapshotter;
import dev.loadline.processor.internal.history.snapshot.SnapshotRepository;
import dev.loadline.processor.internal.history.verify.Verification;
import dev.loadline.processor.internal.history.verify.Verifier;
import io.micrometer.core.instrument.Gauge;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.slf4j.LoggerFactory;

/**
 * Snapshots and checks of the segments that this node owns. One thread keeps the schedule, a
 * segment at a time. A failing snapshot leaves the node ready, since it still loads and reads.
 */
public final class SnapshotService implements Service {

  private static final Duration TICK = Duration.ofMillis(250);
  private static final Duration STOP_LIMIT = Duration.ofSeconds(2);

  private final ServiceContext node;
  private final Definition dataset;
  private final List<Snapshotter> snapshotters;
  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

  /** See {@link Snapshotter} for {@code oldestNeeded}. */
  SnapshotService(ServiceContext node, IntToLongFunction oldestNeeded) {
    this.node = node;
    dataset = Definition.of(node.settings().dataset());
    Snapshots policy = dataset.snapshots();
    snapshotters =
        policy == null
            ? List.of()
            : IntStream.range(0, dataset.segments())
                .mapToObj(
                    id -> new Snapshotter(policy, node.loader(), node.ports(), oldestNeeded, id))
                .toList();
    if (policy != null) {
      restrictEarlier(policy);
    }
    snapshotters.forEach(this::measure);
    NodeThreads.startEssential("loadline-snapshots", this::keepSchedule);
  }

  /**
   * One for each segment that this node owns now.
   *
   * @throws IllegalArgumentException if the dataset takes no snapshots
   */
  public List<Snapshotter> owned() {
    if (snapshotters.isEmpty()) {
      throw new IllegalArgumentException(
          "Dataset %s has no folder for snapshots. Name one in its file, as in snapshots: {folder: snapshots}, and start the node again."
              .formatted(dataset.name()));
    }
    return snapshotters.stream().filter(this::isOwned).toList();
  }

  public RestoreWindow undoReach() {
    return RestoreWindow.of(dataset.segments(), node.loader().stores(), node.ports().journal());
  }

  public Optional<KafkaDiskUse> kafkaDiskUse() {
    return node.kafka().diskUse();
  }

  /** One check at a time, of one segment at a time, which bounds the disk and memory it takes. */
  public synchronized List<Verification> verify() {
    return IntStream.range(0, dataset.segments())
        .filter(node.loader()::owns)
        .mapToObj(segment -> Verifier.verify(dataset, node.loader(), node.ports(), segment))
        .toList();
  }

  @Override
  public List<String> troubles() {
    return List.of();
  }

  /** A snapshot that is under way fails once the store closes, and leaves nothing. */
  @Override
  public void close() {
    closed.complete(true);
    Deadline.after(STOP_LIMIT).await(ended);
  }

  /** A folder that is away or not this user's stops no start. Taking a snapshot there fails. */
  private void restrictEarlier(Snapshots policy) {
    try {
      SnapshotRepository.restrictAll(policy.folder(), dataset.name());
    } catch (IOException e) {
      LoggerFactory.getLogger(SnapshotService.class)
          .warn("The snapshots in {} could not be made private: {}", policy.folder(), e.toString());
    }
  }

  /** A node that lasts for one call would only cut its snapshots short. */
  private void keepSchedule() {
    try {
      while (!Deadline.after(TICK).await(closed)) {
        for (Snapshotter segment : snapshotters) {
          if (node.settings().lifetime() == Lifetime.LASTING && !closed.isDone()) {
            segment.step();
          }
        }
      }
    } finally {
      ended.complete(true);
    }
  }

  private void measure(Snapshotter segment) {
    gauge("loadline.snapshot.faults", segment, () -> segment.faults().size());
    gauge(
        "loadline.snapshot.age.seconds",
        segment,
        () -> segment.confirmed().map(this::secondsSince).orElse(Double.NaN));
  }

  private void gauge(String name, Snapshotter segment, Supplier<Number> value) {
    Gauge.builder(name, () -> isOwned(segment) ? value.get() : Double.NaN)
        .tag("segment", Integer.toString(segment.segment()))
        .register(node.meters());
  }

  private double secondsSince(Instant time) {
    return Duration.between(time, node.ports().clock().instant()).toMillis() / 1000.0;
  }

  private boolean isOwned(Snapshotter segment) {
    return node.loader().owns(segment.segment());
  }
}

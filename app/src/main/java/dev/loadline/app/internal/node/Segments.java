package dev.loadline.app.internal.node;

import dev.loadline.connectors.internal.kafka.KafkaDataset;
import dev.loadline.processor.internal.loader.Loader;
import dev.loadline.processor.internal.sharing.Peer;
import dev.loadline.processor.internal.tracking.WorkerStatus;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This node's share of the dataset's segments. Thread-safe. */
final class Segments implements Owners {
  private static final Logger LOG = LoggerFactory.getLogger(Segments.class);
  private static final Duration RELEASE_LIMIT = Duration.ofSeconds(30);

  private final List<SegmentThread> threads;
  private volatile Peer self = new Peer("alone", "alone", null);

  @SuppressWarnings("UnusedVariable")
  Segments(NodeSettings settings, DataFolder folder, KafkaDataset kafka, Loader loader) {
    threads = loader.workers().stream().map(SegmentThread::start).toList();
  }

  Owners owners() {
    return this;
  }

  void advertise(URI url) {
    self = new Peer(self.id(), self.name(), url);
  }

  @Override
  public Peer self() {
    return self;
  }

  @Override
  public List<Peer> nodes() {
    return List.of(self);
  }

  @Override
  public Optional<Peer> owner(int segment) {
    return Optional.of(self);
  }

  @Override
  public List<Peer> standbys(int segment) {
    return List.of();
  }

  CompletableFuture<List<WorkerStatus>> recovered() {
    return whenAll(SegmentThread::recovered);
  }

  CompletableFuture<List<WorkerStatus>> caughtUp() {
    return whenAll(SegmentThread::caughtUp);
  }

  List<WorkerStatus> statuses() {
    return threads.stream().map(SegmentThread::status).toList();
  }

  List<String> troubles() {
    return statuses().stream().flatMap(status -> trouble(status).stream()).toList();
  }

  boolean isAlive() {
    return threads.stream().noneMatch(SegmentThread::isDead);
  }

  /** Lets each segment finish its step, and releases it. False if one is still busy. */
  boolean release() {
    threads.forEach(SegmentThread::requestStop);
    Deadline released = Deadline.after(RELEASE_LIMIT);
    return threads.stream().filter(thread -> !awaitRelease(thread, released)).count() == 0;
  }

  private boolean awaitRelease(SegmentThread segment, Deadline deadline) {
    boolean ended = deadline.await(segment.ended());
    WorkerStatus status = segment.status();
    if (ended) {
      Object token = Objects.requireNonNullElse(status.storedToken(), "unknown");
      LOG.info("Segment {} is released, with the stored token {}.", status.segment(), token);
    } else {
      LOG.warn(
          "Segment {} is still busy after {} s. What it has not committed runs at the next start.",
          status.segment(),
          RELEASE_LIMIT.toSeconds());
    }
    return ended;
  }

  private CompletableFuture<List<WorkerStatus>> whenAll(
      Function<SegmentThread, CompletableFuture<WorkerStatus>> milestone) {
    List<CompletableFuture<WorkerStatus>> each = threads.stream().map(milestone).toList();
    return CompletableFuture.allOf(each.toArray(CompletableFuture<?>[]::new))
        .thenApply(done -> each.stream().map(CompletableFuture::resultNow).toList());
  }

  private static Optional<String> trouble(WorkerStatus status) {
    if (status.fault() != null) {
      return Optional.of("Segment " + status.segment() + " has a fault: " + status.fault());
    }
    return status.state() == WorkerStatus.State.RUNNING
        ? Optional.empty()
        : Optional.of("Segment " + status.segment() + " is recovering.");
  }
}

package dev.loadline.app.internal.node;

import dev.loadline.processor.internal.tracking.Progress;
import dev.loadline.processor.internal.tracking.SegmentWorker;
import dev.loadline.processor.internal.tracking.WorkerStatus;
import dev.loadline.processor.internal.tracking.WorkerStatus.State;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread that steps one segment's worker, and finally releases it. */
final class SegmentThread {

  private static final Logger LOG = LoggerFactory.getLogger(SegmentThread.class);
  private static final Duration IDLE_LIMIT = Duration.ofSeconds(1);

  /** How long a segment may go on failing and trying again before nobody waits for it. */
  private static final Duration FAULT_GRACE = Duration.ofSeconds(3);

  private final SegmentWorker worker;
  private final CompletableFuture<WorkerStatus> recovered = new CompletableFuture<>();
  private final CompletableFuture<WorkerStatus> caughtUp = new CompletableFuture<>();
  private final CompletableFuture<WorkerStatus> ended = new CompletableFuture<>();
  private volatile boolean stopping;
  private volatile @Nullable String death;
  private @Nullable Long firstFaultNanos;

  private SegmentThread(SegmentWorker worker) {
    this.worker = worker;
  }

  static SegmentThread start(SegmentWorker worker) {
    SegmentThread segment = new SegmentThread(worker);
    Thread.ofPlatform()
        .daemon()
        .name("loadline-segment-" + worker.status().segment())
        .start(segment::run);
    return segment;
  }

  WorkerStatus status() {
    WorkerStatus last = worker.status();
    return isDead()
        ? new WorkerStatus(
            last.segment(), State.FAILED, last.storedToken(), last.lag(), false, death)
        : last;
  }

  boolean isDead() {
    return death != null;
  }

  /** Completes once the segment runs, or keeps failing. */
  CompletableFuture<WorkerStatus> recovered() {
    return recovered;
  }

  /** Completes once the segment has run all commands on the stream, or keeps failing. */
  CompletableFuture<WorkerStatus> caughtUp() {
    return caughtUp;
  }

  CompletableFuture<WorkerStatus> ended() {
    return ended;
  }

  /** The step in progress is never interrupted: a source would blame that on its command. */
  void requestStop() {
    stopping = true;
    worker.wakeUp();
  }

  private void run() {
    try {
      while (!stopping) {
        Progress progress = worker.step();
        passMilestones(progress);
        if (progress == Progress.IDLE) {
          worker.awaitWork(IDLE_LIMIT);
        }
      }
      worker.release();
    } catch (Throwable failure) {
      death = "Its thread died of " + failure + ". Restart the node.";
      LOG.error("Segment {} has stopped for good. {}", worker.status().segment(), death, failure);
    } finally {
      recovered.complete(status());
      caughtUp.complete(status());
      ended.complete(status());
    }
  }

  private void passMilestones(Progress progress) {
    WorkerStatus status = worker.status();
    boolean running = status.state() == State.RUNNING;
    boolean stuck = status.state() == State.FAILED && hasFailedForLong();
    if (running || stuck) {
      recovered.complete(status);
    }
    if (stuck || (running && progress == Progress.IDLE && status.lag() == 0)) {
      caughtUp.complete(status);
    }
  }

  private boolean hasFailedForLong() {
    if (firstFaultNanos == null) {
      firstFaultNanos = System.nanoTime();
    }
    return System.nanoTime() - firstFaultNanos > FAULT_GRACE.toNanos();
  }
}

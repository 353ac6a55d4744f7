package dev.loadline.processor.internal.history.maintenance;

import dev.loadline.checkpoint.internal.fault.FaultText;
import dev.loadline.processor.dataset.Snapshots;
import dev.loadline.processor.internal.history.snapshot.SnapshotException;
import dev.loadline.processor.internal.history.snapshot.SnapshotRepository;
import dev.loadline.processor.internal.journal.fold.FoldPosition;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.processor.internal.port.CommandStream;
import dev.loadline.processor.internal.port.Journal;
import dev.loadline.processor.internal.port.NodeClock;
import dev.loadline.processor.internal.read.SegmentView;
import dev.loadline.processor.internal.segment.Loader;
import dev.loadline.processor.internal.segment.LoaderPorts;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes one segment's snapshots, on demand and when they are due, and then prunes. It reads the
 * store as any reader does, so loads never wait for it. Thread-safe.
 */
public final class Snapshotter {

  private static final Logger LOG = LoggerFactory.getLogger(Snapshotter.class);
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final Duration AFTER_FAULT = Duration.ofMinutes(1);
  private static final Duration WHILE_NEEDED = Duration.ofSeconds(5);

  private final Snapshots policy;
  private final Loader loader;
  private final Journal journal;
  private final CommandStream commands;
  private final NodeClock clock;
  private final int segment;
  private final Pruner pruner;

  /** Null until the schedule has been read from the folder, for this spell of ownership. */
  private @Nullable Instant snapshotDue;

  private Instant retentionDue = Instant.MIN;
  private volatile @Nullable Instant confirmed;
  private volatile @Nullable String snapshotFault;
  private volatile @Nullable String retentionFault;

  /**
   * Does nothing until it is stepped or asked.
   *
   * @param oldestNeeded for a segment, the journal's offset from which projections still need it; 0
   *     while that is unknown
   */
  public Snapshotter(
      Snapshots policy,
      Loader loader,
      LoaderPorts ports,
      IntToLongFunction oldestNeeded,
      int segment) {
    this.policy = policy;
    this.loader = loader;
    this.segment = segment;
    journal = ports.journal();
    commands = ports.commands();
    clock = ports.clock();
    pruner = new Pruner(policy, loader.stores(), ports, oldestNeeded, segment);
  }

  public int segment() {
    return segment;
  }

  /** Does what is due, if this node owns the segment. What fails shows in {@link #faults}. */
  public synchronized void step() {
    if (!loader.owns(segment)) {
      snapshotDue = null;
      retentionDue = Instant.MIN;
      return;
    }
    try {
      if (snapshotDue == null) {
        snapshotDue = firstDue();
      }
      if (!clock.instant().isBefore(snapshotDue)) {
        write();
      }
    } catch (RuntimeException e) {
      noteFailure(e);
    }
    if (!clock.instant().isBefore(retentionDue)) {
      retain();
    }
  }

  /**
   * Returns once a sound snapshot holds every outcome so far.
   *
   * @throws SnapshotException if there is none
   */
  public synchronized SnapshotRepository.Taken take() {
    try {
      SnapshotRepository.Taken taken = write();
      retain();
      return taken;
    } catch (RuntimeException e) {
      throw new SnapshotException(noteFailure(e), e);
    }
  }

  public SnapshotRepository.Contents contents() {
    return repository().contents();
  }

  /** Why the last snapshot failed, and why the last pruning did. Never waits. */
  public List<String> faults() {
    return Stream.of(Optional.ofNullable(snapshotFault), Optional.ofNullable(retentionFault))
        .flatMap(Optional::stream)
        .toList();
  }

  /** When a snapshot was last known to hold all of the store, in monotonic time. Never waits. */
  public Optional<Instant> confirmed() {
    return Optional.ofNullable(confirmed);
  }

  private Instant firstDue() {
    Instant now = clock.instant();
    Optional<Instant> newest =
        contents().snapshots().stream()
            .map(snapshot -> snapshot.taken().minus(clock.leap()))
            .max(Comparator.naturalOrder());
    if (newest.isEmpty() && journal.oldest(segment) > 0) {
      LOG.warn(
          "Segment {}'s journal is trimmed, but there is no snapshot in {}, so no other node could start. Check that the folder is mounted, and the same on every node.",
          segment,
          repository().folder());
    }
    // Another node's clock may be ahead of this one's.
    confirmed = newest.map(taken -> taken.isAfter(now) ? now : taken).orElse(null);
    snapshotFault = null;
    return policy
        .interval()
        .map(interval -> confirmed().map(taken -> taken.plus(interval)).orElse(now))
        .orElse(Instant.MAX);
  }

  private SnapshotRepository.Taken write() {
    // Trimming behind snapshots on a bare mount point would make those on the real disk useless.
    if (contents().equals(SnapshotRepository.Contents.NONE) && journal.oldest(segment) > 0) {
      repository().markUnconfirmed();
    }
    try (SegmentView view = loader.view(segment, PATIENCE)) {
      Instant now = clock.instant();
      FoldPosition folded = SegmentStore.foldedIn(view.snapshot()).orElseThrow();
      // It is pruned by its age, which a clock that was set back must not add to.
      Instant time = Collections.max(List.of(now, clock.wall()));
      SnapshotRepository.Taken taken = repository().take(view.snapshot(), folded, time);
      if (taken.writtenBytes() > 0) {
        LOG.info(
            "Segment {} has a snapshot at token {}, of {} bytes, {} of them new.",
            segment,
            folded.token(),
            taken.snapshot().bytes(),
            taken.writtenBytes());
      }
      confirmed = now;
      snapshotFault = null;
      snapshotDue = policy.interval().map(clock.instant()::plus).orElse(Instant.MAX);
      retentionDue = Instant.MIN;
      return taken;
    }
  }

  private String noteFailure(RuntimeException failure) {
    String fault = "Segment " + segment + "'s snapshot failed. " + FaultText.of(failure);
    LOG.warn("{}", fault);
    snapshotFault = fault;
    snapshotDue =
        policy
            .interval()
            .map(interval -> interval.compareTo(AFTER_FAULT) < 0 ? interval : AFTER_FAULT)
            .map(clock.instant()::plus)
            .orElse(Instant.MAX);
    return fault;
  }

  private void retain() {
    try {
      retentionDue = pruner.apply() ? Instant.MAX : clock.instant().plus(WHILE_NEEDED);
      policy
          .reach()
          .filter(any -> segment == loader.workers().size() - 1)
          .ifPresent(this::trimCommands);
      retentionFault = null;
    } catch (RuntimeException e) {
      String fault = FaultText.of(e);
      if (!fault.equals(retentionFault)) {
        LOG.warn("{}", fault);
      }
      retentionFault = fault;
      retentionDue = clock.instant().plus(AFTER_FAULT);
    }
  }

  /** The last segment does it for all, since a node prunes that one last. */
  private void trimCommands(Duration reach) {
    int segments = loader.workers().size();
    RestoreWindow.of(segments, loader.stores(), journal)
        .trim(commands, segments, clock.trusted().minus(reach));
  }

  private SnapshotRepository repository() {
    return loader.stores().repository(segment).orElseThrow();
  }
}

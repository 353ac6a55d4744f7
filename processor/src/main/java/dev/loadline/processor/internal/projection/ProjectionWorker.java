package dev.loadline.processor.internal.projection;

import dev.loadline.checkpoint.internal.worker.EventSelector;
import dev.loadline.checkpoint.internal.worker.Progress;
import dev.loadline.checkpoint.internal.worker.SegmentWorker;
import dev.loadline.checkpoint.internal.worker.WorkerContext;
import dev.loadline.checkpoint.internal.worker.WorkerSettings;
import dev.loadline.checkpoint.internal.worker.WorkerStatus;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.port.KeepsNoRows;
import dev.loadline.processor.internal.read.SegmentUnavailableException;
import dev.loadline.processor.internal.read.SegmentView;
import dev.loadline.processor.projection.ChangeEvent;
import dev.loadline.processor.projection.Projection;
import dev.loadline.store.internal.value.Names;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.axonframework.messaging.eventhandling.EventMessage;
import org.axonframework.messaging.eventhandling.processing.streaming.segmenting.Segment;
import org.jspecify.annotations.Nullable;

/**
 * Runs one projection in one segment, whenever this node owns that segment. One thread calls {@link
 * #step}, {@link #awaitWork}, {@link #wouldSkipTo}, {@link #reset} and {@link #release}; the rest
 * is for any.
 */
public final class ProjectionWorker {
  /** A database may take long over the commit of a large operation. */
  static final WorkerSettings SETTINGS =
      WorkerSettings.DEFAULTS.withComponentTimeout(Duration.ofMinutes(2));

  private static final Duration COMMIT_PATIENCE = Duration.ofSeconds(30);

  private final String name;
  private final Projection projection;
  private final Segment segment;
  private final FeedPorts ports;
  private final TokenKeeper keeper;
  private final WorkerContext processor;
  private volatile @Nullable SegmentWorker worker;
  private volatile long awaitedEntries;
  private volatile boolean resting;

  /** The command whose events the present claim handed over last. */
  private volatile @Nullable Outcome lastCommand;

  public ProjectionWorker(String name, Projection projection, Segment segment, FeedPorts ports) {
    this.name = name;
    this.projection = projection;
    this.segment = segment;
    this.ports = ports;
    keeper = new TokenKeeper(name, projection, segment, ports);
    processor =
        new WorkerContext(
            "projection " + name,
            claimed -> claim(),
            (claimed, event) -> select(event),
            projection.handlers().stream().map(ChangeMessages::component).toList());
  }

  public String name() {
    return name;
  }

  public int segment() {
    return segment.getSegmentId();
  }

  Segment axonSegment() {
    return segment;
  }

  Projection projection() {
    return projection;
  }

  public boolean isOwned() {
    return ports.loader().owns(segment());
  }

  public Progress step() {
    if (resting || !isOwned()) {
      release();
      return Progress.IDLE;
    }
    SegmentWorker running = worker;
    if (running == null) {
      running = new SegmentWorker(processor, segment, SETTINGS, ports.clock());
      worker = running;
    }
    Progress progress = running.step();
    if (progress == Progress.IDLE && storedEntries() < awaitedEntries) {
      running.requestCheckpoint();
      return running.step();
    }
    return progress;
  }

  /** Waits as {@link SegmentWorker#awaitWork} does. False, at once, while there is no worker. */
  public boolean awaitWork(Duration limit) {
    SegmentWorker running = worker;
    if (running != null) {
      running.awaitWork(limit);
    }
    return running != null;
  }

  public void wakeUp() {
    Optional.ofNullable(worker).ifPresent(SegmentWorker::wakeUp);
  }

  /** Stores what the handlers call durable, and gives up the claim until the next step. */
  public void release() {
    Optional.ofNullable(worker).ifPresent(SegmentWorker::release);
    worker = null;
    keeper.forget();
  }

  /** While it rests, a step releases and makes no new claim. */
  void rest(boolean rests) {
    resting = rests;
    wakeUp();
  }

  /** Releases, and tells whether the origin lies after the stored token. */
  boolean wouldSkipTo(ProjectionStart origin) {
    release();
    return origin instanceof ProjectionStart.Entry entry
        && entry.number() > keeper.read().token().entries();
  }

  /** Releases, and stores a token from which the next claim goes on. */
  public void reset(ProjectionStart origin) {
    release();
    keeper.reset(origin);
  }

  /**
   * Asks for a checkpoint of all that the segment has committed so far, whether or not the handlers
   * would ask. It waits only for a commit under way; {@link #isFlushed} tells the rest.
   */
  public void flush() {
    try {
      awaitedEntries = takeEntries(ports.loader().view(segment(), COMMIT_PATIENCE));
    } catch (SegmentUnavailableException e) {
      awaitedEntries = Long.MAX_VALUE;
    }
    wakeUp();
  }

  public boolean isFlushed() {
    return storedEntries() >= awaitedEntries;
  }

  /** The journal's offset before which this needs nothing; 0 while that is unknown. */
  public long oldestNeeded() {
    return keeper.known().map(stored -> stored.bookmark().commit().offset()).orElse(0L);
  }

  /** It never waits. */
  public ProjectionStatus status() {
    Optional<Long> entries = ports.loader().peek(segment()).map(ProjectionWorker::takeEntries);
    Optional<WorkerStatus> running = Optional.ofNullable(worker).map(SegmentWorker::status);
    Optional<StoredToken> stored = keeper.known();
    return new ProjectionStatus(
        name,
        segment(),
        running.map(WorkerStatus::state).orElse(WorkerStatus.State.CLAIMING),
        stored.map(StoredToken::token).orElse(null),
        stored
            .flatMap(at -> entries.map(end -> Math.max(0, end - at.token().entries())))
            .orElse(null),
        stored.map(StoredToken::isReplaying).orElse(false),
        running.map(this::fault).orElse(null));
  }

  private ProjectionClaim claim() {
    lastCommand = null;
    boolean keepsRows = !projection.handlers().stream().allMatch(KeepsNoRows.class::isInstance);
    return ProjectionClaim.open(keeper, segment(), keepsRows, ports);
  }

  private EventSelector.Selection select(EventMessage event) {
    lastCommand = ((ChangeEvent) Objects.requireNonNull(event.payload())).operation().outcome();
    return EventSelector.Selection.HANDLE;
  }

  /** Names the command, since an operator needs its token to pass over it. */
  private @Nullable String fault(WorkerStatus status) {
    Outcome command = lastCommand;
    return status.state() != WorkerStatus.State.FAILED || command == null
        ? status.fault()
        : "%s (It had reached the command %s, whose token is %s.)"
            .formatted(status.fault(), Names.quote(command.id()), command.token());
  }

  private long storedEntries() {
    return keeper.known().map(stored -> stored.token().entries()).orElse(0L);
  }

  /** How many entries the view's store has folded. Closes the view. */
  private static long takeEntries(SegmentView view) {
    try (view) {
      return ChangeEventStream.placeOf(view).entry();
    }
  }
}

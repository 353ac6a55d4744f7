package dev.loadline.processor.internal.segment;

import dev.loadline.checkpoint.internal.stream.EventStream;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.checkpoint.internal.worker.Claim;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.cluster.version.DatasetVersionCheck;
import dev.loadline.processor.internal.command.json.ParsedCommand;
import dev.loadline.processor.internal.history.replay.Backfill;
import dev.loadline.processor.internal.history.replay.TriggerChanges;
import dev.loadline.processor.internal.journal.Schema;
import dev.loadline.processor.internal.journal.fold.FoldPosition;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.processor.internal.operation.Cancellation;
import dev.loadline.processor.internal.operation.LogContext;
import dev.loadline.processor.internal.operation.SegmentActivity;
import dev.loadline.processor.internal.operation.SegmentContext;
import dev.loadline.processor.internal.port.CommandRecord;
import dev.loadline.processor.internal.port.JournalClaim;
import dev.loadline.processor.internal.vote.Votes;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.parallel.PoolTask;
import dev.loadline.store.internal.parallel.WorkerPool;
import dev.loadline.store.internal.rocks.Snapshot;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.axonframework.messaging.eventhandling.processing.streaming.token.TrackingToken;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One claim of the loader on a segment. It fences earlier owners, folds the journal to its end, and
 * only then reads commands. The journal's last commit record is its stored token.
 */
final class LoaderClaim implements Claim {

  private static final Logger LOG = LoggerFactory.getLogger(LoaderClaim.class);

  /** A larger commit has the segment's memory and cores to itself. */
  private static final long MOST_OVERLAPPED_BYTES = 8 << 20;

  private final CommandRunner runner;
  private final LoaderPorts ports;
  private final SegmentStore store;
  private final ReadGate gate;
  private final DatasetVersionCheck versionCheck;
  private final Closer resources = new Closer();
  private final RunningMark running;
  private final Committer committer;
  private final Catalog catalog;
  private final StreamToken from;
  private final EventStream events;
  private final UpcomingCommands upcoming;
  private final SeriesPlanner series;
  private final List<Outcome> uncommitted = new ArrayList<>();
  private @Nullable PendingCommit pendingCommit;

  /** The commit that runs beside the next commands. It alone uses the journal and folds. */
  private @Nullable PoolTask<StreamToken> underWay;

  private StreamToken answered;
  private boolean gaveUp;

  /** Takes over the store, and closes it when the claim ends or cannot begin. */
  LoaderClaim(
      CommandRunner runner,
      ClaimContext shared,
      CommandFaults faults,
      SegmentStore store,
      ReadGate gate,
      Path folder) {
    this.runner = runner;
    ports = shared.ports();
    this.store = resources.add(store);
    this.gate = gate;
    versionCheck = shared.versionCheck();
    int segment = runner.segmentContext().segment();
    try {
      JournalClaim journal = resources.add(ports.journal().claim(segment));
      long recovered = store.catchUp(journal);
      committer = new Committer(journal, store, ports.commands().identity(), ports);
      NewCommands.adopt(ports.commands(), committer);
      Votes votes = shared.votes();
      SegmentVoter voter = votes == null ? null : new SegmentVoter(votes, committer, segment);
      if (voter != null) {
        voter.resume(committed());
      }
      from = committed();
      answered = from;
      activity().cancellation().resumeFrom(from);
      catalog = evolveSchema();
      StreamToken readable = LostCommands.pass(from, ports.commands().oldest(), runner.skipped());
      EventStream own =
          shared.commands().subscribe(segment, readable, activity().cancellation()::isCancelled);
      events = resources.add(voter == null ? own : new JointBarrier(own, this, voter, faults));
      upcoming = new UpcomingCommands(events, faults, WorkerPool.of(ports.tasks()));
      series = new SeriesPlanner(runner.segmentContext(), upcoming);
      running = resources.add(new RunningMark(folder.resolve("running")));
      LOG.info(
          "Segment {} resumes from token {}{}.",
          segment,
          from,
          recovered == 0 ? "" : ", after folding in " + recovered + " commits from the journal");
    } catch (RuntimeException | Error e) {
      resources.close();
      throw e;
    }
    running
        .leftBehind()
        .filter(position -> !from.isPast(position))
        .filter(position -> !runner.skipped().contains(position))
        .ifPresent(
            position ->
                LOG.warn(
                    "The node died while it ran the command at {}, which now runs again. If it keeps killing the node, start with --skip {}.",
                    position,
                    position));
    gate.open(store, catalog);
    ports.monitor().claimed(segment);
  }

  SegmentContext segmentContext() {
    return runner.segmentContext();
  }

  DatasetVersionCheck versionCheck() {
    return versionCheck;
  }

  Catalog catalog() {
    return catalog;
  }

  /** The command whose turn has come. */
  ParsedCommand parse(CommandRecord record) {
    return upcoming.parse(record);
  }

  /** Whether answers await their commit, and would have to wait for this command to run. */
  boolean wouldHoldBackAnswers(IncomingCommand incoming) {
    return pendingCommit != null && runner.needsRun(incoming, pendingCommit);
  }

  /** Answers a command on top of those that await their commit. */
  CommandRunner.Given answer(IncomingCommand incoming, StreamToken token) {
    if (incoming.parsed() instanceof ParsedCommand.Valid valid
        && (valid.command().point().isPresent()
            || valid.command().ifUnchangedSince().isPresent())) {
      // It reads the journal up to the store's place.
      awaitCommit();
    }
    versionCheck.requireFitToAnswer(incoming.parsed());
    if (pendingCommit == null) {
      pendingCommit = begin();
    }
    CommandRunner.Given given = answerIn(pendingCommit, incoming, token);
    uncommitted.add(given.outcome());
    answered = token;
    return given;
  }

  boolean hasUncommitted() {
    return pendingCommit != null || underWay != null;
  }

  /** On top of all that the store has. */
  PendingCommit begin() {
    return new PendingCommit(store, catalog, activity().cancellation());
  }

  /** Answers a joint command in a commit of its own, which the claim does not make unasked. */
  Outcome prepare(PendingCommit own, IncomingCommand incoming, StreamToken token) {
    versionCheck.requireFitToAnswer(incoming.parsed());
    Outcome outcome = answerIn(own, incoming, token).outcome();
    running.clear();
    return outcome;
  }

  /** Has the next checkpoint commit a decided answer. */
  void adopt(JointCommand.Prepared decided, StreamToken token) {
    pendingCommit = decided.pending();
    uncommitted.add(decided.outcome());
    answered = token;
  }

  private CommandRunner.Given answerIn(
      PendingCommit pending, IncomingCommand incoming, StreamToken token) {
    running.set(incoming.position());
    activity()
        .begin(
            incoming.id(),
            new SegmentActivity.Start(incoming.position(), ports.clock().instant()),
            token);
    try (var unused = new LogContext(segment(), incoming.id())) {
      CommandRunner.Given given = runner.answer(incoming, token, pending, series);
      TriggerChanges.mendedBy(given.outcome(), pending.schema(), segmentContext().dataset())
          .ifPresent(pending::add);
      return given;
    } catch (Cancellation.GivenUpException e) {
      gaveUp = true;
      throw e;
    } finally {
      activity().rest();
    }
  }

  @Override
  public boolean beginCheckpoint(TrackingToken requested) {
    PendingCommit pending = pendingCommit;
    if (pending == null || gaveUp || pending.packedBytes() > MOST_OVERLAPPED_BYTES) {
      return false;
    }
    StreamToken token = tokenCovering(requested);
    List<Outcome> outcomes = List.copyOf(uncommitted);
    pendingCommit = pending.successor();
    uncommitted.clear();
    running.clear();
    underWay = new PoolTask<>(() -> commit(pending, outcomes, token));
    new WorkerPool(ports.tasks(), 2).offer(underWay);
    return true;
  }

  /**
   * Returns a committed token that covers this one. Unless an earlier commit has such a token, it
   * commits every answer so far. It stops short of a command that was given up.
   */
  StreamToken commit(TrackingToken requested) {
    if (committed().covers(requested)) {
      return committed();
    }
    StreamToken token = tokenCovering(requested);
    try (PendingCommit pending = pendingCommit) {
      pendingCommit = null;
      if (pending != null) {
        running.clear();
        activity().enter(SegmentActivity.Phase.COMMITTING, "");
        commit(pending, List.copyOf(uncommitted), token);
      } else if (!token.equals(committed())) {
        committer.commit(List.of(), token);
      }
    } finally {
      uncommitted.clear();
      activity().rest();
    }
    return token;
  }

  /** Waits for the commit under way, and throws if that has failed. */
  StreamToken committed() {
    awaitCommit();
    return store.folded().map(FoldPosition::token).orElse(StreamToken.START);
  }

  private StreamToken tokenCovering(TrackingToken requested) {
    return (gaveUp ? answered : answered.upperBound(requested)).upperBound(committed());
  }

  private StreamToken commit(PendingCommit pending, List<Outcome> outcomes, StreamToken token) {
    Instant start = ports.clock().instant();
    gate.shut();
    committer.commit(pending, token);
    gate.open(store, catalog);
    Duration took = Duration.between(start, ports.clock().instant());
    ports.monitor().committed(segment(), outcomes, took);
    return token;
  }

  private void awaitCommit() {
    if (underWay == null) {
      return;
    }
    try {
      activity().enter(SegmentActivity.Phase.COMMITTING, "");
      underWay.result();
    } finally {
      activity().rest();
    }
    // One that has failed stays, so that nothing which ran on top of it can be committed.
    underWay = null;
    if (pendingCommit != null && pendingCommit.entries().isEmpty()) {
      pendingCommit.close();
      pendingCommit = null;
    }
  }

  @Override
  public TrackingToken from() {
    return from;
  }

  @Override
  public EventStream events() {
    return events;
  }

  /** The checkpoint's own commit has stored the token already. */
  @Override
  public void store(TrackingToken token) {
    if (!committed().covers(token)) {
      throw new IllegalStateException("The token " + token + " was never committed.");
    }
  }

  /** A read may have met damage, which the next claim mends. */
  @Override
  public void requireSound() {
    store.requireSound();
  }

  /** Drops the answers that await their commit. The next claim runs their commands again. */
  @Override
  public void close() {
    if (underWay != null) {
      underWay.cancel();
    }
    gate.shut();
    if (pendingCommit != null) {
      resources.add(pendingCommit);
      pendingCommit = null;
    }
    resources.close();
  }

  private int segment() {
    return runner.segmentContext().segment();
  }

  private SegmentActivity activity() {
    return runner.segmentContext().activity();
  }

  private Catalog evolveSchema() {
    Schema schema = store.schema().evolveTo(runner.segmentContext().dataset());
    if (schema.version() != store.schema().version()) {
      versionCheck.requireNewest();
      try (Snapshot now = store.snapshot();
          Scratch scratch = store.scratch()) {

        committer.commit(
            Backfill.entries(runner.segmentContext(), store, schema, now, scratch), committed());
      }
    }
    return schema.catalog();
  }
}

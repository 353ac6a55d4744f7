package dev.loadline.connectors.internal.replica;

import dev.loadline.checkpoint.CheckpointTrigger;
import dev.loadline.connectors.internal.jdbc.WriteConnection;
import dev.loadline.processor.projection.ChangeEvent;
import dev.loadline.processor.projection.ChangeToken;
import dev.loadline.processor.projection.OperationBegan;
import dev.loadline.processor.projection.OperationEnded;
import dev.loadline.processor.projection.PublishedOperation;
import dev.loadline.processor.projection.RowChanged;
import dev.loadline.store.Table;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.axonframework.messaging.eventhandling.processing.streaming.segmenting.Segment;
import org.axonframework.messaging.eventhandling.processing.streaming.token.TrackingToken;
import org.jspecify.annotations.Nullable;

/**
 * One claim of the replica. The segment's thread gathers changes into batches, and a {@link
 * ConnectionThread} applies them and asks for the checkpoint of what it has committed.
 */
final class SegmentReplica {
  /** How long a release waits for the operations that have ended. */
  private static final Duration RELEASE_LIMIT = Duration.ofSeconds(5);

  private final Segment segment;
  private final Map<String, ReplicaTable> tables;
  private final ReplicaPosition position;
  private final Optional<ChangeToken> kept;
  private final CheckpointTrigger trigger;
  private final ConnectionThread writer;

  /** Whether the journal has yet to show that the database's last operation is one of its own. */
  private boolean unproven;

  private @Nullable StatementBatch batch;
  private CompletableFuture<Void> lastCommit = CompletableFuture.completedFuture(null);
  private volatile ChangeToken durable;

  SegmentReplica(
      Segment segment,
      Map<String, ReplicaTable> tables,
      ReplicaPosition position,
      ChangeToken from,
      CheckpointTrigger trigger,
      WriteConnection writeConnection) {
    this.segment = segment;
    this.tables = tables;
    this.position = position;
    this.trigger = trigger;
    kept = position.token();
    durable = from;
    unproven = position.commandTime().isPresent() && !from.covers(kept.orElseThrow());
    // The checkpoint brings the failure to the segment's thread, though no event may follow.
    writer =
        new ConnectionThread(
            writeConnection,
            "loadline-replica-" + segment.getSegmentId(),
            trigger::requestCheckpoint);
  }

  void handle(ChangeEvent event) {
    PublishedOperation operation = event.operation();
    if (unproven && operation.token().covers(kept.orElseThrow())) {
      prove(operation);
    }
    if (kept.isPresent() && kept.get().covers(operation.token())) {
      if (event instanceof OperationEnded) {
        confirm(operation);
      }
      return;
    }
    switch (event) {
      case OperationBegan began -> begin(operation);
      case RowChanged change -> replicaOf(change.table()).ifPresent(table -> add(table, change));
      case OperationEnded ended -> end(operation);
    }
  }

  /** Beyond the last operation that has ended there are only entries that publish nothing. */
  CompletableFuture<TrackingToken> checkpoint(TrackingToken requested) {
    writer.requireSound();
    if (unproven && requested.covers(kept.orElseThrow())) {
      throw disown();
    }
    return durable.covers(requested)
        ? CompletableFuture.completedFuture(requested)
        : lastCommit.thenApply(done -> requested);
  }

  /** Rolls back an open operation. A commit that outlasts the limit is found by the next claim. */
  CompletableFuture<TrackingToken> release(TrackingToken upTo) {
    // The time-out ends a copy: a stage that is completed from outside never runs.
    return writer
        .finish()
        .copy()
        .completeOnTimeout(null, RELEASE_LIMIT.toMillis(), TimeUnit.MILLISECONDS)
        .handle(
            (done, failure) -> {
              writer.abandon();
              boolean whole = lastCommit.state() == CompletableFuture.State.SUCCESS;
              return whole ? upTo : durable.lowerBound(upTo);
            });
  }

  /**
   * After Kafka has been put back to a backup, other operations take the tokens of the lost ones. A
   * restatement needs no proof, since it replaces whatever the database holds.
   */
  private void prove(PublishedOperation operation) {
    Duration apart = Duration.between(position.commandTime().orElseThrow(), operation.time()).abs();
    boolean same =
        kept.orElseThrow().covers(operation.token())
            && apart.compareTo(ChronoUnit.MICROS.getDuration()) <= 0;
    if (!same && operation.outcome() != null) {
      throw disown();
    }
    unproven = false;
  }

  private ReplicaException disown() {
    writer.submit(position::disown).join();
    return new ReplicaException(
        "The replica holds an operation that the journal lacks, as after Kafka was put back to a backup. The next claim copies the current rows again.");
  }

  private void begin(PublishedOperation operation) {
    write(position::begin);
    for (Table restated : operation.restated()) {
      replicaOf(restated)
          .ifPresent(table -> write(writeConnection -> table.clear(writeConnection, segment)));
    }
  }

  private void add(ReplicaTable table, RowChanged change) {
    if (batch == null || !batch.hasRoomFor(table)) {
      flush();
      batch = new StatementBatch(table);
    }
    batch.add(change);
  }

  private void end(PublishedOperation operation) {
    flush();
    lastCommit =
        writer.submit(
            writeConnection -> {
              position.commit(writeConnection, operation);
              confirm(operation);
            });
  }

  private void confirm(PublishedOperation operation) {
    durable = operation.token();
    trigger.requestCheckpoint(operation.token());
  }

  private void flush() {
    if (batch != null) {
      write(batch::write);
      batch = null;
    }
  }

  private void write(Consumer<WriteConnection> work) {
    var unused = writer.submit(work);
  }

  /** Empty for a table that no longer publishes its changes. */
  private Optional<ReplicaTable> replicaOf(Table table) {
    ReplicaTable known = tables.get(table.name());
    if (known == null
        ? table.publishesChanges()
        : known.columns().size() < table.columns().size()) {
      throw new ReplicaException(
          "The journal has a newer table %s than this node's dataset. Restart the node with the newest dataset."
              .formatted(table));
    }
    return Optional.ofNullable(known);
  }
}

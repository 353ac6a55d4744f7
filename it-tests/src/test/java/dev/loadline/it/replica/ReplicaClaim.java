package dev.loadline.it.replica;

import dev.loadline.checkpoint.CheckpointTrigger;
import dev.loadline.connectors.internal.replica.ReplicaHandler;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.projection.ChangeEvent;
import dev.loadline.processor.projection.ChangeToken;
import dev.loadline.processor.projection.OperationBegan;
import dev.loadline.processor.projection.OperationEnded;
import dev.loadline.processor.projection.PublishedOperation;
import dev.loadline.processor.projection.RowChanged;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.axonframework.messaging.core.MessageType;
import org.axonframework.messaging.eventhandling.GenericEventMessage;
import org.axonframework.messaging.eventhandling.processing.streaming.segmenting.Segment;
import org.axonframework.messaging.eventhandling.processing.streaming.token.TrackingToken;

/** One claim of a replica, whose events a test gives by hand. */
final class ReplicaClaim implements AutoCloseable {
  final Optional<ChangeToken> kept;

  private final ReplicaHandler replica;
  private final Segment segment;
  private PublishedOperation operation;
  private ChangeToken handedOver = ChangeToken.START;
  private boolean released;

  ReplicaClaim(ReplicaHandler replica, Segment segment, CheckpointTrigger trigger) {
    this.replica = replica;
    this.segment = segment;
    kept = replica.keptToken(segment);
    replica.onSegmentClaimed(segment, ChangeToken.START, trigger);
  }

  ReplicaClaim begin(long entries, Table... restated) {
    operation =
        new PublishedOperation(
            segment.getSegmentId(),
            new ChangeToken(0, entries),
            Instant.EPOCH,
            null,
            List.of(restated));
    return give(new OperationBegan(operation, 0));
  }

  /** Begins a command's operation. */
  ReplicaClaim begin(long entries, Instant time) {
    Outcome outcome =
        new Outcome(
            "id",
            Outcome.Status.OK,
            false,
            0,
            1,
            "0:1",
            "0:0",
            time,
            null,
            Map.of(),
            null,
            List.of(),
            List.of(),
            List.of(),
            null);
    operation =
        new PublishedOperation(
            segment.getSegmentId(), new ChangeToken(0, entries), time, outcome, List.of());
    return give(new OperationBegan(operation, 0));
  }

  /** Passes entries that publish nothing. */
  void skipTo(long entries) {
    replica.onCheckpointAdvanced(segment, new ChangeToken(0, entries)).join();
  }

  ReplicaClaim put(Table table, Row row) {
    return give(
        new RowChanged(operation, 0, 0, table, RowChanged.Kind.UPDATE, row, row, null, null));
  }

  ReplicaClaim create(Table table, Row row) {
    return give(
        new RowChanged(operation, 0, 0, table, RowChanged.Kind.CREATE, null, row, null, null));
  }

  ReplicaClaim delete(Table table, Row row) {
    return give(
        new RowChanged(operation, 0, 0, table, RowChanged.Kind.DELETE, row, null, null, null));
  }

  ReplicaClaim end() {
    handedOver = operation.token();
    return give(new OperationEnded(operation, 0, 0));
  }

  /** Ends the operation, and waits until it is durable. */
  void commit() {
    end();
    replica.onCheckpointAdvanced(segment, handedOver).join();
  }

  TrackingToken release() {
    released = true;
    return replica.onSegmentReleased(segment, handedOver).join();
  }

  @Override
  public void close() {
    if (!released) {
      release();
    }
  }

  private ReplicaClaim give(ChangeEvent event) {
    replica.handle(new GenericEventMessage(new MessageType(event.getClass()), event), null);
    return this;
  }
}

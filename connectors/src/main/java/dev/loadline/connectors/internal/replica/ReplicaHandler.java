package dev.loadline.connectors.internal.replica;

import dev.loadline.checkpoint.CheckpointTrigger;
import dev.loadline.checkpoint.Checkpointing;
import dev.loadline.connectors.internal.jdbc.Database;
import dev.loadline.connectors.internal.jdbc.WriteConnection;
import dev.loadline.processor.internal.port.FollowsEdits;
import dev.loadline.processor.internal.port.KeepsNoRows;
import dev.loadline.processor.projection.ChangeEvent;
import dev.loadline.processor.projection.ChangeToken;
import dev.loadline.processor.projection.KeepsToken;
import dev.loadline.processor.projection.Prepared;
import dev.loadline.store.Table;
import dev.loadline.store.internal.type.SchemaEdits;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.axonframework.messaging.core.Message;
import org.axonframework.messaging.core.MessageStream;
import org.axonframework.messaging.core.unitofwork.ProcessingContext;
import org.axonframework.messaging.eventhandling.EventHandler;
import org.axonframework.messaging.eventhandling.EventMessage;
import org.axonframework.messaging.eventhandling.processing.streaming.segmenting.Segment;
import org.axonframework.messaging.eventhandling.processing.streaming.token.TrackingToken;
import org.jspecify.annotations.Nullable;

/** The replica as a projection's handler. Each segment calls it from its own thread. */
public final class ReplicaHandler
    implements EventHandler, Checkpointing, KeepsToken, Prepared, FollowsEdits, KeepsNoRows {
  private record Target(ReplicaOwner owner, Map<String, ReplicaTable> tables) {}

  private final Database database;
  private final String schema;
  private final boolean timesAsText;
  private final Map<Integer, ReplicaPosition> positions = new ConcurrentHashMap<>();
  private final Map<Integer, SegmentReplica> claims = new ConcurrentHashMap<>();
  private volatile @Nullable Target target;
  private volatile SchemaEdits edits = SchemaEdits.NONE;

  public ReplicaHandler(Database database, String schema, boolean timesAsText) {
    this.database = database;
    this.schema = Identifiers.fitted(schema);
    this.timesAsText = timesAsText;
  }

  @Override
  public void prepare(String dataset, String projection, List<Table> tables) {
    ReplicaOwner owner = new ReplicaOwner(dataset, projection, schema);
    Map<String, ReplicaTable> replicas = new LinkedHashMap<>();
    for (Table table : tables) {
      replicas.put(table.name(), new ReplicaTable(owner.quotedSchema(), table, timesAsText));
    }
    target = new Target(owner, replicas);
  }

  @Override
  public void follow(SchemaEdits declared) {
    edits = declared;
  }

  /** Also sets the tables up and fences, since only then does the token stand still. */
  @Override
  public Optional<ChangeToken> keptToken(Segment segment) {
    int id = segment.getSegmentId();
    ReplicaOwner owner = target().owner();
    try (WriteConnection writeConnection = new WriteConnection(database)) {
      ReplicaSchema tables = new ReplicaSchema(writeConnection, owner);
      tables.setUpOwn();
      ReplicaPosition.evict(writeConnection, owner, id);
      tables.setUp(target().tables().values(), edits);
      ReplicaPosition position = ReplicaPosition.claim(writeConnection, owner, id);
      // The earlier owner may have begun once more before it was fenced.
      ReplicaPosition.evict(writeConnection, owner, id);
      writeConnection.commit();
      positions.put(id, position);
      return position.token();
    }
  }

  @Override
  public void onSegmentClaimed(Segment segment, TrackingToken from, CheckpointTrigger trigger) {
    ReplicaPosition position = Objects.requireNonNull(positions.remove(segment.getSegmentId()));
    claims.put(
        segment.getSegmentId(),
        new SegmentReplica(
            segment,
            target().tables(),
            position,
            ChangeToken.from(from),
            trigger,
            new WriteConnection(database)));
  }

  @Override
  public MessageStream.Empty<Message> handle(EventMessage message, ProcessingContext context) {
    ChangeEvent event = (ChangeEvent) Objects.requireNonNull(message.payload());
    claimOf(event.operation().segment()).handle(event);
    return MessageStream.empty();
  }

  @Override
  public CompletableFuture<TrackingToken> onCheckpointAdvanced(
      Segment segment, TrackingToken requested) {
    return claimOf(segment.getSegmentId()).checkpoint(requested);
  }

  @Override
  public CompletableFuture<TrackingToken> onSegmentReleased(Segment segment, TrackingToken upTo) {
    return Objects.requireNonNull(claims.remove(segment.getSegmentId())).release(upTo);
  }

  private SegmentReplica claimOf(int segment) {
    return Objects.requireNonNull(claims.get(segment), "The segment has not been claimed.");
  }

  private Target target() {
    return Objects.requireNonNull(target, "The replica has not been prepared.");
  }
}

package dev.loadline.connectors.internal.kafka;

import dev.loadline.checkpoint.CheckpointTrigger;
import dev.loadline.checkpoint.Checkpointing;
import dev.loadline.processor.internal.port.KeepsNoRows;
import dev.loadline.processor.internal.projection.json.DebeziumFormat;
import dev.loadline.processor.projection.ChangeEvent;
import dev.loadline.processor.projection.ChangeToken;
import dev.loadline.processor.projection.KeepsToken;
import dev.loadline.processor.projection.OperationEnded;
import dev.loadline.store.Table;
import java.nio.file.Path;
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

/**
 * A handler that publishes its projection's events on Kafka. It keeps its position in the
 * transactions that hold them, which makes it exactly-once. Each segment's thread uses only its own
 * partitions.
 */
public final class KafkaFeed
    implements EventHandler, Checkpointing, KeepsToken, KeepsNoRows, AutoCloseable {
  /**
   * What a node gives to a feed.
   *
   * @param tables those that publish their changes
   * @param scratch a folder that each start clears
   */
  public record Context(
      KafkaFeedTopics topics, String projection, List<Table> tables, Path scratch) {}

  private record Claimed(PartitionWriter writer, SegmentFeed feed) {
    void close() {
      try (writer) {
        feed.close();
      }
    }
  }

  /** Null for the feed that has all tables in one Kafka topic. */
  private final @Nullable DebeziumFormat debezium;

  private final Map<Integer, Claimed> partitions = new ConcurrentHashMap<>();
  private final Map<Integer, CheckpointTrigger> triggers = new ConcurrentHashMap<>();

  private volatile @Nullable Context context;

  private KafkaFeed(@Nullable DebeziumFormat debezium) {
    this.debezium = debezium;
  }

  /** Writes {@code <name>.changes}. */
  public static KafkaFeed ofChanges() {
    return new KafkaFeed(null);
  }

  /** Writes a Kafka topic for each table. */
  public static KafkaFeed ofDebezium(DebeziumFormat format) {
    return new KafkaFeed(format);
  }

  /** Comes before any claim. */
  public KafkaFeed connect(Context given) {
    if (debezium != null && given.projection().equals("tokens")) {
      throw new KafkaSetupException(
          "A debezium projection that is named tokens would write into the Kafka topics of projections' tokens. Choose another name.");
    }
    context = given;
    return this;
  }

  /** Claims the partition already, since its last record is certain only once it is fenced. */
  @Override
  public Optional<ChangeToken> keptToken(Segment segment) {
    int id = segment.getSegmentId();
    drop(id);
    Context node = Objects.requireNonNull(context, "The Kafka feed has not been connected.");
    PartitionWriter writer =
        debezium == null
            ? node.topics().claimChanges(id)
            : node.topics().claimPlace(node.projection(), id);
    try {
      SegmentFeed feed =
          debezium == null
              ? new FeedPartition(node.topics().dataset(), writer)
              : new DebeziumPartitions(node, debezium, id, writer);
      partitions.put(id, new Claimed(writer, feed));
      return feed.keptToken();
    } catch (RuntimeException e) {
      writer.close();
      throw e;
    }
  }

  @Override
  public void onSegmentClaimed(Segment segment, TrackingToken from, CheckpointTrigger trigger) {
    triggers.put(segment.getSegmentId(), trigger);
  }

  @Override
  public MessageStream.Empty<Message> handle(EventMessage message, ProcessingContext context) {
    ChangeEvent event = (ChangeEvent) Objects.requireNonNull(message.payload());
    partition(event.operation().segment()).publish(event);
    if (event instanceof OperationEnded) {
      Objects.requireNonNull(triggers.get(event.operation().segment())).requestCheckpoint();
    }
    return MessageStream.empty();
  }

  @Override
  public CompletableFuture<TrackingToken> onCheckpointAdvanced(
      Segment segment, TrackingToken requested) {
    partition(segment.getSegmentId()).commitEnded();
    return CompletableFuture.completedFuture(requested);
  }

  /** Each step that ends an operation also commits it, so what is left here is dropped. */
  @Override
  public CompletableFuture<TrackingToken> onSegmentReleased(Segment segment, TrackingToken upTo) {
    drop(segment.getSegmentId());
    return CompletableFuture.completedFuture(upTo);
  }

  @Override
  public void close() {
    partitions.keySet().forEach(this::drop);
  }

  private SegmentFeed partition(int segment) {
    return Objects.requireNonNull(partitions.get(segment), "The Kafka feed has been closed.")
        .feed();
  }

  private void drop(int segment) {
    Optional.ofNullable(partitions.remove(segment)).ifPresent(Claimed::close);
  }
}

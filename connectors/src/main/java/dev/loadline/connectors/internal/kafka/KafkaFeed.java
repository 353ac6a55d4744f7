package dev.loadline.connectors.internal.kafka;

import dev.loadline.checkpoint.CheckpointTrigger;
import dev.loadline.checkpoint.Checkpointing;
import dev.loadline.processor.internal.port.KeepsNoRows;
import dev.loadline.processor.projection.ChangeEvent;
import dev.loadline.processor.projection.ChangeToken;
import dev.loadline.processor.projection.KeepsToken;
import dev.loadline.processor.projection.OperationEnded;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.axonframework.messaging.core.Message;
import org.axonframework.messaging.core.MessageStream;
import org.axonframework.messaging.core.unitofwork.ProcessingContext;
import org.axonframework.messaging.eventhandling.EventHandler;
import org.axonframework.messaging.eventhandling.EventMessage;
import org.axonframework.messaging.eventhandling.processing.streaming.segmenting.Segment;
import org.axonframework.messaging.eventhandling.processing.streaming.token.TrackingToken;

/**
 * A handler that publishes its projection's events on Kafka. It keeps its position in the
 * transactions that hold them, which makes it exactly-once. Each segment's thread uses only its own
 * partitions.
 */
public final class KafkaFeed
    implements EventHandler, Checkpointing, KeepsToken, KeepsNoRows, AutoCloseable {
  private record Claimed(PartitionWriter writer, SegmentFeed feed) {}

  private final IntFunction<PartitionWriter> writers;
  private final Function<PartitionWriter, SegmentFeed> feeds;
  private final Map<Integer, Claimed> partitions = new ConcurrentHashMap<>();
  private final Map<Integer, CheckpointTrigger> triggers = new ConcurrentHashMap<>();

  KafkaFeed(IntFunction<PartitionWriter> writers, Function<PartitionWriter, SegmentFeed> feeds) {
    this.writers = writers;
    this.feeds = feeds;
  }

  /** Claims the partition already, since its last record is certain only once it is fenced. */
  @Override
  public Optional<ChangeToken> keptToken(Segment segment) {
    drop(segment.getSegmentId());
    PartitionWriter writer = writers.apply(segment.getSegmentId());
    try {
      SegmentFeed feed = feeds.apply(writer);
      partitions.put(segment.getSegmentId(), new Claimed(writer, feed));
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
    Optional.ofNullable(partitions.remove(segment)).ifPresent(claimed -> claimed.writer().close());
  }
}

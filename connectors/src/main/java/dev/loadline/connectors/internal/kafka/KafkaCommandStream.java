package dev.loadline.connectors.internal.kafka;

import dev.loadline.checkpoint.internal.stream.EventStream;
import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.checkpoint.internal.stream.TrackedEvent;
import dev.loadline.processor.internal.port.CommandRecord;
import dev.loadline.processor.internal.port.CommandStream;
import dev.loadline.processor.internal.port.StreamIdentity;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.axonframework.messaging.core.MessageType;
import org.axonframework.messaging.eventhandling.EventMessage;
import org.axonframework.messaging.eventhandling.GenericEventMessage;

/**
 * The commands' Kafka topic as events. An event's id is its position, and its time its record's.
 */
record KafkaCommandStream(KafkaTopic topic, StreamIdentity identity, boolean isAcceptedAsNew)
    implements CommandStream {

  private static final MessageType COMMAND = new MessageType(CommandRecord.class);

  @Override
  public StreamToken oldest() {
    List<KafkaTopic.Extent> extents = topic.extents();
    StreamToken oldest = StreamToken.START;
    for (int partition = 0; partition < extents.size(); partition++) {
      oldest = oldest.advancedTo(partition, extents.get(partition).start());
    }
    return oldest;
  }

  @Override
  public void trim(StreamToken before) {
    before.nextOffsets().forEach(topic::trim);
  }

  @Override
  public EventStream open(StreamToken from) {
    return new Events(new KafkaTopicReader(topic, topic.extents(), from));
  }

  private static EventMessage message(ConsumerRecord<byte[], byte[]> record) {
    StreamPosition position = new StreamPosition(record.partition(), record.offset());
    return new GenericEventMessage(
        position.toString(),
        COMMAND,
        new CommandRecord(position, record.value()),
        Map.of(),
        Instant.ofEpochMilli(record.timestamp()));
  }

  private record Events(KafkaTopicReader reader) implements EventStream {

    @Override
    public Optional<TrackedEvent> next() {
      StreamToken before = reader.position();
      return reader
          .next()
          .map(
              record ->
                  new TrackedEvent(
                      message(record), before.advancedTo(record.partition(), record.offset() + 1)));
    }

    @Override
    public StreamToken position() {
      return reader.position();
    }

    @Override
    public long lag() {
      return reader.lag();
    }

    @Override
    public boolean isBlocked() {
      return reader.isBlocked();
    }

    @Override
    public void await(Duration limit) {
      reader.await(limit);
    }

    @Override
    public void wakeUp() {
      reader.wakeUp();
    }

    @Override
    public void close() {
      reader.close();
    }
  }
}

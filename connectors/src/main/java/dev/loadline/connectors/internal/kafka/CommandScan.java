package dev.loadline.connectors.internal.kafka;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.internal.port.CommandRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * Looks at commands without running them. It passes over what has been deleted, and stops at a
 * producer's open transaction. Thread-safe; each call that reads has a client of its own.
 */
public final class CommandScan {

  private static final Duration POLL = Duration.ofMillis(100);

  private final KafkaTopic topic;

  CommandScan(KafkaTopic topic) {
    this.topic = topic;
  }

  /** The token after every command that was stored before this call. */
  public CompletableFuture<StreamToken> end() {
    return topic
        .inspect()
        .thenApply(
            extents -> {
              StreamToken end = StreamToken.START;
              for (int partition = 0; partition < extents.size(); partition++) {
                end = end.advancedTo(partition, extents.get(partition).end());
              }
              return end;
            });
  }

  /** Hands over the commands after the token, a partition at a time. */
  public void readFrom(StreamToken from, Consumer<CommandRecord> commands) {
    List<KafkaTopic.Extent> extents = topic.extents();
    for (int partition = 0; partition < extents.size(); partition++) {
      KafkaTopic.Extent extent = extents.get(partition);
      read(partition, Math.max(extent.start(), from.nextOffset(partition)), extent.end(), commands);
    }
  }

  public Optional<CommandRecord> at(StreamPosition position) {
    List<KafkaTopic.Extent> extents = topic.extents();
    List<CommandRecord> found = new ArrayList<>();
    if (position.partition() < extents.size()) {
      KafkaTopic.Extent extent = extents.get(position.partition());
      read(
          position.partition(),
          Math.max(extent.start(), position.offset()),
          Math.min(extent.end(), position.offset() + 1),
          found::add);
    }
    return found.stream().findFirst();
  }

  private void read(int number, long from, long to, Consumer<CommandRecord> commands) {
    if (from >= to) {
      return;
    }
    TopicPartition partition = topic.partition(number);
    var reader = topic.clients().newReader(new ByteArrayDeserializer(), 1);
    try {
      Duration deadline = topic.clients().deadline();
      reader.assign(List.of(partition));
      reader.seek(partition, from);
      long end =
          Math.min(to, reader.endOffsets(List.of(partition), deadline).getOrDefault(partition, to));
      long heard = System.nanoTime();
      while (reader.position(partition, deadline) < end) {
        for (ConsumerRecord<byte[], byte[]> record : reader.poll(POLL)) {
          heard = System.nanoTime();
          if (record.offset() < end) {
            commands.accept(
                new CommandRecord(new StreamPosition(number, record.offset()), record.value()));
          }
        }
        if (System.nanoTime() - heard > deadline.toNanos()) {
          throw new TimeoutException();
        }
      }
    } catch (KafkaException e) {
      throw topic.clients().fault("read " + topic.name(), e);
    } finally {
      reader.close(CloseOptions.timeout(Duration.ZERO));
    }
  }
}

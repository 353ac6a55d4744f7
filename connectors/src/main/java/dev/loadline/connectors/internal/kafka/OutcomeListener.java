package dev.loadline.connectors.internal.kafka;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread that reads new outcomes for a sender's waiters. However it ends, they fail. */
final class OutcomeListener implements AutoCloseable {

  private static final Logger LOG = LoggerFactory.getLogger(OutcomeListener.class);
  private static final int BATCH_BYTES = 1024 * 1024;
  private static final int BATCH_RECORDS = 1_000;
  private static final Duration IDLE_LIMIT = Duration.ofSeconds(10);

  private final KafkaTopic topic;
  private final KafkaTopicReader reader;
  private final OutcomeWaiters waiters = new OutcomeWaiters();
  private final Thread thread;

  private OutcomeListener(KafkaTopic topic, KafkaTopicReader reader) {
    this.topic = topic;
    this.reader = reader;
    this.thread = Thread.ofPlatform().name("loadline-outcomes").daemon().unstarted(this::listen);
  }

  /** Hears every outcome that is published after this returns. */
  static OutcomeListener start(KafkaClients clients, KafkaTopicNames names) {
    KafkaTopic topic = findTopic(clients, names);
    List<KafkaTopic.Extent> extents = topic.extents();
    StreamToken end = StreamToken.START;
    for (int partition = 0; partition < extents.size(); partition++) {
      end = end.advancedTo(partition, extents.get(partition).end());
    }
    OutcomeListener listener =
        new OutcomeListener(topic, new KafkaTopicReader(topic, extents, end));
    listener.thread.start();
    return listener;
  }

  /** Nothing is stored about the outcomes' Kafka topic, so a recreated one will do. */
  static KafkaTopic findTopic(KafkaClients clients, KafkaTopicNames names) {
    return KafkaTopic.find(
        clients,
        names.outcomes(),
        "Ask for the command's status by its id. A restart creates the Kafka topic if it is missing.");
  }

  OutcomeWaiters waiters() {
    return waiters;
  }

  @Override
  public void close() {
    waiters.fail(
        new KafkaFaultException(
            "The sender was closed before the outcome came. The command may still run:"
                + " ask for its status by its id."));
    reader.wakeUp();
    try {
      if (!thread.equals(Thread.currentThread())) {
        thread.join(KafkaClients.CLOSE_LIMIT);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void listen() {
    try (reader) {
      while (!waiters.haveFailed()) {
        List<byte[]> batch = nextBatch();
        if (batch.isEmpty()) {
          reader.await(IDLE_LIMIT);
        } else {
          waiters.deliver(batch);
        }
      }
    } catch (RuntimeException | Error e) {
      KafkaFaultException fault = topic.clients().fault("read " + topic.name(), e);
      if (waiters.fail(fault)) {
        LOG.warn("Stopped waiting for outcomes until the next send. {}", fault.getMessage());
      }
    }
  }

  private List<byte[]> nextBatch() {
    List<byte[]> batch = new ArrayList<>();
    long bytes = 0;
    while (batch.size() < BATCH_RECORDS && bytes < BATCH_BYTES) {
      ConsumerRecord<byte[], byte[]> record = reader.next().orElse(null);
      if (record == null) {
        break;
      }
      if (record.value() != null) {
        batch.add(record.value());
        bytes += record.value().length;
      }
    }
    return batch;
  }
}

package dev.loadline.connectors.internal.kafka;

import dev.loadline.processor.internal.port.JournalRecord;
import dev.loadline.processor.internal.port.SchemaLog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Declarations in the first partition of their Kafka topic. They are rare, so it keeps no client.
 */
record KafkaSchemaLog(KafkaTopic topic) implements SchemaLog {
  static KafkaSchemaLog find(KafkaClients clients, KafkaTopicNames names) {
    return new KafkaSchemaLog(
        KafkaTopic.find(
            clients, names.schemas(), "Restart the nodes, first one with the newest dataset."));
  }

  @Override
  public List<JournalRecord> readFrom(long offset) {
    KafkaTopic.Extent extent = topic.extents().getFirst();
    long from = Math.max(offset, extent.start());
    List<JournalRecord> records = new ArrayList<>();
    if (from != extent.end()) {
      try (JournalReader reader = new JournalReader(topic, 0, from)) {
        reader.forEachRemaining(records::add);
      }
    }
    return records;
  }

  @Override
  public void append(byte[] record) {
    KafkaClients clients = topic.clients();
    String action = "write to " + topic.name();
    Producer<byte[], byte[]> producer = clients.newCommandProducer();
    try {
      clients.await(action, producer.send(new ProducerRecord<>(topic.name(), 0, null, record)));
    } catch (RuntimeException e) {
      throw clients.fault(action, e);
    } finally {
      producer.close(Duration.ZERO);
    }
  }
}

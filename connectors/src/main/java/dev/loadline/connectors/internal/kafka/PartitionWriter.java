package dev.loadline.connectors.internal.kafka;

import dev.loadline.processor.internal.port.JournalRecord;
import java.time.Duration;
import java.util.Optional;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * The only writer of one partition, which it appends to in transactions. One thread uses it. Once a
 * method has thrown, only {@link #close} may follow.
 */
final class PartitionWriter implements AutoCloseable {
  private static final int FIRST_LOOK_BACK = 16;

  private final KafkaTopic topic;
  private final int partition;
  private final int segments;
  private final TransactionalProducer producer;
  private final long shareBytes;
  private long begunAtNanos;
  private @Nullable TransactionUpload transaction;

  /** Fences every earlier writer, and settles the transaction that it left open. */
  PartitionWriter(KafkaTopic topic, int partition, int segments) {
    this.topic = topic;
    this.partition = partition;
    this.segments = segments;
    this.shareBytes = ClientSettings.share(Runtime.getRuntime().maxMemory(), segments);
    this.producer = new TransactionalProducer(topic, partition, this::fence);
  }

  /** This partition's share of the heap for records on their way to Kafka. */
  long shareBytes() {
    return shareBytes;
  }

  KafkaTopic.Extent extent() {
    return topic.extent(partition);
  }

  /** The last committed value. It looks ever further back, past markers and aborted records. */
  Optional<byte[]> last() {
    KafkaTopic.Extent extent = extent();
    JournalRecord last = null;
    long from = extent.end();
    for (long back = FIRST_LOOK_BACK; last == null && from > extent.start(); back *= 8) {
      from = Math.max(extent.start(), extent.end() - back);
      try (JournalReader records = new JournalReader(topic, partition, from)) {
        while (records.hasNext()) {
          last = records.next();
        }
      }
    }
    return Optional.ofNullable(last).map(JournalRecord::bytes);
  }

  String topicName() {
    return topic.name();
  }

  /** How long Kafka lets a transaction stay open. */
  Duration transactionLimit() {
    return topic.clients().transactionLimit();
  }

  /** For a {@link #last} value that is not of the writer's kind. */
  KafkaFaultException strangersRecord() {
    return new KafkaFaultException(
        "The last record of the Kafka topic %s was not written by Loadline, so the feed cannot tell where it stands. Stop that producer and delete the Kafka topic; the feed then starts from the current rows."
            .formatted(topic.name()));
  }

  /** Sends a record in the open transaction, or else in a new one. */
  void send(byte[] key, byte[] value) {
    send(topic.name(), key, value);
  }

  /** The same, to this partition of any Kafka topic. The transaction needs a record in its own. */
  void send(String to, byte[] key, byte @Nullable [] value) {
    try {
      TransactionUpload open = transaction != null ? transaction : begin();
      var record = new ProducerRecord<byte[], byte[]>(to, partition, key, value);
      if (to.equals(topic.name())) {
        open.append(record);
      } else {
        open.send(record);
      }

      // A producer keeps for good every batch that it has once needed.
      open.flushBeyond(shareBytes);
    } catch (RuntimeException e) {
      throw fault(e);
    }
  }

  boolean isOpenLongerThan(Duration limit) {
    return transaction != null && System.nanoTime() - begunAtNanos > limit.toNanos();
  }

  void commit() {
    if (transaction == null) {
      return;
    }
    try {
      producer.commit(transaction.finish());
      transaction = null;
    } catch (RuntimeException e) {
      throw fault(e);
    }
  }

  /** Aborts an open transaction. */
  @Override
  public void close() {
    producer.close();
  }

  private TransactionalProducer.Fence fence() {
    Producer<byte[], byte[]> fresh =
        topic.clients().newFeedProducer(TransactionalProducer.id(topic, partition), segments);
    try {
      fresh.initTransactions();
      return new TransactionalProducer.Fence(fresh, extent().end());
    } catch (RuntimeException e) {
      fresh.close(Duration.ZERO);
      throw topic.clients().fault("claim partition " + partition + " of " + topic.name(), e);
    }
  }

  private TransactionUpload begin() {
    begunAtNanos = System.nanoTime();
    transaction = producer.begin();
    return transaction;
  }

  private KafkaFaultException fault(RuntimeException failure) {
    return topic
        .clients()
        .fault("write to partition " + partition + " of " + topic.name(), failure);
  }
}

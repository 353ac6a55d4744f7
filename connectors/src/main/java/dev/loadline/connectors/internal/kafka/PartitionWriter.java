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
  /** After this long, look before sending: a send to a deleted Kafka topic may create it. */
  private static final Duration TRUSTED_FOR = Duration.ofSeconds(1);

  private static final int FIRST_LOOK_BACK = 16;

  private final KafkaTopic topic;
  private final int partition;
  private final Producer<byte[], byte[]> producer;
  private long verifiedAtNanos = System.nanoTime();
  private long begunAtNanos;
  private @Nullable Upload transaction;

  /** Fences every earlier writer, and settles the transaction that it left open. */
  PartitionWriter(KafkaTopic topic, int partition, Producer<byte[], byte[]> producer) {
    this.topic = topic;
    this.partition = partition;
    this.producer = producer;
    try {
      producer.initTransactions();
    } catch (RuntimeException e) {
      producer.close(Duration.ZERO);
      throw topic.cluster().fault("claim partition " + partition + " of " + topic.name(), e);
    }
  }

  KafkaTopic.Extent extent() {
    return topic.extents().get(partition);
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

  /** Sends a record in the open transaction, or else in a new one. */
  void send(byte[] key, byte[] value) {
    try {
      Upload open = transaction != null ? transaction : begin();
      open.append(new ProducerRecord<>(topic.name(), partition, key, value));
    } catch (RuntimeException e) {
      throw fault(e);
    }
  }

  /** How long the transaction has been open; zero if none is. */
  Duration age() {
    return transaction == null ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - begunAtNanos);
  }

  void commit() {
    if (transaction == null) {
      return;
    }
    try {
      transaction.finish();
      producer.commitTransaction();
      transaction = null;
    } catch (RuntimeException e) {
      throw fault(e);
    }
  }

  /** Aborts an open transaction. */
  @Override
  public void close() {
    producer.close(Cluster.CLOSE_LIMIT);
  }

  private Upload begin() {
    begunAtNanos = System.nanoTime();
    if (begunAtNanos - verifiedAtNanos > TRUSTED_FOR.toNanos()) {
      topic.verify();
      verifiedAtNanos = begunAtNanos;
    }
    producer.beginTransaction();
    transaction = new Upload(producer);
    return transaction;
  }

  private KafkaFaultException fault(RuntimeException failure) {
    return topic
        .cluster()
        .fault("write to partition " + partition + " of " + topic.name(), failure);
  }
}

package dev.loadline.connectors.internal.kafka;

import java.time.Duration;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.errors.ProducerFencedException;

/**
 * The holder of one partition's {@code transactional.id}. Kafka forgets an id that stays idle, by
 * default for 7 days. It is then taken again, unless another producer has written in between. One
 * thread uses it.
 */
final class TransactionalProducer implements AutoCloseable {

  /** A producer that has fenced all earlier ones, and the partition's end after that. */
  record Fence(Producer<byte[], byte[]> producer, long end) {}

  /** After this long, look before sending: a send to a deleted Kafka topic may create it. */
  private static final Duration TRUSTED_FOR = Duration.ofSeconds(1);

  private final KafkaTopic topic;
  private final int partition;
  private final Supplier<Fence> fencing;
  private Producer<byte[], byte[]> producer;
  private long end;
  private long verifiedAtNanos = System.nanoTime();
  private long committedAtNanos = verifiedAtNanos;

  TransactionalProducer(KafkaTopic topic, int partition, Supplier<Fence> fencing) {
    this.topic = topic;
    this.partition = partition;
    this.fencing = fencing;
    Fence first = fencing.get();
    this.producer = first.producer();
    this.end = first.end();
  }

  static String id(KafkaTopic topic, int partition) {
    return topic.name() + "." + partition;
  }

  /** No new record can get a lower offset. */
  long end() {
    return end;
  }

  TransactionUpload begin() {
    long now = System.nanoTime();
    boolean wasIdle = now - committedAtNanos > TRUSTED_FOR.toNanos();
    var expired = wasIdle ? topic.clients().hasForgotten(id(topic, partition)) : null;
    if (now - verifiedAtNanos > TRUSTED_FOR.toNanos()) {
      verifyTopic();
    }
    if (expired != null && topic.clients().await("look up " + id(topic, partition), expired)) {
      renew();
    }
    producer.beginTransaction();
    return new TransactionUpload(producer);
  }

  void commit(TransactionUpload.Offsets landed) {
    commitElsewhere();
    end = landed.next();
  }

  /** For a transaction that has no record in the partition. */
  void commitElsewhere() {
    producer.commitTransaction();
    committedAtNanos = System.nanoTime();
  }

  void abort() {
    producer.abortTransaction();
  }

  void verifyTopic() {
    topic.verify();
    verifiedAtNanos = System.nanoTime();
  }

  /** Aborts an open transaction, which would hold back the readers of its partitions. */
  @Override
  public void close() {
    producer.close(KafkaClients.CLOSE_LIMIT);
  }

  private void renew() {
    producer.close(Duration.ZERO);
    producer = fencing.get().producer();
    try (JournalReader since = new JournalReader(topic, partition, end)) {
      if (since.hasNext()) {
        throw new ProducerFencedException("Another node has written to it since this one last did");
      }
    }
  }
}

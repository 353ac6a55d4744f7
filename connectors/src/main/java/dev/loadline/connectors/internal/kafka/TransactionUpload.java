package dev.loadline.connectors.internal.kafka;

import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * The records of one transaction on their way to the broker. Sending blocks while the producer's
 * buffer is full, and nothing is kept for each record, so memory is bounded. Acknowledgements come
 * on the producer's thread, in order.
 */
final class TransactionUpload {

  /** Where the journal's records landed. */
  record Offsets(long first, long next, boolean rising) {

    boolean follow(long end) {
      return rising && first >= end;
    }
  }

  private final Producer<byte[], byte[]> producer;
  private boolean empty = true;
  private long unflushedBytes;
  private volatile @Nullable Offsets offsets;
  private volatile @Nullable Exception failure;

  TransactionUpload(Producer<byte[], byte[]> producer) {
    this.producer = producer;
  }

  /** Sends one of the journal's records. */
  void append(ProducerRecord<byte[], byte[]> record) {
    empty = false;

    dispatch(record, this::appended);
  }

  /** Sends a record whose offset does not matter. */
  void send(ProducerRecord<byte[], byte[]> record) {
    dispatch(record, (metadata, error) -> note(error));
  }

  /** Waits for the broker, if more than so many bytes have been sent since the last wait. */
  void flushBeyond(long bytes) {
    if (unflushedBytes > bytes) {
      producer.flush();
      unflushedBytes = 0;
      requireNoFailure();
    }
  }

  boolean isEmpty() {
    return empty;
  }

  /** The first failure to send. */
  @Nullable Exception failure() {
    return failure;
  }

  /** Waits until the broker has every record. */
  Offsets finish() {
    producer.flush();
    requireNoFailure();
    Offsets landed = offsets;
    if (landed == null) {
      throw new IllegalStateException("Kafka acknowledged none of the journal's records.");
    }
    return landed;
  }

  private void dispatch(ProducerRecord<byte[], byte[]> record, Callback callback) {
    unflushedBytes += record.value() == null ? 0 : record.value().length;
    try {
      var unused = producer.send(record, callback);
    } catch (RuntimeException e) {
      note(e);
    }
    requireNoFailure();
  }

  private void appended(RecordMetadata metadata, @Nullable Exception error) {
    if (error != null) {
      note(error);
      return;
    }
    long offset = metadata.offset();
    Offsets before = offsets;
    offsets =
        before == null
            ? new Offsets(offset, offset + 1, true)
            : new Offsets(before.first(), offset + 1, before.rising() && offset >= before.next());
  }

  private synchronized void note(@Nullable Exception error) {
    if (failure == null) {
      failure = error;
    }
  }

  private void requireNoFailure() {
    if (failure != null) {
      throw new KafkaException("A record of the commit could not be sent.", failure);
    }
  }
}

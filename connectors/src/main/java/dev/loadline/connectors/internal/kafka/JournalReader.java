package dev.loadline.connectors.internal.kafka;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.internal.port.JournalClaim;
import dev.loadline.processor.internal.port.JournalRecord;
import dev.loadline.processor.internal.port.JournalTail;
import java.time.Duration;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Reads one segment's journal up to its high watermark. The last stable offset would not do: it
 * stays before a committed transaction until that has its marker.
 */
final class JournalReader implements JournalClaim.Reader, JournalTail {

  private final KafkaTopic topic;
  private final int segment;
  private final KafkaTopicReader reader;
  private @Nullable ConsumerRecord<byte[], byte[]> upcoming;

  JournalReader(KafkaTopic topic, int segment, long fromOffset) {
    List<KafkaTopic.Extent> extents = topic.extents();
    StreamToken from = StreamToken.START.advancedTo(segment, fromOffset);
    this.topic = topic;
    this.segment = segment;
    this.reader = new KafkaTopicReader(topic, extents, from, segment);
  }

  @Override
  public boolean isReady() {
    if (upcoming == null) {
      upcoming = reader.next().orElse(null);
    }
    return upcoming != null;
  }

  @Override
  public boolean hasNext() {
    Duration deadline = topic.clients().deadline();
    long movedAtNanos = System.nanoTime();
    while (upcoming == null && reader.lag() > 0) {
      long before = offset();
      Optional<ConsumerRecord<byte[], byte[]>> record = reader.next();
      if (record.isPresent()) {
        upcoming = record.get();
      } else if (offset() > before) {
        movedAtNanos = System.nanoTime();
      } else if (System.nanoTime() - movedAtNanos > deadline.toNanos()) {
        throw blocked();
      } else {
        reader.await(deadline);
      }
    }
    return upcoming != null;
  }

  @Override
  public JournalRecord next() {
    return journalRecord(nextWithKey());
  }

  ConsumerRecord<byte[], byte[]> nextWithKey() {
    ConsumerRecord<byte[], byte[]> record = hasNext() ? upcoming : null;
    if (record == null) {
      throw new NoSuchElementException("The journal ends at offset " + offset() + ".");
    }
    upcoming = null;
    return record;
  }

  @Override
  public long lag() {
    return reader.lag() + (upcoming == null ? 0 : 1);
  }

  @Override
  public void await(Duration limit) {
    if (upcoming == null) {
      reader.await(limit);
    }
  }

  @Override
  public void wakeUp() {
    reader.wakeUp();
  }

  @Override
  public void close() {
    reader.close();
  }

  private long offset() {
    return reader.position().nextOffset(segment);
  }

  /** A null value is a stranger's record. As an empty one, it fails the loader's checks. */
  private static JournalRecord journalRecord(ConsumerRecord<byte[], byte[]> record) {
    return new JournalRecord(
        record.offset(), record.value() == null ? new byte[0] : record.value());
  }

  private KafkaFaultException blocked() {
    topic.verify();
    return new KafkaFaultException(
        ("The Kafka topic %s ends at %s, but reading is blocked at %s, most likely by another"
                + " producer's open transaction. Stop that producer, or abort its transaction with"
                + " kafka-transactions.sh.")
            .formatted(
                topic.name(),
                new StreamPosition(segment, offset() + reader.lag()),
                new StreamPosition(segment, offset())));
  }
}

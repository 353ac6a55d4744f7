package dev.loadline.connectors.internal.kafka;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.connectors.internal.kafka.KafkaTopic.Extent;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;

/**
 * Reads a Kafka topic's committed records from a token on, and throws rather than skip one or read
 * another Kafka topic's. One thread uses it, but any may call {@link #wakeUp}.
 *
 * <p>A consumer says nothing of a recreated Kafka topic, an added partition or a silent broker. So
 * the Kafka topic is inspected now and then, and whenever the consumer has had new metadata. What
 * was fetched before an inspection is held back until that has passed.
 */
final class KafkaTopicReader implements AutoCloseable {

  private static final Duration INSPECTION_INTERVAL = Duration.ofSeconds(2);

  private final KafkaTopic topic;
  private final IntPredicate wanted;
  private final MetadataListener metadata = new MetadataListener();
  private final Consumer<byte[], byte[]> consumer;
  private final Semaphore wakeUps = new Semaphore(0);
  private final Queue<ConsumerRecord<byte[], byte[]>> ready = new ArrayDeque<>();

  /** Where the position will be once {@link #ready} is empty, past any markers. */
  private StreamToken fetched;

  private StreamToken position;
  private StreamToken end;

  /** The end as of the last inspection, which every fetch since then could have reached. */
  private StreamToken inspectedEnd = StreamToken.START;

  private boolean blocked;
  private int knownPartitions;
  private long inspectedAtNanos;
  private @Nullable CompletableFuture<List<Extent>> inspection;

  /** Reads all partitions, those added later too. The extents must be fresh. */
  KafkaTopicReader(KafkaTopic topic, List<Extent> extents, StreamToken from) {
    this(topic, extents, from, partition -> true, 1);
  }

  /** Reads one segment's partition, with that segment's share of the memory. */
  KafkaTopicReader(KafkaTopic topic, List<Extent> extents, StreamToken from, int segment) {
    this(topic, extents, from, partition -> partition == segment, extents.size());
  }

  private KafkaTopicReader(
      KafkaTopic topic, List<Extent> extents, StreamToken from, IntPredicate wanted, int readers) {
    from.nextOffsets().forEach((number, offset) -> topic.requireReadable(extents, number, offset));
    this.topic = topic;
    this.wanted = wanted;
    this.position = from;
    this.fetched = from;
    this.end = from;
    this.consumer = topic.clients().newReader(metadata, readers);
    try {
      adopt(extents);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** The next record, if one is at hand. Never waits, except to find the words for a fault. */
  Optional<ConsumerRecord<byte[], byte[]>> next() {
    if (inspection == null && ready.isEmpty()) {
      fetch(Duration.ZERO);
    }
    if (!passedInspection()) {
      return Optional.empty();
    }
    ConsumerRecord<byte[], byte[]> record = ready.poll();
    if (ready.isEmpty()) {
      position = fetched;
    } else if (record != null) {
      position = position.advancedTo(record.partition(), record.offset() + 1);
    }
    return Optional.ofNullable(record);
  }

  /** After the records returned, and after the markers and aborted records behind them. */
  StreamToken position() {
    return position;
  }

  /** Counts up to the high watermark, so it stays above 0 behind an open transaction. */
  long lag() {
    long lag = 0;
    for (Map.Entry<Integer, Long> last : end.nextOffsets().entrySet()) {
      lag += Math.max(0, last.getValue() - position.nextOffset(last.getKey()));
    }
    return lag;
  }

  /** Whether the records that are left have stood behind an open transaction for a while. */
  boolean isBlocked() {
    return blocked;
  }

  /** Waits until {@link #next} may have news, {@link #wakeUp} is called, or the limit passes. */
  void await(Duration limit) {
    if (wakeUps.drainPermits() > 0) {
      return;
    }
    if (inspection != null) {
      if (!inspection.isDone()) {
        awaitWakeUp(limit);
      }
    } else if (ready.isEmpty() && position.equals(fetched)) {
      fetch(limit.compareTo(INSPECTION_INTERVAL) < 0 ? limit : INSPECTION_INTERVAL);
    }
    wakeUps.drainPermits();
  }

  void wakeUp() {
    signal();
    consumer.wakeup();
  }

  @Override
  public void close() {
    // With any longer limit, it would wait for the fetch that the broker is holding.
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }

  private void fetch(Duration limit) {
    ConsumerRecords<byte[], byte[]> records = poll(limit);
    records.forEach(ready::add);
    for (Map.Entry<TopicPartition, OffsetAndMetadata> next : records.nextOffsets().entrySet()) {
      int partition = next.getKey().partition();
      long offset = next.getValue().offset();
      fetched = fetched.advancedTo(partition, offset);
      end = end.advancedTo(partition, offset + consumer.currentLag(next.getKey()).orElse(0));
    }
    boolean due = System.nanoTime() - inspectedAtNanos >= INSPECTION_INTERVAL.toNanos();
    blocked = records.nextOffsets().isEmpty() && (due ? isHeldBack() : blocked);
    boolean updated = metadata.takeUpdate();
    if (updated || due) {
      CompletableFuture<List<Extent>> started =
          updated ? topic.inspect() : topic.inspectRoutinely();
      var unused = started.whenComplete((extents, failure) -> signal());
      inspection = started;
    }
  }

  /** The consumer's own lag counts only up to the oldest open transaction. */
  private boolean isHeldBack() {
    return consumer.assignment().stream()
        .filter(at -> fetched.nextOffset(at.partition()) < inspectedEnd.nextOffset(at.partition()))
        .anyMatch(at -> consumer.currentLag(at).equals(OptionalLong.of(0)));
  }

  private ConsumerRecords<byte[], byte[]> poll(Duration limit) {
    try {
      return consumer.poll(limit);
    } catch (WakeupException e) {
      // A wake-up is meant for a wait, and has left its permit for the next one.
      return limit.isZero() ? poll(limit) : ConsumerRecords.empty();
    } catch (OffsetOutOfRangeException e) {
      List<Extent> extents = topic.extents();
      e.offsetOutOfRangePartitions()
          .forEach((lost, offset) -> topic.requireReadable(extents, lost.partition(), offset));
      throw topic.clients().fault("read " + topic.name(), e);
    } catch (KafkaException e) {
      throw topic.clients().fault("read " + topic.name(), e);
    }
  }

  /** A failed inspection stays, so that what it holds back is never returned. */
  private boolean passedInspection() {
    if (inspection != null && inspection.isDone()) {
      adopt(topic.clients().await("look up " + topic.name(), inspection));
      inspection = null;
    }
    return inspection == null;
  }

  private void adopt(List<Extent> extents) {
    inspectedAtNanos = System.nanoTime();
    int[] all = IntStream.range(0, extents.size()).filter(wanted).toArray();
    int[] added = IntStream.of(all).filter(number -> number >= knownPartitions).toArray();
    for (int number : all) {
      end = end.advancedTo(number, extents.get(number).end());
    }
    inspectedEnd = end;
    if (added.length > 0) {
      consumer.assign(IntStream.of(all).mapToObj(topic::partition).toList());
    }
    for (int number : added) {
      topic.requireReadable(extents, number, position.nextOffset(number));
      consumer.seek(topic.partition(number), position.nextOffset(number));
    }
    knownPartitions = Math.max(knownPartitions, extents.size());
  }

  private void signal() {
    if (wakeUps.availablePermits() == 0) {
      wakeUps.release();
    }
  }

  private void awaitWakeUp(Duration limit) {
    try {
      var unused = wakeUps.tryAcquire(TimeUnit.NANOSECONDS.convert(limit), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw topic.clients().fault("read " + topic.name(), e);
    }
  }
}

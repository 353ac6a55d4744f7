package dev.loadline.connectors.internal.kafka;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.internal.follow.log.LogExtent;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/**
 * Reads a user's Kafka topic a stretch at a time. Thread-safe. Its consumer stays open, so that one
 * stretch is being fetched while the one before is loaded.
 */
public final class RowTopicReader implements AutoCloseable {

  /** Of keys and values. A stretch ends with the record that passes it. */
  private static final long MOST_BYTES = Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 32);

  private static final Duration POLL = Duration.ofMillis(50);

  private final KafkaClients clients;
  private final String name;
  private final int readers;
  private volatile boolean closed;

  private @Nullable Consumer<byte[], byte[]> consumer;
  private String logId = "";

  /** By partition: where the last stretch ended, and what the consumer has given beyond that. */
  private final Map<Integer, Cursor> cursors = new HashMap<>();

  /** Takes each partition's records in order. */
  interface Sink {
    void accept(ConsumerRecord<byte[], byte[]> record);
  }

  private static final class Cursor {
    final Deque<ConsumerRecord<byte[], byte[]>> records = new ArrayDeque<>();

    /** The consumer's position, which is past any markers behind the records. */
    long fetched;

    long next;

    Cursor(long offset) {
      fetched = offset;
      next = offset;
    }

    /** Null if no record before the end is at hand. */
    @Nullable ConsumerRecord<byte[], byte[]> take(long end) {
      ConsumerRecord<byte[], byte[]> first = records.peek();
      if (first == null || first.offset() >= end) {
        next = Math.max(next, first == null ? Math.min(fetched, end) : end);
        return null;
      }
      next = first.offset() + 1;
      return records.poll();
    }
  }

  /** It is one of so many that share the memory. */
  RowTopicReader(KafkaClients clients, String name, int readers) {
    this.clients = clients;
    this.name = name;
    this.readers = readers;
  }

  /** With the broker's defaults, unless it exists. */
  void create() {
    var creation =
        clients
            .admin()
            .createTopics(List.of(new NewTopic(name, Optional.empty(), Optional.empty())))
            .all();
    try {
      clients.await("create " + name, creation);
    } catch (KafkaFaultException e) {
      if (!KafkaClients.causedBy(e, TopicExistsException.class)) {
        throw e;
      }
    }
  }

  /** As {@link LogSource#extent}. */
  Optional<LogExtent> extent() {
    try {
      TopicDescription topic = describe();
      List<TopicPartition> all =
          topic.partitions().stream().map(each -> partition(each.partition())).toList();
      Future<StreamToken> start = offsets(all, OffsetSpec.earliest());
      Future<StreamToken> end = offsets(all, OffsetSpec.latest());
      return Optional.of(new LogExtent(topic.topicId().toString(), lookUp(start), lookUp(end)));
    } catch (KafkaFaultException e) {
      if (KafkaClients.causedBy(e, UnknownTopicOrPartitionException.class)) {
        return Optional.empty();
      }
      throw failure(e);
    }
  }

  /**
   * Gives the committed records between two tokens, or as many of them as a stretch may have, and
   * returns where they end.
   *
   * @param guard throws if the operation is given up
   */
  synchronized StreamToken read(
      LogExtent log,
      StreamToken from,
      StreamToken upTo,
      int mostRecords,
      Runnable guard,
      Sink into) {
    if (from.covers(upTo)) {
      return from;
    }
    boolean isSound = false;
    try {
      seek(log, from);
      StreamToken next = take(from, upTo, mostRecords, guard, into);
      // A consumer says nothing when its Kafka topic is replaced under it.
      if (!describe().topicId().toString().equals(log.id())) {
        throw new KafkaFaultException(
            "The Kafka topic " + name + " was created anew while it was read.");
      }
      isSound = true;
      return next;
    } catch (KafkaException | KafkaFaultException e) {
      throw failure(clients.fault("read " + name, e));
    } finally {
      if (!isSound) {
        release();
      }
    }
  }

  private synchronized void release() {
    cursors.clear();
    if (consumer != null) {
      // An interrupt would keep it from closing.
      boolean interrupted = Thread.interrupted();
      consumer.close(CloseOptions.timeout(Duration.ZERO));
      consumer = null;
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @Override
  public void close() {
    closed = true;
    release();
  }

  private void seek(LogExtent log, StreamToken from) {
    if (!logId.equals(log.id())) {
      release();
      logId = log.id();
    }
    if (consumer == null) {
      consumer = clients.newRowReader(readers);
    }
    Set<Integer> numbers = log.end().nextOffsets().keySet();
    if (!cursors.keySet().equals(numbers)) {
      cursors.clear();
      consumer.assign(numbers.stream().map(this::partition).toList());
    }
    for (int number : numbers) {
      Cursor cursor = cursors.get(number);
      if (cursor == null || cursor.next != from.nextOffset(number)) {
        consumer.seek(partition(number), from.nextOffset(number));
        cursors.put(number, new Cursor(from.nextOffset(number)));
      }
    }
  }

  private StreamToken take(
      StreamToken from, StreamToken upTo, int mostRecords, Runnable guard, Sink into) {
    long bytes = 0;
    int count = 0;
    long lastNewsNanos = System.nanoTime();
    while (true) {
      List<TopicPartition> open = new ArrayList<>();
      for (Map.Entry<Integer, Cursor> each : cursors.entrySet()) {
        long end = upTo.nextOffset(each.getKey());
        while (count < mostRecords && bytes < MOST_BYTES) {
          ConsumerRecord<byte[], byte[]> record = each.getValue().take(end);
          if (record == null) {
            break;
          }
          into.accept(record);
          count++;
          bytes +=
              Math.max(0, record.serializedKeySize()) + Math.max(0, record.serializedValueSize());
        }
        if (each.getValue().next < end) {
          open.add(partition(each.getKey()));
        }
      }
      if (open.isEmpty() || count == mostRecords || bytes >= MOST_BYTES) {
        SortedMap<Integer, Long> next = new TreeMap<>(from.nextOffsets());
        cursors.forEach((number, cursor) -> next.put(number, cursor.next));
        return new StreamToken(next);
      }
      guard.run();
      if (poll(open)) {
        lastNewsNanos = System.nanoTime();
      } else if (closed || System.nanoTime() - lastNewsNanos > clients.deadline().toNanos()) {
        throw new TimeoutException();
      }
    }
  }

  /** Says whether any partition has moved. */
  private boolean poll(List<TopicPartition> wanted) {
    var own = Objects.requireNonNull(consumer);
    own.pause(own.assignment());
    own.resume(wanted);
    ConsumerRecords<byte[], byte[]> records = own.poll(POLL);
    records
        .nextOffsets()
        .forEach(
            (partition, next) -> {
              Cursor cursor = Objects.requireNonNull(cursors.get(partition.partition()));
              cursor.records.addAll(records.records(partition));
              cursor.fetched = next.offset();
            });
    return !records.nextOffsets().isEmpty();
  }

  private TopicDescription describe() {
    return lookUp(clients.admin().describeTopics(List.of(name)).allTopicNames())
        .values()
        .iterator()
        .next();
  }

  private Future<StreamToken> offsets(List<TopicPartition> partitions, OffsetSpec spec) {
    Map<TopicPartition, OffsetSpec> request =
        partitions.stream().collect(Collectors.toMap(each -> each, each -> spec));
    return clients
        .aboutTopic(
            () ->
                clients
                    .admin()
                    .listOffsets(request, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED))
                    .all())
        .thenApply(
            found -> {
              SortedMap<Integer, Long> offsets = new TreeMap<>();
              found.forEach((partition, info) -> offsets.put(partition.partition(), info.offset()));
              return new StreamToken(offsets);
            });
  }

  private <T> T lookUp(Future<T> call) {
    return clients.await("look up " + name, call);
  }

  private TopicPartition partition(int number) {
    return new TopicPartition(name, number);
  }

  private static LoadException failure(KafkaFaultException fault) {
    return new LoadException(ErrorCode.SOURCE_FAILED, String.valueOf(fault.getMessage()));
  }
}

package dev.loadline.connectors.internal.kafka;

import dev.loadline.processor.internal.projection.json.DebeziumFormat;
import dev.loadline.processor.internal.projection.json.DebeziumRecords;
import dev.loadline.processor.internal.projection.json.FeedMark;
import dev.loadline.processor.internal.projection.json.RestatedDifference;
import dev.loadline.processor.projection.ChangeEvent;
import dev.loadline.processor.projection.ChangeToken;
import dev.loadline.processor.projection.OperationBegan;
import dev.loadline.processor.projection.OperationEnded;
import dev.loadline.processor.projection.PublishedOperation;
import dev.loadline.processor.projection.RowChanged;
import dev.loadline.store.Table;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * One segment's partitions of a Debezium feed's Kafka topics. Each transaction ends with the feed's
 * place, in a compacted Kafka topic of its own, so users may set any retention on the others.
 */
final class DebeziumPartitions implements SegmentFeed {
  private static final byte[] PLACE_KEY = {'p'};

  private final KafkaFeed.Context context;
  private final int segment;
  private final DebeziumRecords records;
  private final FeedTransactions transactions;
  private final Optional<FeedMark> found;
  private final Map<String, KafkaTopic> topics = new HashMap<>();
  private @Nullable RestatedDifference difference;

  /** Whether earlier claims have committed the event at hand. Its records are still counted. */
  private boolean covered;

  DebeziumPartitions(
      KafkaFeed.Context context, DebeziumFormat format, int segment, PartitionWriter writer) {
    this.context = context;
    this.segment = segment;
    transactions =
        new FeedTransactions(
            context.projection(), writer, last -> writer.send(PLACE_KEY, FeedMark.valueAt(last)));
    records =
        new DebeziumRecords(context.topics().dataset(), context.projection(), format, this::add);
    found = writer.last().map(value -> FeedMark.of(value).orElseThrow(writer::strangersRecord));
    context.tables().forEach(table -> topic(records.topicOf(table)));
    topic(records.transactionTopic());
  }

  @Override
  public Optional<ChangeToken> keptToken() {
    return found.map(FeedMark::token);
  }

  /** A restatement that was cut starts again, and then finds that much less to send. */
  @Override
  public void publish(ChangeEvent event) {
    PublishedOperation operation = event.operation();
    if (found.isPresent() && found.get().coversAll(operation)) {
      return;
    }
    covered = operation.restated().isEmpty() && found.isPresent() && found.get().covers(event);
    switch (event) {
      case OperationBegan ignored -> {
        readWhatWasSent(operation);
        records.begin(operation);
      }
      case RowChanged change when difference != null -> difference.restated(change);
      case RowChanged change -> records.change(change);
      case OperationEnded ignored -> {
        if (difference != null) {
          OperationBegan unfinished = new OperationBegan(operation, event.sequence());
          difference.publish(() -> transactions.passed(unfinished));
          close();
        }
        records.end(operation);
      }
    }
    if (!covered) {
      transactions.passed(event);
    }
  }

  @Override
  public void commitEnded() {
    transactions.commitEnded();
  }

  @Override
  public void close() {
    if (difference != null) {
      difference.close();
      difference = null;
    }
  }

  private void readWhatWasSent(PublishedOperation operation) {
    for (Table table : operation.restated()) {
      transactions.commitEnded();
      KafkaTopic topic = topic(records.topicOf(table));
      KafkaTopic.Extent extent = topic.extent(segment);
      if (extent.start() == extent.end()) {
        continue;
      }
      if (difference == null) {
        difference =
            new RestatedDifference(
                operation,
                records,
                context.scratch().resolve(context.projection() + "." + segment));
      }
      try (JournalReader sent = new JournalReader(topic, segment, extent.start())) {
        while (sent.hasNext()) {
          ConsumerRecord<byte[], byte[]> record = sent.nextWithKey();
          if (record.key() != null) {
            difference.sent(table, record.key(), record.value());
          }
        }
      }
    }
  }

  private void add(String topic, byte[] key, byte @Nullable [] value) {
    if (!covered) {
      transactions.add(topic(topic).name(), key, value);
    }
  }

  private KafkaTopic topic(String name) {
    return topics.computeIfAbsent(
        name, missing -> context.topics().setUp(missing, KafkaTopicLayout.KEPT));
  }
}

package dev.loadline.connectors.internal.kafka;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.connectors.internal.json.DebeziumEnvelope;
import dev.loadline.connectors.internal.json.JsonMessage;
import dev.loadline.connectors.internal.json.MessageReader;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.internal.follow.LogFetch;
import dev.loadline.processor.internal.follow.log.LogExtent;
import dev.loadline.processor.internal.follow.log.LogSource;
import dev.loadline.processor.source.Fetch;
import dev.loadline.processor.source.TextFormat;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The source of a topic that follows a Kafka topic.
 *
 * @param reader null as the dataset declares it, and until a node gives it its Kafka
 */
public record KafkaRows(
    String logName,
    boolean debezium,
    boolean startsAtEnd,
    boolean absentAsNull,
    int maxRecords,
    Duration minInterval,
    TextFormat format,
    @Nullable RowTopicReader reader)
    implements LogSource {

  KafkaRows through(RowTopicReader own) {
    return new KafkaRows(
        logName, debezium, startsAtEnd, absentAsNull, maxRecords, minInterval, format, own);
  }

  @Override
  public Optional<LogExtent> extent() {
    return connected().extent();
  }

  @Override
  public void fetch(Fetch fetch) throws IOException {
    LogExtent log =
        extent()
            .orElseThrow(
                () ->
                    new LoadException(
                        ErrorCode.SOURCE_FAILED,
                        "The Kafka topic %s does not exist. Nothing was loaded. Create it, or correct its name."
                            .formatted(logName)));
    LogFetch offsets = LogFetch.of(fetch);
    DebeziumEnvelope envelope = DebeziumEnvelope.of(fetch);
    SortedMap<Integer, List<JsonMessage>> partitions = new TreeMap<>();
    StreamToken next =
        connected()
            .read(
                log,
                offsets.from(log, this),
                offsets.upTo(log),
                maxRecords,
                () -> fetch.progress(0, 0),
                record -> {
                  JsonMessage message =
                      JsonMessage.of(record.offset(), record.key(), record.value());
                  partitions
                      .computeIfAbsent(record.partition(), first -> new ArrayList<>())
                      .addAll(debezium ? envelope.unwrap(message) : List.of(message));
                });
    for (var each = partitions.pollFirstEntry(); each != null; each = partitions.pollFirstEntry()) {
      new MessageReader(fetch, nameOf(each.getKey()), format, absentAsNull).read(each.getValue());
    }
    offsets.reach(log, next);
  }

  private RowTopicReader connected() {
    if (reader == null) {
      throw new LoadException(
          ErrorCode.SOURCE_FAILED,
          "Only a node can read the Kafka topic %s. To see what its next records would do, load the topic with --dry-run."
              .formatted(logName));
    }
    return reader;
  }
}

package dev.loadline.connectors.kafka;

import dev.loadline.connectors.internal.kafka.KafkaRows;
import dev.loadline.processor.source.Source;
import dev.loadline.processor.source.TextFormat;
import dev.loadline.store.internal.value.Names;
import java.time.Duration;
import java.util.regex.Pattern;

/**
 * Builds a source of the JSON objects on a Kafka topic of the dataset's own cluster. A node that
 * runs takes each record once.
 */
public final class KafkaSource {

  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9._-]{1,249}");
  private static final int MOST_RECORDS = 1_000_000;

  private final String topic;
  private boolean debezium;
  private boolean startAtLatest;
  private boolean absentAsNull;
  private int maxRecords = 250_000;
  private Duration minInterval = Duration.ofMillis(500);
  private TextFormat format = TextFormat.DEFAULT;

  private KafkaSource(String topic) {
    this.topic = topic;
  }

  public static KafkaSource of(String kafkaTopic) {
    if (!NAME.matcher(kafkaTopic).matches()) {
      throw new IllegalArgumentException(
          Names.quote(kafkaTopic)
              + " cannot name a Kafka topic. Use 1 to 249 of the letters A to Z, digits, '.', '_' and '-'.");
    }
    return new KafkaSource(kafkaTopic);
  }

  /** The records are Debezium's change events. */
  public KafkaSource debezium() {
    debezium = true;
    return this;
  }

  /** Passes over the records that are there at the topic's very first start. */
  public KafkaSource startAtLatest() {
    startAtLatest = true;
    return this;
  }

  /** Gives a null to a record that lacks a field. */
  public KafkaSource absentAsNull() {
    absentAsNull = true;
    return this;
  }

  /** The most records in one operation; 250,000 by default. */
  public KafkaSource maxRecords(int records) {
    if (records < 1 || records > MOST_RECORDS) {
      throw new IllegalArgumentException("maxRecords lies between 1 and " + MOST_RECORDS + ".");
    }
    maxRecords = records;
    return this;
  }

  /** The least time between two operations, unless there is a backlog; 500 ms by default. */
  public KafkaSource minInterval(Duration interval) {
    if (interval.isNegative()) {
      throw new IllegalArgumentException("minInterval cannot be negative.");
    }
    minInterval = interval;
    return this;
  }

  /** How strings are read into columns of other types. */
  public KafkaSource format(TextFormat textFormat) {
    format = textFormat;
    return this;
  }

  public Source build() {
    return new KafkaRows(
        topic, debezium, startAtLatest, absentAsNull, maxRecords, minInterval, format, null);
  }
}

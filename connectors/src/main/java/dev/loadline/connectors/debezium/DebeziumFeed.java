package dev.loadline.connectors.debezium;

import dev.loadline.connectors.internal.kafka.KafkaFeed;
import dev.loadline.processor.internal.projection.json.DebeziumFormat;
import dev.loadline.processor.projection.Projection;
import org.jspecify.annotations.Nullable;

/**
 * Builds a projection that writes each published table's changes to a Kafka topic of its own, as
 * Debezium would.
 */
public final class DebeziumFeed {
  private boolean schemas = true;
  private boolean tombstones = true;
  private @Nullable Boolean timesAsText;

  private DebeziumFeed() {}

  public static DebeziumFeed create() {
    return new DebeziumFeed();
  }

  /** Whether each key and value has its Kafka Connect schema, as it does by default. */
  public DebeziumFeed schemas(boolean included) {
    schemas = included;
    return this;
  }

  /** Whether a record with no value follows each delete, as it does by default. */
  public DebeziumFeed tombstones(boolean sent) {
    tombstones = sent;
    return this;
  }

  /**
   * Whether dates and timestamps are ISO 8601 text. By default they are, unless a schema says what
   * their numbers mean.
   */
  public DebeziumFeed timesAsText(boolean asText) {
    timesAsText = asText;
    return this;
  }

  public Projection build() {
    return Projection.of(
        KafkaFeed.ofDebezium(
            new DebeziumFormat(schemas, tombstones, timesAsText == null ? !schemas : timesAsText)));
  }
}

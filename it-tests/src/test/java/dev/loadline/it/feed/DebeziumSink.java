package dev.loadline.it.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.it.fixture.PostgresServer;
import io.debezium.connector.jdbc.JdbcSinkConnectorTask;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.sink.SinkRecord;

/** Debezium's JDBC sink with the manual's settings, driven as Kafka Connect would. */
final class DebeziumSink implements AutoCloseable {
  private final JdbcSinkConnectorTask task = new JdbcSinkConnectorTask();
  private final JsonConverter keys = new JsonConverter();
  private final JsonConverter values = new JsonConverter();
  private final Map<String, Long> taken = new HashMap<>();

  DebeziumSink(PostgresServer postgres, String tablePrefix) {
    keys.configure(Map.of(), true);
    values.configure(Map.of(), false);
    task.start(
        Map.of(
            "connection.url", postgres.url(),
            "connection.username", PostgresServer.USER,
            "connection.password", PostgresServer.PASSWORD,
            "connection.pool.min_size", "1",
            "insert.mode", "upsert",
            "primary.key.mode", "record_key",
            "delete.enabled", "true",
            "schema.evolution", "basic",
            "collection.name.format", tablePrefix + "${source.table}"));
  }

  /** Passes over those that it has had. */
  void take(List<ConsumerRecord<String, String>> records) {
    List<SinkRecord> fresh = new ArrayList<>();
    for (ConsumerRecord<String, String> record : records) {
      String partition = record.topic() + "-" + record.partition();
      if (record.offset() > taken.getOrDefault(partition, -1L)) {
        taken.put(partition, record.offset());
        SchemaAndValue key = keys.toConnectData(record.topic(), record.key().getBytes(UTF_8));
        SchemaAndValue value =
            values.toConnectData(
                record.topic(), record.value() == null ? null : record.value().getBytes(UTF_8));
        fresh.add(
            new SinkRecord(
                record.topic(),
                record.partition(),
                key.schema(),
                key.value(),
                value.schema(),
                value.value(),
                record.offset()));
      }
    }
    task.put(fresh);
    // The task reports a failure at its next call.
    task.put(List.of());
  }

  @Override
  public void close() {
    task.stop();
  }
}

package dev.loadline.it.feed;

import static dev.loadline.it.fixture.PlainKafka.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.it.fixture.Call;
import dev.loadline.it.fixture.NodeProcess;
import dev.loadline.it.fixture.PlainKafka;
import dev.loadline.it.fixture.PostgresServer;
import dev.loadline.it.fixture.Program;
import dev.loadline.it.fixture.SharedBroker;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A node's Debezium feeds, as Flink and Debezium's JDBC sink read them. */
@Timeout(300)
@ExtendWith(SharedBroker.Resolver.class)
class DebeziumIT {
  private static final String FULL =
      """
      {"Id": "a\\"é", "Lots": -5, "Serial": 9007199254740993, "Pv": 0.1, "Notional": "1234567890123456789012345678.90", "Live": true,
       "Booked": "1969-12-31T23:59:59.123456", "Seen": "2026-01-05T10:00:00Z", "Curve": [1.5, -2]}""";
  private static final DataType TRADES =
      DataTypes.ROW(
          DataTypes.FIELD("Day", DataTypes.DATE()),
          DataTypes.FIELD("Id", DataTypes.STRING()),
          DataTypes.FIELD("Lots", DataTypes.INT()),
          DataTypes.FIELD("Serial", DataTypes.BIGINT()),
          DataTypes.FIELD("Pv", DataTypes.DOUBLE()),
          DataTypes.FIELD("Notional", DataTypes.DECIMAL(30, 2)),
          DataTypes.FIELD("Live", DataTypes.BOOLEAN()),
          DataTypes.FIELD("Booked", DataTypes.TIMESTAMP(9)),
          DataTypes.FIELD("Seen", DataTypes.TIMESTAMP_LTZ(9)),
          DataTypes.FIELD("Curve", DataTypes.ARRAY(DataTypes.DOUBLE())));

  private PlainKafka kafka;
  private String name;
  private NodeProcess node;

  @Test
  void flinkAndTheJdbcSinkEndWithTheTablesRowsAlsoAfterAReset(
      SharedBroker broker, @TempDir Path folder) throws Exception {
    PostgresServer postgres = PostgresServer.shared();
    kafka = broker.plain();
    name = broker.newDatasetName();
    Program program = Program.in(folder);
    program.write(
        "loadline.yaml",
        """
      name: %s
      kafka: {bootstrap.servers: "%s"}
      segments: 2
      tables:
        Trades:
          columns: {Day: date, Id: string, Lots: int, Serial: long, Pv: double, Notional: "decimal(30,2)", Live: boolean,
            Booked: timestamp, Seen: instant, Curve: "double[]"}
          key: [Day, Id]
          partitionBy: Day
          changes: true
        Days: {columns: {Day: date}, key: [Day], partitionBy: Day, changes: true}
      topics:
        trades: {inline: {}, table: Trades, optionalColumns: [Lots, Serial, Pv, Notional, Live, Booked, Seen, Curve]}
      triggers:
        days: {distinct: {from: Trades, into: Days}}
      projections:
        cdc: {debezium: {}}
        flink: {debezium: {schemas: false, tombstones: false}}
        both: {debezium: {times: text}}
      """
            .formatted(name, broker.bootstrapServers()));
    try (NodeProcess started = program.startNode();
        DebeziumSink sink = new DebeziumSink(postgres, "sunk_")) {
      node = started;
      replace("2026-01-05", FULL + ", {\"Id\": \"b\", \"Lots\": 1}, {\"Id\": \"c\"}");
      replace("2026-01-06", "{\"Id\": \"d\"}");
      replace("2026-01-07", "{\"Id\": \"e\"}");
      replace("2026-01-05", FULL + ", {\"Id\": \"b\", \"Lots\": 2}");
      send(
          "{\"operation\": \"UNLOAD\", \"topics\": [\"trades\"], \"scope\": {\"Day\": \"2026-01-06\"}}");
      assertThatConsumersAgree(sink, postgres);
      assertThat(records("cdc.Trades")).filteredOn(record -> record.value() == null).hasSize(2);
      assertThat(records("flink.Trades")).hasSize(8).allMatch(record -> record.value() != null);
      assertThat(ends())
          .containsExactlyInAnyOrder(
              "4 Trades=3 Days=1",
              "2 Trades=1 Days=1",
              "2 Trades=1 Days=1",
              "2 Trades=2",
              "2 Trades=1 Days=1");

      for (String projection : List.of("cdc", "flink")) {
        Call.Result reset = program.run("reset", projection, "--to", "start");
        assertThat(reset.status()).as(reset.err()).isZero();
      }
      assertThatConsumersAgree(sink, postgres);
      assertThat(records("flink.Trades"))
          .as("three deletes, and the history again")
          .hasSize(8 + 3 + 8);
    }
  }

  private void assertThatConsumersAgree(DebeziumSink sink, PostgresServer postgres)
      throws Exception {
    eventually()
        .until(
            () -> node.get("/v1/projections").json().findValuesAsText("lag"),
            lags -> lags.size() == 8 && lags.stream().allMatch("0"::equals));
    assertThat(FlinkTable.fold(records("flink.Trades"), TRADES, false))
        .isEqualTo(FlinkTable.fold(records("both.Trades"), TRADES, true))
        .containsExactly(
            "20458|a\"é|-5|9007199254740993|0.1|1234567890123456789012345678.90|true|1969-12-31T23:59:59.123456|2026-01-05T10:00|[1.5, -2.0]",
            "20458|b|2" + "|null".repeat(7),
            "20460|e" + "|null".repeat(8));
    sink.take(records("cdc.Trades"));
    sink.take(records("cdc.Days"));
    assertThat(
            postgres.sql(
                "SELECT concat_ws('|', day, id, lots, serial, pv, notional, live, booked, seen AT TIME ZONE 'UTC', curve) FROM sunk_trades ORDER BY 1"))
        .containsExactly(
            "2026-01-05|a\"é|-5|9007199254740993|0.1|1234567890123456789012345678.90|t|1969-12-31 23:59:59.123456|2026-01-05 10:00:00|{1.5,-2}",
            "2026-01-05|b|2",
            "2026-01-07|e");
    assertThat(postgres.sql("SELECT * FROM sunk_days ORDER BY 1"))
        .isEqualTo(node.rows("Days", "Day"));
  }

  /** The counts of each END that has some, as Kafka Connect reads them. */
  private List<String> ends() {
    try (JsonConverter converter = new JsonConverter()) {
      converter.configure(Map.of(), false);
      return records("cdc.transaction").stream()
          .map(
              record ->
                  (Struct)
                      converter
                          .toConnectData(record.topic(), record.value().getBytes(UTF_8))
                          .value())
          .filter(
              value -> value.getString("status").equals("END") && value.getInt64("event_count") > 0)
          .map(
              value ->
                  value.getInt64("event_count")
                      + value.<Struct>getArray("data_collections").stream()
                          .map(
                              table ->
                                  table.getString("data_collection").replace(name + ".", " ")
                                      + "="
                                      + table.getInt64("event_count"))
                          .collect(Collectors.joining()))
          .toList();
    }
  }

  private List<ConsumerRecord<String, String>> records(String topic) {
    return Stream.of(0, 1)
        .flatMap(segment -> kafka.committed(name + "." + topic, segment).stream())
        .toList();
  }

  private void replace(String day, String rows) {
    send(
        "{\"operation\": \"REPLACE\", \"topics\": [\"trades\"], \"scope\": {\"Day\": \"%s\"}, \"rows\": [%s]}"
            .formatted(day, rows));
  }

  private void send(String command) {
    NodeProcess.Response outcome = node.post("/v1/commands?wait=90s", command);
    assertThat(outcome.json().path("status").asText()).as(outcome.body()).isEqualTo("OK");
  }
}

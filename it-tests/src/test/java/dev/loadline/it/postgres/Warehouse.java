package dev.loadline.it.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.app.internal.config.DatasetFile;
import dev.loadline.app.internal.http.ServedNode;
import dev.loadline.app.internal.node.CommandAnswer;
import dev.loadline.app.internal.node.runtime.Lifetime;
import dev.loadline.app.internal.node.runtime.NodeSettings;
import dev.loadline.it.fixture.SharedBroker;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A node of two segments in this process, with a row of every type. */
final class Warehouse implements AutoCloseable {

  static final String TOKEN = "a-token-that-may-read";

  private final ServedNode node;
  final int port;

  /** {@code more} goes under {@code http}. */
  Warehouse(Path folder, SharedBroker broker, String more) throws IOException {
    Path yaml =
        Files.writeString(
            folder.resolve("loadline.yaml"),
            """
        name: %s
        segments: 2
        kafka: {bootstrap.servers: "%s"}
        postgres: {port: 0}
        http: {port: 0, tokens: {read: %s, write: a-token-that-may-write}%s}
        tables:
          Kinds:
            columns: {Id: int, Name: string, Big: long, Real: double, Money: decimal(18,2), Wide: decimal(38,10), Flag: boolean, Day: date, Local: timestamp, Moment: instant, Risk: "double[]"}
            key: [Id]
          Stock: {columns: {Shop: int, Item: string, Qty: long}, key: [Shop, Item], partitionBy: Shop}
        topics:
          kinds: {inline: {}, table: Kinds}
          stock: {inline: {}, table: Stock}
        """
                .formatted(broker.newDatasetName(), broker.bootstrapServers(), TOKEN, more));
    DatasetFile file = DatasetFile.read(yaml, Map.of());
    node =
        ServedNode.start(
            new NodeSettings(
                file.dataset(), file.dataDir(), file.broker(), Set.of(), Lifetime.LASTING),
            yaml,
            file.http().orElseThrow());
    node.node().recovered().join();
    port = node.postgresPort().orElseThrow();
    load(
        """
        {"operation": "LOAD", "topics": ["kinds"], "rows": [
          {"Id": 1, "Name": "Zoë 'x'", "Big": 9007199254740993, "Real": 0.1, "Money": -10000.05, "Wide": 0.0000000007, "Flag": true, "Day": "1999-12-31",
           "Local": "2026-01-05T10:00:00.123456789", "Moment": "1969-12-31T23:59:59.5Z", "Risk": [1.5, -2]},
          {"Id": 2, "Name": null, "Big": null, "Real": null, "Money": null, "Wide": null, "Flag": null, "Day": null, "Local": null, "Moment": null, "Risk": null}]}""");
  }

  void load(String command) {
    CommandAnswer answer =
        node.node()
            .submit(null, List.of(command.getBytes(StandardCharsets.UTF_8)))
            .getFirst()
            .await(Duration.ofMinutes(1));
    assertThat(((CommandAnswer.Answered) answer).outcome().errors()).isEmpty();
  }

  double runningQueries() {
    return Double.parseDouble(
        node.node().metrics().replaceFirst("(?s).*\nloadline_sql_running\\S* (\\S+).*", "$1"));
  }

  Connection connect(String options) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:" + port + "/any?" + options, "anybody", TOKEN);
  }

  @Override
  public void close() {
    node.close();
  }
}

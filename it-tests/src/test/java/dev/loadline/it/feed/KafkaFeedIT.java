package dev.loadline.it.feed;

import static dev.loadline.it.fixture.PlainKafka.closely;
import static dev.loadline.it.fixture.PlainKafka.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.it.fixture.Call;
import dev.loadline.it.fixture.NodeProcess;
import dev.loadline.it.fixture.PlainKafka;
import dev.loadline.it.fixture.Program;
import dev.loadline.it.fixture.SharedBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@Timeout(600)
@ExtendWith(SharedBroker.Resolver.class)
class KafkaFeedIT {

  private Program program;
  private PlainKafka kafka;
  private String name;

  @BeforeEach
  void declare(SharedBroker broker, @TempDir Path folder) {
    kafka = broker.plain();
    name = broker.newDatasetName();
    program = Program.in(folder);
    program.write(
        "loadline.yaml",
        """
      name: %s
      kafka: {bootstrap.servers: "%s"}
      tables:
        Trades:
          columns: {Id: int, Quantity: int, Note: string}
          key: [Id]
          changes: true
      topics:
        trades: {csv: {path: trades.csv}, table: Trades}
      """
            .formatted(name, broker.bootstrapServers()));
  }

  @Test
  void aKillInTheMiddleOfPublishingLosesAndRepeatsNothing() throws IOException {
    boolean caughtInTheAct = false;
    int round = 0;
    for (; round < 2 || (!caughtInTheAct && round < 10); round++) {
      try (NodeProcess node = program.startNode()) {
        awaitFeed(node);
        long before = kafka.end(name + ".changes", 0);
        int quantity = round;
        replace(node, "r" + round, 20_000, id -> quantity);
        closely().until(() -> kafka.end(name + ".changes", 0) > before);
      }
      caughtInTheAct |= kafka.hasOpenTransaction(name + ".changes");
    }
    assertThat(caughtInTheAct).as("a kill that left a transaction open").isTrue();

    try (NodeProcess node = program.startNode()) {
      awaitFeed(node);
      FoldedFeed feed = new FoldedFeed(kafka, name, 0);
      assertThat(feed.operations).hasSize(round).doesNotHaveDuplicates().startsWith("r0 20000");
      assertThat(
              feed.rows.values().stream()
                  .map(row -> row.get("Id") + " " + row.get("Quantity"))
                  .sorted())
          .isEqualTo(node.rows("Trades", "Id", "Quantity").stream().sorted().toList());

      Call.Result reset = program.run("reset", "changes", "--rows");
      assertThat(reset.err()).contains("Projection changes starts again from the current rows");
      awaitFeed(node);
      assertThat(new FoldedFeed(kafka, name, 0).operations)
          .hasSize(round + 1)
          .endsWith("rows 20000");
    }
  }

  @Test
  void replacingAMillionRowsOfWhich200DifferPublishes200InASmallHeap() {
    String small = "-Xmx128m -XX:+ExitOnOutOfMemoryError";
    try (NodeProcess node = program.withJavaOptions(small).startNode()) {
      replace(node, "first", 1_000_000, id -> 1);
      awaitFeed(node);
      long published = kafka.end(name + ".changes", 0);
      assertThat(published).isGreaterThan(1_000_000);
      kafka.deleteBefore(name + ".changes", published - 10);

      replace(node, "second", 1_000_000, id -> id % 5000 == 0 ? 2 : 1);
      awaitFeed(node);
    }

    List<String> second =
        kafka.committed(name + ".changes", 0).stream()
            .map(record -> record.value())
            .filter(value -> value.contains("\"command\":\"second\""))
            .toList();
    assertThat(second).hasSize(202).last().asString().contains("\"event_count\":200");
    assertThat(second.subList(1, 201)).allMatch(value -> value.startsWith("{\"op\":\"u\""));
  }

  private void replace(NodeProcess node, String id, int rows, IntUnaryOperator quantity) {
    StringBuilder csv = new StringBuilder("Id,Quantity,Note\n");
    for (int row = 0; row < rows; row++) {
      csv.append(row).append(',').append(quantity.applyAsInt(row));
      csv.append(",note ").append(Long.toHexString(row * 0x9E3779B97F4A7C15L)).append('\n');
    }
    program.write("trades.csv", csv.toString());
    String command =
        "{\"id\":\"%s\",\"operation\":\"REPLACE\",\"topics\":[\"trades\"],\"all\":true}"
            .formatted(id);
    assertThat(node.post("/v1/commands?wait=5m", command).json().path("status").asText())
        .isEqualTo("OK");
  }

  private static void awaitFeed(NodeProcess node) {
    eventually()
        .atMost(Duration.ofMinutes(4))
        .until(
            () -> node.get("/v1/projections").json().at("/projections/0/lag").asText(),
            "0"::equals);
  }
}

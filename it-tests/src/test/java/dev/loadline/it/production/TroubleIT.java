package dev.loadline.it.production;

import static dev.loadline.it.fixture.PlainKafka.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.it.fixture.NodeProcess;
import dev.loadline.it.fixture.Program;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What probes and operators see of a node whose watch has no folder, and whose database is silent.
 */
class TroubleIT {

  private static final String DATASET =
      """
      name: shop
      tables:
        Sales: {columns: {Item: string}, key: [Item]}
        Prices: {columns: {Item: string}, key: [Item]}
      topics:
        sales:
          csv: {path: "unmounted/*.csv"}
          table: Sales
        prices:
          jdbc: {url: "jdbc:postgresql://127.0.0.1:${PORT}/shop", query: SELECT 1, timeouts: {connect: 5m}}
          table: Prices
      watches:
        landing: {topics: [sales], operation: LOAD}
      """;

  private static ServerSocket database;
  private static Program program;
  private static NodeProcess node;

  @BeforeAll
  static void startNode(@TempDir Path folder) throws IOException {
    database = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    program = Program.in(folder).with("PORT", String.valueOf(database.getLocalPort()));
    program.write("loadline.yaml", DATASET);
    node = program.startNode();
  }

  @AfterAll
  static void stopNode() throws IOException {
    database.close();
    node.close();
  }

  @Test
  void aWatchsFaultShowsInHealthAndKeepsTheNodeInService() {
    eventually().until(() -> node.get("/health/ready").body().contains("Watch landing"));

    assertThat(node.get("/health/ready?segments").status()).isEqualTo(200);
  }

  @Test
  void headNeverPassesWhereGetWouldFail() {
    eventually().until(() -> node.get("/health/ready").status() == 503);

    assertThat(head("/health/ready")).isEqualTo(503);
    assertThat(head("/health/live")).isEqualTo(200);
    assertThat(head("/v1/commands/never-sent")).isEqualTo(405);
  }

  @Test
  void aCommandThatHangsShowsItsAgeAndThePositionToSkip() throws IOException {
    node.post(
        "/v1/commands", "{\"id\": \"eod\", \"operation\": \"LOAD\", \"topics\": [\"prices\"]}");

    eventually().until(() -> runningSeconds() > 0);
    assertThat(program.run("status").out())
        .containsPattern("Running eod: reading prices  \\(at 0:0, since \\S+Z\\)");

    database.close();
    eventually().until(() -> runningSeconds() == 0);
  }

  private static double runningSeconds() {
    return node.get("/metrics")
        .body()
        .lines()
        .filter(line -> line.startsWith("loadline_segment_running_seconds"))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  private static int head(String target) {
    return node.send(node.request(target).method("HEAD", HttpRequest.BodyPublishers.noBody()))
        .status();
  }
}

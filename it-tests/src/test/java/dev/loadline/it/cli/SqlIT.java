package dev.loadline.it.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.loadline.it.fixture.Call;
import dev.loadline.it.fixture.NodeProcess;
import dev.loadline.it.fixture.NodeProcess.Response;
import dev.loadline.it.fixture.Program;
import java.io.Closeable;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class SqlIT {

  private static final String EXPRESSIONS =
      """
      optionalColumns: [Note]
          channels:
            - table: Sales
              calculate: {Item: upper(Item)}
              where: Item <> 'test'
      """;
  private static final String PAIRS = "SELECT a.Note, b.Item FROM Sales a, Sales b";

  private static final String ENDLESS =
      "SELECT count(*) FROM Sales a, Sales b, Sales c WHERE a.Item || b.Item > c.Item";

  @TempDir static Path folder;
  private static Program program;
  private static NodeProcess node;

  @BeforeAll
  static void loadSales() {
    program = Program.in(folder);
    program.write(
        "loadline.yaml",
        Shop.DATASET.replace("table: Sales\n    optionalColumns: [Note]\n", EXPRESSIONS));
    program.write("data/2026-01-01/a.csv", Shop.manySales(2000));
    program.write(
        "data/2026-01-02/a.csv", "Item,Amount\ntea,9999999999999999.99\njam,0.11\ntest,?\n");
    node = program.startNode();
    assertThat(program.run("load", "sales", "--all").status()).isZero();
  }

  @AfterAll
  static void killNode() {
    node.close();
  }

  @Test
  void aFileIsWrittenWholeOrNotAtAll() throws IOException {
    String day = "SELECT Item, Amount FROM Sales WHERE Day = '2026-01-02' ORDER BY 1";
    Path file = Files.createDirectory(folder.resolve("out")).resolve("rows.jsonl");
    String whole =
        "{\"Item\":\"JAM\",\"Amount\":0.11}\n{\"Item\":\"TEA\",\"Amount\":\"9999999999999999.99\"}\n";

    assertThat(program.run("sql", day, "--output", file.toString()).status()).isZero();
    Call.Result cut = program.run("sql", PAIRS, "--max-rows=100000", "-o", file.toString());

    assertThat(cut.status()).isEqualTo(1);
    assertThat(cut.err()).contains("100000").contains("rows.jsonl was not written.");
    assertThat(file).content().isEqualTo(whole);
    assertThat(file.getParent().toFile().list()).containsExactly("rows.jsonl");
    assertThat(node.post("/v1/sql?format=jsonl", day).body()).isEqualTo(whole);
    assertThat(program.run("query", "Sales", "-o", "rows.txt").err()).contains(".parquet or .xlsx");
  }

  @Test
  void httpGivesTheFileThatIsAskedFor() {
    String rows = "/v1/tables/Sales/rows";

    assertThat(node.get(rows + "?format=parquet").body()).startsWith("PAR1").endsWith("PAR1");
    assertThat(node.get(rows + "?format=xlsx").body()).startsWith("PK");
    assertThat(node.send(node.request(rows).header("Accept", "*/*;q=0.1, text/csv")).body())
        .startsWith("Day,Item");
    assertThat(node.get(rows + "?format=xml").status()).isEqualTo(400);
    assertThat(node.post("/v1/sql?format=xlsx&maxRows=50000", PAIRS).status()).isEqualTo(422);
  }

  @Test
  void printsExactResultsInEachFormat() {
    String sql =
        "SELECT Day, max(Item) AS Top, sum(Amount) AS Total FROM sales WHERE Day > '2026-01-01' GROUP BY Day";

    assertThat(program.run("sql", sql).lines())
        .containsExactly(
            "Day         Top                 Total", "2026-01-02  TEA  10000000000000000.10");
    assertThat(program.run("sql", sql, "--format", "csv").lines())
        .containsExactly("Day,Top,Total", "2026-01-02,TEA,10000000000000000.10");
    assertThat(program.shell("echo \"" + sql + "\" | $LOADLINE sql - --format json").lines())
        .containsExactly("{\"Day\":\"2026-01-02\",\"Top\":\"TEA\",\"Total\":10000000000000000.10}");
  }

  @Test
  void bindsParameters() {
    String sql = "SELECT Item FROM Sales WHERE Day = $1 AND Item = ANY($2) AND Amount = $3";
    String json =
        "{\"sql\": \""
            + sql
            + "\", \"parameters\": [\"2026-01-02\", [\"TEA\", null], 9999999999999999.99]}";

    assertThat(node.post("/v1/sql", json).body()).contains("TEA");
    assertThat(
            program
                .run("sql", sql, "--param", "2026-01-02", "--param", "{JAM,TEA}", "--param", "0.11")
                .lines())
        .containsExactly("Item", "JAM");
    assertRefused("", sql, "The query takes 3 parameters, but got 0.");
  }

  @Test
  void answersInTheShapeOfTheRowsRoute() {
    assertThat(node.post("/v1/sql", "SELECT * FROM Prices").body())
        .isEqualTo(node.get("/v1/tables/Prices/rows").body());
  }

  @Test
  void aWrongStatementIsShownWithItsPosition() {
    String sql = "SELECT Day,\n  Amont FROM Sales";
    Response refusal = node.post("/v1/sql", sql);
    Call.Result verb = program.run("sql", sql);

    assertThat(refusal.status()).isEqualTo(400);
    assertThat(refusal.body()).contains("\"line\":2,\"column\":3");
    assertThat(verb.status()).isEqualTo(2);
    assertThat(verb.err())
        .isEqualTo(
            """
            Line 2, column 3: There is no column "Amont". Did you mean "Amount"?
                Amont FROM Sales
                ^
            """);
  }

  @Test
  void refusesWhatIsNoQueryAndLimitsOutOfRange() {
    assertRefused("", "DELETE FROM Sales", "Only a query");
    assertRefused("", "{\"query\": \"SELECT 1\"}", "Send the statement itself");
    assertRefused("?timeLimit=2h", "SELECT 1", "time limit is from 1ms to 1h");
    assertRefused("?maxRows=0", "SELECT 1", "row limit is from 1 to");
  }

  @Test
  void aFailureBeforeTheFirstRowsHasItsOwnStatus() {
    assertThat(node.post("/v1/sql?maxRows=1", "SELECT Day FROM Days").status()).isEqualTo(422);
    assertThat(node.post("/v1/sql?timeLimit=100ms", ENDLESS).status()).isEqualTo(422);
    assertThat(program.run("sql", "SELECT 1 / (Amount - 1) FROM Sales").status()).isEqualTo(1);
  }

  @Test
  void aFailureHalfWayNeverPassesForAShorterResult() {
    Call.Result verb = program.run("sql", PAIRS, "--max-rows", "1500", "--format", "csv");

    assertThat(verb.status()).isEqualTo(1);
    assertThat(verb.lines()).hasSize(1501);
    assertThat(verb.err()).contains("1500", "not the whole result");
    assertThatThrownBy(() -> node.post("/v1/sql?maxRows=1500", PAIRS))
        .hasCauseInstanceOf(IOException.class);
  }

  @Test
  @Timeout(60)
  void aQueryEndsWhenItsClientLeaves() throws IOException {
    try (var unused = takeAllTurns("1h", ENDLESS)) {
      await().until(() -> statusOfAnotherQuery("1ms") == 503);
    }

    assertThat(statusOfAnotherQuery("10s")).isEqualTo(200);
    assertThat(node.process().err()).doesNotContain("An HTTP request failed");
  }

  @Test
  @Timeout(60)
  void aClientThatStopsReadingLosesItsTurnToAQueryThatWaits() throws IOException {
    try (Clients unread = takeAllTurns("1h", PAIRS)) {
      unread.awaitFirstBytes();

      assertThat(statusOfAnotherQuery("10s")).isEqualTo(200);
    }
  }

  @Test
  @Timeout(60)
  void theTimeLimitEndsAWriteThatWaitsForItsClient() throws IOException {
    try (Socket unread = send("1s", PAIRS)) {
      assertThat(unread.getInputStream().read()).isNotNegative();

      // Nothing more is read, and only a write shows that the other end has closed.
      await()
          .atMost(Duration.ofSeconds(30))
          .until(() -> catchThrowable(() -> unread.getOutputStream().write('\n')) != null);
    }
  }

  private record Clients(List<Socket> sockets) implements Closeable {
    void awaitFirstBytes() throws IOException {
      for (Socket socket : sockets) {
        assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8)).endsWith("200");
      }
    }

    @Override
    public void close() throws IOException {
      for (Socket socket : sockets) {
        socket.close();
      }
    }
  }

  private static Clients takeAllTurns(String timeLimit, String sql) throws IOException {
    List<Socket> sockets = new ArrayList<>();
    while (sockets.size() < 4) {
      sockets.add(send(timeLimit, sql));
    }
    return new Clients(sockets);
  }

  private static Socket send(String timeLimit, String sql) throws IOException {
    Socket socket = new Socket(node.url().getHost(), node.url().getPort());
    String request =
        "POST /v1/sql?timeLimit=%s HTTP/1.1\r\nHost: localhost\r\nAuthorization: %s\r\nContent-Length: %s\r\n\r\n%s"
            .formatted(timeLimit, node.authorization(), sql.length(), sql);
    socket.getOutputStream().write(request.getBytes(UTF_8));
    return socket;
  }

  private static int statusOfAnotherQuery(String timeLimit) {
    return node.post("/v1/sql?timeLimit=" + timeLimit, "SELECT 1").status();
  }

  @Test
  void calciteLoadsNeitherInTheVerbNorForADatasetWithoutSql(@TempDir Path plain)
      throws IOException {
    Path log = plain.resolve("classes.log");
    String options = "-Xlog:class+load:file=" + log;

    assertThat(program.withoutClassCache().withJavaOptions(options).run("sql", "SELECT 1").status())
        .isZero();
    assertThat(Files.readString(log)).contains("SqlVerb").doesNotContain("org.apache.calcite");

    assertThat(
            Shop.in(plain)
                .withoutClassCache()
                .withJavaOptions(options)
                .run("query", "Sales")
                .status())
        .isZero();
    assertThat(Files.readString(log)).contains("SqlRoute").doesNotContain("org.apache.calcite");
  }

  private static void assertRefused(String parameters, String body, String reason) {
    Response response = node.post("/v1/sql" + parameters, body);

    assertThat(response.status()).isEqualTo(400);
    assertThat(response.json().get("detail").asText()).contains(reason);
  }
}

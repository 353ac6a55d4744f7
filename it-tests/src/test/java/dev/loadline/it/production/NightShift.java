package dev.loadline.it.production;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.app.internal.protocol.Tls;
import dev.loadline.it.fixture.Certificate;
import dev.loadline.it.fixture.NodeProcess;
import dev.loadline.it.fixture.Program;
import dev.loadline.it.fixture.SharedBroker;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A node with TLS on an external Kafka, after a bad night. January's weekdays are loaded, but for a
 * missing one, a short one, one with rejects and a failure that many commands have since buried.
 */
final class NightShift implements AutoCloseable {
  static final String TOKEN = "token-of-the-operator";
  static final String MISSING = "2026-01-14";
  static final String SHORT = "2026-01-20";
  static final String WITH_REJECTS = "2026-01-22";
  static final String FAILED = "2026-01-29";
  static final int ROWS_A_DAY = 40;
  static final int REJECTS = 130;

  /** More than the node looks at for one page of the history. */
  private static final int COMMANDS_SINCE = 21_000;

  private final Program program;
  private final NodeProcess node;
  private final HttpClient http;

  NightShift(Path folder, SharedBroker broker) throws Exception {
    Certificate.writeTo(folder);
    program = Program.in(folder);
    program.write(
        "loadline.yaml",
        """
      name: %s
      kafka: {bootstrap.servers: "%s"}
      http:
        tokens: {write: %s}
        tls: {keyStore: node.p12, password: "%s", trust: node.pem}
      tables:
        Trades:
          columns: {Day: date, Id: string, Book: string, Notional: "decimal(18,2)"}
          key: [Day, Id]
          partitionBy: Day
        Totals:
          columns: {Day: date, Book: string, Notional: "decimal(38,2)"}
          key: [Day, Book]
          partitionBy: Day
        Rates:
          columns: {Day: date, Currency: string}
          key: [Day, Currency]
          partitionBy: Day
        Ticks: {columns: {Id: long}, key: [Id]}
        Jobs: {columns: {Size: long}, key: [Size]}
        Results: {columns: {Size: long, Found: long}, key: [Size]}
      topics:
        trades: {csv: {path: "trades/{Day}.csv"}, table: Trades}
        rates:
          csv: {path: "rates/{Day}/*.csv"}
          table: Rates
          require: {marker: "rates/{Day}/_DONE"}
        ticks: {inline: {}, table: Ticks}
        jobs: {inline: {}, table: Jobs}
      triggers:
        totals:
          sql: SELECT Day, Book, sum(Notional) AS Notional FROM Trades GROUP BY Day, Book
          into: Totals
        search:
          sql: SELECT Size, count(*) AS Found FROM Jobs, generate_series(1, 100000) a(x), generate_series(1, 100000) b(y) WHERE (x * y) %% 7 = Size GROUP BY Size
          into: Results
      watches:
        landing: {topics: [rates], due: {at: "00:00"}}
      """
            .formatted(
                broker.newDatasetName(), broker.bootstrapServers(), TOKEN, Certificate.PASSWORD));
    program.write("rates/2026-01-05/morning.csv", "Currency\nEUR\n");
    program.write("rates/2026-02-30/morning.csv", "Currency\nEUR\n");
    node = program.startNode();
    http =
        HttpClient.newBuilder()
            .proxy(HttpClient.Builder.NO_PROXY)
            .sslContext(Tls.trusting(folder.resolve("node.pem")))
            .build();

    LocalDate.of(2025, 12, 15)
        .datesUntil(LocalDate.parse(FAILED).plusDays(1))
        .filter(day -> day.getDayOfWeek().getValue() <= 5)
        .map(LocalDate::toString)
        .filter(day -> !day.equals(MISSING))
        .forEach(
            day -> {
              writeTrades(
                  day,
                  day.equals(SHORT) ? 6 : ROWS_A_DAY,
                  "100",
                  day.equals(FAILED) ? 2 : day.equals(WITH_REJECTS) ? REJECTS : 0);
              replace("eod-" + day, day, day.equals(WITH_REJECTS) ? REJECTS : 0);
            });
    String tick = "{\"operation\": \"LOAD\", \"topics\": [\"ticks\"], \"rows\": [{\"Id\": 1}]}\n";
    for (int sent = 0; sent < COMMANDS_SINCE; sent += 1000) {
      post("/v1/batches", tick.repeat(1000));
    }
    post("/v1/commands?wait=2m", tick);
  }

  NodeProcess node() {
    return node;
  }

  void writeTrades(String day, int rows, String notional, int badRows) {
    program.write(
        "trades/" + day + ".csv",
        IntStream.range(0, rows + badRows)
            .mapToObj(
                i ->
                    "t%03d,%s,%s\n"
                        .formatted(i, i % 2 == 0 ? "Rates" : "FX", i < rows ? notional : "n/a"))
            .collect(Collectors.joining("", "Id,Book,Notional\n", "")));
  }

  JsonNode replace(String id, String day, int maxRejects) {
    return post(
            "/v1/commands?wait=2m",
            """
        {"id": "%s", "operation": "REPLACE", "topics": ["trades"], "scope": {"Day": "%s"}, "maxRejects": %s}"""
                .formatted(id, day, maxRejects))
        .json();
  }

  /** The day's sum in the derived table, or "null". */
  String totalOf(String day) {
    return post(
            "/v1/sql", "SELECT sum(Notional)::text AS Total FROM Totals WHERE Day = '" + day + "'")
        .rows("Total")
        .getFirst();
  }

  NodeProcess.Response post(String target, String body) {
    HttpRequest request =
        node.request(target)
            .header("Authorization", "Bearer " + TOKEN)
            .POST(HttpRequest.BodyPublishers.ofString(body))
            .build();
    var response = http.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    assertThat(response.statusCode()).as(response.body()).isLessThan(300);
    return new NodeProcess.Response(response.statusCode(), "", response.body());
  }

  @Override
  public void close() {
    node.close();
    http.close();
  }
}

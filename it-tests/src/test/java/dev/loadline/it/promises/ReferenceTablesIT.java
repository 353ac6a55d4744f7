package dev.loadline.it.promises;

import static dev.loadline.it.fixture.PlainKafka.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.it.fixture.NodeProcess;
import dev.loadline.it.fixture.Program;
import dev.loadline.it.fixture.SharedBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Three nodes with eight segments and a reference table, under a stream of commands and kills. */
@ExtendWith(SharedBroker.Resolver.class)
@Timeout(600)
class ReferenceTablesIT {

  private static final LocalDate FIRST_DAY = LocalDate.of(2026, 1, 5);

  private static final String DATASET =
      """
      segments: 8
      tables:
        Books: {columns: {Book: int, Rate: long}, key: Book}
        Trades: {columns: {Day: date, Book: int, Amount: long}, key: [Day, Book], partitionBy: Day}
        Worth: {columns: {Day: date, Worth: long}, key: Day, partitionBy: Day}
      topics:
        books: {inline: {}, table: Books}
        trades: {inline: {}, table: Trades}
      triggers:
        worth:
          sql: SELECT Day, sum(Amount * Rate) AS Worth FROM Trades JOIN Books USING (Book) GROUP BY Day
          into: Worth
        noRateIsZero:
          assert: SELECT Day, Book FROM Trades JOIN Books USING (Book) WHERE Rate = 0
      """;

  /** It gives a row only if it sees a command in one table or segment, and not in another. */
  private static final String HALF_A_COMMAND =
      """
      SELECT Day, sum(Amount * Rate) FROM Books JOIN Trades USING (Book) GROUP BY Day
      EXCEPT SELECT Day, Worth FROM Worth""";

  private final Random random = new Random(Long.getLong("loadline.seed", 20260107));
  private final Map<Integer, Integer> rates = new TreeMap<>();
  private final Map<LocalDate, List<Integer>> bookAndAmount = new TreeMap<>();
  private final Map<String, String> statuses = new LinkedHashMap<>();

  @Test
  void theyEqualAModelAndNoReadSeesAPartOfACommand(SharedBroker broker, @TempDir Path folder) {
    String name = broker.newDatasetName();
    StringBuilder file = new StringBuilder(DATASET + "name: " + name + "\nkafka:\n");
    broker
        .clientProperties(Map.of("session.timeout.ms", "6000", "default.api.timeout.ms", "90000"))
        .forEach((key, value) -> file.append("  " + key + ": " + value + "\n"));
    TradingDataset desk = new TradingDataset(name, 8, Program.in(folder));
    desk.program().write("loadline.yaml", file.toString());

    try (NodeProcesses fleet = new NodeProcesses(desk)) {
      fleet.start("a", "b", "c");
      NodeProcess reader = fleet.node("c");
      for (String victim : List.of("a", "b")) {
        String early = sendSome(broker, desk);
        sendSome(broker, desk);
        readUntilAnswered(reader, early);
        fleet.kill(victim);
        fleet.start(victim);
      }
      readUntilAnswered(reader, sendSome(broker, desk));

      statuses.forEach(
          (id, status) ->
              eventually()
                  .untilAsserted(
                      () ->
                          assertThat(
                                  reader.get("/v1/commands/" + id).json().path("status").asText())
                              .as(id)
                              .isEqualTo(status)));
      assertThat(reader.rows("Books", "Book", "Rate"))
          .isEqualTo(rates.entrySet().stream().map(e -> e.getKey() + " " + e.getValue()).toList());
      assertThat(reader.rows("Worth", "Day", "Worth")).isEqualTo(worth());
    }
  }

  private static void readUntilAnswered(NodeProcess node, String id) {
    eventually()
        .atMost(Duration.ofMinutes(3))
        .until(
            () -> {
              NodeProcess.Response halves = node.post("/v1/sql?wait=2m", HALF_A_COMMAND);
              assertThat(halves.status()).as(halves.body()).isEqualTo(200);
              assertThat(halves.json().required("rows")).isEmpty();
              return node.get("/v1/commands/" + id).status() == 200;
            });
  }

  /** Returns the last one's id. */
  private String sendSome(SharedBroker broker, TradingDataset desk) {
    String[] commands = Stream.generate(this::nextCommand).limit(10).toArray(String[]::new);
    broker.plain().send(desk.commands(), 0, commands);
    return "c" + (statuses.size() - 1);
  }

  private String nextCommand() {
    Map<Integer, Integer> ratesAfter = new TreeMap<>(rates);
    Map<LocalDate, List<Integer>> tradesAfter = new TreeMap<>(bookAndAmount);
    String request;
    if (random.nextBoolean()) {
      int book = random.nextInt(4);
      ratesAfter.put(book, random.nextInt(4));
      request =
          "'operation': 'LOAD', 'topics': ['books'], 'rows': [{'Book': %s, 'Rate': %s}]"
              .formatted(book, ratesAfter.get(book));
    } else {
      StringJoiner days = new StringJoiner(", ");
      StringJoiner rows = new StringJoiner(", ");
      for (int offset : random.ints(3, 0, 12).distinct().toArray()) {
        LocalDate day = FIRST_DAY.plusDays(offset);
        List<Integer> trade = List.of(random.nextInt(4), random.nextInt(100));
        tradesAfter.put(day, trade);
        days.add("'" + day + "'");
        rows.add(
            "{'Day': '%s', 'Book': %s, 'Amount': %s}".formatted(day, trade.get(0), trade.get(1)));
      }
      request =
          "'operation': 'REPLACE', 'topics': ['trades'], 'scope': {'Day': [%s]}, 'rows': [%s]"
              .formatted(days, rows);
    }
    boolean holds =
        tradesAfter.values().stream().allMatch(t -> ratesAfter.getOrDefault(t.get(0), 1) != 0);
    if (holds) {
      rates.putAll(ratesAfter);
      bookAndAmount.putAll(tradesAfter);
    }
    String id = "c" + statuses.size();
    statuses.put(id, holds ? "OK" : "FAILED");
    return "{'id': '%s', %s}".formatted(id, request).replace('\'', '"');
  }

  private List<String> worth() {
    List<String> rows = new ArrayList<>();
    bookAndAmount.forEach(
        (day, trade) -> {
          if (rates.containsKey(trade.get(0))) {
            rows.add(day + " " + rates.get(trade.get(0)) * trade.get(1));
          }
        });
    return rows;
  }
}

package dev.loadline.sql;

import static dev.loadline.sql.SqlFixture.BOOKS;
import static dev.loadline.sql.SqlFixture.MONDAY;
import static dev.loadline.sql.SqlFixture.TRADES;
import static dev.loadline.sql.SqlFixture.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.internal.command.json.CommandJson;
import dev.loadline.processor.testkit.TestLoader;
import dev.loadline.store.Condition;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Under random commands, sealed rows stay as they were, and all others equal their statements. */
class SealPropertyTest {
  private record Derived(Table table, String sql) {}

  private static final List<Derived> DERIVED =
      List.of(
          new Derived(
              table("Totals", "Day date*#, Book string*, Qty long"),
              "SELECT Day, Book, sum(Qty) AS Qty FROM Trades GROUP BY Day, Book"),
          new Derived(
              table("Desks", "Day date*#, Desk string*, Qty long, Most int"),
              "SELECT Day, Desk, sum(Qty) AS Qty, max(Qty) AS Most FROM Trades JOIN Books USING (Book) GROUP BY Day, Desk"),
          new Derived(
              table("Placed", "Day date*#, Id int*, Desk string"),
              "SELECT Day, Id, Desk FROM Trades LEFT JOIN Books USING (Book)"),
          new Derived(
              table("ToDate", "Day date*#, Book string*, Qty long"),
              "SELECT Day, Book, sum(Qty) OVER (PARTITION BY Book ORDER BY Day) AS Qty FROM Totals"),
          new Derived(
              table("Peaks", "Day date*#, Qty long, Books long"),
              "SELECT Day, max(Qty) AS Qty, count(*) AS Books FROM ToDate GROUP BY Day"),
          new Derived(
              table("Overall", "Desk string*, Qty long"),
              "SELECT Desk, sum(Qty) AS Qty FROM Desks GROUP BY Desk"));
  private static final List<Table> TABLES =
      Stream.concat(Stream.of(TRADES, BOOKS), DERIVED.stream().map(Derived::table)).toList();
  private static final List<SqlQuery> STATEMENTS =
      DERIVED.stream().map(one -> SqlQuery.prepare(one.sql, TABLES)).toList();

  private final Map<LocalDate, Map<String, List<Row>>> signedOff = new HashMap<>();
  private final List<String> tokens = new ArrayList<>();
  private final List<String> story = new ArrayList<>();
  private Random random;
  private TestLoader loader;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seal.seeds", 4));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void sealedRowsStandAndTheOthersFollow(long seed) {
    random = new Random(seed);
    DatasetBuilder dataset = SqlFixture.of(TRADES, BOOKS);
    DERIVED.forEach(
        one ->
            dataset
                .addTable(one.table)
                .addTrigger(one.table.name(), Sql.trigger(one.sql, one.table.name())));
    try (TestLoader started = TestLoader.of(dataset.build())) {
      loader = started;
      for (int turn = 0; turn < 50; turn++) {
        takeATurn();
        check();
      }
      Outcome replay = run(Command.replayFrom("start").dryRun(true));
      assertThat(replay.diff().values())
          .as("%s", story)
          .allMatch(diff -> diff.inserted() + diff.updated() + diff.removed() == 0);
    }
  }

  private void takeATurn() {
    LocalDate day = MONDAY.plusDays(random.nextInt(4));
    switch (random.nextInt(16)) {
      case 0, 1 -> {
        run(Command.seal().scope("Day", day));
        signedOff.computeIfAbsent(day, this::rowsOf);
      }
      case 2, 3 -> {
        run(Command.unseal().scope("Day", day));
        signedOff.remove(day);
      }
      case 4, 5, 6 ->
          run(Command.load("books").rows(Row.of("Book", book(), "Desk", "D" + random.nextInt(2))));
      case 7 -> run(Command.unload("trades").scope("Day", day));
      case 8 -> loader.restart();
      case 9 -> run(Command.rebuild("trades", "books").all(true));
      case 10, 11 -> {
        Command.Builder restore =
            Command.restoreTo(
                tokens.isEmpty() ? "start" : tokens.get(random.nextInt(tokens.size())));
        run(random.nextBoolean() ? restore.all(true) : restore.scope("Day", day));
      }
      default ->
          run(
              Command.load("trades")
                  .rows(
                      Row.of(
                          "Day",
                          day,
                          "Id",
                          random.nextInt(4),
                          "Book",
                          book(),
                          "Qty",
                          random.nextInt(9),
                          "Amount",
                          null,
                          "Pv",
                          null)));
    }
  }

  private String book() {
    return "B" + random.nextInt(3);
  }

  private Outcome run(Command.Builder command) {
    Outcome outcome = loader.run(command.build());
    story.add(
        outcome.position()
            + " "
            + new String(
                CommandJson.write(command.build()), java.nio.charset.StandardCharsets.UTF_8)
            + " "
            + outcome.status()
            + "\n");
    tokens.add(outcome.token());
    assertThat(outcome.errors())
        .as("%s", story)
        .allMatch(
            error ->
                error.code() == ErrorCode.SEALED
                    && signedOff.containsKey(LocalDate.parse(error.value())));
    return outcome;
  }

  private void check() {
    signedOff.forEach(
        (day, rows) -> assertThat(rowsOf(day)).as("%s after %s", day, story).isEqualTo(rows));
    for (int i = 0; i < DERIVED.size(); i++) {
      List<Row> due = new ArrayList<>();
      STATEMENTS.get(i).run(loader, loader.time(), SqlFixture.AMPLE, due::add);
      String table = DERIVED.get(i).table.name();
      assertThat(unsealed(loader.query(table).list()))
          .as("%s after %s", table, story)
          .containsExactlyInAnyOrderElementsOf(unsealed(due));
    }
  }

  private List<String> unsealed(List<Row> rows) {
    return rows.stream()
        .filter(row -> !signedOff.containsKey(row.toMap().get("Day")))
        .map(row -> SqlFixture.text(List.of(row)))
        .toList();
  }

  private Map<String, List<Row>> rowsOf(LocalDate day) {
    return TABLES.stream()
        .filter(table -> table.partitionBy().isPresent())
        .collect(
            Collectors.toMap(
                Table::name,
                table ->
                    loader.query(table.name()).where(Condition.equal("Day", day)).stream()
                        .map(row -> Row.from(row.toMap()))
                        .toList()));
  }
}

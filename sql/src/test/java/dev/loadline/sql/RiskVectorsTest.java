package dev.loadline.sql;

import static dev.loadline.sql.SqlFixture.MONDAY;
import static dev.loadline.sql.SqlFixture.ask;
import static dev.loadline.sql.SqlFixture.load;
import static dev.loadline.sql.SqlFixture.row;
import static dev.loadline.sql.SqlFixture.succeed;
import static dev.loadline.sql.SqlFixture.table;
import static dev.loadline.sql.SqlFixture.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.processor.testkit.TestLoader;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RiskVectorsTest {

  private static final int SCENARIOS = 101;
  private static final Table POSITIONS =
      table("Positions", "Day date*#, Id int*, Book string, Qty int, Pnl double[]");
  private static final Table RISK = table("BookRisk", "Day date*#, Book string*, VaR double");
  private static final List<Table> TABLES = List.of(POSITIONS, RISK);

  @Test
  void theManualsTriggerKeepsValueAtRiskByBook() throws IOException {
    Random random = new Random(3);
    Map<Integer, Row> positions = new HashMap<>();
    try (TestLoader loader = withTrigger(manualsStatement())) {
      for (int round = 0; round < 20; round++) {
        Row[] rows =
            random
                .ints(0, 60)
                .distinct()
                .limit(round == 0 ? 60 : 3)
                .mapToObj(id -> position(id, random))
                .toArray(Row[]::new);
        List.of(rows).forEach(row -> positions.put((Integer) row.get("Id"), row));
        succeed(loader, load("positions", rows));

        assertThat(text(ask(loader, TABLES, "SELECT Book, VaR FROM BookRisk")))
            .isEqualTo(
                List.of("EQ", "FX").stream()
                    .map(book -> book + " " + valueAtRisk(positions.values(), book))
                    .collect(Collectors.joining("; ")));
      }
    }
  }

  @Test
  void vectorsOfDifferentLengthsFailTheLoad() throws IOException {
    try (TestLoader loader = withTrigger(manualsStatement())) {
      Row one = row(POSITIONS, MONDAY, 1, "EQ", 1, new double[] {1, 2});
      Row other = row(POSITIONS, MONDAY, 2, "EQ", 1, new double[] {1, 2, 3});

      assertThat(loader.run(load("positions", one, other)).errors().toString())
          .contains(
              "SUM met vectors of 2 and of 3 elements. Those of a group must be of one length.");
    }
  }

  /** Each day is a part of its own, whose states are merged. */
  @Test
  void aggregatesOfManyPartsAgreeWithThoseOfOne() {
    Random random = new Random(5);
    Row[] rows =
        IntStream.range(0, 40_000)
            .mapToObj(
                id ->
                    row(
                        POSITIONS,
                        MONDAY.plusDays(id / 10_000),
                        id,
                        "B" + id % 2,
                        random.nextInt(99),
                        random.doubles(2).toArray()))
            .toArray(Row[]::new);
    String sql =
        "SELECT sum(Pnl), median(Id), percentile_disc(0.3) WITHIN GROUP (ORDER BY Pnl[1] DESC), mode(Qty), corr(Qty, Pnl[2]), md5(array_agg(Id)::text) FROM %s GROUP BY Book ORDER BY Book";
    try (TestLoader loader = TestLoader.of(SqlFixture.of(POSITIONS, RISK).build())) {
      succeed(loader, load("positions", rows));

      assertThat(text(ask(loader, TABLES, sql.formatted("Positions"))))
          .contains(" 19999.0 ", " 20000.0 ")
          .isEqualTo(
              text(ask(loader, TABLES, sql.formatted("(SELECT * FROM Positions LIMIT 50000)"))));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          Day = now()::date => The current time would make the table differ
          Day = today() => The current time would make the table differ
          Qty > $1 => Only a query takes parameters. Write the value here.
          Book IN (SELECT table_name FROM information_schema.tables) => Only a query can read information_schema.
          """)
  void aTriggerDependsOnItsTablesAlone(String condition, String message) {
    String sql =
        "SELECT Day, Book, sum(Qty) AS VaR FROM Positions WHERE " + condition + " GROUP BY ALL";

    assertThatThrownBy(() -> withTrigger(sql)).hasMessageContaining(message);
  }

  private static TestLoader withTrigger(String sql) {
    return TestLoader.of(
        SqlFixture.of(POSITIONS)
            .addTable(RISK)
            .addTrigger("risk", Sql.trigger(sql, RISK.name()))
            .build());
  }

  private static String manualsStatement() throws IOException {
    Matcher trigger =
        Pattern.compile("(?s)valueAtRisk:\\s+sql: >(.*?)into: BookRisk")
            .matcher(Files.readString(Path.of("../docs/sql.md")));
    assertThat(trigger.find()).isTrue();
    return trigger.group(1);
  }

  /** Its sizes differ so much that a sum in doubles would lose digits. */
  private static Row position(int id, Random random) {
    double size = Math.pow(10, random.nextInt(18));
    double[] pnl = random.doubles(SCENARIOS, -size, size).toArray();
    return row(POSITIONS, MONDAY, id, random.nextBoolean() ? "EQ" : "FX", random.nextInt(9), pnl);
  }

  /** Of 101 scenarios, the first percentile is the second worst. */
  private static double valueAtRisk(Collection<Row> positions, String book) {
    return -IntStream.range(0, SCENARIOS)
        .mapToDouble(
            scenario ->
                positions.stream()
                    .filter(row -> book.equals(row.get("Book")))
                    .map(
                        row ->
                            new BigDecimal(
                                ((double[]) row.get("Pnl"))[scenario] * (int) row.get("Qty")))
                    .reduce(BigDecimal.ZERO, BigDecimal::add)
                    .doubleValue())
        .sorted()
        .toArray()[1];
  }
}

package dev.loadline.sql;

import static dev.loadline.sql.SqlFixture.MONDAY;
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
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the optimizer makes of joins and subqueries, as EXPLAIN shows it, and what it must keep. */
class OptimizerTest {

  private static final Table SALES =
      table("Sales", "Day date*#, Id int*, Shop int, Qty int, Note string");
  private static final Table SHOPS = table("Shops", "Shop int*, Town int");
  private static final Table TOWNS = table("Towns", "Town int*, Name string");
  private static final List<Table> TABLES = List.of(SALES, SHOPS, TOWNS);

  private static TestLoader loader;

  /** Shop 0 is not listed. Its sales have no quantity, and their notes are no numbers. */
  @BeforeAll
  static void fill() {
    loader = TestLoader.of(SqlFixture.of(SALES, SHOPS, TOWNS).build());
    succeed(
        loader,
        load(
            "sales",
            rows(
                1000,
                id ->
                    row(
                        SALES,
                        MONDAY.plusDays(id % 2),
                        id,
                        id % 20,
                        id % 20,
                        id % 20 == 0 ? "none" : "1"))));
    succeed(loader, load("shops", rows(20, id -> row(SHOPS, id + 1, id % 4))));
    succeed(loader, load("towns", rows(4, id -> row(TOWNS, id, "T" + id))));
  }

  @AfterAll
  static void close() {
    loader.close();
  }

  @Test
  void joinsFollowTheSizesAndNotTheText() {
    assertThat(
            plan(
                "SELECT Name, sum(Qty) FROM Towns t, Sales s, Shops h WHERE s.Shop = h.Shop AND h.Town = t.Town AND Name = 'T1' GROUP BY Name"))
        .isEqualTo(
            """
            Group by Towns.Name, for sum(Sales.Qty) (about 4 rows)
              Join on Sales.Shop = Shops.Shop (about 250 rows)
                Read Sales (about 1,000 rows)
                Join on Shops.Town = Towns.Town (about 5 rows)
                  Read Shops (about 20 rows)
                  Read Towns where Name = 'T1' (about 1 row)""");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          Sales s, Shops h WHERE (s.Shop = h.Shop AND Town = 0 AND Qty < 5) OR (h.Shop = s.Shop AND Town = 1 AND Qty > 15) => 100 => Read Shops where Town = 0 OR Town = 1
          Shops h WHERE EXISTS (SELECT 1 FROM Sales s WHERE s.Shop = h.Shop AND Qty > h.Town + 0.0) => 19 => with a match in the second
          Shops h WHERE NOT EXISTS (SELECT 1 FROM Sales s WHERE s.Shop = h.Shop AND Qty <> h.Town) => 1 => with no match in the second
          Shops WHERE Shop IN (SELECT Shop FROM Sales) => 19 => with a match in the second
          Shops h LEFT JOIN Sales s ON s.Shop = h.Shop WHERE s.Id IS NULL => 1 => with no match in the second
          Shops h WHERE (SELECT count(*) FROM Sales s WHERE s.Shop = h.Shop) = 0 => 1 => Group by Sales.Shop, for count(*)
          Shops h WHERE (SELECT sum(20 / Qty) FROM Sales s WHERE s.Shop = h.Shop) > 0 => 19 => Group by Sales.Shop
          Towns t WHERE (SELECT Shop FROM Shops h WHERE h.Shop = t.Town) > 1 => 2 => for the only Shops.Shop
          Sales a WHERE Day = '2026-01-05' AND EXISTS (SELECT 1 FROM Sales b WHERE b.Day = a.Day AND b.Id = a.Qty) => 500 => Read Sales as Sales_2 where Day = '2026-01-05'
          (SELECT Shop, Id, rank() OVER (PARTITION BY Shop ORDER BY Id) AS r FROM Sales) s WHERE Shop = 1 AND Id > 1 AND r < 4 => 2 => Read Sales where Shop = 1 (about
          """)
  void rewrites(String from, String count, String step) {
    String sql = "SELECT count(*) FROM " + from;

    assertThat(ask(sql)).isEqualTo(count);
    assertThat(plan(sql)).contains(step).doesNotContain("For each row", "Pair every row");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          Sales s JOIN Shops h ON s.Shop = h.Shop JOIN Towns t ON CAST(Note AS int) = t.Town => 950
          Sales s JOIN Shops h ON s.Shop = h.Shop JOIN Towns t ON s.Qty = t.Town AND t.Town / s.Qty = 1 => 150
          Shops h WHERE Shop > 99 AND EXISTS (SELECT 1 FROM Sales s WHERE s.Shop = h.Shop AND 1 / Qty = 1) => 0
          Shops h WHERE Shop = 20 AND (SELECT Id FROM Sales s WHERE s.Shop = h.Shop) IS NULL => 1
          """)
  void raisesNoErrorForRowsThatTheStatementKeepsOut(String from, String count) {
    assertThat(ask("SELECT count(*) FROM " + from)).isEqualTo(count);
  }

  @Test
  void keepsTheErrorOfASubqueryWithSeveralRows() {
    assertThatThrownBy(
            () -> ask("SELECT (SELECT Id FROM Sales s WHERE s.Shop = h.Shop) FROM Shops h"))
        .hasMessageContaining("returned several rows");
  }

  @Test
  void explainKeepsThePlaceOfAMistakeAndRunsNothing() {
    assertThatThrownBy(() -> ask("explain SELECT Nope FROM Shops"))
        .hasMessageStartingWith("Line 1, column 16: There is no column");
    assertThat(ask("-- why\nEXPLAIN SELECT 1 / Qty FROM Sales"))
        .isEqualTo("Read Sales (about 1,000 rows)");
  }

  @Test
  void aPreparedQueryIsPlannedAgainWhenTheSizesChange() {
    SqlQuery query =
        SqlQuery.prepare(
            "EXPLAIN SELECT Name FROM Shops h JOIN Towns t ON h.Town = t.Town", TABLES);
    try (TestLoader growing = TestLoader.of(SqlFixture.of(SALES, SHOPS, TOWNS).build())) {
      List<String> held = new ArrayList<>();
      succeed(growing, load("shops", rows(200, id -> row(SHOPS, id, id))));
      for (int towns : List.of(10, 20, 1000)) {
        succeed(growing, load("towns", rows(towns, id -> row(TOWNS, id, "T"))));
        List<Row> lines = new ArrayList<>();
        query.run(growing, Instant.EPOCH, SqlFixture.AMPLE, lines::add);
        held.add(lines.getLast().getString("Plan").strip());
      }

      assertThat(held)
          .containsExactly(
              "Read Towns (about 10 rows)",
              "Read Towns (about 10 rows)",
              "Read Shops (about 200 rows)");
    }
  }

  @Test
  void aTriggersRowsDoNotDependOnTheSizes() {
    Table names = table("Names", "Id int*, Listed string");
    String sql =
        "SELECT 1 AS Id, string_agg(Name, '') AS Listed FROM Shops h JOIN Towns t ON h.Town = t.Town";
    try (TestLoader growing =
        TestLoader.of(
            SqlFixture.of(SHOPS, TOWNS)
                .addTable(names)
                .addTrigger("names", Sql.trigger(sql, "Names"))
                .build())) {
      succeed(growing, load("shops", rows(3, id -> row(SHOPS, id, 2 - id))));
      for (int towns : List.of(3, 1000)) {
        succeed(growing, load("towns", rows(towns, id -> row(TOWNS, id, "T" + id))));

        assertThat(text(growing.query("Names").list())).isEqualTo("1 T2T1T0");
      }
    }
  }

  private static Row[] rows(int count, IntFunction<Row> row) {
    return IntStream.range(0, count).mapToObj(row).toArray(Row[]::new);
  }

  private static String ask(String sql) {
    return text(SqlFixture.ask(loader, TABLES, sql));
  }

  private static String plan(String sql) {
    return ask("EXPLAIN " + sql).replace("; ", "\n");
  }
}

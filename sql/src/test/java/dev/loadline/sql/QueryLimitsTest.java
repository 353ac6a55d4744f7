package dev.loadline.sql;

import static dev.loadline.sql.SqlFixture.AMPLE;
import static dev.loadline.sql.SqlFixture.BOOKS;
import static dev.loadline.sql.SqlFixture.ask;
import static dev.loadline.sql.SqlFixture.load;
import static dev.loadline.sql.SqlFixture.row;
import static dev.loadline.sql.SqlFixture.succeed;
import static dev.loadline.sql.SqlFixture.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.processor.testkit.TestLoader;
import dev.loadline.store.Condition;
import dev.loadline.store.Query;
import dev.loadline.store.Row;
import dev.loadline.store.Tables;
import dev.loadline.store.internal.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class QueryLimitsTest {

  private static final String NUMBERS =
      "WITH RECURSIVE n(i) AS (VALUES 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100000) ";

  private static TestLoader loader;

  @BeforeAll
  static void fill() {
    loader = TestLoader.of(SqlFixture.of(BOOKS).build());
    succeed(
        loader,
        load(
            "books",
            IntStream.range(0, 1000).mapToObj(i -> row(BOOKS, "B" + i, "")).toArray(Row[]::new)));
  }

  @AfterAll
  static void close() {
    loader.close();
  }

  @Test
  void oneRowTooManyIsAnErrorAndNotAShorterResult() {
    List<Row> rows = new ArrayList<>();
    run("SELECT * FROM Books", new SqlQuery.Limits(AMPLE.time(), 1000), rows::add);

    assertThat(rows).hasSize(1000);
    assertThatThrownBy(
            () -> run("SELECT * FROM Books", new SqlQuery.Limits(AMPLE.time(), 999), row -> {}))
        .isInstanceOf(SqlException.class)
        .hasMessage(
            "The query returns more than 999 rows. Add a LIMIT or a WHERE, or raise the limit.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(*) FROM Books a, Books b, Books c, Books d, Books e, Books f, Books g",
        "SELECT a.Book FROM Books a, Books b, Books c, Books d, Books e, Books f ORDER BY f.Desk LIMIT 1",
        "WITH RECURSIVE n(i) AS (VALUES 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n",
        NUMBERS
            + "SELECT listagg('') OVER (ORDER BY i ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) FROM n",
        "SELECT REPEAT('a', 5000) LIKE '%a%a%a%a%a%a%a%a%b'"
      })
  void theTimeLimitStopsWorkThatGivesNoRows(String sql) {
    assertThatThrownBy(() -> run(sql, new SqlQuery.Limits(Duration.ofMillis(100), 10), row -> {}))
        .isInstanceOf(SqlException.class)
        .hasMessageEndingWith(
            "The query passed its time limit of 100 ms. Narrow it, or raise the limit.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT listagg(REPEAT('x', 1000000)) FROM n",
        "SELECT count(*) FROM (WITH RECURSIVE m(j, s) AS (VALUES (1, CAST('' AS VARCHAR)) UNION SELECT j + 1, REPEAT('x', 1000000) || j FROM m) SELECT * FROM m)"
      })
  void whatAQueryHoldsIsBoundedAndThenGivenBack(String sql) {
    assertThatThrownBy(() -> run(NUMBERS + sql, AMPLE, row -> {}))
        .isInstanceOf(SqlException.class)
        .hasMessageContaining("MB that SQL may hold at once");
    assertThat(ask(loader, List.of(BOOKS), "SELECT * FROM Books ORDER BY Desk")).hasSize(1000);
  }

  @Test
  void theTimeLimitStopsTheStoreWhileItSkipsRows() {
    SqlQuery.Limits none = new SqlQuery.Limits(Duration.ofNanos(1), 10);

    assertThatThrownBy(() -> run("SELECT * FROM Books WHERE Desk = 'none'", none, row -> {}))
        .hasMessageContaining("passed its time limit");
  }

  @Test
  void aSortWithALimitHoldsOnlyItsBestRows() {
    String sql = NUMBERS + "SELECT i, REPEAT('x', 5000) || i FROM n ORDER BY i DESC LIMIT 2";

    assertThat(ask(loader, List.of(BOOKS), sql))
        .extracting(row -> row.get("i"))
        .containsExactly(100_000, 99_999);
  }

  @Test
  void refusesAShortTextThatStandsForMillionsOfQueries() {
    String doubling =
        IntStream.range(1, 30)
            .mapToObj(
                i ->
                    ", t%d AS (SELECT * FROM t%d UNION ALL SELECT * FROM t%d)"
                        .formatted(i, i - 1, i - 1))
            .collect(
                Collectors.joining("", "WITH t0 AS (SELECT * FROM Books)", " SELECT * FROM t29"));

    assertThatThrownBy(() -> SqlQuery.prepare(doubling, List.of(BOOKS)))
        .hasMessageContaining("too deeply nested");
  }

  @Test
  void refusesNestingWhosePlanningDoublesAtEachLevel() {
    for (String level :
        List.of(
            "SELECT Pv + Pv AS Pv FROM (",
            "SELECT Pv FROM Trades WHERE Pv NOT IN (",
            "SELECT Pv FROM Trades WHERE Pv = ALL (")) {
      String nested = level.repeat(30) + "SELECT Pv FROM Trades" + ")".repeat(30);

      assertThatThrownBy(() -> SqlQuery.prepare(nested, List.of(SqlFixture.TRADES)))
          .hasMessage("The statement is too long or too deeply nested. Split it up.");
    }
  }

  @Test
  void aFaultOfTheStorePassesUnchanged() {
    StoreException fault = new StoreException("The disk is gone.");
    Tables broken =
        new Tables() {
          @Override
          public Query query(String table) {
            return loader
                .query(table)
                .where(
                    Condition.matching(
                        "faulty",
                        row -> {
                          throw fault;
                        }));
          }

          @Override
          public Optional<Row> find(String table, Object... key) {
            throw fault;
          }
        };

    assertThatThrownBy(() -> ask(broken, List.of(BOOKS), "SELECT count(*) FROM Books"))
        .isSameAs(fault);
  }

  private static void run(String sql, SqlQuery.Limits limits, Consumer<Row> rows) {
    SqlQuery.prepare(sql, List.of(BOOKS)).run(loader, Instant.EPOCH, limits, rows);
  }
}

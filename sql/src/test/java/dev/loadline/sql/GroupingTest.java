package dev.loadline.sql;

import static dev.loadline.sql.SqlFixture.TRADES;
import static dev.loadline.sql.SqlFixture.ask;
import static dev.loadline.sql.SqlFixture.load;
import static dev.loadline.sql.SqlFixture.succeed;
import static dev.loadline.sql.SqlFixture.text;
import static dev.loadline.sql.SqlFixture.trade;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.testkit.TestLoader;
import dev.loadline.sql.internal.operator.Execution;
import dev.loadline.sql.internal.operator.OperatorCompiler;
import dev.loadline.sql.internal.operator.QueryMemory;
import dev.loadline.sql.internal.plan.Statement;
import dev.loadline.store.Aggregate;
import dev.loadline.store.Row;
import dev.loadline.store.internal.parallel.QueryResources;
import dev.loadline.store.internal.parallel.WorkerPool;
import dev.loadline.store.internal.query.StoredRows;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GroupingTest {
  private static final int ROWS = 140_000;
  private static final long ROOMY = 1 << 30;

  private static TestLoader loader;
  private static ExecutorService threads;

  @TempDir Path folder;
  private final AtomicInteger spills = new AtomicInteger();

  @BeforeAll
  static void loadEnoughForTwoParts() {
    threads = Executors.newCachedThreadPool();
    loader = TestLoader.of(SqlFixture.of(TRADES).build());
    Random random = new Random(17);
    List<Row> rows = IntStream.range(0, ROWS).mapToObj(id -> randomTrade(id, random)).toList();
    succeed(
        loader.supply("trades", rows),
        Command.load("trades").scope("Day", SqlFixture.MONDAY).build());
  }

  private static Row randomTrade(int id, Random random) {
    return trade(
        0,
        id,
        random.nextInt(50) == 0 ? null : "a long name " + random.nextInt(9000),
        random.nextInt(-3, 40),
        random.nextLong(1L << 52) + ".25",
        Math.scalb(random.nextGaussian(), random.nextInt(-70, 70)));
  }

  @AfterAll
  static void close() {
    loader.close();
    threads.shutdown();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT Book, count(*), sum(Pv), avg(Amount), sum(Amount * Qty), min(Book), arg_max(Id, Qty), any_value(Pv), var_pop(Qty) FROM Trades GROUP BY Book",
        "SELECT Qty, count(DISTINCT Book), sum(DISTINCT Id / 7) FILTER (WHERE Pv > 0) FROM Trades GROUP BY ROLLUP (Qty)",
        "SELECT Id % 30000, listagg(Book), listagg(DISTINCT Book, ';') WITHIN GROUP (ORDER BY Pv DESC) FROM Trades WHERE Qty < 9 GROUP BY 1",
        "SELECT Id % 30000, listagg(Book, '+') FROM Trades WHERE Qty < 9 GROUP BY 1"
      })
  void neitherThreadsNorSpillingChangeTheRowsOrTheirOrder(String sql) {
    List<String> alone = rowsOf(sql, 1, ROOMY);
    assertThat(rowsOf(sql, 4, ROOMY)).isEqualTo(alone);
    assertThat(spills).hasValue(0);

    assertThat(rowsOf(sql, 4, 256 << 10)).isEqualTo(alone);
    assertThat(spills).hasPositiveValue();
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void thePartsOfAScanHaveEachRowOnceAndInOrder() {
    assertThat(((StoredRows) loader.query("Trades")).parts()).hasSizeGreaterThan(1);
    assertThat(rowsOf("SELECT Id FROM Trades WHERE Id >= 65000 AND Id < 139000", 4, ROOMY))
        .isEqualTo(IntStream.range(65_000, 139_000).mapToObj(id -> "[" + id + "]").toList());
  }

  @Test
  void theFailureOfTheFirstRowThatFailsIsReported() {
    assertThatThrownBy(
            () ->
                rowsOf(
                    "SELECT sum(1 / (Id - 100000)), sum(CAST(CASE Id WHEN 60000 THEN 'x' ELSE '1' END AS INTEGER)) FROM Trades",
                    4,
                    ROOMY))
        .hasMessageContaining("\"x\" is not");
  }

  @Test
  void anArgumentIsWorkedOutOnlyWhereItsFilterHolds() {
    assertThat(
            text(
                ask(
                    loader,
                    List.of(TRADES),
                    "SELECT sum(10 / x) FILTER (WHERE x <> 0), count(DISTINCT 10 / x) FILTER (WHERE x > 0) FROM (VALUES (0), (5), (-1)) v(x)")))
        .isEqualTo("-8 1");
  }

  @Test
  void javaAddsDoublesUpAsSqlDoes() {
    try (TestLoader few = TestLoader.of(SqlFixture.of(TRADES).build())) {
      succeed(
          few,
          load(
              "trades",
              trade(0, 1, "a", 1, "1", 1e16),
              trade(0, 2, "a", 1, "1", 1.0),
              trade(0, 3, "a", 1, "1", -1e16)));

      assertThat(text(few.query("Trades").aggregate(List.of(), Aggregate.sum("Pv"))))
          .isEqualTo("1.0");
      assertThat(text(ask(few, List.of(TRADES), "SELECT sum(Pv) FROM Trades"))).isEqualTo("1.0");
    }
  }

  private List<String> rowsOf(String sql, int threadCount, long memory) {
    QueryResources resources =
        new QueryResources(
            new WorkerPool(threads, threadCount),
            () -> folder.resolve("spill-" + spills.incrementAndGet()));
    List<String> rows = new ArrayList<>();
    try (Execution run =
        new Execution(loader::query, Instant.EPOCH, () -> {}, new QueryMemory(memory), resources)) {
      run.execute(
          OperatorCompiler.compile(Statement.plan(sql, List.of(TRADES))),
          row -> rows.add(Arrays.toString(row)));
    }
    return rows;
  }
}

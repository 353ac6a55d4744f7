package dev.loadline.sql;

import static dev.loadline.sql.SqlFixture.load;
import static dev.loadline.sql.SqlFixture.row;
import static dev.loadline.sql.SqlFixture.succeed;
import static dev.loadline.sql.SqlFixture.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.processor.testkit.TestLoader;
import dev.loadline.sql.internal.operator.Execution;
import dev.loadline.sql.internal.operator.OperatorCompiler;
import dev.loadline.sql.internal.operator.QueryMemory;
import dev.loadline.sql.internal.plan.Statement;
import dev.loadline.store.Query;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.parallel.QueryResources;
import dev.loadline.store.internal.parallel.WorkerPool;
import dev.loadline.store.internal.query.StoredRows;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Sorts, joins and windows give the same rows in the same order, whatever the memory and threads.
 */
class SpillingTest {

  private static final String COLUMNS =
      "id int*, k int, s string, d double, n decimal(30,2), t int";
  private static final List<Table> TABLES = List.of(table("L", COLUMNS), table("R", COLUMNS));
  private static final long TINY = 48 << 10;
  private static final long AMPLE = 1 << 30;
  private static final List<Double> ODD = List.of(0.0, -0.0, Double.NaN, -1e300);

  private static TestLoader loader;
  private static ExecutorService threads;

  @TempDir Path folder;
  private final AtomicInteger files = new AtomicInteger();

  @BeforeAll
  static void fill() {
    threads = Executors.newFixedThreadPool(2);
    loader = TestLoader.of(SqlFixture.of(TABLES.toArray(Table[]::new)).build());
    Random random = new Random(17);
    succeed(loader, load("l", rows(TABLES.get(0), 3000, random)));
    succeed(loader, load("r", rows(TABLES.get(1), 2500, random)));
  }

  private static Row[] rows(Table table, int count, Random random) {
    return IntStream.range(0, count)
        .mapToObj(
            id ->
                row(
                    table,
                    id,
                    random.nextInt(20) == 0 ? null : random.nextInt(2000),
                    random.nextInt(20) == 0
                        ? null
                        : "name\0".repeat(random.nextInt(4)) + random.nextInt(200),
                    random.nextInt(20) == 0
                        ? null
                        : random.nextInt(50) == 0
                            ? ODD.get(id % 4)
                            : (Double) (random.nextInt(900) / 4.0),
                    random.nextInt(20) == 0
                        ? null
                        : (random.nextInt(999) - 500) + "00000000000000000000.25",
                    random.nextInt(20) == 0 ? null : random.nextInt(300)))
        .toArray(Row[]::new);
  }

  @AfterAll
  static void close() {
    loader.close();
    threads.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM L ORDER BY s DESC, d, n DESC NULLS LAST",
        "SELECT id FROM L ORDER BY ARRAY[coalesce(d, 1)] DESC, t NULLS FIRST OFFSET 7",
        "SELECT * FROM L ORDER BY d DESC LIMIT 1500 OFFSET 100",
        "SELECT * FROM L JOIN R ON L.k = R.k",
        "SELECT * FROM L LEFT JOIN R ON L.s = R.s AND L.t < R.t",
        "SELECT L.id, R.id FROM L FULL JOIN R ON L.d = R.d AND L.id + R.id < 3000",
        "SELECT L.id, R.id FROM L RIGHT JOIN R ON L.n IS NOT DISTINCT FROM R.n AND L.t = R.t",
        "SELECT L.id, R.id FROM (SELECT * FROM L WHERE id < 40) L FULL JOIN R ON R.t BETWEEN L.t AND L.t + 1",
        "SELECT L.id, R.s FROM L LEFT JOIN R ON sign(L.k) = sign(R.k) AND L.t + R.t = 590 WHERE L.id < 99",
        "SELECT id FROM L WHERE EXISTS (SELECT 1 FROM R WHERE R.s = L.s AND R.t > L.t)",
        "SELECT id FROM L WHERE NOT EXISTS (SELECT 1 FROM R WHERE R.s = L.s AND R.t > L.t)",
        "SELECT L.id, x.id FROM L, LATERAL (SELECT id FROM R WHERE R.s = L.s ORDER BY d LIMIT 2) x WHERE L.id < 300",
        "SELECT L.id, R.id FROM L LEFT ASOF JOIN R MATCH_CONDITION L.t >= R.t ON L.s = R.s",
        "SELECT L.id, R.id FROM (SELECT id, t, 1 AS o FROM L) L ASOF JOIN (SELECT id, t, 1 AS o FROM R) R MATCH_CONDITION L.t < R.t ON L.o = R.o",
        "SELECT s, t / 50 FROM L INTERSECT ALL SELECT s, t / 50 FROM R",
        "SELECT s, t / 50 FROM L EXCEPT ALL SELECT s, t / 50 FROM R",
        "SELECT id, rank() OVER w, dense_rank() OVER w, ntile(7) OVER w, cume_dist() OVER w, lag(s, 500, 'x') OVER w FROM L WINDOW w AS (ORDER BY d DESC)",
        "SELECT id, sum(n) OVER (PARTITION BY s ORDER BY t), min(s) OVER (ORDER BY id ROWS 700 PRECEDING), count(*) OVER () FROM L",
        "SELECT id, last_value(s) IGNORE NULLS OVER w, count(DISTINCT s) OVER w FROM L WINDOW w AS (ORDER BY t RANGE BETWEEN 9 PRECEDING AND 2 FOLLOWING)",
        "WITH RECURSIVE c(s, i) AS (SELECT s, 0 FROM L UNION ALL SELECT s, i + 1 FROM c WHERE i < 2) SELECT * FROM c"
      })
  void aTinyBudgetAndMoreThreadsChangeNothing(String sql) {
    List<String> expected = run(sql, AMPLE, false, () -> {});
    assertThat(expected).isNotEmpty();
    assertThat(run(sql, AMPLE, true, () -> {})).isEqualTo(expected);
    assertThat(files).hasValue(0);

    assertThat(run(sql, TINY, true, () -> {})).isEqualTo(expected);
    assertThat(files).hasPositiveValue();
    assertThat(folder).isEmptyDirectory();
  }

  /** The second statement of each pair gets its rows from other operators. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT id FROM L ORDER BY d DESC LIMIT 9 | SELECT id FROM L QUALIFY row_number() OVER (ORDER BY d DESC) <= 9
          SELECT id FROM L ORDER BY s NULLS FIRST, n LIMIT 300 | SELECT id FROM L QUALIFY row_number() OVER (ORDER BY s NULLS FIRST, n) <= 300
          SELECT id FROM L ORDER BY t DESC NULLS LAST LIMIT 3 | SELECT id FROM L QUALIFY row_number() OVER (ORDER BY t DESC NULLS LAST) <= 3
          SELECT L.id, R.id FROM L LEFT ASOF JOIN R MATCH_CONDITION L.t >= R.t ON L.s = R.s | SELECT id, (SELECT id FROM R WHERE R.s = L.s AND R.t <= L.t ORDER BY t DESC LIMIT 1) FROM L
          SELECT L.id, R.id FROM L LEFT ASOF JOIN R MATCH_CONDITION R.d > L.d ON L.t = R.t | SELECT id, (SELECT id FROM R WHERE R.t = L.t AND R.d > L.d ORDER BY d LIMIT 1) FROM L
          SELECT id, max(d) OVER w, sum(k) OVER w FROM L WHERE t > 0 AND s > '' WINDOW w AS (PARTITION BY s ORDER BY t RANGE BETWEEN 40 PRECEDING AND 5 PRECEDING) | SELECT id, x.* FROM L a, LATERAL (SELECT max(d), sum(k) FROM L b WHERE b.s = a.s AND b.t > 0 AND b.t BETWEEN a.t - 40 AND a.t - 5) x WHERE t > 0 AND s > ''
          SELECT id, r FROM (SELECT id, rank() OVER (PARTITION BY t / 99 ORDER BY s DESC, d) AS r FROM L) WHERE r <= 70 | SELECT id, r FROM (SELECT id, rank() OVER (PARTITION BY t / 99 ORDER BY s DESC, d) AS r FROM L) WHERE r + 0 <= 70
          SELECT DISTINCT ON (k / 500) id FROM L ORDER BY k / 500, d NULLS FIRST | SELECT id FROM L QUALIFY row_number() OVER (PARTITION BY k / 500 ORDER BY d NULLS FIRST) + 0 = 1
          SELECT id, lag(s) IGNORE NULLS OVER (PARTITION BY t ORDER BY id) FROM L WHERE t > 0 | SELECT id, (SELECT s FROM L b WHERE b.t = a.t AND b.id < a.id AND s IS NOT NULL ORDER BY id DESC LIMIT 1) FROM L a WHERE t > 0
          SELECT a.id, R.s FROM (VALUES (3), (2400), (3), (9999), (NULL)) a(id) JOIN R ON a.id = R.id | SELECT id, s FROM R WHERE id + 0 IN (3, 2400) UNION ALL SELECT id, s FROM R WHERE id + 0 = 3
          """)
  void agreesWithAnotherWayToAsk(String sql, String other) {
    List<String> expected = run(other, AMPLE, false, () -> {}).stream().sorted().toList();

    assertThat(expected).isNotEmpty();
    assertThat(run(sql, AMPLE, true, () -> {}).stream().sorted().toList()).isEqualTo(expected);
    assertThat(run(sql, AMPLE, false, () -> {}).stream().sorted().toList()).isEqualTo(expected);
  }

  @Test
  void aRunThatIsStoppedLeavesNoFile() {
    Runnable guard =
        () -> {
          if (Files.exists(folder.resolve("1"))) {
            throw new CancellationException("stopped");
          }
        };

    assertThatThrownBy(() -> run("SELECT * FROM L JOIN R ON L.k = R.k", TINY, true, guard))
        .hasMessage("stopped");
    assertThat(folder).isEmptyDirectory();
  }

  private List<String> run(String sql, long memory, boolean inParts, Runnable guard) {
    QueryResources resources =
        new QueryResources(
            inParts ? new WorkerPool(threads, 3) : WorkerPool.ALONE,
            () -> folder.resolve(String.valueOf(files.incrementAndGet())));
    List<String> rows = new ArrayList<>();
    try (Execution run =
        new Execution(
            name -> inParts ? cutUp(loader.query(name)) : loader.query(name),
            Instant.EPOCH,
            guard,
            new QueryMemory(memory),
            resources)) {
      run.execute(
          OperatorCompiler.compile(Statement.plan(sql, TABLES)),
          row -> rows.add(Arrays.deepToString(row)));
    }
    return rows;
  }

  /** The same rows in many small parts. */
  private static Query cutUp(Query query) {
    return (Query)
        Proxy.newProxyInstance(
            SpillingTest.class.getClassLoader(),
            new Class<?>[] {Query.class, StoredRows.class},
            (proxy, method, arguments) -> {
              Object result = method.invoke(query, arguments);
              return method.getName().equals("parts")
                  ? partsOf(Batches.concat(((StoredRows) query).parts()))
                  : result instanceof Query narrower ? cutUp(narrower) : result;
            });
  }

  private static List<Batches> partsOf(Batches rows) {
    List<Batches> parts = new ArrayList<>();
    rows.forEach(
        batch -> {
          for (int from = 0; from < batch.size(); from += 97) {
            int to = Math.min(batch.size(), from + 97);
            parts.add(Batches.of(List.of(batch.materialized().slice(from, to))));
          }
        });
    return parts;
  }
}

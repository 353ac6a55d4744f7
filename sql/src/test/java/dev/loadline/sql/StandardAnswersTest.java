package dev.loadline.sql;

import static dev.loadline.sql.SqlFixture.ask;
import static dev.loadline.sql.SqlFixture.load;
import static dev.loadline.sql.SqlFixture.row;
import static dev.loadline.sql.SqlFixture.succeed;
import static dev.loadline.sql.SqlFixture.table;
import static dev.loadline.sql.SqlFixture.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.processor.testkit.TestLoader;
import dev.loadline.store.Aggregate;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Statements that are easy to read wrongly, with the answers that standard SQL gives. */
class StandardAnswersTest {

  private static final Table A = table("a", "k int*, x int");
  private static final Table B = table("b", "k int*, y int");
  private static final Table C = table("c", "k int*, z int");
  private static final Table D = table("d", "k int*, w double");
  private static final Table ALL = table("Chained", "k int*, x int, y int, z int");
  private static final List<Table> TABLES = List.of(A, B, C, D);

  private static TestLoader loader;

  @BeforeAll
  static void loadTheTables() {
    loader =
        TestLoader.of(
            SqlFixture.of(A, B, C, D)
                .addTable(ALL)
                .addTable(table("Filtered", "k int*, q long"))
                .addTrigger(
                    "filtered",
                    Sql.trigger(
                        "SELECT 0 AS k, sum(6 / (k - 2)) FILTER (WHERE k <> 2) AS q FROM d",
                        "Filtered"))
                .addTrigger(
                    "chained",
                    Sql.trigger(
                        "SELECT * FROM a FULL JOIN b USING (k) NATURAL FULL JOIN c", "Chained"))
                .build());
    succeed(loader, load("a", row(A, 1, 10)));
    succeed(loader, load("b", row(B, 2, 20)));
    succeed(loader, load("c", row(C, 2, 30)));
    succeed(loader, load("d", row(D, 1, 1e16), row(D, 2, 1.0), row(D, 3, -1e16)));
  }

  @AfterAll
  static void close() {
    loader.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          # A column of USING is one column, to each later join and in each clause.
          SELECT * FROM a FULL JOIN b USING (k) FULL JOIN c USING (k) ORDER BY k => 1 10 null null; 2 null 20 30
          SELECT * FROM a RIGHT JOIN b USING (k) JOIN c USING (k) => 2 null 20 30
          SELECT * FROM a NATURAL RIGHT JOIN b NATURAL JOIN c => 2 null 20 30
          SELECT * FROM c JOIN (a FULL JOIN b USING (k)) USING (k) => 2 30 null 20
          SELECT k + 1, a.k, b.k FROM a FULL JOIN b USING (k) ORDER BY -k => 3 null 2; 2 1 null
          SELECT k, sum(k) FROM a FULL JOIN b USING (k) GROUP BY k HAVING k > 1 => 2 2
          SELECT (SELECT max(z) + k FROM (SELECT z FROM c)) FROM a RIGHT JOIN b USING (k) => 32
          SELECT z FROM a RIGHT JOIN b USING (k) JOIN (SELECT z FROM c) ON k * 15 = z => 30
          SELECT 0, * FROM a NATURAL JOIN (SELECT z FROM c) => 0 1 10 30
          # DISTINCT ON takes the results of windows, and an ordered STRING_AGG takes a FILTER.
          SELECT DISTINCT ON (r) rank() OVER (ORDER BY k) % 2 AS r, k FROM d ORDER BY r, k DESC => 0 2; 1 3
          SELECT DISTINCT ON (k % 2) k, sum(count(*)) OVER v AS n FROM d GROUP BY k WINDOW v AS (ORDER BY k) ORDER BY k % 2, n DESC => 2 2; 3 3
          SELECT string_agg(k::text, '-' ORDER BY -k) FILTER (WHERE k <> 2) FROM d => 3-1
          # A comma binds less tightly than JOIN.
          SELECT x, z FROM a, b JOIN c USING (k) => 10 30
          SELECT * FROM a, b NATURAL JOIN c => 1 10 2 20 30
          SELECT x, y, z FROM a, b RIGHT JOIN c ON false => 10 null 30
          SELECT a.x, z FROM a, b FULL JOIN c ON false, a a2 ORDER BY z => 10 30; 10 null
          SELECT a.x, z FROM a, b JOIN c ON c.k = a.k + 1 => 10 30
          SELECT x, e FROM a, b RIGHT JOIN (c CROSS JOIN unnest(ARRAY[z + x]) u(e)) ON false => 10 40
          # A column goes before an alias, unless a grouping hides it.
          SELECT abs(x) AS x FROM (VALUES (-7),(3)) v(x) QUALIFY row_number() OVER (ORDER BY x) = 1 => 7
          SELECT abs(x) AS x FROM (VALUES (-7),(3)) v(x) QUALIFY count(*) OVER () = 2 AND x < 0 => 7
          SELECT abs(x) AS y FROM (VALUES (-7),(3)) v(x) QUALIFY row_number() OVER (ORDER BY y) = 1 => 3
          SELECT k, -sum(w) AS w FROM d GROUP BY k QUALIFY rank() OVER (ORDER BY w DESC) = 2 => 2 -1.0
          SELECT sum(x) AS x FROM a HAVING x > 1 AND sum(x) > 1 ORDER BY -x => 10
          SELECT (SELECT k + 1 AS x FROM b GROUP BY x) FROM a => 3
          # An aggregate belongs to the innermost query whose columns it uses.
          SELECT (SELECT sum(x)) FROM (VALUES (1),(2)) v(x) => 3
          SELECT (SELECT sum(x) + y FROM b) FROM (VALUES (1),(2)) v(x) => 23
          SELECT (SELECT sum(x + y) FROM b) FROM (VALUES (1),(2)) v(x) => 21; 22
          SELECT (SELECT max(y) + sum(x) FROM b) FROM (VALUES (1),(2)) v(x) => 23
          SELECT count(*) FROM d HAVING EXISTS (SELECT 1 FROM b WHERE b.k < max(d.k)) => 3
          SELECT (SELECT x + count(*) FROM b GROUP BY y) FROM a => 11
          # Subqueries.
          SELECT (SELECT (SELECT a.x) FROM b) FROM a => 10
          SELECT nullif((SELECT (SELECT y + x) FROM b), 1) FROM a => 30
          SELECT CASE WHEN x = 0 THEN (SELECT k FROM d) ELSE x END FROM a => 10
          SELECT CASE WHEN k <> 2 THEN (SELECT max(y / (d.k - 2)) FROM b) END FROM d => -20; null; 20
          SELECT coalesce(x, (SELECT y / 0 FROM b)) FROM a => 10
          SELECT x, y FROM a JOIN b ON b.k = ALL (SELECT k FROM c WHERE z > a.x) => 10 20
          SELECT x, y FROM a LEFT JOIN b ON a.k = ALL (SELECT k FROM c WHERE z > b.y) => 10 null
          SELECT x, y FROM a FULL JOIN b ON a.k = ALL (SELECT k FROM c WHERE z > b.y) => 10 null; null 20
          SELECT (k, x) IN (SELECT 1, NULL + y FROM b), (k, x) IN (SELECT 2, NULL + y FROM b) FROM a => null false
          # An aggregate may give null, though its argument has none.
          SELECT string_agg('x', ',') IS NULL, listagg('x') IS NULL, min(k) IS NULL FROM d WHERE k = 0 => true true true
          SELECT string_agg('x', ',') FILTER (WHERE k = 0) IS NULL FROM a GROUP BY k => true
          SELECT arg_max(k, nullif(k, 1)) IS NULL, var_samp(k) IS NULL, stddev(k) IS NULL, variance(k) IS NULL FROM a GROUP BY k => true true true true
          SELECT string_agg('x', ',') OVER (ORDER BY k ROWS BETWEEN 1 PRECEDING AND 1 PRECEDING) IS NULL FROM a => true
          SELECT k FROM a WHERE (SELECT string_agg('x', ',') FROM b WHERE false) IS NULL => 1
          # DISTINCT takes windows and an order.
          SELECT DISTINCT sum(k) OVER (PARTITION BY k % 2) FROM d ORDER BY 1 DESC => 4; 2
          SELECT DISTINCT count(*) OVER () AS n, k % 2 FROM d QUALIFY rank() OVER (ORDER BY k) <> 2 ORDER BY count(*) OVER (), k % 2 => 3 1
          # Others.
          SELECT (SELECT sum(6 / (k - 2)) FILTER (WHERE k <> 2) FROM d WHERE d.k = b.k) FROM b => null
          SELECT x, y FROM a LEFT JOIN b ON a.k < b.k AND b.k = ANY(ARRAY[1, 2]) => 10 20
          SELECT k FROM a WHERE (x, k) IN (WITH w AS (SELECT min(10::bigint), 1 FROM b GROUP BY k) SELECT * FROM w) => 1
          SELECT sum(10 / x) FILTER (WHERE x <> 0) FROM (VALUES (0),(2)) v(x) => 5
          SELECT sum(x), count(*) FROM unnest(ARRAY[1,NULL,3]) u(x) => 4 3
          SELECT 9 * 1_000 => 9000
          SELECT count(*) FROM d GROUP BY ROLLUP (k) HAVING 1 = 0 => ``
          """)
  void answers(String sql, String rows) {
    assertThat(text(ask(loader, TABLES, sql))).isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          SELECT * FROM a JOIN b USING (x) => Line 1, column 31: The right side of the join has no column "x".
          SELECT * FROM a CROSS JOIN b JOIN c USING (k) => The left side of the join has the column "k" more than once. Join with ON.
          SELECT k FROM a, b JOIN c USING (k) => Column 'k' is ambiguous.
          SELECT x, (SELECT sum(x)) FROM a => Line 1, column 8: Expression 'x' is not being grouped.
          SELECT x FROM a GROUP BY k => Line 1, column 8: Expression 'x' is not being grouped.
          SELECT x FROM a WHERE k = (SELECT max(x) FROM b) => An aggregate of a query's columns cannot stand in its WHERE or FROM. Use HAVING.
          """)
  void refuses(String sql, String message) {
    assertThatThrownBy(() -> ask(loader, TABLES, sql))
        .isInstanceOf(SqlException.class)
        .hasMessageEndingWith(message);
  }

  @Test
  void aTriggerStoresOneRowForEachKeyOfAChain() {
    assertThat(text(loader.query("Chained").list())).isEqualTo("1 10 null null; 2 null 20 30");
  }

  @Test
  void aTriggerWorksOutNoArgumentForARowThatItsFilterLeavesOut() {
    assertThat(text(loader.query("Filtered").list())).isEqualTo("0 0");
  }

  @Test
  void javaAddsDoublesAsExactlyAsSql() {
    assertThat(loader.query("d").aggregate(List.of(), Aggregate.sum("w")))
        .isEqualTo(ask(loader, TABLES, "SELECT sum(w) AS w FROM d"))
        .containsExactly(Row.of("w", 1.0));
  }
}

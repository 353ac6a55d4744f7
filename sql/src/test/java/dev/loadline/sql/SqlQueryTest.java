package dev.loadline.sql;

import static dev.loadline.sql.SqlFixture.BOOKS;
import static dev.loadline.sql.SqlFixture.CONTROLS;
import static dev.loadline.sql.SqlFixture.MONDAY;
import static dev.loadline.sql.SqlFixture.TRADES;
import static dev.loadline.sql.SqlFixture.ask;
import static dev.loadline.sql.SqlFixture.load;
import static dev.loadline.sql.SqlFixture.row;
import static dev.loadline.sql.SqlFixture.succeed;
import static dev.loadline.sql.SqlFixture.table;
import static dev.loadline.sql.SqlFixture.text;
import static dev.loadline.sql.SqlFixture.trade;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.processor.testkit.TestLoader;
import dev.loadline.store.Column;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class SqlQueryTest {

  private static final Table ODD =
      table(
          "Odd",
          "Name string*, Timestamp timestamp, At instant, Big decimal(38,10), Count long, Flag boolean, Curve double[]");
  private static final List<Table> TABLES = List.of(TRADES, CONTROLS, BOOKS, ODD);
  private static final Row FINE =
      row(
          ODD,
          "😀",
          LocalDateTime.parse("2026-01-05T10:20:30.123456789"),
          Instant.parse("1890-01-05T10:20:30.000000001Z"),
          new BigDecimal("1234567890123456789012345678.0123456789"),
          Long.MAX_VALUE,
          true,
          new double[] {0.5, -2});

  private static TestLoader loader;

  @BeforeAll
  static void fill() {
    loader = TestLoader.of(SqlFixture.of(TRADES, CONTROLS, BOOKS, ODD).build());
    succeed(
        loader,
        load(
            "trades",
            trade(0, 1, "EQ", 10, "1.10", 1e300),
            trade(0, 2, "EQ", 20, "2.25", 0.5),
            trade(0, 3, "FX", null, null, null),
            trade(1, 1, "EQ", Integer.MAX_VALUE, "4.00", -1e300),
            trade(1, 4, null, 20, "0.01", 0.25)));
    succeed(loader, load("books", row(BOOKS, "EQ", "Cash"), row(BOOKS, "IR", "Rates")));
    succeed(
        loader,
        load(
            "controls",
            row(CONTROLS, MONDAY, "EQ", 2),
            row(CONTROLS, MONDAY.plusDays(1), "EQ", 5)));
    succeed(loader, load("odd", FINE, row(ODD, "Ｚ", null, null, null, 1L, false, null)));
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
          select id, book from TRADES where day = '2026-01-06'; => 1 EQ; 4 null
          SELECT 1 + 1, 'é' => 2 é
          VALUES (1, 'a'), (2.5, 'bcd') => 1.0 a; 2.5 bcd
          SELECT count(*), count(Qty), sum(Qty), sum(Amount), sum(Pv) FROM Trades => 5 4 2147483697 7.36 0.75
          SELECT avg(Id), avg(Amount), min(Book), max(Day), count(DISTINCT Qty) FROM Trades => 2.2 1.840000000000 EQ 2026-01-06 3
          SELECT count(*), sum(Qty), max(Book) FROM Trades WHERE Id > 9 => 0 null null
          SELECT Book, sum(Amount) AS Amount FROM Trades GROUP BY Book HAVING sum(Amount) > 1 => EQ 7.35
          SELECT lower(Book) AS b, count(*) AS n FROM Trades GROUP BY b HAVING n = 1 ORDER BY 1 => fx 1; null 1
          SELECT lower(Book) AS Book, count(*) FROM Trades GROUP BY lower(Book) ORDER BY 1 => eq 3; fx 1; null 1
          SELECT Id / 3 AS Id, count(*) FROM Trades GROUP BY Id ORDER BY 1, 2 => 0 1; 0 2; 1 1; 1 1
          SELECT count(*) FILTER (WHERE Qty > 10), bool_and(Id < 4), bool_or(Id = 4) FROM Trades => 3 false true
          SELECT string_agg(Book, '+' ORDER BY Id DESC), listagg(DISTINCT Book), arg_max(Id, Amount) FROM Trades => FX+EQ+EQ+EQ EQ,FX 1
          SELECT every(Id < 9), any_value(Book), arg_min(Id, Amount), variance(Amount) FROM Trades => true EQ 4 2.910066666667
          SELECT nth_value(Id, 2) OVER (ORDER BY Id) FROM Trades WHERE Id > 1 => null; 3; 3
          SELECT var_pop(Id), stddev(Id) FROM Trades WHERE Day = '2026-01-05' => 0.6666666666666666 1.0
          SELECT Day, grouping(Day), count(*) FROM Trades GROUP BY ROLLUP (Day) => 2026-01-05 0 3; 2026-01-06 0 2; null 1 5
          SELECT grouping(k % 2, k) FROM (VALUES (1)) v(k) GROUP BY k, ROLLUP (k % 2, k) ORDER BY 1 => 0; 0; 2
          SELECT (SELECT min(Id) FROM Trades t WHERE t.Book = b.Desk AND Id = ALL (SELECT 1 / (Id - Id) FROM Trades)) FROM Books b WHERE Desk = 'Cash' => null
          SELECT count(*) FROM (SELECT Id > 1 AND Id < 3 AS p FROM Trades) WHERE coalesce(NULL, p AND p) => 1
          SELECT DISTINCT Book FROM Trades ORDER BY Book DESC => null; FX; EQ
          SELECT Id FROM Trades ORDER BY Qty NULLS FIRST, Id DESC LIMIT 3 OFFSET 1 => 1; 4; 2
          SELECT Name FROM Odd ORDER BY Name => Ｚ; 😀
          SELECT max(Name) FROM Odd WHERE Name > 'a' AND Name >= 'Ｚ' => 😀
          SELECT t.Id, b.Desk FROM Trades t, Books b WHERE t.Book = b.Book AND t.Id > 1 => 2 Cash
          SELECT Id, Desk FROM Trades LEFT JOIN Books USING (Book) WHERE Id > 1 => 2 Cash; 3 null; 4 null
          SELECT Id, Desk FROM Trades t FULL JOIN Books b ON t.Book = b.Book AND Id = 2 WHERE Desk IS NOT NULL => 2 Cash; null Rates
          SELECT count(*) FROM Trades a JOIN Trades b ON a.Book IS NOT DISTINCT FROM b.Book => 11
          SELECT count(*) FROM Trades a JOIN Trades b ON a.Amount = b.Id OR a.Qty < b.Id => 1
          SELECT a.Day, b.Id FROM Trades a JOIN Trades b ON a.Amount = b.Id => 2026-01-06 4
          SELECT Id FROM Trades t WHERE NOT EXISTS (SELECT 1 FROM Books b WHERE b.Book = t.Book) => 3; 4
          SELECT Id FROM Trades WHERE Book NOT IN (SELECT Book FROM Books) => 3
          SELECT count(*) FROM Books WHERE Book NOT IN (SELECT Book FROM Trades) => 0
          SELECT Book, (SELECT count(*) FROM Trades t WHERE t.Book = b.Book) FROM Books b => EQ 3; IR 0
          SELECT Book, (SELECT Id FROM Trades t WHERE t.Book = b.Book ORDER BY Amount DESC LIMIT 1) FROM Books b => EQ 1; IR null
          SELECT Id FROM Trades t WHERE Id NOT IN (SELECT x.Id FROM Trades x WHERE x.Id = t.Id AND x.Id = t.Qty / 10) => 3; 1; 4
          SELECT (SELECT count(*) FROM Controls c WHERE c.Expected = t.Id AND c.Expected = t.Qty / 10) FROM Trades t => 0; 1; 0; 0; 0
          SELECT count(*) FROM Trades WHERE EXISTS (SELECT 1 FROM Books b WHERE NOT EXISTS (SELECT 1 FROM Controls c WHERE c.Book = b.Book)) => 5
          SELECT Book, Id FROM Books b, LATERAL (SELECT Id FROM Trades t WHERE t.Book = b.Book AND Id > 1) => EQ 2
          SELECT Id FROM Trades WHERE Id >= ALL (SELECT Id FROM Trades) => 4
          SELECT Id FROM Trades UNION SELECT 2.0 UNION SELECT 2.5 => 1.0; 2.0; 3.0; 4.0; 2.5
          SELECT Book FROM Trades INTERSECT SELECT Book FROM Books => EQ
          SELECT Book FROM Trades EXCEPT ALL SELECT Book FROM Books => EQ; EQ; FX; null
          WITH RECURSIVE n(i) AS (VALUES 1 UNION ALL SELECT i + 1 FROM n WHERE i < 4) SELECT sum(i) FROM n => 10
          WITH RECURSIVE n(i) AS (VALUES 1 UNION SELECT i % 3 + 1 FROM n) SELECT * FROM n => 1; 2; 3
          WITH RECURSIVE n(i) AS (VALUES 1 UNION ALL SELECT i + 1 FROM n) SELECT * FROM n LIMIT 2 => 1; 2
          SELECT row_number() OVER w, rank() OVER w, dense_rank() OVER w, ntile(2) OVER w FROM Trades WINDOW w AS (ORDER BY Qty) => 1 1 1 1; 2 2 2 1; 3 2 2 1; 4 4 3 2; 5 5 4 2
          SELECT sum(Amount) OVER (PARTITION BY Day ORDER BY Id), avg(Id) OVER (PARTITION BY Day) FROM Trades => 1.10 2.0; 3.35 2.0; 3.35 2.0; 4.00 2.5; 4.01 2.5
          SELECT lag(Id, 1, 0) OVER w, lead(Id) OVER w, first_value(Id) OVER w FROM Trades WINDOW w AS (PARTITION BY Day ORDER BY Id DESC) => 0 2 3; 3 1 3; 2 null 3; 0 1 4; 4 null 4
          SELECT sum(Id) OVER (ORDER BY Day, Id ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING) FROM Trades => 3; 6; 6; 8; 5
          SELECT count(*) OVER (ORDER BY Day RANGE INTERVAL '1' DAY PRECEDING), count(*) OVER (ORDER BY Id DESC RANGE 1 PRECEDING) FROM Trades => 5 1; 3 2; 3 2; 3 3; 5 3
          SELECT last_value(Qty) IGNORE NULLS OVER (ORDER BY Id), cume_dist() OVER (ORDER BY Id), percent_rank() OVER (ORDER BY Id) FROM Trades WHERE Id IN (2, 3) => 20 0.5 0.0; 20 1.0 1.0
          SELECT Id FROM Trades QUALIFY row_number() OVER (PARTITION BY Day ORDER BY Id DESC) = 1 => 3; 4
          SELECT n, x FROM Odd, UNNEST(Curve) WITH ORDINALITY AS c (x, n) => 1 0.5; 2 -2.0
          SELECT n, (SELECT count(*) FROM Trades t WHERE t.Id = x.n) FROM (SELECT Day, Id - 1 AS n FROM Trades) x => 0 0; 1 2; 2 1; 0 0; 3 1
          SELECT Book, sum(Amount) AS Amount FROM Trades GROUP BY Book ORDER BY sum(Amount) DESC NULLS LAST => EQ 7.35; null 0.01; FX null
          SELECT -Id AS Id FROM Trades WHERE Qty = 20 ORDER BY Id => -4; -2
          SELECT -Id AS Id FROM Trades WHERE Qty = 20 ORDER BY Id + 1 => -2; -4
          SELECT Qty = ALL (SELECT Qty FROM Trades WHERE Id IN (2, 4)) FROM Trades => false; true; null; false; true
          SELECT Qty <> ANY (SELECT Qty FROM Trades WHERE Id > 1) FROM Trades => true; null; null; true; null
          SELECT Id FROM Trades WHERE Id > 1 AND (Book, Qty) IN (SELECT Book, 20 FROM Books) => 2
          SELECT Id FROM Trades WHERE (Day, Id) NOT IN (SELECT Day, Id FROM Trades WHERE Qty = 20) => 1; 3; 1
          SELECT sum(Id) OVER (w ROWS 1 PRECEDING), sum(Id) OVER w FROM Trades WINDOW w AS (ORDER BY Day, Id) => 1 1; 3 3; 5 6; 4 7; 5 11
          SELECT sum(Id) OVER w FROM Trades WINDOW v AS (ORDER BY Day, Id), w AS (v ROWS BETWEEN CURRENT ROW AND 1 FOLLOWING) => 3; 5; 4; 5; 4
          SELECT Book, Id, Desk FROM Trades FULL JOIN Books USING (Book) WHERE Book > 'EQ' ORDER BY Book => FX 3 null; IR null Rates
          SELECT Id FROM Trades WHERE Day = CURRENT_DATE => 1; 4
          SELECT Big + 0.0000000001, Big * 2 FROM Odd WHERE Flag => 1234567890123456789012345678.0123456790 2469135780246913578024691356.0246913578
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
          DELETE FROM Trades => Line 1, column 1: Only a query, such as a SELECT, is allowed.
          INSERT INTO Books VALUES ('a', 'b') => Only a query, such as a SELECT, is allowed.
          EXPLAIN DELETE FROM Trades => Only a query, such as a SELECT, is allowed.
          CREATE FUNCTION f AS 'x' => Line 1, column 1:
          SELECT 1; SELECT 2 => Line 1, column 11: Give one statement at a time.
          -- nothing => The SQL
          SELECT * FROM Trade => Line 1, column 15: There is no table "Trade". Did you mean "Trades"?
          SELECT t.Bok FROM Trades t => Line 1, column 10: There is no column "Bok". Did you mean "Book"?
          SELECT Nothing FROM Books => There is no column "Nothing". Known: Book, Desk.
          SELECT Desk FROM Trades => There is no column "Desk" at this place in the statement.
          SELECT Id, FROM Trades => Line 1, column 12: "FROM" is not expected here.
          SELECT Id FROM Trades WHERE => The SQL ends too early.
          SELECT Id FROM Trades GROUP BY Book => Line 1, column 8: Expression 'Id' is not being grouped.
          SELECT sum(Book) FROM Trades => Line 1, column 12: This has the type string, where a number is needed.
          SELECT Id FROM Trades UNION SELECT Book FROM Books => Line 1, column 8: This has the type int
          SELECT Id FROM Trades WHERE Id IN (SELECT Book FROM Books) => Convert
          SELECT sum(Count) FROM Odd => Line 1, column 8: The sum is out of the range of long. CAST the values to DECIMAL(38,0).
          SELECT Big * 1000 FROM Odd => it has too many digits. CAST it to a type that it fits.
          SELECT (SELECT Id FROM Trades) => A subquery that stands for one value returned several rows.
          SELECT TIME '10:00:00' => A result cannot have the type time.
          SELECT * FROM TABLE(TUMBLE(TABLE Trades, DESCRIPTOR(Day), INTERVAL '1' DAY)) => is not part of Loadline's SQL.
          SELECT * FROM Trades TABLESAMPLE BERNOULLI(50) => TABLESAMPLE is not part of Loadline's SQL.
          SELECT XMLTRANSFORM('a', 'b') => No match found for function signature XMLTRANSFORM
          SELECT Id FROM Trades JOIN Controls USING (Book) WHERE Day > CURRENT_DATE => Column 'Day' is ambiguous
          SELECT * FROM metadata.TABLES => There is no table
          """)
  void refuses(String sql, String message) {
    assertThatThrownBy(() -> ask(loader, TABLES, sql))
        .isInstanceOf(SqlException.class)
        .hasMessageContaining(message)
        .message()
        .doesNotContain("java.", "org.apache", "Exception");
  }

  @Test
  void passesEveryTypeThroughWithAllItsDigits() {
    assertThat(ask(loader, TABLES, "SELECT DISTINCT * FROM Odd WHERE Flag")).containsExactly(FINE);
  }

  @Test
  void namesAndTypesItsColumns() {
    SqlQuery query =
        SqlQuery.prepare(
            "SELECT Day, Day, count(*), sum(Amount) AS Total FROM Trades GROUP BY Day", TABLES);

    assertThat(query.columns())
        .containsExactly(
            new Column("Day", ColumnType.DATE, false),
            new Column("Day_2", ColumnType.DATE, false),
            new Column("count(*)", ColumnType.LONG, false),
            new Column("Total", ColumnType.decimal(38, 2), true));
  }

  /** Rows are looked at a batch at a time, and each day here is one batch. */
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          SELECT * FROM Trades => 5
          SELECT * FROM Trades WHERE Day = DATE '2026-01-06' => 2
          SELECT * FROM Trades WHERE '2026-01-05' < Day AND Qty > 0 => 2
          SELECT * FROM Trades WHERE Day IN ('2026-01-06', '2026-01-09') => 2
          SELECT * FROM Trades WHERE Day NOT BETWEEN '2026-01-01' AND '2026-01-05' => 2
          SELECT * FROM Trades WHERE Day > CURRENT_DATE - INTERVAL '1' DAY => 2
          SELECT * FROM Trades WHERE Day = '2026-01-05' AND Id = 2 => 1
          SELECT * FROM Trades WHERE DAYOFMONTH(Day) = 6 => 7
          SELECT * FROM (SELECT Day AS d, count(*) FROM Trades GROUP BY Day) WHERE d = '2026-01-06' => 2
          SELECT * FROM Trades t JOIN Controls c ON t.Day = c.Day WHERE t.Day = '2026-01-06' => 3
          SELECT * FROM Trades t WHERE EXISTS (SELECT 1 FROM Books b WHERE b.Book = t.Book) => 7
          SELECT * FROM Trades t WHERE Day = '2026-01-05' AND Id < (SELECT sum(Expected) FROM Controls c WHERE c.Day = t.Day AND c.Book = t.Book) => 4
          SELECT * FROM Trades LIMIT 1 => 3
          """)
  void readsOnlyWhatItNeeds(String sql, long rows) {
    Counting counting = new Counting();

    assertThat(ask(counting.of(loader), TABLES, sql)).isNotEmpty();

    assertThat(counting.take()).isEqualTo(rows);
  }

  @Test
  void selectsTheSameRowsWhetherOrNotTheStoreSeesTheFilter() {
    Random random = new Random(7);
    for (int i = 0; i < 150; i++) {
      String filter = filter(random, 3);
      List<Row> decided =
          ask(loader, TABLES, "SELECT Day, Id, " + filter + " AS Yes FROM Trades").stream()
              .filter(row -> Objects.equals(row.get("Yes"), true))
              .toList();

      assertThat(ask(loader, TABLES, "SELECT Day, Id, TRUE AS Yes FROM Trades WHERE " + filter))
          .as(filter)
          .isEqualTo(decided);
    }
  }

  private static String filter(Random random, int depth) {
    List<String> tests =
        List.of(
            "Qty < 20",
            "Qty >= 10.5",
            "Qty <> 20",
            "20 > Qty",
            "Qty = 3000000000",
            "Qty IN (10, NULL)",
            "Amount = 1.1",
            "Amount <= 2.251",
            "Amount > 1e0",
            "Pv < 0.5",
            "Book = 'EQ'",
            "Book IS NULL",
            "Book IN ('FX', 'IR')",
            "Day > '2026-01-05'",
            "Day < TIMESTAMP '2026-01-05 12:00:00'",
            "DAYOFMONTH(Day) = 5",
            "Id BETWEEN 2 AND 3",
            "Id < Qty");
    return switch (depth == 0 ? 0 : random.nextInt(4)) {
      case 0 -> tests.get(random.nextInt(tests.size()));
      case 1 -> "NOT (" + filter(random, depth - 1) + ")";
      case 2 -> "(" + filter(random, depth - 1) + " AND " + filter(random, depth - 1) + ")";
      default -> "(" + filter(random, depth - 1) + " OR " + filter(random, depth - 1) + ")";
    };
  }
}

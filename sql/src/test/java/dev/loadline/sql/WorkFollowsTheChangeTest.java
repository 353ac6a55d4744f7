package dev.loadline.sql;

import static dev.loadline.sql.SqlFixture.BOOKS;
import static dev.loadline.sql.SqlFixture.MONDAY;
import static dev.loadline.sql.SqlFixture.TRADES;
import static dev.loadline.sql.SqlFixture.load;
import static dev.loadline.sql.SqlFixture.row;
import static dev.loadline.sql.SqlFixture.succeed;
import static dev.loadline.sql.SqlFixture.table;
import static dev.loadline.sql.SqlFixture.trade;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.testkit.TestLoader;
import dev.loadline.processor.trigger.DataOperationTrigger;
import dev.loadline.store.Query;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.internal.query.PrefixLookup;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts the rows that triggers read, on three days of a thousand trades each. */
@Timeout(120)
class WorkFollowsTheChangeTest {

  private static final Table TOTALS = table("Totals", "Day date*#, Book string*, Pv double");
  private static final String SUMS =
      "SELECT Day, Book, sum(Pv) AS Pv FROM Trades GROUP BY Day, Book";
  private static final Table DETAILS =
      table("Details", "Day date*#, Id int*, Book string, Pv double");
  private static final int ROWS = 1000;

  private final Counting counting = new Counting();
  private TestLoader loader;

  @AfterEach
  void close() {
    loader.close();
  }

  @Test
  void aCorrectionToSumsReadsNoStoredRow() {
    start(Sql.trigger(SUMS, "Totals"));

    succeed(loader, load("trades", trades(1, 10, 3.0)));

    assertThat(counting.take()).isZero();
    assertThat(total(1, "EQ")).isEqualTo(1017.0);
  }

  @Test
  void aGroupVanishesAndReturnsWithoutARescan() {
    start(Sql.trigger(SUMS, "Totals"));

    succeed(loader, load("trades", trade(0, 0, "EQ", 1, null, 1.0)));
    assertThat(loader.find("Totals", MONDAY, "FX")).isEmpty();
    succeed(loader, load("trades", trade(0, 5, "FX", 1, null, null)));

    assertThat(loader.find("Totals", MONDAY, "FX").orElseThrow().isNull("Pv")).isTrue();
    assertThat(counting.take()).isZero();
  }

  @Test
  void afterARestartOneScanBringsTheExactSumsBack() {
    start(Sql.trigger(SUMS, "Totals"));

    succeed(loader, load("trades", trade(0, 5000, "EQ", 1, null, 1e300)));
    loader.restart();
    succeed(loader, load("trades", trade(0, 5000, "EQ", 1, null, 0.25)));
    succeed(loader, load("trades", trade(0, 5000, "EQ", 1, null, 0.5)));

    assertThat(total(0, "EQ")).isEqualTo(999.5);
    assertThat(counting.take()).isEqualTo(ROWS + 1);
  }

  @Test
  void aDryRunAndAFailureAreTakenBackWithoutARescan() {
    start(Sql.trigger(SUMS, "Totals"));

    succeed(loader, Command.load("trades").rows(trades(1, 10, 7.0)).dryRun(true).build());
    assertThat(
            loader
                .run(
                    load(
                        "trades", trade(1, 1, "EQ", 1, null, 9.0), trade(1, 2, null, 1, null, 9.0)))
                .failed())
        .isTrue();
    succeed(loader, load("trades", trade(1, 3, "EQ", 1, null, 2.0)));

    assertThat(total(1, "EQ")).isEqualTo(1000.0);
    assertThat(counting.take()).isZero();
  }

  @Test
  void aReplacedDayIsReadAloneAndAnUnloadedOneNotAtAll() {
    start(Sql.trigger(SUMS, "Totals"));

    succeed(
        loader, Command.replace("trades").scope("Day", MONDAY).rows(trades(0, 2000, 2.0)).build());
    assertThat(counting.take()).isEqualTo(2000);
    succeed(loader, Command.unload("trades").scope("Day", MONDAY).build());

    assertThat(counting.take()).isZero();
    assertThat(loader.query("Totals").count()).isEqualTo(4);
  }

  @Test
  void aMaximumIsLookedForOnlyWhenItsLastRowLeaves() {
    start(Sql.trigger("SELECT Day, Book, max(Pv) AS Pv FROM Trades GROUP BY Day, Book", "Totals"));

    succeed(
        loader, load("trades", trade(1, 7, "EQ", 1, null, 3.0), trade(1, 8, "EQ", 1, null, 3.0)));
    succeed(
        loader, load("trades", trade(1, 7, "EQ", 1, null, 2.0), trade(1, 9, "EQ", 1, null, 0.0)));
    assertThat(counting.take()).isZero();
    succeed(loader, load("trades", trade(1, 8, "EQ", 1, null, 0.0)));

    assertThat(counting.take()).isEqualTo(ROWS);
    assertThat(total(1, "EQ")).isEqualTo(2.0);
  }

  @Test
  void aJoinLooksUpTheKeysOfTheChangedRows() {
    start(
        Sql.trigger(
            "SELECT Day, Desk AS Book, sum(Pv) AS Pv FROM Books JOIN Trades USING (Book) GROUP BY Day, Desk",
            "Totals"));

    succeed(loader, load("trades", trades(1, 10, 3.0)));
    // Two books, for the old rows and for the new.
    assertThat(counting.take()).isEqualTo(4);
    succeed(loader, load("books", row(BOOKS, "EQ", "Cash")));

    assertThat(counting.take()).isZero();
    assertThat(total(1, "Cash")).isEqualTo(1017.0);
  }

  @Test
  void aChangedReferenceRowRewritesOnlyTheRowsThatUseIt() {
    start(
        Sql.trigger(
            "SELECT Day, Id, Desk AS Book, Pv FROM Trades LEFT JOIN Books USING (Book)",
            "Details"));

    Outcome outcome = succeed(loader, load("books", row(BOOKS, "FX", "Spot")));

    assertThat(outcome.tables().get("Details")).isEqualTo(new Outcome.TableCounts(3, 0));
  }

  @Test
  void theLatestRowOfAKeyIsLookedUpInEachPartition() {
    start(
        Sql.trigger(
            "SELECT Day, Id, Book, Pv FROM Trades QUALIFY row_number() OVER (PARTITION BY Id ORDER BY Day DESC) = 1",
            "Details"));

    succeed(loader, load("trades", trades(2, 10, 3.0)));

    assertThat(counting.take()).isEqualTo(2 * 3 * 10);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT Day, Id, Book, Pv - lag(Pv) OVER (PARTITION BY Id ORDER BY Day) AS Pv FROM Trades",
        "SELECT t.Day, t.Id, t.Book, t.Pv - y.Pv AS Pv FROM Trades t LEFT JOIN Trades y ON y.Id = t.Id AND y.Day = t.Day - INTERVAL '1' DAY"
      })
  void lookingBackADayReadsNoMoreInALongerHistory(String sql) {
    start(Sql.trigger(sql, "Details"));
    List<Long> read = new ArrayList<>();
    for (int day = 3; day < 9; day++) {
      succeed(loader, load("trades", trades(day, 1100, 1.0)));
      succeed(loader, load("trades", trades(day - 1, 10, 3.0)));
      read.add(counting.take());
    }

    assertThat(read.subList(2, 6)).containsOnly(read.get(2));
    assertThat(loader.find("Details", MONDAY.plusDays(8), 1).orElseThrow().get("Pv"))
        .isEqualTo(-2.0);
  }

  @Test
  void aRunningTotalOfGroupsReadsOnlyTheNewDay() {
    start(
        Sql.trigger(
            "SELECT Day, Book, sum(sum(Pv)) OVER (PARTITION BY Book ORDER BY Day) AS Pv FROM Trades GROUP BY Day, Book",
            "Totals"));

    succeed(loader, load("trades", trades(3, 2000, 1.0)));
    succeed(loader, load("trades", trades(1, 10, 3.0)));

    assertThat(counting.take()).isEqualTo(2000);
    assertThat(total(3, "EQ")).isEqualTo(3 * 999 + 1999 + 18.0);
  }

  @Test
  void theTopRowsOfAKeyAreLookedForOnlyWhenAChangedRowCanBeAmongThem() {
    start(
        Sql.trigger(
            "SELECT Day, Id, Book, Pv FROM Trades QUALIFY row_number() OVER (PARTITION BY Day, Book ORDER BY Pv DESC) <= 2",
            "Details"));
    succeed(loader, load("trades", trades(1, 10, 3.0)));
    succeed(loader, load("trades", trade(1, 20, "EQ", 1, null, 2.0)));
    counting.take();

    succeed(loader, load("trades", trade(1, 21, "EQ", 1, null, 2.5)));
    assertThat(counting.take()).isZero();
    succeed(loader, load("trades", trade(1, 22, "EQ", 1, null, 4.0)));

    assertThat(loader.query("Details").where("Day", MONDAY.plusDays(1)).list())
        .map(row -> row.get("Id"))
        .containsExactly(0, 1, 22);
  }

  @Test
  void aSumOfVectorsFollowsItsRows() {
    start(
        Sql.trigger(
            "SELECT Day, Book, sum(ARRAY[Pv, 2 * Pv])[2] AS Pv FROM Trades GROUP BY Day, Book",
            "Totals"));

    succeed(loader, load("trades", trades(1, 10, 3.0)));

    assertThat(counting.take()).isZero();
    assertThat(total(1, "EQ")).isEqualTo(2 * 1017.0);
  }

  @Test
  void anAssertionChecksTheChangedRows() {
    start(
        Sql.assertion(
            "SELECT Id FROM Trades t WHERE Book <> 'FX' AND NOT EXISTS (SELECT 1 FROM Books b WHERE b.Book = t.Book)"));

    succeed(loader, load("trades", trades(1, 10, 3.0)));

    assertThat(counting.take()).isEqualTo(1);
  }

  private Object total(int day, String book) {
    return loader.find("Totals", MONDAY.plusDays(day), book).orElseThrow().get("Pv");
  }

  private void start(DataOperationTrigger trigger) {
    loader =
        TestLoader.of(
            SqlFixture.of(TRADES, BOOKS)
                .addTable(TOTALS)
                .addTable(DETAILS)
                .addTrigger("totals", new InterceptedTrigger(trigger, this::counted))
                .build());
    succeed(loader, load("books", row(BOOKS, "EQ", "Cash")));
    IntStream.range(0, 3).forEach(day -> succeed(loader, load("trades", trades(day, ROWS, 1.0))));
    counting.take();
  }

  private static Row[] trades(int day, int count, double pv) {
    return IntStream.range(0, count)
        .mapToObj(id -> trade(day, id, id == 0 ? "FX" : "EQ", 1, null, pv))
        .toArray(Row[]::new);
  }

  private Object counted(Object given) {
    if (given instanceof PrefixLookup lookUp) {
      return new PrefixLookup(counting.of(lookUp.view()), lookUp.table());
    }
    return given instanceof Query query ? counting.of(query) : given;
  }
}

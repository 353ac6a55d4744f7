package dev.loadline.sql;

import static dev.loadline.sql.SqlFixture.AMPLE;
import static dev.loadline.sql.SqlFixture.BOOKS;
import static dev.loadline.sql.SqlFixture.CONTROLS;
import static dev.loadline.sql.SqlFixture.MONDAY;
import static dev.loadline.sql.SqlFixture.TRADES;
import static dev.loadline.sql.SqlFixture.row;
import static dev.loadline.sql.SqlFixture.succeed;
import static dev.loadline.sql.SqlFixture.table;
import static dev.loadline.sql.SqlFixture.trade;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.dataset.builtin.Described;
import dev.loadline.processor.internal.dataset.builtin.TriggerMemory;
import dev.loadline.processor.testkit.TestLoader;
import dev.loadline.processor.trigger.DataOperationTrigger;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.internal.transaction.TableChange;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Every strategy against its statement over the whole input, after each of some random commands.
 */
class StrategiesTest {

  private static final String ROWS = "changed rows";
  private static final String PARTITIONS = "changed partitions";
  private static final String DATES = "changed rows and affected partitions";

  private record Case(String strategy, String columns, String sql) {}

  private static final List<Case> WITHIN_SEGMENTS =
      List.of(
          new Case(
              ROWS,
              "Day date*#, Book string*, N long, Some long, Qty long, Amount decimal(30,2), Pv double, Mean double",
              "SELECT Day, Book, count(*) N, count(Qty) \"Some\", sum(Qty) Qty, sum(Amount) Amount, sum(Pv) Pv, avg(Pv) Mean FROM Trades WHERE Book IS NOT NULL GROUP BY Day, Book"),
          new Case(
              ROWS,
              "Book string*, Day date*#, Mean decimal(38,2), Large long",
              "SELECT coalesce(Book, '?') AS Book, Day, round(avg(Amount * Qty), 2) Mean, count(*) FILTER (WHERE Qty > 2) Large FROM Trades t WHERE Id % 5 > 0 GROUP BY Day, t.Book HAVING sum(Qty) > 3"),
          new Case(
              ROWS,
              "Day date*#, Id int*, Qty int*",
              "SELECT DISTINCT Day, Id / 4 AS Id, Qty FROM Trades WHERE Qty > 0"),
          new Case(
              ROWS,
              "Day date*#, Top double, Books long",
              "SELECT Day, max(Pv) Top, count(DISTINCT Book) Books FROM Trades GROUP BY Day"),
          new Case(
              PARTITIONS,
              "Day date*#, Id int*, Place long, Pv double",
              "SELECT Day, Id, row_number() OVER (PARTITION BY Book, Day ORDER BY Qty) Place, sum(Pv) OVER (PARTITION BY Day ORDER BY Id) Pv FROM Trades"),
          new Case(
              ROWS,
              "Day date*#, Book string*, N long, Expected int",
              "SELECT coalesce(t.Day, c.Day) AS Day, coalesce(t.Book, c.Book) AS Book, t.N, c.Expected FROM Out0 t FULL JOIN Controls c ON t.Day = c.Day AND t.Book = c.Book"),
          new Case(
              ROWS,
              "Day date*#, Id int*",
              "SELECT Day, Id FROM Trades t WHERE NOT EXISTS (SELECT 1 FROM Controls c WHERE c.Day = t.Day AND c.Book = t.Book AND c.Expected > t.Qty)"),
          new Case(
              ROWS,
              "Day date*#, Id int*, N long",
              "SELECT t.Day, t.Id, o.N FROM Trades t LEFT JOIN Controls c ON c.Day = t.Day AND c.Book = t.Book LEFT JOIN Out0 o ON o.Day = c.Day AND o.Book = c.Book"),
          new Case(
              ROWS,
              "Day date*#, Book string*",
              "WITH booked AS (SELECT Day, Book FROM Trades WHERE Qty > 3) SELECT Day, Book FROM Controls EXCEPT SELECT * FROM booked"));

  private static final List<Case> ACROSS_SEGMENTS =
      List.of(
          new Case(
              ROWS,
              "Book string*, Pv double, N int",
              "SELECT Book, sum(Pv) Pv, count(*) N FROM Trades WHERE Book > '' GROUP BY Book"),
          new Case(
              ROWS,
              "One int*, Qty long, N long",
              "SELECT 1 AS \"One\", sum(Qty) Qty, count(*) N FROM Trades"),
          new Case(
              ROWS,
              "Day date*, Desk string*, Pv double",
              "SELECT Day, Desk, sum(Pv) Pv FROM Books JOIN Trades USING (Book) GROUP BY Day, Desk"),
          new Case(
              ROWS,
              "Day date*#, Id int*, Expected long",
              "SELECT t.Day, Id, sum(Expected) Expected FROM Trades t LEFT JOIN Controls c ON c.Book = t.Book GROUP BY t.Day, Id"),
          new Case(
              DATES,
              "Day date*#, Id int*, Before int",
              "SELECT Day, Id, lag(Qty) OVER (PARTITION BY Id ORDER BY Day) AS Before FROM Trades"),
          new Case(
              "everything: its LIMIT counts the rows of all partitions",
              "Day date*#, Id int*",
              "SELECT Day, Id FROM Trades ORDER BY Qty LIMIT 5"),
          new Case(
              ROWS,
              "Day date*#, Id int*",
              "SELECT Day, Id FROM Trades WHERE Day = (SELECT max(Day) FROM Trades)"),
          new Case(
              ROWS,
              "Id int*, Day date*#, Desk string, Pv double",
              "SELECT Id, Day, Desk, Pv FROM Books RIGHT JOIN Trades USING (Book)"),
          new Case(
              ROWS,
              "Desk string*, Low int, Top double, Ids long",
              "SELECT Desk, min(Qty) Low, max(Pv) Top, count(DISTINCT Id) Ids FROM Trades JOIN Books USING (Book) GROUP BY Desk"),
          new Case(
              ROWS,
              "Id int*, Day date, Qty int",
              "SELECT Id, Day, Qty FROM Trades QUALIFY row_number() OVER (PARTITION BY Id ORDER BY Day DESC) = 1"),
          new Case(
              ROWS,
              "Day date*#, Id int*, Book string",
              "SELECT Day, Id, Book FROM Trades QUALIFY row_number() OVER (PARTITION BY Day, Book ORDER BY Qty) <= 2"),
          new Case(
              ROWS,
              "Day date*#, Id int*, Place long",
              "SELECT * FROM (SELECT Day, Id, rank() OVER (ORDER BY Pv DESC) Place FROM Trades) WHERE Place < 4"),
          new Case(
              ROWS,
              "Desk string*, Middle double",
              "SELECT Desk, median(Qty) Middle FROM Trades JOIN Books USING (Book) GROUP BY Desk"),
          new Case(
              ROWS,
              "Book string*, Ids string",
              "SELECT Book, string_agg(CAST(Qty AS VARCHAR), ',') Ids FROM Trades WHERE Book > ''  GROUP BY Book"),
          new Case(
              ROWS,
              "Book string*, Qty long",
              "SELECT Book, sum(Qty) Qty FROM (SELECT Book, Qty FROM Trades UNION ALL SELECT Book, Expected FROM Controls) WHERE Book > '' GROUP BY Book"),
          new Case(
              ROWS,
              "Book string*, Top int",
              "SELECT Book, (SELECT max(Qty) FROM Trades t WHERE t.Book = b.Book) Top FROM Books b"),
          new Case(
              "changed rows: everything when Controls changes",
              "Day date*#, Id int*",
              "SELECT Day, Id FROM Trades t WHERE EXISTS (SELECT 1 FROM Controls c WHERE c.Expected > t.Qty)"),
          new Case(
              DATES,
              "Day date*#, Id int*, Mean double",
              "SELECT Day, Id, avg(Pv) OVER (PARTITION BY Id ORDER BY Day ROWS 2 PRECEDING) Mean FROM Trades WHERE Qty > 0"),
          new Case(
              DATES,
              "Day date*#, Book string*, Qty long, Step long",
              "SELECT Day, Book, sum(sum(Qty)) OVER (PARTITION BY Book ORDER BY Day) Qty, count(*) - lag(count(*)) OVER (PARTITION BY Book ORDER BY Day) Step FROM Trades WHERE Book > '' GROUP BY Day, Book"),
          new Case(
              DATES,
              "Day date*#, Before long",
              "SELECT Day, lag(sum(Qty), 2) OVER (ORDER BY Day) AS Before FROM Trades GROUP BY Day"),
          new Case(
              DATES,
              "Day date*#, Id int*, Step int",
              "SELECT t.Day, t.Id, t.Qty - y.Qty Step FROM Trades t LEFT JOIN Trades y ON y.Id = t.Id AND y.Day = t.Day - INTERVAL '1' DAY"),
          new Case(
              DATES,
              "Day date*#, Step long",
              "SELECT t.Day, sum(t.Qty - y.Qty) Step FROM Trades y JOIN Trades t ON y.Id = t.Id AND y.Day + INTERVAL '1' DAY = t.Day GROUP BY t.Day"),
          new Case(
              ROWS, "Day date*#, Id int*", "SELECT Day + INTERVAL '1' DAY AS Day, Id FROM Trades"));

  private static final Subject ONE_SEGMENT =
      new Subject(
          SqlFixture.of(TRADES, CONTROLS, BOOKS),
          Stream.concat(WITHIN_SEGMENTS.stream(), ACROSS_SEGMENTS.stream()).toList());
  private static final Subject FOUR_SEGMENTS =
      new Subject(SqlFixture.of(TRADES, CONTROLS).segments(4), WITHIN_SEGMENTS);

  /** A dataset with a trigger and a table for each case, and each statement as a query. */
  private static final class Subject {
    final Dataset dataset;
    final List<Case> cases;
    final List<SqlQuery> queries;

    Subject(DatasetBuilder builder, List<Case> cases) {
      this(builder, cases, trigger -> trigger);
    }

    Subject(DatasetBuilder builder, List<Case> cases, UnaryOperator<DataOperationTrigger> wrap) {
      this.cases = cases;
      for (int i = 0; i < cases.size(); i++) {
        builder.addTrigger("out" + i, wrap.apply(Sql.trigger(cases.get(i).sql, "Out" + i)));
        builder.addTable(table("Out" + i, cases.get(i).columns));
      }
      dataset = builder.build();
      queries = cases.stream().map(each -> SqlQuery.prepare(each.sql, dataset.tables())).toList();
    }

    void agreesAfterEachCommand(Random random) {
      try (TestLoader loader = TestLoader.of(dataset)) {
        succeed(
            loader,
            Command.load("trades").scope("Day", MONDAY).rows(trades(random, 0, 30)).build());
        for (int step = 0; step < 40; step++) {
          succeed(loader, command(random, dataset.segments() == 1));
          IntStream.range(0, cases.size()).forEach(index -> compare(loader, index));
          if (random.nextInt(40) == 0) {
            loader.restart();
          }
        }
      }
    }

    private void compare(TestLoader loader, int index) {
      Table table = Definition.of(dataset).table("Out" + index);
      List<Row> expected = new ArrayList<>();
      queries.get(index).run(loader, Instant.EPOCH, AMPLE, row -> expected.add(typed(row, table)));
      assertThat(loader.query(table.name()).list())
          .as(cases.get(index).sql)
          .containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  @Test
  void eachStatementGetsTheCheapestStrategyThatIsSound() {
    assertThat(Definition.of(ONE_SEGMENT.dataset).triggers().values())
        .map(trigger -> ((Described) trigger.logic()).strategy(Definition.of(ONE_SEGMENT.dataset)))
        .isEqualTo(ONE_SEGMENT.cases.stream().map(Case::strategy).toList());
  }

  @Property(seed = "3", tries = 2, shrinking = ShrinkingMode.OFF)
  void eachTableEqualsItsStatement(@ForAll long seed) {
    ONE_SEGMENT.agreesAfterEachCommand(new Random(seed));
  }

  @Property(seed = "5", tries = 1, shrinking = ShrinkingMode.OFF)
  void eachTableEqualsItsStatementOverAllSegments(@ForAll long seed) {
    FOUR_SEGMENTS.agreesAfterEachCommand(new Random(seed));
  }

  /** Few rows take the ways of many: some changes count as bulk, or no group fits in memory. */
  @ParameterizedTest
  @CsvSource({"1, true", "2, false"})
  void eachTableEqualsItsStatementAfterChangesInBulk(long seed, boolean hasMemory) {
    Random random = new Random(seed);
    IdentityHashMap<Object, Boolean> inBulk = new IdentityHashMap<>();
    UnaryOperator<Object> edit =
        given -> {
          if (given instanceof TableChange.ByRows rows
              && !rows.isEmpty()
              && inBulk.computeIfAbsent(rows, first -> random.nextInt(3) == 0)) {
            return new TableChange.InBulk();
          }
          return given instanceof TriggerMemory && !hasMemory ? new TriggerMemory(0) : given;
        };
    new Subject(
            SqlFixture.of(TRADES, CONTROLS, BOOKS),
            ONE_SEGMENT.cases,
            trigger -> new InterceptedTrigger(trigger, edit))
        .agreesAfterEachCommand(random);
  }

  private static Command command(Random random, boolean hasBooks) {
    int day = random.nextInt(5);
    LocalDate date = MONDAY.plusDays(day);
    String book = pick(random, "EQ", "FX", "IR");
    Scope slice = Scope.of("Day", date);
    return (switch (random.nextInt(hasBooks ? 18 : 15)) {
          case 0 -> Command.unload("trades").scope(slice);
          case 1, 2 ->
              Command.replace("trades").scope(slice).rows(trades(random, day, 30)).allowEmpty(true);
          case 3 -> Command.unload("trades").scope(slice).scope("Book", book);
          case 4 -> Command.unload("trades").scope(slice).scope("Id", random.nextInt(30));
          case 5 -> Command.rebuild("trades");
          case 6 ->
              Command.load("controls")
                  .scope(slice)
                  .rows(row(CONTROLS, date, book, random.nextInt(6)));
          case 7 -> Command.unload("controls").scope(slice).scope("Book", book);
          case 8 -> Command.load("trades").scope(slice).rows(trades(random, day, 2)).dryRun(true);
          case 17 -> Command.unload("books").scope("Book", book);
          case 15, 16 ->
              Command.load("books").rows(row(BOOKS, book, pick(random, "Cash", "Rates")));
          default -> Command.load("trades").scope(slice).rows(trades(random, day, 3));
        })
        .build();
  }

  private static List<Row> trades(Random random, int day, int most) {
    return random
        .ints(most, 0, 30)
        .distinct()
        .mapToObj(
            id ->
                trade(
                    day,
                    id,
                    pick(random, "EQ", "EQ", "EQ", "EQ", "EQ", "EQ", "FX", null, "IR", "B" + id),
                    pick(random, null, 0, 1, 2, 5, -3, 7),
                    pick(random, null, "0.01", "-2.50", "9999999999999999.99"),
                    pick(
                        random,
                        null,
                        0.1,
                        -0.0,
                        1e300,
                        -1e300,
                        3e-320,
                        random.nextDouble(),
                        id == 7 ? Double.NaN : 1)))
        .toList();
  }

  @SafeVarargs
  private static <T> T pick(Random random, T... values) {
    return values[random.nextInt(values.length)];
  }

  private static Row typed(Row row, Table table) {
    Map<String, Object> values = row.toMap();
    values.replaceAll(
        (column, value) -> value == null ? null : table.column(column).type().convert(value));
    return Row.from(values);
  }
}

package dev.loadline.sql;

import static dev.loadline.sql.SqlFixture.AMPLE;
import static dev.loadline.sql.SqlFixture.MONDAY;
import static dev.loadline.sql.SqlFixture.TRADES;
import static dev.loadline.sql.SqlFixture.load;
import static dev.loadline.sql.SqlFixture.succeed;
import static dev.loadline.sql.SqlFixture.text;
import static dev.loadline.sql.SqlFixture.trade;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.processor.testkit.TestLoader;
import dev.loadline.store.Row;
import dev.loadline.store.Tables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParametersTest {

  private static TestLoader loader;

  @BeforeAll
  static void fill() {
    loader = TestLoader.of(SqlFixture.of(TRADES).build());
    succeed(
        loader,
        load(
            "trades",
            trade(0, 1, "EQ", 10, "1.10", 1.0),
            trade(0, 2, "it's", 20, "2.25", 0.5),
            trade(0, 3, "FX", null, null, null),
            trade(1, 1, "EQ", 30, "4.00", 2.0),
            trade(1, 4, null, 20, "0.01", 0.25)));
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
          SELECT Id FROM Trades WHERE Day = ? AND Book = ? => date string => 2026-01-05|it's => 2
          SELECT Id FROM Trades WHERE Qty > $2 AND Day = $1 AND Id < $2 => date int => 2026-01-05|10 => 2
          SELECT Id FROM Trades WHERE Amount > $1 AND Pv < $2 => decimal(18,2) double => 1.095|2 => 1; 2
          SELECT Id FROM Trades WHERE Day BETWEEN $1 AND $1 + 1 AND Id IN ($2, $3) => date int int => 2026-01-06|4|9 => 4
          SELECT count(*) FROM Trades WHERE $1 IS NULL OR Book = $1 => string => null => 5
          SELECT count(*) FROM Trades WHERE $1 IS NULL OR Id = $1 => int => 1 => 2
          SELECT $1, $2::int + 1, $4 || '!', upper($1) => string int string string => a|2|unused|b => a 3 b! A
          SELECT round(Pv, $1), substr(Book, $1), coalesce(Qty, $1) FROM Trades WHERE Id = 2 => int => 2 => 0.5 t's 20
          SELECT Amount * $1 FROM Trades WHERE Id = 2 => decimal(38,12) => 1.075 => 2.41875000000000
          SELECT date_trunc($1, Day + $2)::date, year($3) FROM Trades WHERE Id = 2 => string int timestamp => month|30|2020-01-01 => 2026-02-01 2020
          SELECT Id FROM Trades WHERE Day > current_date - $1 * interval '1 day' => int => 1 => 1; 4
          SELECT Id FROM Trades WHERE Book = ANY($1) AND Id <> ALL($2) => string[] int[] => {EQ,FX}|{1} => 3
          SELECT Id FROM Trades WHERE Book LIKE $1 OR Book ~ $2 => string string => it%|^F => 2; 3
          SELECT Id FROM Trades ORDER BY Id DESC LIMIT $1 OFFSET $2 => int int => 2|1 => 3; 2
          SELECT percentile_cont($1) WITHIN GROUP (ORDER BY Qty) FROM Trades HAVING count(*) > $2 => double long => 1|4 => 30.0
          SELECT (SELECT max(Id) FROM Trades WHERE Day = $1), n FROM generate_series(1, $2) n => date int => 2026-01-05|1 => 3 1
          SELECT CASE WHEN Id > $1 THEN $2 ELSE Qty END FROM Trades WHERE Id = 2 => int int => 1|7 => 7
          """)
  void takeTheirTypesFromTheirPlaces(String sql, String types, String values, String rows) {
    SqlQuery query = prepare(sql);

    assertThat(
            query.parameters().stream()
                .map(each -> each.type() + (each.isList() ? "[]" : ""))
                .collect(Collectors.joining(" ")))
        .isEqualTo(types);
    assertThat(run(loader, query.bind(split(values)))).isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          Day = $1 => 2026-01-06 => Day = '2026-01-06'
          Day = $1 AND Id = $2 => 2026-01-05|2 => Day = '2026-01-05' AND Id = 2
          Day > $1::date - 1 => 2026-01-06 => Day > '2026-01-05'
          Day = ANY($1) AND Id = ANY($2) => {2026-01-05}|{2,NULL} => Day = '2026-01-05' AND Id IN (2)
          """)
  void skipPartitionsAndFindKeysAsLiteralsDo(String condition, String values, String literal) {
    Counting counting = new Counting();
    String expected = run(counting.of(loader), prepare("SELECT * FROM Trades WHERE " + literal));
    long rows = counting.take();
    SqlQuery query = prepare("SELECT * FROM Trades WHERE " + condition).bind(split(values));

    assertThat(run(counting.of(loader), query)).isEqualTo(expected);
    assertThat(counting.take()).isEqualTo(rows).isLessThan(3);
  }

  @Test
  void onePlanRunsWithManyValuesOfJavasTypes() {
    SqlQuery query = prepare("SELECT sum(Qty) FROM Trades WHERE Day = ? AND Id = ANY(?)");
    SqlQuery first = query.bind(MONDAY, List.of(1L, 2));
    SqlQuery second = query.bind(MONDAY.plusDays(1), Arrays.asList(4, null));

    assertThat(run(loader, second)).isEqualTo("20");
    assertThat(run(loader, first)).isEqualTo("30");
    assertThat(run(loader, query.bind(MONDAY, List.of()))).isEqualTo("null");
    assertThatThrownBy(() -> run(loader, query))
        .isInstanceOf(SqlException.class)
        .hasMessage("The query takes 2 parameters, but got 0. Give one value for each.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          Id = ? => 1|2 => The query takes 1 parameter, but got 2. Give one value for each.
          Id = ? => 1 OR 1=1 => Parameter $1: "1 OR 1=1" is not a
          Id = ANY(?) => 1 => Parameter $1: "1" is not an array. Write one as {1,2,3}.
          Id = ? OR Id = $1 => 1 => Line 1, column 43: Write all parameters as ?, or all as $1, $2 and so on.
          Id = $0 => 1 => Parameters count from $1 to $65535.
          Id = $1 AND Day = $1 => 1 => Line 1, column 40: Cannot apply '='
          now() + $1 > now() => 1 => which no parameter can. For a length of time, write $1 * INTERVAL '1 day'.
          """)
  void refuses(String condition, String values, String message) {
    assertThatThrownBy(() -> prepare("SELECT 1 FROM Trades WHERE " + condition).bind(split(values)))
        .isInstanceOf(SqlException.class)
        .hasMessageContaining(message);
  }

  private static Object[] split(String values) {
    return Stream.of(values.split("\\|", -1))
        .map(each -> each.equals("null") ? null : each)
        .toArray();
  }

  private static SqlQuery prepare(String sql) {
    return SqlQuery.prepare(sql, List.of(TRADES));
  }

  private static String run(Tables tables, SqlQuery query) {
    List<Row> rows = new ArrayList<>();
    query.run(tables, Instant.parse("2026-01-06T12:00:00Z"), AMPLE, rows::add);
    return text(rows);
  }
}

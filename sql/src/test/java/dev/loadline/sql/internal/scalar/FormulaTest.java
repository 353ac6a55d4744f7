package dev.loadline.sql.internal.scalar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.sql.internal.plan.StatementParser;
import dev.loadline.store.Column;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.internal.value.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormulaTest {

  private static final Instant NOW = Instant.parse("2026-01-05T23:30:00.123456789Z");
  private static final Row ROW =
      Row.of(
          "Date",
          LocalDate.parse("2026-01-31"),
          "Day",
          3,
          "Count",
          Long.MAX_VALUE,
          "Value",
          new BigDecimal("12.35"),
          "User",
          "Zoë 😀",
          "Timestamp",
          LocalDateTime.parse("2026-01-05T10:20:30.123456789"),
          "Time",
          NOW,
          "Position",
          0.5,
          "Year",
          null,
          "Month",
          new double[] {1.5, 2.5});
  private static final List<Column> COLUMNS =
      Stream.of(
              "Date date",
              "Day int",
              "Count long",
              "Value decimal(38,2)",
              "User string",
              "Timestamp timestamp",
              "Time instant",
              "Position double",
              "Year int",
              "Month double[]")
          .map(column -> column.split(" "))
          .map(parts -> new Column(parts[0], ColumnType.parse(parts[1]), true))
          .toList();

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          date => 2026-01-31
          DAY + 1 => 4
          Date > DATE '2026-01-05' AND Date < '2026-02-01' => true
          Date + INTERVAL '1' MONTH => 2026-02-28
          Date - INTERVAL Day DAY + INTERVAL -'1' DAY => 2026-01-27
          Date + INTERVAL (Day + 1) DAY => 2026-02-04
          Timestamp + INTERVAL '1 02' DAY TO HOUR => 2026-01-06T12:20:30.123456789
          Timestamp = TIMESTAMP '2026-01-05 10:20:30.123456789' => true
          Timestamp > TIMESTAMP '2026-01-05 10:20:30' => true
          Timestamp > Date => false
          Timestamp > '2026-01-05' => true
          Time = TIMESTAMP WITH LOCAL TIME ZONE '2026-01-05 23:30:00.123456789' => true
          Time > Timestamp AND Time < '2026-01-06T01:00:00+01:00' => true
          COALESCE(Timestamp, TIMESTAMP '2026-01-01 00:00:00') => 2026-01-05T10:20:30.123456789
          CAST(Timestamp AS TIMESTAMP(3)) => 2026-01-05T10:20:30.123
          CAST(Timestamp AS TIMESTAMP WITH LOCAL TIME ZONE) => 2026-01-05T10:20:30.123456789Z
          CAST(Time AS DATE) => 2026-01-05
          CURRENT_TIMESTAMP => 2026-01-05T23:30:00.123456789Z
          LOCALTIMESTAMP => 2026-01-05T23:30:00.123456789
          CURRENT_DATE => 2026-01-05
          EXTRACT(DAY FROM Date) + DAY(Date) + YEAR(Date) + MONTH(Date) + QUARTER(Date) => 2090
          EXTRACT(NANOSECOND FROM Time) => 123456789
          EXTRACT(EPOCH FROM Time) => 1767655800
          HOUR(Time) * 10000 + MINUTE(Timestamp) * 100 + SECOND(Timestamp) => 232030
          WEEK(Date) * 1000 + DAYOFYEAR(Date) * 10 + DAYOFWEEK(Date) => 5317
          FLOOR(Date TO MONTH) => 2026-01-01
          FLOOR(Date TO WEEK) => 2026-01-26
          CEIL(Time TO HOUR) => 2026-01-06T00:00:00Z
          Date = LAST_DAY(Date) => true
          TIMESTAMPDIFF(DAY, DATE '2026-01-01', Date) => 30
          TIMESTAMPADD(HOUR, Day, Date) => 2026-01-31T03:00:00
          TIMESTAMPADD(NANOSECOND, 1, Timestamp) => 2026-01-05T10:20:30.12345679
          Value * Value * Value => 1883.652875
          Value + 0.001 => 12.351
          Value / 3 => 4.116666666667
          Value > 12.349999999999999999999 => true
          Count + 1.0 => 9223372036854775808.0
          7 / 2 => 3
          -7 % 2 + MOD(7, 4) + ABS(-Day) + SIGN(-Day) => 4
          ROUND(Value, 1) + TRUNCATE(Value, 1) => 24.70
          FLOOR(-Value) + CEIL(Value) => 0
          ROUND(Position) => 1.0
          POWER(2, 3) + SQRT(4) + EXP(0) + LN(1) + LOG10(100) => 13.0
          CAST(Value AS DECIMAL(5,1)) => 12.4
          CAST(2.5 AS INTEGER) => 3
          CAST(' 12 ' AS BIGINT) => 12
          TRY_CAST('x' AS INTEGER) => null
          CAST('TRUE' AS BOOLEAN) => true
          CAST(Time AS VARCHAR) => 2026-01-05T23:30:00.123456789Z
          UPPER(User) || Day || Date => ZOË 😀32026-01-31
          CONCAT(User, Year, '!') => Zoë 😀!
          CASE WHEN Day = 3 THEN 'a' ELSE 'long' END || '|' => a|
          'a' = 'a ' => false
          '😀' > 'Ｚ' => true
          LENGTH(User) + CHAR_LENGTH('ab') + POSITION('😀' IN User) => 12
          SUBSTRING(User FROM 3 FOR 1) || LEFT(User, 1) || RIGHT(User, 1) || SUBSTRING(User, 5) => ëZ😀😀
          TRIM(' a ') || LTRIM(' b') || RTRIM('c ') || TRIM(LEADING '0' FROM '0070') => abc70
          LPAD('7', 3, '0') || RPAD('ab', 1) || REPEAT('x', 2) => 007axx
          REPLACE('a.b.c', '.', '--') || SPLIT_PART('a/b/c', '/', 2) => a--b--cb
          User LIKE 'Z%ë _' AND User NOT LIKE 'z%' AND User ILIKE 'zOË%' AND User NOT ILIKE 'x' => true
          '5%.' LIKE '5!%.' ESCAPE '!' AND 'ab' NOT LIKE 'a.' => true
          STARTS_WITH(User, 'Zo') AND ENDS_WITH(User, '😀') AND REGEXP_LIKE(User, 'o.') => true
          REGEXP_REPLACE('a12', '([0-9])', '<$1>') => a<1><2>
          Year = 1 OR Day = 3 => true
          Year = 1 AND Day = 3 => null
          Day NOT IN (1, 2, NULL) => null
          Day IN (1, 3) AND Day BETWEEN 1 AND 3.5 AND Day NOT BETWEEN 4 AND 5 => true
          Date BETWEEN '2026-01-01' AND '2026-02-01' AND Date IN ('2026-01-31', '2026-01-30') => true
          Year IS NOT DISTINCT FROM NULL AND (Year > 1) IS UNKNOWN AND Day != 4 => true
          COALESCE(Year, NULLIF(Day, 3), Value) => 12.35
          GREATEST(Day, Value) + LEAST(Day, 1) => 13.35
          Month[2] + CARDINALITY(Month) => 4.5
          ARRAY[1, Position] => 1.0;0.5
          NULL => null
          9 * 1_000 + 1_0.000_5 => 9010.0005
          Date + INTERVAL '1' HOUR => 2026-01-31T01:00:00
          Date + interval '1 month 2 days' => 2026-03-02
          1 + Position::int * 2 => 3
          Position::numeric => 0.500000000000
          now() AT TIME ZONE 'Asia/Tokyo' => 2026-01-06T08:30:00.123456789
          Month * 2 - Month / 2 + -1 * Month => 0.75;1.25
          array_percentile(Month, 0.25) + array_percentile_disc(Month, 0.5) => 3.25
          ARRAY['a b', NULL, User, 'NULL', '"', 'x'] => {"a b",NULL,"Zoë 😀","NULL","\\"",x}
          """)
  void computes(String expression, String result) {
    assertThat(Values.text(evaluate(expression))).isEqualTo(result);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          Day + Valu => Line 1, column 7: There is no column "Valu". Did you mean "Value"?
          Day + => Line 1, column 5: The SQL ends too early.
          1 + Order => Line 1, column 5: "Order" is not expected here. If it is a name, write it in double quotes.
          User * 2 => Line 1, column 1: This has the type string, where a number is needed. Convert it with CAST.
          User = 2 => Line 1, column 1: This has the type string, where a number is needed. Convert it with CAST.
          Date + 1.5 => Line 1, column 1: Cannot apply '+' to arguments of type '<DATE> + <DECIMAL(2, 1)>'.
          Date = '2026-02-30' => Line 1, column 8: "2026-02-30" is not a date
          Count + 1 => Line 1, column 1: The result is out of the range of long.
          Day * 2147483647 => Line 1, column 1: The result is out of the range of int.
          Position * 1e308 * 4 => The result for 5.0E307 and 4 is not a finite number.
          Value / (Day - 3) => Division by zero. NULLIF(divisor, 0) gives null instead.
          Time + INTERVAL '0.0001' SECOND => An interval counts whole milliseconds.
          CAST(Value AS DECIMAL(2,1)) => it has too many digits
          CAST(User AS VARCHAR(2)) => it is longer than 2 characters
          REPEAT(User, 2000000000) => more than 10 million characters
          REGEXP_LIKE(User, '(') => "(" is not a regular expression
          RAND() => No match found for function signature RAND()
          EXTRACTVALUE(User, '/a') => No match found for function signature EXTRACTVALUE
          JSON_VALUE(User, '$.a') => Line 1, column 1:
          SYSTEM_USER => Line 1, column 1:
          Day = ? => Line 1, column 7: Only a query takes parameters. Write the value here.
          SUM(Day) => An expression sees one row
          (SELECT 1) => A subquery cannot stand at this place.
          Day:: => Line 1, column 5: ":" is not expected here.
          Day::money => Line 1, column 6:
          1 + Day::text::date => Line 1, column 5: "3" is not a date
          7 // 2 => Line 1, column 3: // is no operator. / divides whole numbers, and -- starts a comment.
          Day ^ 2 => Write POWER(x, y) for x ^ y.
          Date + interval '1 fortnight' => Line 1, column 8: "1 fortnight" is not an interval. Write one as '7 days'
          date_trunc('moon', Date) => Line 1, column 1: The unit "moon" is none of year, quarter, month,
          date_trunc('day', Day) => DATE_TRUNC does not take (string, int). It takes (string, timestamp) or (string, time).
          Time AT TIME ZONE 'Mars' => "Mars" is not a time zone. Write one as 'Europe/London' or 'UTC'.
          to_char(Day, 'RN') => "RN" is not a template for numbers.
          to_date('31/02/2026', 'DD/MM/YYYY') => "31/02/2026" is no time of the form "DD/MM/YYYY".
          Month + ARRAY[1] => The vectors have 2 and 1 elements. They must be of one length.
          array_percentile(Month, 99) => A percentile is a fraction from 0 to 1, such as 0.99, not 99.0.
          Day = ANY('{1,,2}') => "{1,,2}" is not an array. Write one as {1,2,3}.
          0x1F => Line 1, column 1: "0x1F" is not a number.
          'open => Line 1, column 1:
          """)
  void refuses(String expression, String message) {
    assertThatThrownBy(() -> evaluate(expression))
        .isInstanceOf(StatementException.class)
        .hasMessageContaining(message)
        .message()
        .doesNotContain("java.", "org.apache", "Exception");
  }

  @Test
  @Timeout(60)
  void refusesWhatDoublesWithEachNesting() {
    String nested = "COALESCE(".repeat(40) + "Day" + ", 1)".repeat(40);

    assertThatThrownBy(() -> evaluate(nested)).hasMessageContaining("too deeply nested");
  }

  @Test
  void refusesNestingThatWouldOverflowTheStack() {
    assertThatThrownBy(() -> evaluate("(".repeat(50_000) + "1" + ")".repeat(50_000)))
        .hasMessageContaining("too deeply nested");
  }

  private static Object evaluate(String expression) {
    Object[] values = COLUMNS.stream().map(column -> ROW.get(column.name())).toArray();
    return Formula.compile(StatementParser.expression(expression), COLUMNS).evaluate(values, NOW);
  }
}

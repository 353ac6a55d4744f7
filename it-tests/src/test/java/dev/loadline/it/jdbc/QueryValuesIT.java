package dev.loadline.it.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.Outcome;
import dev.loadline.store.ColumnType;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs under an odd default zone and locale, which must show in no value. */
class QueryValuesIT extends OnPostgres {

  /** A column's type, an expression, and the value that it must give. */
  private static final String FITTING =
      """
      decimal(38,8) | 123456789012345678901234567890.12345678 | 123456789012345678901234567890.12345678
      decimal(9,3)  | 1.234000                          | 1.234
      long          | 9223372036854775807               | 9223372036854775807
      int           | 12.0                              | 12
      string        | 9007199254740993                  | 9007199254740993
      double        | 0.1::float8 + 0.2::float8         | 0.30000000000000004
      string        | 0.00000010                        | 0.00000010
      double        | 0.1::real                         | 0.1
      double        | 'NaN'::float8                     | NaN
      double        | 'NaN'::numeric                    | NaN
      double        | '-Infinity'::float8               | -Infinity
      boolean       | false                             | false
      boolean       | true                              | true
      date          | date '1582-10-10'                 | 1582-10-10
      timestamp     | timestamp '2026-09-27 03:00:00.000001' | 2026-09-27T03:00:00.000001
      instant       | timestamptz '2026-01-05 10:00+01' | 2026-01-05T09:00:00Z
      instant       | timestamptz '1500-01-05 10:00+00' | 1500-01-05T10:00:00Z
      date          | (timestamptz '2026-01-05 23:00+00')::date | 2026-01-05
      string        | ' 007 é😀'                        | ~ 007 é😀~
      string        | ' FX'::char(5)                    | ~ FX~
      string        | 'FX '::varchar(5)                 | ~FX ~
      string        | ''                                | ~~
      string        | 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'::uuid | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
      string        | '{"a":1.10}'::jsonb               | {"a": 1.10}
      string        | 'sell'::side                      | sell
      string        | B'101'                            | 101
      string        | timetz '10:00+02'                 | 10:00:00+02
      string        | ARRAY['a', 'b c']                 | {a,"b c"}
      double[]      | '{1.5,NaN,1e-300}'::float8[]      | 1.5;NaN;1e-300
      double[]      | '{0.1}'::real[]                   | 0.1
      double[]      | '{2.50,NaN}'::numeric[]           | 2.5;NaN
      double[]      | '{}'::int[]                       | ~~
      """;

  private record Case(String name, String type, String expression, Object expected) {
    static Case parse(String line) {
      String[] cells = line.split(" *\\| ", -1);
      Object expected = ColumnType.parse(cells[0]).convert(cells[2].replace("~", ""));
      return new Case("c" + FITTING.indexOf(line), cells[0], cells[1], expected);
    }
  }

  private final TimeZone defaultZone = TimeZone.getDefault();
  private final Locale defaultLocale = Locale.getDefault();

  @BeforeEach
  void moveAway() {
    TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Chatham"));
    Locale.setDefault(Locale.forLanguageTag("ar-EG"));
  }

  @AfterEach
  void moveBack() {
    TimeZone.setDefault(defaultZone);
    Locale.setDefault(defaultLocale);
  }

  @Test
  void readsValuesAndNullsExactlyHoweverOftenTheQueryRuns() {
    postgres.sql("CREATE TYPE side AS ENUM ('buy', 'sell')");
    List<Case> cases = FITTING.lines().map(Case::parse).toList();
    table =
        cases.stream()
            .map(c -> c.name + ": '" + c.type + "'")
            .collect(Collectors.joining(", ", "key: Id, columns: {Id: int, ", "}"));
    define(
        cases.stream()
            .map(c -> "CASE WHEN :Id > 0 THEN " + c.expression + " END AS " + c.name)
            .collect(Collectors.joining(", ", "SELECT ", "")));

    succeeded(
        loader.run(
            """
            {"operation": "LOAD", "topics": ["t"], "scope": {"Id": [0, 1, 2, 3, 4, 5, 6, 7, 8]}}
            """));

    for (Case c : cases) {
      List<Object> values = column(c.name);
      assertThat(values.getFirst()).as(c.expression).isNull();
      assertThat(values.subList(1, 9)).as(c.expression).containsOnly(c.expected);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          decimal(9,2) | 1.005                        | "1.005" is not a decimal(9,2): it has 3 decimal places
          decimal(9,2) | 'NaN'::numeric               | "NaN" is not a decimal(9,2)
          int          | 2147483648                   | "2147483648" is not an int
          date         | date 'infinity'              | "infinity" is not a date
          timestamp    | timestamp '-infinity'        | "-infinity" is not a timestamp
          instant      | timestamptz 'infinity'       | "infinity" is not an instant
          date         | timestamp '2026-01-05 10:00' | it has a time, so make the column a timestamp
          timestamp    | now()                        | it has a zone or an offset, so make the column an instant
          instant      | timestamp '2026-01-05 10:00' | it has no offset, so set timeZone
          date         | date '0045-02-29 BC'         | "0045-02-29 BC" is not a date
          double       | 1.5::money                   | has the type money. Convert it to text or a number in the query.
          string       | 'x'::bytea                   | has the type bytea.
          double[]     | '{1,NULL}'::float8[]         | "[1.0, null]" is not a double[]
          double[]     | '{{1},{2}}'::float8[]        | "[[1.0], [2.0]]" is not a double[]
          """)
  void rejectsAValueThatDoesNotFit(String type, String expression, String message) {
    assertThat(failure(ErrorCode.BAD_VALUE, loadValue(type, expression)))
        .startsWith("Topic t, row 1: V ")
        .contains(message);
  }

  @ParameterizedTest
  @CsvSource({"Europe/Rome, 08:00", "+05:30, 04:30", "UTC-03:00, 13:00"})
  void putsTimestampsAndTheSessionInTheTimeZone(String zone, String utc) {
    jdbcOptions = "timeZone: '" + zone + "'";
    table = "key: Ours, columns: {Ours: instant, Theirs: instant}";

    succeeded(
        load(
            "SELECT t AS ours, t::timestamptz AS theirs FROM (SELECT timestamp '2026-07-01 10:00' t) s"));

    Object expected = ColumnType.INSTANT.convert("2026-07-01T" + utc + "Z");
    assertThat(column("Ours")).containsExactly(expected);
    assertThat(column("Theirs")).containsExactly(expected);
  }

  @Test
  void columnsThatNoChannelTakesMayHaveAnyType() {
    Outcome outcome =
        loadValue(
            "int",
            """
            'x'::bytea AS a, point(1, 2) AS b, ROW(1, 2) AS c, date 'infinity' AS d, interval '1 day' AS e,
            ARRAY[1.5::money] AS f, '{{1},{2}}'::numeric[] AS g, time '24:00' AS h, date '0045-02-29 BC' AS i,
            '<a/>'::xml AS j, int4range(1, 2) AS k, (SELECT p FROM pg_am p LIMIT 1) AS l, 7""");

    succeeded(outcome);
    assertThat(column("V")).containsExactly(7);
  }

  private Outcome loadValue(String type, String expression) {
    table = "key: Id, columns: {Id: int, V: '" + type + "'}";
    return load("SELECT 1 AS id, " + expression + " AS v");
  }
}

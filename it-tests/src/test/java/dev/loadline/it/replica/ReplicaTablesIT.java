package dev.loadline.it.replica;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.processor.internal.hash.SegmentHash;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.internal.type.SchemaEdits;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.axonframework.messaging.eventhandling.processing.streaming.segmenting.Segment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplicaTablesIT extends OnReplica {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          string | NULL | v = 'NULL'
          string | `` | v = ''
          string | ` a"b\\c,{'?}😀 ` | v = ' a"b\\c,{''?}😀 '
          int | -2147483648 | v = -2147483648
          long | 9223372036854775807 | v = 9223372036854775807
          double | 0.30000000000000004 | v = 0.1::float8 + 0.2::float8
          double | 4.9E-324 | v::text = '5e-324'
          double | -0.0 | v::text = '-0'
          double | NaN | v = 'NaN'
          double | -Infinity | v = '-Infinity'
          decimal(38,10) | -9999999999999999999999999999.9999999999 | v::text = '-9999999999999999999999999999.9999999999'
          boolean | false | NOT v
          date | 1582-10-10 | v::text = '1582-10-10'
          date | 0000-02-29 | v::text = '0001-02-29 BC'
          date | +12345-01-01 | v::text = '12345-01-01'
          timestamp | 2026-03-29T02:30:00.000001 | v::text = '2026-03-29 02:30:00.000001'
          instant | 2026-01-05T17:30:00+02:00 | extract(epoch FROM v) = 1767627000
          double[] | 1.5;NaN;-Infinity;1e300 | v::text = '{1.5,NaN,-Infinity,1e+300}'
          double[] | `` | cardinality(v) = 0
          """)
  void eachValueArrivesExactly(String type, String value, String check) {
    ColumnType parsed = ColumnType.parse(type);
    Table table = Table.named("t").column("k", ColumnType.INT).column("v", parsed).key("k").build();

    ReplicaClaim claim = claim(table).begin(1);
    claim
        .put(table, Row.of("k", 1, "v", parsed.convert(value)))
        .put(table, Row.of("k", 2, "v", null))
        .commit();
    claim.begin(2).create(table, Row.of("k", 3, "v", parsed.convert(value)));
    IntStream.range(4, 200).forEach(k -> claim.create(table, Row.of("k", k, "v", null)));
    claim.commit();

    assertThat(sql("SELECT k FROM $.t WHERE " + check)).containsExactlyInAnyOrder("1", "3");
    assertThat(sql("SELECT k FROM $.t WHERE v IS NULL")).hasSize(197).contains("2");
  }

  @Test
  void manyNewRowsKeepTheirTextAndOverwriteKeysThatAreTaken() {
    ReplicaClaim claim = claim(PRICES);
    for (int round = 1; round <= 2; round++) {
      claim.begin(round);
      for (int i = 0; i < 200; i++) {
        claim.create(PRICES, price("p" + i, round));
      }
      for (String odd : List.of("\\N", "\\.", "a\tb\r\nc", "a\0", "a\uFFFF0")) {
        claim.create(PRICES, price(odd, round));
      }
      claim.delete(PRICES, price("p7", round)).commit();

      assertThat(storedPrices())
          .hasSize(204)
          .contains(
              "p199 " + round,
              "\\N " + round,
              "\\. " + round,
              "a\tb\r\nc " + round,
              "a\uFFFF0 " + round,
              "a\uFFFF\uFFFF0 " + round);
    }
  }

  @Test
  void keysThatDifferOnlyInANulStayApart() {
    ReplicaClaim claim = claim(PRICES).begin(1);
    claim.put(PRICES, price("a", 1)).put(PRICES, price("a\0", 2)).put(PRICES, price("a\uFFFF0", 3));
    claim.commit();
    assertThat(storedPrices()).containsExactly("a 1", "a\uFFFF0 2", "a\uFFFF\uFFFF0 3");

    claim.begin(2).delete(PRICES, price("a\0", 2)).commit();
    assertThat(storedPrices()).containsExactly("a 1", "a\uFFFF\uFFFF0 3");
  }

  @Test
  void nanosecondsStopTheReplicaUnlessTimesAreText() {
    Table table = Table.named("t").column("at", ColumnType.INSTANT).key("at").build();
    Row row = Row.of("at", Instant.parse("2026-01-05T17:30:00.000000001Z"));

    assertThatThrownBy(() -> claim(table).begin(1).create(table, row))
        .hasMessage(
            "t.at holds 2026-01-05T17:30:00.000000001Z, but PostgreSQL keeps only microseconds, from 4713 BC to 294276. The replica stays before that operation. Give it times: text, drop its tables, and restart.");
    settings.timesAsText();
    assertThatThrownBy(() -> claim(table))
        .hasMessageEndingWith(
            "has \"at\" as timestamp with time zone, but the dataset needs text. It was not changed. Drop the table, and the replica fills it again.");

    sql("DROP TABLE $.t");
    claim(table).begin(1).put(table, row).commit();
    assertThat(sql("SELECT at FROM $.t")).containsExactly("2026-01-05T17:30:00.000000001Z");
  }

  @Test
  void oddAndOverlongNamesStayNames() {
    String longName = "é".repeat(40);
    List<String> names =
        List.of("a\"; DROP TABLE x; --?", "%s {d} $1", "xmin", longName + 1, longName + 2);
    Table.Builder builder = Table.named("loadline_positions").key(names.getFirst());
    names.forEach(name -> builder.column(name, ColumnType.INT));
    Table table = builder.build();
    Row row =
        Row.of(names.stream().flatMap(name -> Stream.of(name, names.indexOf(name))).toArray());

    claim(table).begin(1).put(table, row).delete(table, row.with(names.getFirst(), 9)).commit();

    String stored = sql("SELECT name FROM $.loadline_tables").getFirst();
    assertThat(stored).matches("loadline_positions_[0-9a-f]{8}");
    assertThat(sql("SELECT to_json(t) FROM $." + stored + " t").getFirst())
        .startsWith("{\"a\\\"; DROP TABLE x; --?\":0,\"%s {d} $1\":1,")
        .matches(".*\"xmin_\\w{8}\":2,\"é{27}_\\w{8}\":3,\"é{27}_\\w{8}\":4}");
  }

  @Test
  void newTablesAndColumnsAreAddedAndThePositionStays() {
    claim(PRICES).begin(1).put(PRICES, price("A", 1)).commit();
    Table wider = prices().column("Venue", ColumnType.STRING).build();
    Table added = Table.named("added").column("k", ColumnType.INT).key("k").build();

    ReplicaClaim claim = claim(wider, added);
    claim.begin(2).put(wider, price("B", 2).with("Venue", "X")).put(added, Row.of("k", 7)).commit();

    assertThat(claim.kept).isPresent();
    assertThat(sql("SELECT \"Venue\" FROM $.\"Prices\" ORDER BY \"Symbol\""))
        .containsExactly(null, "X");
    assertThat(sql("SELECT k FROM $.added")).containsExactly("7");
  }

  @Test
  void aDroppedTableMakesEverySegmentStartAgain() {
    segment = new Segment(1, 1);
    claim(PRICES).begin(1).commit();
    sql("DROP TABLE $.\"Prices\"");

    segment = new Segment(0, 1);
    claim(PRICES);
    segment = new Segment(1, 1);
    assertThat(claim(PRICES).kept).isEmpty();
  }

  @Test
  void tablesOfOthersAreLeftAlone() {
    sql("CREATE SCHEMA " + schema);
    sql(
        "CREATE TABLE $.\"Prices\" (\"Symbol\" text PRIMARY KEY); INSERT INTO $.\"Prices\" VALUES ('mine')");
    assertThatThrownBy(() -> claim(PRICES))
        .hasMessage(
            "The table \"%s\".\"Prices\" has rows that are not the replica's. It was not changed. Empty it, or choose another schema.",
            schema);

    sql("DELETE FROM $.\"Prices\"");
    claim(PRICES).begin(1).put(PRICES, price("A", 1)).commit();
    projection = "second";
    assertThatThrownBy(() -> claim(PRICES))
        .hasMessageContaining("belongs to the projection \"copy\" of the dataset \"shop\"");
    assertThat(storedPrices()).containsExactly("A 1");
  }

  @ParameterizedTest
  @CsvSource({
    "string, a\0%s",
    "long, %s",
    "double, %s.1",
    "'decimal(5,2)', %s.5",
    "date, 000%s-01-05",
    "timestamp, 2026-01-05T17:30:0%s.5",
    "instant, 2026-01-05T17:30:0%sZ"
  })
  void aRestatementReplacesOnlyItsOwnSegmentsRows(String type, String pattern) {
    ColumnType parsed = ColumnType.parse(type);
    Table table =
        Table.named("t")
            .column("k", parsed)
            .column("segment", ColumnType.INT)
            .key("k")
            .partitionBy("k")
            .build();
    segment = new Segment(0, 1);
    ReplicaClaim claim = claim(table).begin(1);
    int others = 0;
    for (int i = 0; i < 10; i++) {
      Object key = parsed.convert(pattern.formatted(i));
      others += SegmentHash.of(key) & 1;
      claim.put(table, Row.of("k", key, "segment", SegmentHash.of(key) & 1));
    }
    claim.commit();

    claim.begin(2, table).commit();

    assertThat(others).isBetween(1, 9);
    assertThat(sql("SELECT segment FROM $.t")).hasSize(others).containsOnly("1");
  }

  @Test
  void renamesDropsAndWiderTypesReachTheDatabaseAndKeepItsRows() {
    Table scratch =
        Table.named("Scratch").column("Id", ColumnType.INT).key("Id").publishChanges().build();
    Table noted = prices().column("Note", ColumnType.STRING).build();
    ReplicaClaim first = claim(noted, scratch);
    first.begin(1).put(noted, price("A", 1).with("Note", "x")).commit();
    first.release();

    edits =
        new SchemaEdits(
            Map.of("Prices", "Quotes", "Quotes.Price", "Bid"), Set.of("Prices.Note", "Scratch"));
    Table quotes =
        Table.named("Quotes")
            .column("Symbol", ColumnType.STRING)
            .column("Bid", ColumnType.decimal(12, 2))
            .key("Symbol")
            .publishChanges()
            .build();
    claim(quotes).release();
    claim(quotes).release();

    assertThat(sql("SELECT to_json(q) FROM $.\"Quotes\" q"))
        .containsExactly("{\"Symbol\":\"A\",\"Bid\":1.00}");
    assertThat(sql("SELECT tablename FROM pg_tables WHERE schemaname = '" + schema + "'"))
        .containsExactlyInAnyOrder("Quotes", "loadline_tables", "loadline_positions");
  }
}

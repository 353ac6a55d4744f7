package dev.loadline.connectors.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.loadline.processor.dataset.ChannelContext;
import dev.loadline.processor.dataset.RowFilter;
import dev.loadline.processor.internal.dataset.builtin.ReadsColumns;
import dev.loadline.processor.source.TextFormat;
import dev.loadline.store.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Other programs wrote the files. The statements that made them lie beside them. */
@Timeout(60)
class ParquetReadingTest {

  private static final Path FIXTURES = Path.of("src/test/resources/parquet").toAbsolutePath();
  private static final TextFormat IN_ROME =
      TextFormat.DEFAULT.withTimeZone(ZoneId.of("Europe/Rome"));

  @TempDir Path folder;

  private static ParquetSource fixture(String name) {
    return ParquetSource.at(FIXTURES, name + ".parquet");
  }

  private static byte[] bytesOf(String name) throws IOException {
    return Files.readAllBytes(FIXTURES.resolve(name + ".parquet"));
  }

  private ParquetSource written(byte[] bytes) throws IOException {
    Files.write(folder.resolve("t.parquet"), bytes);
    return ParquetSource.at(folder, "t.parquet");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          types | flag            | boolean        | true
          types | i8              | int            | -128
          types | i64             | long           | -9223372036854775807
          types | i64             | string         | -9223372036854775807
          types | u8              | int            | 255
          types | u32             | long           | 4294967295
          types | u64             | decimal(20,0)  | 18446744073709551615
          types | f32             | double         | 0.1
          types | f64             | decimal(3,2)   | 0.10
          types | dec32           | decimal(9,2)   | -12345.67
          types | dec64           | decimal(18,4)  | -12345678901234.5678
          types | dec128          | decimal(38,10) | -1234567890123456789012345678.0123456789
          types | text            | string         | Zoë 😀
          types | blank           | string         | ''
          types | side            | string         | sell
          types | uuid            | string         | f81d4fae-7dec-11d0-a765-00a0c91e6bf6
          types | day             | date           | 1969-12-31
          types | day             | timestamp      | 1969-12-31T00:00:00
          types | midnight        | date           | 2026-01-05
          types | millis          | timestamp      | 2026-01-05T17:30:00.123
          types | micros          | timestamp      | 1969-12-31T23:59:59.999999
          types | nanos           | timestamp      | 2026-01-05T17:30:00.123456789
          types | utc             | instant        | 2026-01-05T16:30:00Z
          types | doubles         | double[]       | 1.5;-2.0
          types | floats          | double[]       | 0.1
          types | ints            | double[]       | 1.0;2.0
          types | empty           | double[]       | ''
          types | trade.book      | string         | rates
          types | trade.leg.rate  | double         | 1.25
          types | trade.leg.curve | double[]       | 0.5;0.75
          arrow | int96           | timestamp      | 2026-01-05T17:30:00.123456789
          arrow | int96           | instant        | 2026-01-05T17:30:00.123456789Z
          arrow | fixed           | decimal(5,2)   | -1.50
          arrow | half            | double         | 1.5
          arrow | nothing         | date           | null
          arrow | lot.size        | int            | 7
          """)
  void readsAValueAndANull(String file, String field, String type, String expected) {
    assertThat(Loaded.field(fixture(file), field, type).cleanRows())
        .containsExactly("1|" + expected, "2|null");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          u64      | long         | "18446744073709551615" is not a long: it is out of range.
          dec32    | decimal(9,1) | it has 2 decimal places.
          bytes    | string       | has bytes that are not UTF-8 text.
          holed    | double[]     | is not a double[]: it has a null element.
          doubles  | string       | is a list, which only a double[] column can hold.
          millis   | date         | is not a date
          i64      | instant      | is not an instant
          repeated | instant      | "2026-10-25T02:30:00" is not an instant: the clocks of Europe/Rome repeat it.
          """)
  void rejectsAValueAtItsRowNumber(String field, String type, String message) {
    Loaded loaded = Loaded.field(fixture("types").format(IN_ROME), field, type);

    assertThat(loaded.rows).containsExactly("2|null");
    assertThat(loaded.rejects)
        .singleElement()
        .asString()
        .startsWith("types.parquet:1: Value ")
        .contains(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          words    | string    | is a list of other things than numbers. No column can hold that.
          structs  | string    | is a list of structs or lists.
          map      | string    | is a map.
          trade    | string    | is a struct.
          span     | string    | is of type INTERVAL.
          clock    | string    | is of type TIME.
          utc      | timestamp | holds instants, but fills a timestamp column. Make that an instant, or set timeZone
          midnight | instant   | holds times without a zone, but fills an instant column. Make that a timestamp, or set timeZone
          """)
  void refusesAColumn(String field, String type, String message) {
    assertThat(Loaded.field(fixture("types"), field, type).failure())
        .startsWith("\"types.parquet\" has the column \"" + field + "\", which " + message);
  }

  @Test
  void timesConvertThroughTheNamedZone() {
    assertThat(Loaded.field(fixture("types").format(IN_ROME), "utc", "timestamp").cleanRows())
        .startsWith("1|2026-01-05T17:30:00");
    assertThat(Loaded.field(fixture("types").format(IN_ROME), "midnight", "instant").cleanRows())
        .startsWith("1|2026-01-04T23:00:00Z");
  }

  @Test
  void notesThatInt96IsTakenForUtc() {
    assertThat(Loaded.field(fixture("arrow"), "int96", "instant").counts.getFirst().notes())
        .containsExactly("Read the INT96 times of \"int96\" as UTC.");
  }

  @ParameterizedTest
  @CsvSource({"Value,outer", "wrap.Value,inner", "a.b,dotted"})
  void tellsLikeNamesApart(String field, String expected) {
    assertThat(Loaded.field(fixture("names"), field, "string").cleanRows())
        .containsExactly("1|" + expected);
  }

  @Test
  void laterStringsSettleAnAmbiguousOne() {
    assertThat(Loaded.from(fixture("text-dates"), "Value date").cleanRows())
        .containsExactly("1|2026-04-03", "2|2026-04-25");
  }

  @Test
  void codeSeesOtherColumnsAsTheyAreStored() {
    Loaded loaded =
        Loaded.from(
            fixture("types").build(),
            channel -> channel.calculate("Value", (row, context) -> row.get("dec32")),
            topic -> {},
            "Value double");

    assertThat(loaded.cleanRows()).containsExactly("1|-12345.67", "2|null");
  }

  @ParameterizedTest
  @CsvSource({"uncompressed,100", "snappy,100", "gzip,100", "zstd,100", "lz4,100", "groups,5000"})
  void readsEveryCodecAndRowGroup(String file, int rows) {
    List<String> lists = List.of("", "0.0", "0.0;1.0");

    assertThat(Loaded.from(fixture(file), "Value string", "list double[]").cleanRows())
        .isEqualTo(
            IntStream.rangeClosed(1, rows)
                .mapToObj(
                    i ->
                        i
                            + "|"
                            + (i % 7 > 0 ? "v" + i % 10 : null)
                            + "|"
                            + (i % 5 > 0 ? lists.get(i % 3) : null))
                .toList());
  }

  @Test
  void largeRowGroupsAreReadOneAfterTheOther() {
    Loaded loaded =
        Loaded.from(
            fixture("large-groups").build(),
            channel -> channel.calculate("Size", (row, context) -> row.getString("text").length()),
            topic -> {},
            "Size int");

    assertThat(loaded.cleanRows())
        .isEqualTo(IntStream.range(1000, 6000).mapToObj(i -> i + "|2004").toList());
  }

  @Test
  void aFileMayHaveNoRows() {
    assertThat(Loaded.from(fixture("no-rows"), "text string").cleanRows()).isEmpty();
  }

  @Test
  void namesACodecThatItLacks() {
    assertThat(Loaded.from(fixture("brotli")).failure())
        .endsWith(
            "has its column \"Id\" compressed with BROTLI. Write it with snappy, gzip, zstd or lz4.");
  }

  @Test
  void aDamagedPageMattersOnlyIfItsColumnIsNeeded() throws IOException {
    String text = new String(bytesOf("checksums"), ISO_8859_1);
    ParquetSource source = written(text.replace("checked", "changed").getBytes(ISO_8859_1));

    assertThat(Loaded.from(source).cleanRows()).containsExactly("1");
    assertThat(Loaded.from(source, "Value string").failure())
        .startsWith("\"t.parquet\" is Parquet that is damaged (")
        .contains("CRC");
  }

  @Test
  void aFilterThatNamesItsColumnsHasNoOthersDecoded() throws IOException {
    record OnId(List<String> reads) implements RowFilter, ReadsColumns {
      @Override
      public boolean test(Row row, ChannelContext context) {
        return !row.isNull("Id");
      }
    }
    String text = new String(bytesOf("checksums"), ISO_8859_1);
    ParquetSource source = written(text.replace("checked", "changed").getBytes(ISO_8859_1));

    Loaded loaded =
        Loaded.from(source.build(), channel -> channel.where(new OnId(List.of("Id"))), topic -> {});

    assertThat(loaded.cleanRows()).containsExactly("1");
  }

  @Test
  void saysWhatACutOrForeignFileIs() throws IOException {
    byte[] whole = bytesOf("snappy");
    for (int length : new int[] {4, 11, whole.length / 2, whole.length - 1}) {
      assertThat(Loaded.from(written(Arrays.copyOf(whole, length))).failure())
          .startsWith("\"t.parquet\" is Parquet that is cut short: it has no footer.");
    }
    assertThat(Loaded.from(written(new byte[0])).failure()).contains("is empty, not Parquet.");
    assertThat(Loaded.from(written("Id\n1\n".getBytes(ISO_8859_1))).failure())
        .endsWith("is not Parquet. If it is text, read it with csv or jsonl.");
    assertThat(Loaded.from(written(new byte[] {'P', 'K', 3, 4})).failure())
        .contains("is a zip archive, not Parquet.");
  }

  @Test
  void aFooterThatListsNoneOfTheDataIsNoEmptyFile() throws IOException {
    String empty = new String(bytesOf("no-rows"), ISO_8859_1);

    assertThat(
            Loaded.from(written(("PAR1data" + empty.substring(4)).getBytes(ISO_8859_1))).failure())
        .contains("is damaged (its footer does not list its data)");
  }

  @Test
  void aDamagedLengthFailsTheLoadAndNotTheNode() throws IOException {
    // The footer's only field is a string that claims 2 GB.
    byte[] bytes = HexFormat.of().parseHex("50415231" + "68ffffffff07" + "06000000" + "50415231");

    assertThat(Loaded.from(written(bytes)).failure())
        .startsWith("\"t.parquet\" is Parquet that asks for more memory than is free.");
  }

  @Test
  void aChangedByteGivesAllRowsOrAMessageAndLeavesNoThread() throws IOException {
    Random random = new Random(20260105);
    for (int trial = 0; trial < 200; trial++) {
      byte[] bytes = bytesOf("snappy");
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();

      Loaded loaded = Loaded.from(written(bytes), "Value string", "list double[]");

      if (loaded.failure() == null) {
        assertThat(loaded.counts.getFirst().read()).isEqualTo(100);
      } else {
        assertThat(loaded.failure()).matches("(?s)\"?t\\.parquet.*");
      }
    }
    await()
        .untilAsserted(
            () ->
                assertThat(Thread.getAllStackTraces().keySet())
                    .noneMatch(thread -> thread.getName().startsWith("hardwood")));
  }

  @Test
  void aManifestCountsRows() throws IOException {
    ParquetSource source = written(bytesOf("groups")).require(Require.manifest("list.csv"));

    Files.writeString(folder.resolve("list.csv"), "t.parquet,5000");
    assertThat(Loaded.from(source).cleanRows()).hasSize(5000);
    Files.writeString(folder.resolve("list.csv"), "t.parquet,5001");
    assertThat(Loaded.from(source).failure()).contains("has 5000 rows, but \"list.csv\" says 5001");
  }

  @Test
  void sparksLegacyDaysAndTimesKeepTheirNames() {
    assertThat(Loaded.from(fixture("spark-legacy"), "day date").cleanRows())
        .containsExactly("1|0001-01-01", "2|1582-10-04", "3|2026-01-05");
    assertThat(Loaded.from(fixture("spark-legacy"), "at instant").rejects)
        .hasSize(2)
        .allMatch(problem -> problem.contains("legacy calendar. Set timeZone"));
    assertThat(
            Loaded.from(
                    fixture("spark-legacy")
                        .format(TextFormat.DEFAULT.withTimeZone(ZoneId.of("UTC"))),
                    "at instant")
                .cleanRows())
        .containsExactly(
            "1|0001-01-01T00:00:00Z", "2|1582-10-04T00:00:00Z", "3|2026-01-05T00:00:00Z");
  }

  @Test
  void anInt96ThatSparkWrappedRoundIsInTheFarFuture() {
    assertThat(Loaded.from(fixture("spark-int96"), "at string").cleanRows())
        .containsExactly("1|+290000-12-30T23:00:00");
  }
}

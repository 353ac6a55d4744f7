package dev.loadline.connectors.files;

import static dev.loadline.connectors.files.RecordingFetch.write;
import static dev.loadline.processor.command.ErrorCode.BAD_HEADER;
import static dev.loadline.processor.command.ErrorCode.SOURCE_FAILED;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.source.TextFormat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvReadingTest {

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void numbersRecordsByTheLineWhereTheyBegin(String end) {
    RecordingFetch fetch = of("\na,b\n\"x\ny\",\n\n\"\",\"\"\"\"".replace("\n", end)).run();

    assertThat(fetch.headers.getFirst().fields()).containsExactly("a", "b");
    assertThat(fetch.rows).containsExactly(Arrays.asList("x" + end + "y", null), List.of("", "\""));
    assertThat(fetch.lines).containsExactly(3L, 6L);
  }

  @Test
  void rejectsShortAndLongRowsAndReadsOn() {
    RecordingFetch fetch = of("a,b\n1\n1,2,3\n4,5\n").run();

    assertThat(fetch.rejects)
        .containsExactly(
            "2: it has 1 cell, and the header has 2", "3: it has 3 cells, and the header has 2");
    assertThat(fetch.rows).containsExactly(List.of("4", "5"));
  }

  @Test
  void followsItsOptions() throws IOException {
    Files.write(folder.resolve("t.csv"), "a;b\n'é;''';\"".getBytes(ISO_8859_1));
    TextFormat format = TextFormat.DEFAULT.withDecimalMark(',');

    RecordingFetch fetch =
        new RecordingFetch(source().delimiter(';').quote('\'').encoding(ISO_8859_1).format(format));

    assertThat(fetch.run().rows).containsExactly(List.of("é;'", "\""));
    assertThat(fetch.headers.getFirst().format()).isSameAs(format);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void aByteOrderMarkNamesTheEncoding(String encoding) throws IOException {
    RecordingFetch fetch = of("\uFEFF\"a\"\né".getBytes(Charset.forName(encoding))).run();

    assertThat(fetch.headers.getFirst().fields()).containsExactly("a");
    assertThat(fetch.rows).containsExactly(List.of("é"));
    assertThat(fetch.notes)
        .isEqualTo(
            encoding.equals("UTF-8")
                ? List.of()
                : List.of("Read as " + encoding + ", which its byte-order mark names."));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\n"})
  void aLastByteThatIsNotUtf8NeedsTheEncodingSet(String end) throws IOException {
    RecordingFetch unset = of(("a\n" + "row\r\n".repeat(30_000) + "é" + end).getBytes(ISO_8859_1));

    assertThat(unset.errors())
        .containsExactly(
            LoadError.of(
                    SOURCE_FAILED,
                    "t.csv:30002: The line has bytes that are not valid UTF-8. Set encoding (--encoding for init and preview) to the file's, such as windows-1252.")
                .inFile("t.csv")
                .atLine(30_002));
    assertThat(new RecordingFetch(source().encoding(ISO_8859_1)).run().rows)
        .last()
        .isEqualTo(List.of("é"));
  }

  @Test
  void brokenQuotesFailTheFile() {
    assertThat(of("a,b\n1,2\n3,\"x\n4,5\n").failure(SOURCE_FAILED))
        .startsWith("t.csv:3: A quote in this row is never closed.");
    assertThat(of("a,b\n\"x\"y,2\n").failure(SOURCE_FAILED))
        .startsWith("t.csv:2: A closing quote is followed by text, not by the delimiter \",\".");
  }

  @Test
  void findsTheLayoutByItsShapeWhereNoColumnIsKnown() {
    RecordingFetch titled = of("Trades, 2026\n\na;b, c;d\n1,5;2;x\n3;4;y\n").run();

    assertThat(titled.headers.getFirst().fields()).containsExactly("a", "b, c", "d");
    assertThat(of("a\n1,5\n2,5\n").run().rejects).hasSize(2);
    assertThat(of("a;b,c\n1;2,3\n").failure(BAD_HEADER))
        .isEqualTo("t.csv:1: The delimiter could be \",\" or \";\". Set delimiter.");
  }

  @Test
  void anEmptyFileHasNoFieldsAndNoRecords() {
    RecordingFetch fetch = of("").run();

    assertThat(fetch.headers.getFirst().fields()).isEmpty();
    assertThat(fetch.rows).isEmpty();
    assertThat(fetch.checksums).containsExactly("crc32c:00000000");
  }

  @Test
  void theChecksumIsTheStandardOneOfTheBytes() {
    assertThat(of("123456789").run().checksums).containsExactly("crc32c:e3069283");
  }

  @Test
  void whatTheLoaderThrowsPassesUnchanged() {
    for (RuntimeException thrown :
        List.of(
            new LoadException(BAD_HEADER, "no"),
            new IllegalStateException(),
            new UncheckedIOException(new IOException()))) {
      Runnable failing =
          () -> {
            throw thrown;
          };

      assertThatThrownBy(of("a\n1\n").afterEachRecord(failing)::run).isSameAs(thrown);
    }
  }

  @Test
  void aFileThatChangesWhileItIsReadFails() {
    RecordingFetch fetch = of("a\n1\n").afterEachRecord(() -> write(folder, "t.csv", "a\n"));

    assertThat(fetch.failure(SOURCE_FAILED)).startsWith("\"t.csv\" changed during the load.");
  }

  @Test
  void aFileThatChangesWhileALaterOneIsReadFails() {
    write(folder, "1.csv", "a\n");
    write(folder, "2.csv", "a\n2\n");
    RecordingFetch fetch =
        new RecordingFetch(CsvSource.at(folder, "*.csv"))
            .afterEachRecord(() -> write(folder, "1.csv", "a\n1\n"));

    assertThat(fetch.failure(SOURCE_FAILED)).startsWith("\"1.csv\" changed during the load.");
  }

  @Test
  void refusesSignsThatCannotWork() {
    assertThatIllegalArgumentException()
        .isThrownBy(source().delimiter('"')::build)
        .withMessage("The delimiter and the quote are both \"\"\". They must differ.");
    assertThatIllegalArgumentException()
        .isThrownBy(source().delimiter('\n')::build)
        .withMessageStartingWith("The delimiter cannot be \"\\n\".");
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void randomCellsSurviveTheEdgesOfBuffers(long seed) {
    List<String> pieces = List.of("a", "é", "€", "😀", ",", "\"", "\n", "\r\n", " ");
    Random random = new Random(seed);
    List<List<String>> rows = new ArrayList<>();
    StringBuilder text = new StringBuilder("a,b\r\n");
    while (text.length() < 400_000) {
      StringBuilder cell = new StringBuilder();
      random.ints(random.nextInt(40), 0, pieces.size()).forEach(i -> cell.append(pieces.get(i)));
      rows.add(List.of("€" + rows.size(), cell.toString()));
      text.append(rows.getLast().getFirst()).append(",\"");
      text.append(cell.toString().replace("\"", "\"\"")).append("\"\r\n");
    }

    of(text.toString());
    assertThat(new RecordingFetch(source().quote('"')).run().rows).isEqualTo(rows);
  }

  @Test
  void readsCsvSpectrum() throws IOException {
    Path spectrum = Path.of("../../shared/data/csv-spectrum");
    assumeTrue(Files.isDirectory(spectrum), "csv-spectrum is not beside the project");

    for (String name : new RecordingFetch(CsvSource.at(spectrum, "*.csv")).fileNames()) {
      RecordingFetch fetch = new RecordingFetch(CsvSource.at(spectrum, name)).run();
      List<Map<String, String>> expected =
          new ObjectMapper()
              .readValue(
                  spectrum.resolve(name.replace(".csv", ".json")).toFile(),
                  new TypeReference<>() {});
      List<String> fields = fetch.headers.getFirst().fields();

      assertThat(fetch.rows)
          .as(name)
          .isEqualTo(expected.stream().map(row -> fields.stream().map(row::get).toList()).toList());
    }
  }

  private CsvSource source() {
    return CsvSource.at(folder, "t.csv");
  }

  private RecordingFetch of(String text) {
    write(folder, "t.csv", text);
    return new RecordingFetch(source());
  }

  private RecordingFetch of(byte[] bytes) throws IOException {
    Files.write(folder.resolve("t.csv"), bytes);
    return new RecordingFetch(source());
  }
}

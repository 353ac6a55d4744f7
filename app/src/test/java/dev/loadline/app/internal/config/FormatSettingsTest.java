package dev.loadline.app.internal.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.testkit.TestLoader;
import dev.loadline.store.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class FormatSettingsTest extends InFolder {

  private List<Row> loaded(String topic, String table) {
    try (TestLoader loader = TestLoader.of(read(START + "topics:\n  t:\n" + topic).dataset())) {
      assertThat(loader.run(Command.load("t").build()).errors()).isEmpty();
      return loader.query(table).list();
    }
  }

  @Test
  void jsonIsReadWithItsOptions() throws IOException {
    Files.writeString(
        folder.resolve("t.json"),
        """
        {"items": [{"Day": "03/04/2026", "trade": {"id": "é"}, "Pv": "1,234"},
                   {"Day": "03/04/2026", "trade": {"id": "ü"}}]}
        """,
        ISO_8859_1);
    String topic =
        """
            jsonl: {path: t.json, records: items, absentAsNull: true, encoding: latin1,
                    dateOrder: mdy, decimalMark: ","}
            channels: [{table: Trades, rename: {trade.id: Id}}]
        """;

    LocalDate day = LocalDate.of(2026, 3, 4);
    assertThat(loaded(topic, "Trades"))
        .containsExactly(
            Row.of("Day", day, "Id", "é", "Pv", 1.234), Row.of("Day", day, "Id", "ü", "Pv", null));
  }

  @Test
  void parquetIsRead() throws IOException {
    Files.copy(
        Path.of("../connectors/src/test/resources/parquet/text-dates.parquet"),
        folder.resolve("t.parquet"));
    String topic =
        """
            parquet: {path: t.parquet}
            channels: [{table: Days, rename: {Value: Day}}]
        """;

    assertThat(loaded(topic, "Days"))
        .containsExactly(
            Row.of("Day", LocalDate.of(2026, 4, 3)), Row.of("Day", LocalDate.of(2026, 4, 25)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          jsonl: {records: a}                  | jsonl needs the key "path".
          jsonl: {path: a, record: b}          | Unknown key "record". Did you mean "records"?
          jsonl: {path: a, records: " "}       | records is empty. Give a path, such as data.items.
          parquet: {path: a, timeZone: Mars}   | timeZone must be a time zone, such as Europe/Rome, UTC or +01:00, but is "Mars".
          parquet: {path: a}, require: {}      | require needs one of the keys marker, files or manifest.
          """)
  void namesAWrongSetting(String settings, String message) {
    assertThat(problems(START + "topics:\n  t: {table: Trades, " + settings + "}\n"))
        .containsExactly("6: " + message);
  }
}

package dev.loadline.connectors.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.testkit.TestLoader;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;

class LakeFoldersTest extends OnFiles {

  private void sales(String type) {
    dataset.addTable(
        Table.named("Sales")
            .column("Id", ColumnType.INT)
            .column("By", ColumnType.parse(type))
            .key("Id")
            .build());
    loader =
        TestLoader.of(
            dataset
                .addTopic(
                    Topic.named("sales", csv("s/by={By}/*.csv").build()).into("Sales").build())
                .build());
  }

  private List<String> values() {
    return loader.query("Sales").list().stream().map(row -> String.valueOf(row.get("By"))).toList();
  }

  @Test
  void aHiveFolderGivesItsValueUnescapedAndAScopeFindsIt() throws IOException {
    List<String> folders =
        List.of("New%20York", "S%C3%A3o Paulo", "A%2FB", "__HIVE_DEFAULT_PARTITION__", "50%+");
    folders.forEach(name -> write("s/by=" + name + "/0.csv", "Id", "" + folders.indexOf(name)));
    sales("string");

    run(Command.load("sales").scope("By", "A/B"));
    assertThat(values()).containsExactly("A/B");
    run(Command.load("sales").all(true));
    run(Command.replace("sales").all(true));
    assertThat(values()).containsExactly("New York", "São Paulo", "A/B", "null", "50%+");

    Files.delete(folder.resolve("s/by=__HIVE_DEFAULT_PARTITION__/0.csv"));
    failure(ErrorCode.NO_FILES, Command.replace("sales").all(true));
  }

  @Test
  void theFolderOfNullsIsReadForAnyType() {
    write("s/by=2026-01-05 10%3A30%3A00/0.csv", "Id", "1");
    write("s/by=__HIVE_DEFAULT_PARTITION__/0.csv", "Id", "2");
    sales("timestamp");

    run(Command.load("sales").all(true));
    assertThat(values()).containsExactly("2026-01-05T10:30", "null");
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.CsvSource({
    "t/_delta_log/0.json, t/a=1, a Delta Lake",
    "t/metadata/v1.metadata.json, t/data/a=1, an Iceberg"
  })
  void theFilesOfATableFormatAreRefusedByName(String log, String data, String format) {
    write(log, "{}");
    write(data + "/0.parquet", "");

    assertThat(Loaded.from(ParquetSource.at(folder, data + "/*.parquet")).failure())
        .contains("0.parquet\" is part of " + format + " table");
  }
}

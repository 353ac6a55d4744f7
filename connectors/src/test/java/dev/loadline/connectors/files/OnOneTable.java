package dev.loadline.connectors.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.testkit.TestLoader;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Table;
import dev.loadline.store.internal.value.Values;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Tests that load one file into an empty table, whose key is its first column. */
@Timeout(60)
abstract class OnOneTable {

  @TempDir Path folder;
  CsvSource source;
  String columns = "TradeId string, Pv double";
  int maxRejects;

  /** Each row is its values with {@code |} between them. */
  record Loaded(Outcome outcome, List<String> rows) {

    Loaded succeeded() {
      assertThat(outcome.failed()).as("%s", outcome.errors()).isFalse();
      return this;
    }

    List<String> notes() {
      return succeeded().outcome.sources().getFirst().notes();
    }

    List<String> rejects() {
      return succeeded().outcome.errors().stream().map(LoadError::message).toList();
    }

    String failure(ErrorCode code) {
      assertThat(outcome.failed()).as("%s", rows).isTrue();
      assertThat(outcome.errors()).first().as("%s", outcome).returns(code, LoadError::code);
      assertThat(rows).isEmpty();
      return outcome.errors().getFirst().message();
    }
  }

  @BeforeEach
  void startWithNoOptions() {
    source = CsvSource.at(folder, "t.csv");
  }

  List<String> rows(String text) {
    return load(text).succeeded().rows();
  }

  Loaded load(String text) {
    return load(text.getBytes(UTF_8));
  }

  Loaded load(byte[] bytes) {
    try {
      Files.write(folder.resolve("t.csv"), bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Table table = table();
    Topic topic = Topic.named("t", source.build()).into("T").maxRejects(maxRejects).build();
    try (TestLoader loader =
        TestLoader.of(Dataset.named("d").addTable(table).addTopic(topic).build())) {
      Outcome outcome = loader.run(Command.load("t").build());
      return new Loaded(
          outcome,
          loader.query("T").list().stream()
              .map(
                  row ->
                      table.columnNames().stream()
                          .map(name -> row.get(name) == null ? "null" : Values.text(row.get(name)))
                          .collect(Collectors.joining("|")))
              .toList());
    }
  }

  private Table table() {
    Table.Builder table = Table.named("T");
    for (String column : columns.split(", ", -1)) {
      String[] parts = column.split(" ", 2);
      table.column(parts[0], ColumnType.parse(parts[1]));
    }
    return table.key(columns.substring(0, columns.indexOf(' '))).build();
  }
}

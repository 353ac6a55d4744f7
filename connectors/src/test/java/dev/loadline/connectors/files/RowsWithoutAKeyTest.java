package dev.loadline.connectors.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.testkit.TestLoader;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RowsWithoutAKeyTest extends OnFiles {

  @Test
  void fileAndRowNumberKeepEqualRowsAndAReloadDoublesNone() {
    int rows = 150_000;
    write(
        "in/a.csv",
        "N",
        "x\n1,2\n"
            + IntStream.rangeClosed(3, rows).mapToObj(n -> n + "\n").collect(Collectors.joining()));
    write("in/b.csv", "N", "7", "", "7");
    dataset.addTable(
        Table.named("T")
            .column("File", ColumnType.STRING)
            .column("Row", ColumnType.LONG)
            .column("N", ColumnType.LONG)
            .key("File", "Row")
            .build());
    loader =
        TestLoader.of(
            dataset
                .addTopic(
                    Topic.named("t", csv("in/*.csv").build())
                        .into("T")
                        .fileColumn("File")
                        .rowColumn("Row")
                        .maxRejects(2)
                        .build())
                .build());

    run(Command.load("t"));
    run(Command.load("t"));

    List<Row> stored = loader.query("T").list();
    assertThat(stored)
        .hasSize(rows)
        .endsWith(
            Row.of("File", "in/b.csv", "Row", 1L, "N", 7L),
            Row.of("File", "in/b.csv", "Row", 2L, "N", 7L));
    assertThat(stored.subList(0, rows - 2)).allMatch(row -> row.get("Row").equals(row.get("N")));
  }
}

package dev.loadline.it.promises;

import static dev.loadline.it.fixture.PlainKafka.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.it.fixture.Call;
import dev.loadline.it.fixture.NodeProcess;
import dev.loadline.it.fixture.Program;
import dev.loadline.it.fixture.SharedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/**
 * A team mends its tables, and leaves the embedded broker and one segment, through the command
 * line.
 */
@ExtendWith(SharedBroker.Resolver.class)
@Timeout(300)
class BackupIT {

  private static final String DATASET =
      """
      tables:
        Books: {columns: {Book: string, Desk: string}, key: Book}
        Trades: {columns: {Day: date, Id: long, Book: string}, key: [Day, Id], partitionBy: Day}
        Counts: {columns: {Day: date, Trades: long}, key: Day, partitionBy: Day}
      topics:
        books: {inline: {}, table: Books}
        trades: {csv: {path: "../data/{Day}.csv"}, table: Trades}
      triggers:
        counts: {sql: "SELECT Day, count(*) AS Trades FROM Trades GROUP BY Day", into: Counts}
      watches:
        days: {topics: trades, operation: LOAD, waitAfterLastChange: 0s}
      """;

  private static final String FIRST_DATASET =
      DATASET
          .replace("Day", "Date")
          .replace("Id: long", "Id: int")
          .replace("Desk: string", "Desk: string, Old: int");

  private static final String EDITS =
      "renamed: {Trades.Date: Day, Counts.Date: Day}\ndropped: [Books.Old]\n";

  private static final String BOOKS =
      """
      {"id": "books", "operation": "LOAD", "topics": ["books"], "rows": [{"Book": "EQ", "Desk": "A", "Old": 1}]}""";

  @Test
  void aRunningDatasetMovesToFourSegmentsOnAnotherKafka(SharedBroker broker, @TempDir Path folder)
      throws IOException {
    Program old = Program.in(Files.createDirectory(folder.resolve("old")));
    Program heir = Program.in(Files.createDirectory(folder.resolve("new")));
    old.write("loadline.yaml", "name: risk\n" + FIRST_DATASET);
    StringBuilder file =
        new StringBuilder("name: " + broker.newDatasetName() + "\nsegments: 4\nkafka:\n");
    broker
        .clientProperties(Map.of())
        .forEach((key, value) -> file.append("  " + key + ": " + value + "\n"));
    heir.write("loadline.yaml", file + DATASET);
    for (int day = 5; day < 9; day++) {
      old.write("../data/2026-01-0" + day + ".csv", "Id,Book\n1,EQ\n" + day + ",EQ\n");
    }
    try (NodeProcess node = old.startNode()) {
      node.post("/v1/commands?wait=60s", BOOKS);
      eventually().until(() -> node.rows("Counts", "Date").size() == 4);
      old.write("loadline.yaml", "name: risk\n" + EDITS + DATASET);

      assertThat(old.run("check").lines())
          .endsWith(
              "The next start:",
              "  drops column Books.Old, with its values in 1 row",
              "  renames column Trades.Date to Day",
              "  widens Trades.Id from int to long",
              "  renames column Counts.Date to Day");
    }
    assertThat(old.run("check").lines())
        .contains("  drops column Books.Old, with its values in 1 row");
    List<String> trades;
    try (NodeProcess node = old.startNode()) {
      trades = node.rows("Trades", "Day", "Id", "Book");

      Call.Result backup = old.run("backup", "../backup");

      assertThat(backup.status()).as(backup.err()).isZero();
      assertThat(old.run("backup", "../backup").err())
          .contains("../backup exists and is not an empty folder. Give each backup a new one.");
    }

    Call.Result imported = heir.run("import", "../backup", "--format", "csv");

    assertThat(imported.lines())
        .as(imported.err())
        .containsExactly("table,rows", "Books,1", "Trades,8", "Counts,4");
    try (NodeProcess node = heir.startNode()) {
      assertThat(node.rows("Trades", "Day", "Id", "Book")).isEqualTo(trades);
      assertThat(node.post("/v1/commands?wait=60s", BOOKS).json().required("duplicate").asBoolean())
          .isTrue();
      old.write("../data/2026-01-09.csv", "Id,Book\n1,EQ\n");
      eventually().until(() -> node.rows("Counts", "Day", "Trades").contains("2026-01-09 1"));

      assertThat(node.get("/v1/history?operation=LOAD&topic=trades").json().required("history"))
          .as("four loads came along, and the watch has loaded no file again")
          .hasSize(5);
      assertThat(heir.run("verify").status()).isZero();
    }
  }
}

package dev.loadline.it.replay;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.it.fixture.Call;
import dev.loadline.it.fixture.NodeProcess;
import dev.loadline.it.fixture.Program;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two days are loaded, in two segments, under a trigger that is ten times too high. */
class ReplayIT {
  private static final String DATASET =
      """
      name: desk
      segments: 2
      tables:
        Trades: {columns: {Day: date, Id: string, Qty: long}, key: [Day, Id], partitionBy: Day}
        Totals: {columns: {Day: date, Qty: long}, key: [Day], partitionBy: Day}
      topics:
        trades: {csv: {path: "data/{Day}.csv"}, table: Trades}
      triggers:
        totals: {class: dev.loadline.it.replay.ScaledTotals}
      """;
  private static final List<String> WRONG = List.of("2026-01-05 30", "2026-01-06 70");
  private static final List<String> RIGHT = List.of("2026-01-05 3", "2026-01-06 7");

  private Program program;

  @BeforeEach
  void writeTheDataset(@TempDir Path folder) throws IOException {
    program = Program.in(folder).with("FACTOR", "1");
    program.write("loadline.yaml", DATASET);
    String entry = ScaledTotals.class.getName().replace('.', '/') + ".class";
    Path jar = Files.createDirectories(folder.resolve("plugins")).resolve("totals.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar));
        InputStream compiled = ScaledTotals.class.getResourceAsStream("/" + entry)) {
      out.putNextEntry(new JarEntry(entry));
      compiled.transferTo(out);
    }
  }

  @Test
  void aWrongTriggerIsFixedByReplayAfterTheFilesHaveGoneAndABadLoadIsUndone() throws IOException {
    loadUnderTheWrongTrigger();
    try (NodeProcess node = program.startNode()) {
      assertThat(program.run("replay", "--from", "start", "--dry-run").out())
          .containsPattern("Totals +0 inserted, 2 updated, 0 removed");
      assertThat(totals(node)).isEqualTo(WRONG);

      Call.Result replay = program.run("replay", "--from", "monday", "--id", "fix");
      assertThat(replay.out()).startsWith("OK  REPLAY from 0:0  (id fix, token 0:4)");
      assertThat(totals(node)).isEqualTo(RIGHT);

      load(node, "bad", "2026-01-05", "a,999");
      assertThat(program.run("restore", "--to", "0:5", "--all").err())
          .contains(
              "The point 0:5 is just after REPLACE trades  Day=2026-01-05  (id bad), which is left as it is. If that command was the mistake, give 0:4.");
      Call.Result unknown = program.run("restore", "--to", "bda", "--all");
      assertThat(unknown.status()).isEqualTo(2);
      assertThat(unknown.err())
          .contains("\"bda\" is not the id of a command that has been answered.");
      assertThat(program.run("restore", "--to", "bad", "--all", "--id", "undo").status()).isZero();
      assertThat(totals(node)).isEqualTo(RIGHT);

      assertTheHistoryHasItAll(node);
    }
  }

  private void assertTheHistoryHasItAll(NodeProcess node) {
    assertThat(program.run("history", "--format", "csv").lines())
        .map(line -> line.split(",", 2)[1])
        .startsWith(
            "id,position,tokenAfter,status,operation,subject,written,deleted,actor,note",
            "undo,0:6,0:7,OK,RESTORE,to 0:4,3,0,,")
        .contains("0:2,0:2,0:3,OK,REPLAY,from start,0,0,,dry run")
        .endsWith("monday,0:0,0:1,OK,REPLACE,trades  Day=2026-01-05,3,0,,")
        .hasSize(8);
    JsonNode first =
        node.get("/v1/history?topic=trades&scope=Day=2026-01-05&status=ok&limit=1").json();
    assertThat(first.get("history").findValuesAsText("id")).containsExactly("bad");
    JsonNode rest =
        node.get("/v1/history?scope=Day=2026-01-05&cursor=" + first.get("next").asText()).json();
    assertThat(rest.get("history").findValuesAsText("id")).containsExactly("monday");
    assertThat(rest.get("next").isNull()).isTrue();
    assertThat(node.get("/v1/history?operation=REPLAY&table=Totals").json().findValuesAsText("id"))
        .containsExactly("fix", "0:2");
    assertThat(node.get("/v1/history?status=FAILD").body())
        .contains("There is no status", "FAILED");
    assertThat(node.get("/v1/history?since=yesterday").body())
        .contains("is not a time with an offset");
    assertThat(node.get("/v1/history?limit=0").status()).isEqualTo(400);
  }

  @Test
  void aReplayThatIsKilledHalfWayShowsNothingAndEndsAfterTheRestart() throws IOException {
    program.write("loadline.yaml", DATASET.replace("segments: 2", "segments: 1"));
    loadUnderTheWrongTrigger();
    String replay = "{\"id\": \"fix\", \"operation\": \"REPLAY\", \"from\": \"start\"}";
    try (NodeProcess node = program.with("HOLD", "tuesday").startNode()) {
      node.post("/v1/commands?wait=0s", replay);
      node.process().awaitErr(ScaledTotals.HOLDING);

      assertThat(totals(node)).isEqualTo(WRONG);
      assertThat(program.run("status").out())
          .containsPattern("Running fix: replaying  \\[#+-+] +\\d+%  \\d rows");
      node.process().kill();
    }
    try (NodeProcess node = program.startNode()) {
      assertThat(node.post("/v1/commands?wait=120s", replay).json().get("duplicate").asBoolean())
          .isTrue();
      assertThat(totals(node)).isEqualTo(RIGHT);
    }
  }

  private void loadUnderTheWrongTrigger() throws IOException {
    try (NodeProcess node = program.with("FACTOR", "10").startNode()) {
      Files.delete(load(node, "monday", "2026-01-05", "a,1\nb,2"));
      Files.delete(load(node, "tuesday", "2026-01-06", "c,7"));
      assertThat(totals(node)).isEqualTo(WRONG);
      node.process().terminate();
    }
  }

  private Path load(NodeProcess node, String id, String day, String rows) {
    Path file = program.write("data/" + day + ".csv", "Id,Qty\n" + rows + "\n");
    String command =
        """
        {"id": "%s", "operation": "REPLACE", "topics": ["trades"], "scope": {"Day": "%s"}}"""
            .formatted(id, day);
    assertThat(node.post("/v1/commands?wait=120s", command).body()).contains("\"status\":\"OK\"");
    return file;
  }

  private static List<String> totals(NodeProcess node) {
    return node.rows("Totals", "Day", "Qty");
  }
}

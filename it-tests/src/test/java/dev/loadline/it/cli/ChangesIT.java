package dev.loadline.it.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.it.fixture.Call;
import dev.loadline.it.fixture.NodeProcess;
import dev.loadline.it.fixture.Program;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangesIT {
  private Program program;
  private NodeProcess node;

  @BeforeEach
  void start(@TempDir Path folder) {
    program = Program.in(folder);
    program.write(
        "loadline.yaml",
        """
        name: risk
        segments: 2
        snapshots: {folder: snapshots, keep: 1}
        tables:
          Trades:
            columns: {Day: date, Id: string, Pv: "decimal(9,2)"}
            key: [Day, Id]
            partitionBy: Day
            changes: true
          Days: {columns: {Day: date}, key: [Day], partitionBy: Day, changes: true}
          Quiet: {columns: {Day: date}, key: [Day], partitionBy: Day}
        topics:
          trades: {inline: {}, table: Trades}
        triggers:
          days: {distinct: {from: Trades, into: Days}}
        """);
    node = program.startNode();
  }

  @AfterEach
  void stop() {
    node.close();
  }

  @Test
  void printsEverySegmentsOperationsFromAPointAndThenFollows() {
    replace("first", "05", "=a", "1.50");
    replace("other", "06", "b", "2");
    JsonNode fix = replace("fix", "05", "=a", "3");

    assertThat(feed(""))
        .containsExactly(
            "first BEGIN",
            "first c Trades",
            "first c Days",
            "first END 2",
            "other BEGIN",
            "other c Trades",
            "other c Days",
            "other END 2",
            "fix BEGIN",
            "fix u Trades",
            "fix END 1");
    assertThat(feed("table=Days&from=other"))
        .containsExactly("other BEGIN", "other c Days", "other END 1");
    for (String point : List.of("fix", fix.get("position").asText(), fix.get("time").asText())) {
      assertThat(feed("from=" + point)).containsExactly("fix BEGIN", "fix u Trades", "fix END 1");
    }
    assertThat(feed("from=" + fix.get("token").asText())).isEmpty();
    assertThat(program.run("changes", "--table", "Trades", "--format", "csv").lines())
        .map(line -> line.substring(line.indexOf(',') + 1))
        .containsExactly(
            "command,by,op,Day,Id,Pv",
            "first,trades,c,2026-01-05,'=a,1.50",
            "other,trades,c,2026-01-06,b,2.00",
            "fix,trades,u,2026-01-05,'=a,3.00");

    assertRefused("table=Trade", 404, "There is no table \"Trade\". Did you mean");
    assertRefused("table=Quiet", 400, "The table Quiet does not publish its changes.");
    assertRefused(
        "from=yesterday", 400, "The point \"yesterday\" is not start, a token such as 0:42");
    assertRefused("from=2999-01-01T00:00:00Z", 400, "lies in the future");
    assertRefused("from=0:99", 400, "lies in the future, since the token is now 0:3.");

    try (Call follower = program.start("changes", "--follow", "--from", "fix")) {
      follower.awaitOut("fix +trades +u +Trades +\\{.*\"Pv\":1.50} +\\{.*\"Pv\":3.00}");
      replace("late", "07", "c", "4");
      follower.awaitOut("late +days +c +Days");
      node.process().terminate();
      Call.Result ended = follower.finish();
      assertThat(ended.status()).isEqualTo(3);
      assertThat(ended.err()).contains("More changes may follow.");
    }
  }

  @Test
  void aTrimmedJournalGivesWhatIsLeftAndRefusesEarlierPoints() {
    replace("old", "05", "a", "1");
    assertThat(program.run("snapshot").status()).isZero();
    replace("new", "05", "a", "2");

    Awaitility.await()
        .atMost(Duration.ofMinutes(2))
        .untilAsserted(
            () -> {
              assertThat(program.run("snapshot").status()).isZero();
              assertRefused("from=start", 400, "has been trimmed, and no longer reaches back");
            });
    replace("newest", "05", "a", "3");
    assertThat(feed("")).endsWith("newest u Trades", "newest END 1").doesNotContain("old BEGIN");
    assertThat(feed("from=newest")).hasSize(3);
  }

  private JsonNode replace(String id, String day, String trade, String pv) {
    String command =
        """
        {"id": "%s", "operation": "REPLACE", "topics": ["trades"], "scope": {"Day": "2026-01-%s"},
         "rows": [{"Id": "%s", "Pv": %s}]}"""
            .formatted(id, day, trade, pv);
    JsonNode outcome = node.post("/v1/commands?wait=90s", command).json();
    assertThat(outcome.get("status").asText()).isEqualTo("OK");
    return outcome;
  }

  /** Each record as its command and what it says. */
  private List<String> feed(String query) {
    NodeProcess.Response response = node.get("/v1/changes?" + query);
    assertThat(response.status()).as(response.body()).isEqualTo(200);
    return response
        .body()
        .lines()
        .map(line -> new NodeProcess.Response(200, "", line).json())
        .map(
            record ->
                String.join(
                        " ",
                        record.at("/source/command").asText(),
                        record.path(record.has("op") ? "op" : "status").asText(),
                        record.at("/source/table").asText(record.path("event_count").asText("")))
                    .strip())
        .toList();
  }

  private void assertRefused(String query, int status, String detail) {
    NodeProcess.Response response = node.get("/v1/changes?" + query);
    assertThat(response.status()).isEqualTo(status);
    assertThat(response.json().get("detail").asText()).contains(detail);
  }
}

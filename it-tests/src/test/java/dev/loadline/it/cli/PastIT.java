package dev.loadline.it.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.it.fixture.NodeProcess;
import dev.loadline.it.fixture.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An auditor's questions about a day that was restated. */
class PastIT {
  @Test
  void aRestatedDayIsReadComparedTracedAndPutBack(@TempDir Path folder) throws IOException {
    Program program = Shop.in(folder);
    try (NodeProcess node = program.startNode()) {
      program.write("data/2026-01-05/a.csv", "Item,Amount\ntea,1\njam,2\n");
      replace(node, "eod", "2026-01-05");
      program.write("data/2026-01-06/a.csv", "Item,Amount\ntea,7\n");
      replace(node, "next", "2026-01-06");
      program.write("data/2026-01-05/a.csv", "Item,Amount\ntea,5\nbun,3\n");
      assertThat(
              program
                  .run("replace", "sales", "--scope", "Day=2026-01-05", "--dry-run", "--show-diff")
                  .out())
          .containsPattern("updated +2026-01-05 +tea +1.00 -> 5.00")
          .containsPattern("removed +2026-01-05 +jam +2.00");
      replace(node, "fix", "2026-01-05");

      assertThat(node.get("/v1/tables/Sales/rows?asOf=fix").rows("Item", "Amount"))
          .containsExactly("jam 2.0", "tea 1.0", "tea 7.0");
      assertThat(node.get("/v1/tables/Sales/dates?asOf=next").body())
          .contains("2026-01-05")
          .doesNotContain("2026-01-06");
      assertThat(
              program
                  .run(
                      "sql",
                      "SELECT count(*) n, sum(Amount) a, max(Day) d FROM Sales",
                      "--as-of",
                      "next",
                      "--format",
                      "csv")
                  .lines())
          .containsExactly("n,a,d", "2,3.00,2026-01-05");
      assertThat(program.run("diff", "Sales", "--from", "fix", "--output", "diff.csv").status())
          .isZero();
      assertThat(Files.readAllLines(folder.resolve("diff.csv")))
          .containsExactly(
              "change,Day,Item,old_Amount,new_Amount,old_Note,new_Note",
              "inserted,2026-01-05,bun,,3.00,,",
              "removed,2026-01-05,jam,2.00,,,",
              "updated,2026-01-05,tea,1.00,5.00,,");
      assertThat(
              node.get("/v1/tables/Sales/diff?from=start&to=fix&limit=1")
                  .json()
                  .get("more")
                  .asBoolean())
          .isTrue();
      assertThat(
              node.get("/v1/tables/Sales/trace?where=Item=tea")
                  .rows("change", "command", "actor", "source", "Amount"))
          .containsExactly(
              "inserted eod ann data/2026-01-05/a.csv 1.0",
              "inserted next ann data/2026-01-06/a.csv 7.0",
              "updated fix ann data/2026-01-05/a.csv 5.0");
      assertThat(
              Stream.of(
                  "rows?asOf=nobody",
                  "rows?asOf=0:99",
                  "diff",
                  "diff?dryRun=fix",
                  "trace",
                  "trace?where=Amount=1",
                  "trace?where=Day=x",
                  "diff?from=fix&where=Dya=1"))
          .allSatisfy(
              target -> assertThat(node.get("/v1/tables/Sales/" + target).status()).isEqualTo(400));

      assertThat(program.run("restore", "--to", "eod", "--table", "Prices", "--all").err())
          .startsWith("There is nothing to undo");
    }
  }

  private static void replace(NodeProcess node, String id, String day) {
    String command =
        """
        {"id": "%s", "operation": "REPLACE", "topics": ["sales"], "scope": {"Day": "%s"}, "actor": "ann"}"""
            .formatted(id, day);
    assertThat(node.post("/v1/commands?wait=120s", command).body()).contains("\"status\":\"OK\"");
  }
}

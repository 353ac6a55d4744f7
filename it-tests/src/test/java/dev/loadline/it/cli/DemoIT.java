package dev.loadline.it.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.it.fixture.Call;
import dev.loadline.it.fixture.Call.Result;
import dev.loadline.it.fixture.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoIT {

  @Test
  void theDemoTellsItsStoryInAScreenfulServesAndCleansUp(@TempDir Path folder) throws IOException {
    Path temporary = Files.createDirectory(folder.resolve("tmp"));
    Program program = Program.in(folder).withJavaOptions("-Djava.io.tmpdir=" + temporary);
    Result result;
    try (Call demo = program.start("demo", "--serve")) {
      String datasetFile = demo.awaitOut("query Trades --limit 5 -c (\\S+)\n").group(1);
      assertThat(program.run("query", "Trades", "--count", "-c", datasetFile).out())
          .isEqualTo("12000\n");
      result = demo.terminate();
    }

    assertThat(result.status()).isZero();
    assertThat(result.err()).isEmpty();
    assertThat(temporary).isEmptyDirectory();
    String story = result.out().substring(0, result.out().indexOf("\nThe node keeps running."));
    assertThat(story.lines()).hasSizeLessThanOrEqualTo(45).allMatch(line -> line.length() <= 100);
    assertThat(story)
        .containsSubsequence(
            "10000 written",
            "12000 written",
            "AsOfDate\n   2026-01-05\n   2026-01-06\n",
            "FAILED  REPLACE trades",
            "2026-01-06.csv:8251",
            "--count\n   12000\n",
            "10000 deleted",
            "stored the token 0:4.",
            "resumes from the token 0:4.",
            "AsOfDate\n   2026-01-06\n");
  }
}

package dev.loadline.it.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.it.fixture.Call.Result;
import dev.loadline.it.fixture.NodeProcess;
import dev.loadline.it.fixture.Program;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FirstStepsIT {

  private static final int BAD_ROWS = 20_000;

  @Test
  void aNewUserGoesFromFilesToRowsAndFindsEveryBadOne(@TempDir Path folder) {
    Program program = Program.in(folder);
    program.write("in/sales-2026-01-05.csv", "Code,Item,Change\n007,=tea,-1.50\n");
    program.write("in/sales-2026-01-06.csv", "Code,Item,Change\n007,bun,2.25\n");

    Result init = program.run("init", "in/sales-2026-01-05.csv", "in/sales-2026-01-06.csv");
    assertThat(init.out()).contains("loadline load sales --all\n");

    Result preview =
        program
            .withoutClassCache()
            .withJavaOptions("-Xlog:class+load:stderr")
            .run("preview", "sales");
    assertThat(preview.lines()).hasSize(3);
    assertThat(preview.err())
        .contains("PreviewVerb")
        .doesNotContain("org.rocksdb", "org.apache.kafka");

    try (NodeProcess unused = program.startNode()) {
      assertThat(program.run("load", "sales", "--all").status()).isZero();
      assertThat(program.run("query", "sales", "--format", "csv").lines())
          .containsExactly(
              "AsOfDate,Code,Item,Change", "2026-01-05,007,'=tea,-1.50", "2026-01-06,007,bun,2.25");

      program.write(
          "in/sales-2026-01-07.csv", "Code,Item,Change\n" + "1,jam,=A1\n".repeat(BAD_ROWS));
      Result load =
          program.run("load", "sales", "--all", "--id", "third", "--max-rejects", "" + BAD_ROWS);
      assertThat(load.out()).contains("see: loadline rejects third");
      assertThat(load.err()).isEmpty();

      List<String> rejects = program.run("rejects", "third", "--format", "csv").lines();
      assertThat(rejects).hasSize(BAD_ROWS + 1).startsWith("file,line,column,value,reason,row");
      assertThat(rejects.getLast()).startsWith("in/sales-2026-01-07.csv,20001,Change,'=A1,");
    }
  }
}

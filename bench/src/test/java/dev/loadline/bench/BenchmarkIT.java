package dev.loadline.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** Keeps the benchmark working. It judges no time. */
@Timeout(180)
class BenchmarkIT {

  @Test
  void loadlineAndDuckDbEndUpWithTheSameRows() {
    StringWriter out = new StringWriter();

    int status =
        new CommandLine(new Benchmark())
            .setOut(new PrintWriter(out))
            .execute("--launcher=../loadline", "--rows=3000", "--warm-ups=0", "--rounds=1");

    assertThat(status).isZero();
    assertThat(out.toString())
        .contains("All hold the same rows.", "Loadline", "DuckDB, primary key");
  }

  @Test
  void oneCellThatDiffersStopsTheJob(@TempDir Path folder) throws Exception {
    try (Contender honest = new DuckDbContender(Files.createDirectory(folder.resolve("a")));
        Contender wrong =
            new Misreading(new DuckDbContender(Files.createDirectory(folder.resolve("b"))))) {
      LoadJob job = new LoadJob(folder.resolve("data"), 100, 0, 1);

      assertThatThrownBy(() -> job.run(List.of(honest, wrong)))
          .hasMessageContaining("but Misreading holds");
    }
  }

  private record Misreading(Contender inner) implements Contender {

    @Override
    public String name() {
      return "Misreading";
    }

    @Override
    public void prepare() throws Exception {
      inner.prepare();
    }

    @Override
    public long load(LocalDate day, Path file) throws Exception {
      String changed = Files.readString(file).replaceFirst("CPTY-", "CPTY-0");
      return inner.load(day, Files.writeString(file.resolveSibling("changed.csv"), changed));
    }

    @Override
    public Holdings holdings(LocalDate day) throws Exception {
      return inner.holdings(day);
    }

    @Override
    public void close() {
      inner.close();
    }
  }
}

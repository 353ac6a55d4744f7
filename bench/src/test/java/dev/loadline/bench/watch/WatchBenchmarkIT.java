package dev.loadline.bench.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import picocli.CommandLine;

/** Keeps the benchmark working. It judges no time. */
@Timeout(240)
@Execution(ExecutionMode.CONCURRENT)
class WatchBenchmarkIT {

  @Test
  void everyFileBecomesARow() {
    StringWriter out = new StringWriter();
    int status =
        new CommandLine(new WatchBenchmark())
            .setOut(new PrintWriter(out))
            .execute("--launcher=../loadline", "--files=50", "--days=2", "--rounds=2", "--idle=1");

    assertThat(status).isZero();
    assertThat(out.toString()).contains("LOAD of 50 files", "queryable after", "% of a core");
  }
}

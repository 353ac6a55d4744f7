package dev.loadline.bench;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The benchmarks' command line. */
@Command(
    name = "bench/run",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description = "Loads trades from CSV into Loadline and DuckDB, and prints their times.")
@SuppressWarnings("NullAway.Init")
public final class Benchmark implements Callable<Integer> {

  @Spec private CommandSpec spec;

  @Option(names = "--launcher", required = true, hidden = true)
  private Path launcher;

  @Option(names = "--rows", description = "Trades in each load.", defaultValue = "1000000")
  private int rows;

  @Option(names = "--warm-ups", description = "Loads that are not counted.", defaultValue = "3")
  private int warmUps;

  @Option(names = "--rounds", description = "Loads that are counted.", defaultValue = "7")
  private int rounds;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Benchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    if (rows < 1 || rounds < 1 || warmUps < 0) {
      throw new CommandLine.ParameterException(spec.commandLine(), "It takes a row and a round.");
    }
    Path folder = Files.createTempDirectory("loadline-bench");
    try (Contender loadline = new LoadlineContender(launcher.toAbsolutePath(), folder);
        Contender duckDb = new DuckDbContender(folder)) {
      report(
          new LoadJob(folder.resolve("data"), rows, warmUps, rounds)
              .run(List.of(loadline, duckDb)));
    } finally {
      delete(folder);
    }
    return 0;
  }

  private void report(Map<Contender, Timings> timings) {
    PrintWriter out = spec.commandLine().getOut();
    out.printf(
        Locale.ROOT,
        "Load %,d trades from CSV: %d rounds after %d warm-ups, %d cores, Java %s. All hold the same rows.%n",
        rows,
        rounds,
        warmUps,
        Runtime.getRuntime().availableProcessors(),
        Runtime.version().feature());
    out.printf("%-22s %10s %10s %10s %7s%n", "", "median ms", "fastest", "slowest", "ratio");
    double loadline = timings.values().iterator().next().median();
    timings.forEach(
        (contender, times) ->
            out.printf(
                Locale.ROOT,
                "%-22s %,10.0f %,10.0f %,10.0f %7.2f%n",
                contender.name(),
                times.median(),
                times.fastest(),
                times.slowest(),
                times.median() / loadline));
    out.flush();
  }

  private static void delete(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}

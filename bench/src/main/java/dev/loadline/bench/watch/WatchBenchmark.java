package dev.loadline.bench.watch;

import dev.loadline.bench.contender.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The watch benchmark's command line. */
@Command(
    name = "watch",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description =
        "Times new files beside many loaded ones, and then the idle node's use of a core.")
@SuppressWarnings("NullAway.Init")
public final class WatchBenchmark implements Callable<Integer> {
  private static final double LATENCY_TARGET_MILLIS = 2000;
  private static final double IDLE_TARGET_PERCENT = 5;

  private enum Operation {
    LOAD,
    REPLACE
  }

  @Spec private CommandSpec spec;

  @Option(names = "--launcher", hidden = true, defaultValue = "${sys:loadline.launcher:-loadline}")
  private Path launcher;

  @Option(names = "--files", description = "Files that are loaded first.", defaultValue = "100000")
  private int files;

  @Option(names = "--days", description = "Folders that they lie in.", defaultValue = "1")
  private int days;

  @Option(names = "--operation", description = "LOAD or REPLACE.", defaultValue = "LOAD")
  private Operation operation;

  @Option(names = "--rounds", description = "New files, one at a time.", defaultValue = "20")
  private int rounds;

  @Option(
      names = "--idle",
      description = "Seconds of idling. Let it cover two sweeps, a second for each 1,000 files.",
      defaultValue = "210")
  private int idleSeconds;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (Collections.min(List.of(files, days, rounds, idleSeconds)) < 1) {
      throw new CommandLine.ParameterException(spec.commandLine(), "Each number is at least 1.");
    }
    Path folder = Files.createTempDirectory("loadline-bench");
    try {
      for (int id = 0; id < files; id++) {
        write(folder, id, ".csv");
      }
      measure(folder);
    } finally {
      Folders.delete(folder);
    }
    return 0;
  }

  private void measure(Path folder) throws IOException, InterruptedException {
    long began = System.nanoTime();
    try (WatchedNode node = new WatchedNode(launcher.toAbsolutePath(), folder, operation.name())) {
      node.awaitCount("", files, Duration.ofMillis(250));
      print(
          "%s of %,d files in %,d folders: %.1f s from the node's start.",
          operation, files, days, millisSince(began) / 1000);

      double first = deliver(folder, files, node);
      print(
          "A file that comes the moment that load has committed is queryable after %,.0f ms. Target %,.0f ms: %s.",
          first, LATENCY_TARGET_MILLIS, verdict(first <= LATENCY_TARGET_MILLIS));

      List<Double> millis = new ArrayList<>();
      for (int id = files + 1; id <= files + rounds; id++) {
        millis.add(deliver(folder, id, node));
      }
      Collections.sort(millis);
      print(
          "A later file is queryable after %,.0f ms (median of %d), and %,.0f ms at worst. Target %,.0f ms: %s.",
          millis.get(rounds / 2),
          rounds,
          millis.getLast(),
          LATENCY_TARGET_MILLIS,
          verdict(millis.getLast() <= LATENCY_TARGET_MILLIS));

      idle(node);
      node.awaitCount("", files + 1L + rounds, Duration.ofMillis(250));
    }
  }

  /** From the rename into place until a query over HTTP has the file's row. */
  private double deliver(Path folder, int id, WatchedNode node)
      throws IOException, InterruptedException {
    Path hidden = write(folder, id, ".part");
    long began = System.nanoTime();
    Files.move(hidden, hidden.resolveSibling(id + ".csv"));
    node.awaitCount("&where=Day=" + dayOf(id) + "&where=Id=" + id, 1, Duration.ofMillis(10));
    return millisSince(began);
  }

  /** Where the watch's own share is unknown, the whole node is held to the target. */
  private void idle(WatchedNode node) throws IOException, InterruptedException {
    Duration nodeBefore = node.cpuTime();
    Duration watchBefore = node.watchCpuTime().orElse(nodeBefore);
    long began = System.nanoTime();
    Thread.sleep(Duration.ofSeconds(idleSeconds));
    Duration nodeAfter = node.cpuTime();
    Duration watchAfter = node.watchCpuTime().orElse(nodeAfter);
    double percentAMilli = 100 / millisSince(began);
    double watch = watchAfter.minus(watchBefore).toMillis() * percentAMilli;
    print(
        "Over %d idle s, the watch uses %.1f%% of a core. Target %.0f%%: %s. The whole node, with its broker, uses %.1f%%.",
        idleSeconds,
        watch,
        IDLE_TARGET_PERCENT,
        verdict(watch < IDLE_TARGET_PERCENT),
        nodeAfter.minus(nodeBefore).toMillis() * percentAMilli);
  }

  private Path write(Path folder, int id, String ending) throws IOException {
    Path day = Files.createDirectories(folder.resolve("data/" + dayOf(id)));
    return Files.writeString(day.resolve(id + ending), "Id,Qty\n" + id + ",1\n");
  }

  private LocalDate dayOf(int id) {
    return LocalDate.of(2020, 1, 1).plusDays(id % days);
  }

  private static double millisSince(long nanos) {
    return (System.nanoTime() - nanos) / 1e6;
  }

  private static String verdict(boolean met) {
    return met ? "met" : "MISSED";
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void print(String format, Object... values) {
    spec.commandLine().getOut().println(String.format(Locale.ROOT, format, values));
    spec.commandLine().getOut().flush();
  }
}

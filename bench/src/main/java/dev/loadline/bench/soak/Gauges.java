package dev.loadline.bench.soak;

import dev.loadline.bench.contender.Programs;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Samples what the cluster takes of memory and disk. Memory is the spared node's. */
final class Gauges {

  /** In a shorter run, caches and remembered ids are still filling in the last third. */
  static final int LEAST_MINUTES = 15;

  private static final Duration INTERVAL = Duration.ofSeconds(15);
  private static final double MIB = 1 << 20;

  /** One that is not bounded is Kafka's to keep or to drop, and is only reported. */
  private record Gauge(String name, boolean bounded, Callable<Double> read, List<Double> samples) {}

  private final List<Gauge> gauges = new ArrayList<>();
  private final Referee.Loop loop;

  Gauges(Referee referee, Cluster cluster) {
    Server spared = cluster.spared();
    Path process = Path.of("/proc", Long.toString(spared.pid()));
    Path kafka = cluster.broker().dataDir();
    add("resident memory of " + spared + ", MiB", true, () -> status(process, "VmRSS:") / 1024);
    add("live heap of " + spared + ", MiB", true, () -> liveHeap(spared) / MIB);
    add("threads of " + spared, true, () -> status(process, "Threads:"));
    add("open files of " + spared, true, () -> entries(process.resolve("fd")));
    for (Server node : cluster.nodes()) {
      add("data folder of " + node + ", MiB", true, () -> size(node.dataDir(), ".*"));
    }
    add("snapshots, MiB", true, () -> size(cluster.desk().snapshots(), ".*"));
    add("journal, MiB", true, () -> size(kafka, recordsOf(Desk.NAME + "\\.journal")));
    add("commands on Kafka, MiB", false, () -> size(kafka, recordsOf(Desk.NAME + "\\.commands")));
    add("outcomes on Kafka, MiB", false, () -> size(kafka, recordsOf(Desk.NAME + "\\.outcomes")));
    add("Kafka's own topics, MiB", false, () -> size(kafka, recordsOf("__\\w+")));
    loop = referee.repeat("The sampling", this::sample);
  }

  /** Ends the sampling, and gives a table. */
  List<String> report() throws InterruptedException {
    loop.end();
    List<String> lines = new ArrayList<>();
    lines.add("%-34s%8s%8s%8s%8s".formatted("Median by third", "1st", "2nd", "3rd", "limit"));
    for (Gauge gauge : gauges) {
      Series series = new Series(gauge.samples());
      lines.add(
          "%-34s%8.1f%8.1f%8.1f%s"
              .formatted(
                  gauge.name(),
                  series.median(0),
                  series.median(1),
                  series.median(2),
                  gauge.bounded()
                      ? "%8.1f".formatted(series.limit())
                      : "   not trimmed; %.1f at the end".formatted(gauge.samples().getLast())));
    }
    return lines;
  }

  /** Call it after {@link #report}. */
  void requireLevel() {
    List<String> rising =
        gauges.stream()
            .filter(gauge -> gauge.bounded() && !new Series(gauge.samples()).hasLevelledOff())
            .map(Gauge::name)
            .toList();
    Violation.require(rising.isEmpty(), "Still rising: %s.", String.join("; ", rising));
  }

  private void add(String name, boolean bounded, Callable<Double> read) {
    gauges.add(new Gauge(name, bounded, read, new ArrayList<>()));
  }

  private Duration sample() throws Exception {
    for (Gauge gauge : gauges) {
      gauge.samples().add(gauge.read().call());
    }
    return INTERVAL;
  }

  private static double status(Path process, String field) throws IOException {
    return lastNumber(Files.readString(process.resolve("status")), field);
  }

  /** A histogram collects the garbage first, and ends with the bytes that are left. */
  private static double liveHeap(Server node) throws IOException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    String pid = Long.toString(node.pid());
    return lastNumber(
        Programs.run(
            new ProcessBuilder(jcmd, "-J-XX:TieredStopAtLevel=1", pid, "GC.class_histogram")),
        "Total");
  }

  private static double lastNumber(String text, String lineStart) {
    String line = text.lines().filter(it -> it.startsWith(lineStart)).findFirst().orElseThrow();
    return Double.parseDouble(line.replaceAll(".*?(\\d+)\\D*$", "$1"));
  }

  private static double entries(Path folder) throws IOException {
    try (Stream<Path> paths = Files.list(folder)) {
      return (double) paths.count();
    }
  }

  private static String recordsOf(String kafkaTopic) {
    return ".*/" + kafkaTopic + "-\\d+/\\d+\\.log";
  }

  /** Of the files whose paths match. One with several names counts once. */
  private static double size(Path folder, String paths) throws IOException {
    Map<Object, Long> sizes = new HashMap<>();
    Files.walkFileTree(
        folder,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (file.toString().matches(paths)) {
              sizes.put(attributes.fileKey(), attributes.size());
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException removedMeanwhile) {
            return FileVisitResult.CONTINUE;
          }
        });
    return sizes.values().stream().mapToLong(Long::longValue).sum() / MIB;
  }
}

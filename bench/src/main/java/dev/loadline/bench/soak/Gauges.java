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
import java.util.OptionalDouble;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Samples what the cluster takes of memory and disk. Memory is the spared node's. */
final class Gauges {

  /** In a shorter run, caches and remembered ids are still filling in the last third. */
  static final int LEAST_MINUTES = 15;

  private static final Duration INTERVAL = Duration.ofSeconds(15);
  private static final double MIB = 1 << 20;

  /** RocksDB's own bounds and a margin. Each may take longer than a run to be reached. */
  private static final Limit CACHE = series -> OptionalDouble.of(192 + 8);

  private static final Limit LOGS_OF_FOUR_STORES = series -> OptionalDouble.of(4 * (64 + 8));
  private static final Limit LEVEL = series -> OptionalDouble.of(series.level());
  private static final Limit NONE = series -> OptionalDouble.empty();

  private static final String LOG = ".*/store/segment-\\d+/db/\\d+\\.log";
  private static final String SET_ASIDE = ".*/store/segment-\\d+\\.damaged/.*";

  private interface Limit {
    OptionalDouble of(TimeSeries series);
  }

  private record Gauge(String name, Limit limit, Callable<Double> read, TimeSeries series) {}

  private final List<Gauge> gauges = new ArrayList<>();
  private final Referee.Loop loop;

  Gauges(Referee referee, SoakCluster cluster) {
    SoakNode spared = cluster.spared();
    Path process = Path.of("/proc", Long.toString(spared.pid()));
    Callable<Double> resident = () -> status(process, "VmRSS:") / 1024;
    add("resident memory of " + spared + ", MiB", NONE, resident);
    add("  RocksDB's cache", CACHE, () -> cache(spared));
    add("  the rest", LEVEL, () -> resident.call() - cache(spared));
    add("live heap of " + spared + ", MiB", LEVEL, () -> liveHeap(spared) / MIB);
    add("threads of " + spared, LEVEL, () -> status(process, "Threads:"));
    add("open files of " + spared, LEVEL, () -> entries(process.resolve("fd")));
    for (SoakNode node : cluster.nodes()) {
      Path data = node.dataDir();
      add("data folder of " + node + ", MiB", NONE, () -> size(data, ".*"));
      add("  RocksDB's logs", LOGS_OF_FOUR_STORES, () -> size(data, LOG));
      add("  the rest, less damaged stores", LEVEL, () -> size(data, neither(LOG, SET_ASIDE)));
    }
    Path kafka = cluster.brokers().getFirst().dataDir();
    add("snapshots, MiB", LEVEL, () -> size(cluster.desk().snapshots(), ".*"));
    add("journal, MiB", LEVEL, () -> size(kafka, recordsOf(SoakDataset.NAME + "\\.journal")));
    add(
        "commands, never trimmed, MiB",
        NONE,
        () -> size(kafka, recordsOf(SoakDataset.NAME + "\\.commands")));
    add(
        "outcomes, never trimmed, MiB",
        NONE,
        () -> size(kafka, recordsOf(SoakDataset.NAME + "\\.outcomes")));
    add(
        "change feed, never trimmed, MiB",
        NONE,
        () -> size(kafka, recordsOf(SoakDataset.NAME + "\\.changes")));
    add("Kafka's own topics, MiB", NONE, () -> size(kafka, recordsOf("__\\w+")));
    loop = referee.repeat("The sampling", this::sample);
  }

  /** Ends the sampling, and gives a table. */
  List<String> report() throws InterruptedException {
    loop.end();
    List<String> lines = new ArrayList<>();
    lines.add("%-34s%8s%8s%8s%8s".formatted("Median by third", "1st", "2nd", "3rd", "limit"));
    for (Gauge gauge : gauges) {
      TimeSeries series = gauge.series();
      OptionalDouble limit = gauge.limit().of(series);
      lines.add(
          "%-34s%8.1f%8.1f%8.1f%s%s"
              .formatted(
                  gauge.name(),
                  series.median(0),
                  series.median(1),
                  series.median(2),
                  limit.isPresent() ? "%8.1f".formatted(limit.getAsDouble()) : "",
                  isOver(gauge) ? "  over" : ""));
    }
    return lines;
  }

  /** Call it after {@link #report}. */
  void requireLevel() {
    Violation.require(
        gauges.stream().noneMatch(Gauges::isOver),
        "Memory or disk use has not levelled off. See the figures that are over their limit.");
  }

  private static boolean isOver(Gauge gauge) {
    return gauge.limit().of(gauge.series()).stream().anyMatch(gauge.series()::endsAbove);
  }

  private void add(String name, Limit limit, Callable<Double> read) {
    gauges.add(new Gauge(name, limit, read, new TimeSeries(new ArrayList<>())));
  }

  private Duration sample() throws Exception {
    for (Gauge gauge : gauges) {
      gauge.series().samples().add(gauge.read().call());
    }
    return INTERVAL;
  }

  private static double status(Path process, String field) throws IOException {
    return lastNumber(Files.readString(process.resolve("status")), field);
  }

  private static double cache(SoakNode node) throws InterruptedException {
    return lastNumber(node.metrics(), "loadline_rocksdb_cache_bytes") / MIB;
  }

  /** A histogram collects the garbage first, and ends with the bytes that are left. */
  private static double liveHeap(SoakNode node) throws IOException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    String pid = Long.toString(node.pid());
    return lastNumber(
        Programs.run(
            new ProcessBuilder(jcmd, "-J-XX:TieredStopAtLevel=1", pid, "GC.class_histogram")),
        "Total");
  }

  private static double lastNumber(String text, String lineStart) {
    String line = text.lines().filter(it -> it.startsWith(lineStart)).findFirst().orElseThrow();
    return Double.parseDouble(line.replaceAll(".*\\s(\\d\\S*)( kB)?$", "$1"));
  }

  private static double entries(Path folder) throws IOException {
    try (Stream<Path> paths = Files.list(folder)) {
      return (double) paths.count();
    }
  }

  private static String neither(String one, String other) {
    return "(?!" + one + "$|" + other + "$).*";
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

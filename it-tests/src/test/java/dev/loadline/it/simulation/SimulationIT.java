package dev.loadline.it.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.store.internal.rocks.StoreLimits;
import dev.loadline.store.internal.rocks.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirFactory;

/** {@code -Dseeds=17} runs one seed, and {@code -Dseeds=1-10000} a range. */
class SimulationIT {

  private static final String USUAL_SEEDS = "1-100";

  /** Opening a store syncs several files, which on a disk takes most of a run's time. */
  static final class InMemoryIfPossible implements TempDirFactory {
    @Override
    public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext test)
        throws IOException {
      Path memory = Path.of("/dev/shm");
      return Files.isWritable(memory)
          ? Files.createTempDirectory(memory, "simulation")
          : Files.createTempDirectory("simulation");
    }
  }

  @TempDir(factory = InMemoryIfPossible.class)
  Path folder;

  @AutoClose("shutdownNow")
  private final ScheduledThreadPoolExecutor alarms = new ScheduledThreadPoolExecutor(1);

  SimulationIT() {
    alarms.setRemoveOnCancelPolicy(true);
  }

  /** A file system in memory may refuse to run a library. */
  @BeforeAll
  static void loadRocksDb(@TempDir Path onDisk) {
    new Stores(onDisk, StoreLimits.forHeap(1 << 20), Runnable::run).close();
  }

  @Test
  void everyPromiseHoldsUnderFaults() {
    String seeds = System.getProperty("seeds", USUAL_SEEDS);
    String[] ends = seeds.split("-", 2);
    Set<String> met = ConcurrentHashMap.newKeySet();
    long last = Long.parseLong(ends[ends.length - 1]);
    runAll(Long.parseLong(ends[0]), last, met);

    if (seeds.equals(USUAL_SEEDS)) {
      // A change to the product shifts every run, and the rarest hardships may move to later seeds.
      for (long seed = last + 1; seed <= 6 * last && !met.containsAll(hardshipsToMeet()); seed++) {
        met.addAll(run(seed).hardships());
      }
      assertThat(met).containsAll(hardshipsToMeet());
    }
  }

  @Test
  void aSeedReproducesItsRun() {
    for (long seed = 1; seed <= 3; seed++) {
      assertThat(run(seed).lines()).isNotEmpty().isEqualTo(run(seed).lines());
    }
  }

  /** Runs the seeds on all cores, and throws the failure of the lowest that fails. */
  private void runAll(long first, long last, Set<String> met) {
    SortedMap<Long, AssertionError> failures = new ConcurrentSkipListMap<>();
    AtomicLong next = new AtomicLong(first);
    IntStream.range(0, Runtime.getRuntime().availableProcessors())
        .parallel()
        .forEach(
            core -> {
              for (long seed; failures.isEmpty() && (seed = next.getAndIncrement()) <= last; ) {
                try {
                  met.addAll(run(seed).hardships());
                } catch (AssertionError e) {
                  failures.put(seed, e);
                }
              }
            });
    if (!failures.isEmpty()) {
      throw failures.firstEntry().getValue();
    }
  }

  private static List<String> hardshipsToMeet() {
    List<String> all =
        new ArrayList<>(
            List.of(
                "a group commit",
                "a command runs on a commit under way",
                "a commit under way fails",
                "a trigger follows a series",
                "a resent command",
                "a handler fails",
                "a bad record on the log",
                "a joint load of the log",
                "a zombie's commit is fenced",
                "a delayed commit lands",
                "a delayed commit is fenced",
                "a store lost commits",
                "a trimmed journal",
                "a restore",
                "a replay",
                "a sealed day",
                "a conflict",
                "a cancel",
                "a changed reference table",
                "a new schema",
                "a watched file",
                "a late checkpoint request"));
    Stream.of(SimulatedFault.values()).map(SimulatedFault::name).forEach(all::add);
    Stream.of(FaultPoint.values()).map(point -> "a crash at " + point).forEach(all::add);
    return all;
  }

  private SimulationTrace run(long seed) {
    try (Simulation simulation = new Simulation(seed, folder.resolve("seed-" + seed), alarms)) {
      SimulationTrace trace = simulation.trace();
      try {
        simulation.run();
      } catch (RuntimeException e) {
        throw failure(seed, trace, trace.breach().orElse(e.toString()), e);
      }
      if (trace.breach().isPresent()) {
        throw failure(seed, trace, trace.breach().get(), null);
      }
      return trace;
    }
  }

  private static AssertionError failure(
      long seed, SimulationTrace trace, String what, @Nullable Exception cause) {
    return new AssertionError(
        """
        Seed %s: %s
        To run it again: mvn verify -Dit.test=SimulationIT -Dtest=none -Dsurefire.failIfNoSpecifiedTests=false -Dfailsafe.failIfNoSpecifiedTests=false -Dseeds=%1$s
        Its last turns:
        %s"""
            .formatted(seed, what, trace.lastLines()),
        cause);
  }
}

package dev.loadline.it.simulation;

import dev.loadline.processor.internal.port.CommitResult;
import dev.loadline.processor.internal.port.memory.MemoryCommands;
import dev.loadline.processor.internal.port.memory.MemoryJournal;
import dev.loadline.processor.internal.port.memory.MemoryTokenStore;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What outlives the nodes: Kafka, the source files and time. All chance comes from its seed. */
final class World {

  final RandomGenerator random;
  final int segments;
  final boolean publishesChanges;

  /** Commands come in bursts and reach a node in pieces, so that commits run beside batches. */
  final boolean isBusy;

  /** Trades also come on a log, which the nodes follow. */
  final boolean hasLog;

  /** Owners take snapshots, and perhaps trim the journal behind them. */
  final boolean takesSnapshots;

  final boolean trims;

  /**
   * Commands name earlier points. The model knows neither what is trimmed nor what a watch loads.
   */
  final boolean goesBack;

  final boolean hasSeals;

  /** There is a reference table of books, and SQL triggers derive the totals. */
  final boolean hasDesks;

  /** Files also arrive in a watched folder. */
  final boolean hasWatch;

  /** At some turn all nodes restart with another schema. */
  final boolean changesSchema;

  boolean hasNewSchema;

  final SimulationTrace trace = new SimulationTrace();
  final MemoryCommands commands = new MemoryCommands("commands");
  final MemoryJournal journal = new MemoryJournal("journal");
  final MemoryTokenStore tokens = new MemoryTokenStore();

  /** Each file's lines, by its batch. */
  final Map<String, List<String>> files = new HashMap<>();

  /** Commits whose senders have given up on them. */
  final Deque<Supplier<CommitResult>> delayedCommits = new ArrayDeque<>();

  private Instant now = Instant.parse("2026-01-01T00:00:00Z");

  World(long seed) {
    random = new SplittableRandom(seed);
    hasLog = seed % 7 == 0;
    segments = oneOf(hasLog ? List.of(1, 2, 2, 4) : List.of(1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 4));
    publishesChanges = !oneIn(3);
    isBusy = oneIn(3);
    takesSnapshots = oneIn(2);
    trims = takesSnapshots && oneIn(2);
    hasWatch = seed % 11 == 0;
    goesBack = !trims && !hasWatch;
    hasSeals = !hasLog && !hasWatch && oneIn(3);
    hasDesks = oneIn(3);
    changesSchema = !publishesChanges && !(hasLog && segments > 1) && oneIn(2);
  }

  Set<Integer> allSegments() {
    return IntStream.range(0, segments).boxed().collect(Collectors.toSet());
  }

  Instant now() {
    return now;
  }

  void letPass(long millis) {
    now = now.plusMillis(millis);
  }

  boolean oneIn(int times) {
    return random.nextInt(times) == 0;
  }

  <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}

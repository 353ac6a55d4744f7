package dev.loadline.it.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What happened in a run, and the first promise that it broke. A breach is noted and not thrown,
 * since a worker would catch it.
 */
final class SimulationTrace {

  private static final int SHOWN_LINES = 40;

  private final List<String> lines = new ArrayList<>();
  private final Set<String> hardships = new TreeSet<>();
  private @Nullable String breach;

  void note(String line) {
    if (breach == null) {
      lines.add(line);
    }
  }

  /** Notes something that the runs together must meet, or they would prove little. */
  void met(String hardship) {
    hardships.add(hardship);
    note("! " + hardship);
  }

  void require(Promise promise, boolean kept, Supplier<String> otherwise) {
    if (!kept && breach == null) {
      breach = promise + " is broken: " + otherwise.get();
    }
  }

  Optional<String> breach() {
    return Optional.ofNullable(breach);
  }

  List<String> lines() {
    return lines;
  }

  String lastLines() {
    return String.join("\n", lines.subList(Math.max(0, lines.size() - SHOWN_LINES), lines.size()));
  }

  Set<String> hardships() {
    return hardships;
  }
}

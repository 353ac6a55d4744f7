package dev.loadline.app.internal.config;

import dev.loadline.store.internal.value.Names;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** What was found wrong with one file. */
final class Problems {

  /** The line of a problem that has no place in the file. */
  static final int NO_LINE = 0;

  private record Problem(int line, String message) {}

  private final String file;
  private final List<Problem> found = new ArrayList<>();

  Problems(Path file) {
    this.file = String.valueOf(file.getFileName());
  }

  void report(int line, String message) {
    found.add(new Problem(line, message));
  }

  void report(Mistake mistake) {
    report(mistake.line(), String.valueOf(mistake.getMessage()));
  }

  int count() {
    return found.size();
  }

  /** One printable line for each, in the order of the file. */
  List<String> lines() {
    return found.stream()
        .sorted(Comparator.comparingInt(Problem::line))
        .map(p -> file + (p.line() == NO_LINE ? "" : ":" + p.line()) + ": " + p.message())
        .map(Names::printable)
        .distinct()
        .toList();
  }

  ConfigException exceptionWithoutPlaces() {
    return new ConfigException(found.stream().map(p -> Names.printable(p.message())).toList());
  }

  ConfigException exception() {
    return new ConfigException(lines());
  }
}

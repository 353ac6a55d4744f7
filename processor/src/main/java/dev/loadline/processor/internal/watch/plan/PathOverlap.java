package dev.loadline.processor.internal.watch.plan;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Finds a path that two topics both match, from an example of each. So it passes over patterns such
 * as {@code trades*} and {@code *fx}, which meet only in a name that neither suggests.
 */
final class PathOverlap {
  private static final int MOST_TRIED = 1024;

  private PathOverlap() {}

  static Optional<Path> of(WatchedFiles one, WatchedFiles other) {
    return candidates(one.example(), other.example()).stream()
        .filter(path -> one.matches(path) && other.matches(path))
        .findFirst();
  }

  /** The two, and the paths that take each name from either. */
  private static List<Path> candidates(Path first, Path second) {
    List<Path> paths = new ArrayList<>(List.of(first, second));
    int depth =
        first.getNameCount() == second.getNameCount()
                && Objects.equals(first.getRoot(), second.getRoot())
            ? first.getNameCount()
            : 0;
    for (int level = 0; level < depth - 1 && paths.size() < MOST_TRIED; level++) {
      if (!first.getName(level).equals(second.getName(level))) {
        for (Path path : List.copyOf(paths)) {
          Path swapped = path.getName(level).equals(first.getName(level)) ? second : first;
          paths.add(ancestor(swapped, depth - level - 1).resolve(path.subpath(level + 1, depth)));
        }
      }
    }
    return paths;
  }

  private static Path ancestor(Path path, int steps) {
    return path.resolve("../".repeat(steps)).normalize();
  }
}

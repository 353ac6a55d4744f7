package dev.loadline.connectors.internal.files;

import dev.loadline.store.internal.value.Names;
import java.util.List;
import java.util.stream.Stream;

/** The patterns of all that a topic requires. */
public record Requirements(
    List<PathPattern> markers, List<PathPattern> files, List<PathPattern> manifests) {

  public static final Requirements NONE = new Requirements(List.of(), List.of(), List.of());

  public Requirements {
    for (PathPattern manifest : manifests) {
      if (manifest.hasWildcards()) {
        throw new IllegalArgumentException(
            "The manifest %s has a wildcard. Name one file for each scope."
                .formatted(Names.quote(manifest.toString())));
      }
    }
  }

  public Requirements and(Requirements other) {
    return new Requirements(
        joined(markers, other.markers),
        joined(files, other.files),
        joined(manifests, other.manifests));
  }

  /** The patterns of the files that are no data. */
  List<PathPattern> signals() {
    return joined(markers, manifests);
  }

  List<PathPattern> all() {
    return joined(signals(), files);
  }

  private static List<PathPattern> joined(List<PathPattern> first, List<PathPattern> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}

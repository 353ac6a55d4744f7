package dev.loadline.connectors.internal.files;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.Scope;
import dev.loadline.store.internal.value.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads what paths say of the placeholders. Paths are lists of names below the fixed prefix. */
final class PathValues {

  private final ScopedPattern scoped;

  PathValues(ScopedPattern scoped) {
    this.scoped = scoped;
  }

  /**
   * Each placeholder's value, if the file fits the pattern and lies in the scope. A file that may
   * lie in it, but whose values are unclear, is an error.
   */
  Optional<Map<String, Object>> ofFile(List<String> path, String fileName) {
    List<Map<String, List<String>>> splits =
        scoped.splits(String.join("/", path), scoped.pattern().names().size());
    if (splits.stream().noneMatch(this::mayBeInScope)) {
      return Optional.empty();
    }
    Map<String, Object> values = read(splits.getFirst());
    for (String name : splits.getFirst().keySet()) {
      String text = text(splits.getFirst(), name);
      String other = text(splits.getLast(), name);
      if (!text.equals(other)) {
        throw FileErrors.of(
            ErrorCode.SOURCE_FAILED,
            fileName,
            "could have %s or %s as its %s. Give that in the scope, or make the path more exact."
                .formatted(text, other, name));
      }
      if (!values.containsKey(name)) {
        throw FileErrors.of(
            ErrorCode.SOURCE_FAILED,
            fileName,
            "has %s as its %s, which is no valid %s. Rename it, or move it away."
                .formatted(text, name, scoped.typeOf(name)));
      }
    }
    return Optional.of(values);
  }

  /** The same for a watch, whose commands name each value in their scope. */
  Optional<Map<String, Object>> ofWatchedFile(List<String> path, String fileName) {
    Optional<Map<String, Object>> values = ofFile(path, fileName);
    if (values.filter(own -> own.containsValue(null)).isPresent()) {
      throw FileErrors.of(
          ErrorCode.SOURCE_FAILED,
          fileName,
          "is in a folder of rows without a value, which no watch's scope can name. Load it with a command, and move it away.");
    }
    return values;
  }

  /** The values that the leading folders clearly give, as far as they fit the pattern. */
  Map<String, Object> ofFolders(List<String> folders) {
    for (int depth = Math.min(folders.size(), scoped.pattern().fixedDepth()); depth > 0; depth--) {
      var splits = scoped.splits(String.join("/", folders.subList(0, depth)), depth);
      if (splits.size() == 1) {
        return read(splits.getFirst());
      }
    }
    return Map.of();
  }

  /** A placeholder whose value the scope leaves out, if there is one. */
  static Optional<String> outside(Scope scope, Map<String, Object> values) {
    return values.entrySet().stream()
        .filter(
            e ->
                scope
                    .selection(e.getKey())
                    .filter(s -> e.getValue() == null || !s.contains(e.getValue()))
                    .isPresent())
        .map(Map.Entry::getKey)
        .findFirst();
  }

  private boolean mayBeInScope(Map<String, List<String>> split) {
    Map<String, Object> values = read(split);
    // Text that is no value is in no list, but it may have been meant for a range.
    return outside(scoped.scope(), values).isEmpty()
        && split.keySet().stream()
            .filter(name -> !values.containsKey(name))
            .noneMatch(name -> scoped.scope().selections().get(name) instanceof Scope.AnyOf);
  }

  /** Leaves out the placeholders whose texts spell no value. Hive's name for none gives a null. */
  private Map<String, Object> read(Map<String, List<String>> split) {
    Map<String, Object> values = new LinkedHashMap<>();
    split.forEach(
        (name, texts) -> {
          Placeholder placeholder = scoped.placeholder(name);
          if (placeholder.isNull(texts)) {
            values.put(name, null);
          } else {
            placeholder
                .read(texts, scoped.typeOf(name))
                .ifPresent(value -> values.put(name, value));
          }
        });
    return values;
  }

  private static String text(Map<String, List<String>> split, String name) {
    return Names.quote(String.join("/", split.getOrDefault(name, List.of())));
  }
}

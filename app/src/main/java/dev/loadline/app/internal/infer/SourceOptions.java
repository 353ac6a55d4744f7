package dev.loadline.app.internal.infer;

import dev.loadline.app.internal.config.FileSources;
import dev.loadline.connectors.internal.files.FileSource;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Options of a source, by their keys in a dataset file.
 *
 * @param values each is a text, a number, a truth or a list of texts
 */
public record SourceOptions(Map<String, Object> values) {

  public static final SourceOptions NONE = new SourceOptions(Map.of());

  public SourceOptions with(String key, Object value) {
    Map<String, Object> more = new LinkedHashMap<>(values);
    more.put(key, value);
    return new SourceOptions(more);
  }

  boolean has(String key) {
    return values.containsKey(key);
  }

  /** Those that a source of this kind knows. */
  SourceOptions of(SourceKind kind) {
    Map<String, Object> known = new LinkedHashMap<>(values);
    known.keySet().removeIf(key -> !kind.takes(key));
    return new SourceOptions(known);
  }

  /** Each as {@code key: value}, after the path's. */
  List<String> yaml(String path) {
    List<String> lines = new ArrayList<>(List.of("path: " + Yaml.value(path)));
    values.forEach(
        (key, value) ->
            lines.add(
                key
                    + ": "
                    + switch (value) {
                      case String text -> Yaml.value(text);
                      case List<?> texts -> Yaml.list(texts.stream().map(String::valueOf).toList());
                      default -> value;
                    }));
    return lines;
  }

  /** It is made as a dataset file's is, and so reads as the written file will. */
  FileSource source(SourceKind kind, Path folder, String path) {
    return (FileSource)
        FileSources.parse(kind.key() + ":\n  " + String.join("\n  ", yaml(path)), folder);
  }
}

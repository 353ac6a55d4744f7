package dev.loadline.app.internal.infer;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Writes text so that a dataset file gives it back as it was. */
final class Yaml {

  /** What other YAML tools take for something else than text. */
  private static final Set<String> RESERVED =
      Set.of("null", "true", "false", "yes", "no", "on", "off");

  private Yaml() {}

  static String key(String text) {
    if (text.matches("[\\p{L}_][\\p{L}\\p{N}_.-]*")
        && !RESERVED.contains(text.toLowerCase(Locale.ROOT))) {
      return text;
    }
    return '"' + visible(text.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
  }

  /** Unlike a key, a value is searched for variables. */
  static String value(String text) {
    return key(text.replace("${", "$${"));
  }

  static String list(List<String> values) {
    return values.stream().map(Yaml::value).collect(Collectors.joining(", ", "[", "]"));
  }

  static String comment(String text) {
    return "# " + visible(text);
  }

  private static String visible(String text) {
    return text.codePoints().mapToObj(Yaml::visible).collect(Collectors.joining());
  }

  private static String visible(int codePoint) {
    return switch (Character.getType(codePoint)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR,
          Character.SURROGATE,
          Character.UNASSIGNED ->
          (Character.isBmpCodePoint(codePoint) ? "\\u%04x" : "\\U%08x").formatted(codePoint);
      default -> Character.toString(codePoint);
    };
  }
}

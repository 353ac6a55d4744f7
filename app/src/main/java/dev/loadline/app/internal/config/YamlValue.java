package dev.loadline.app.internal.config;

import java.util.List;
import java.util.Map;

/** A YAML value with its aliases and merges resolved. Scalars are the text that was typed. */
sealed interface YamlValue {

  /** A value, and the line of the key or the list item that introduces it. */
  record Placed(int line, YamlValue value) {}

  /** What follows a key when nothing does. */
  record Nothing() implements YamlValue {}

  record Scalar(String text) implements YamlValue {}

  record Sequence(List<Placed> items) implements YamlValue {}

  record Mapping(Map<String, Placed> entries) implements YamlValue {}
}

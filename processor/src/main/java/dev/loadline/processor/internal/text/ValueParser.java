package dev.loadline.processor.internal.text;

import dev.loadline.store.internal.value.CellWriter;

/** Reads the values of one type. */
@FunctionalInterface
interface ValueParser {

  /** The text is not empty and has no spaces around it. {@code to} is exclusive. */
  void parse(char[] chars, int from, int to, CellWriter out);
}

package dev.loadline.processor.internal.text;

import dev.loadline.store.internal.value.CellWriter;

/** Reads the values of one type. Text is not empty and has no spaces around it. */
interface ValueParser {

  /** {@code to} is exclusive. */
  void parse(char[] chars, int from, int to, CellWriter out);

  /** Takes note of what a cell shows of its column's spelling. Never throws. */
  default void learn(char[] chars, int from, int to) {}
}

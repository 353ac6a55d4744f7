package dev.loadline.store.internal.text;

import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.bytes.BigEndian;
import dev.loadline.store.internal.value.CellWriter;
import org.jspecify.annotations.Nullable;

/** Reads the values of one type. Text is not empty and has no spaces around it. */
interface ValueParser {

  /** {@code to} is exclusive. */
  void parse(char[] chars, int from, int to, CellWriter out);

  /** A copy for another thread, which knows the column's spelling as it is now, and learns none. */
  ValueParser frozen();

  /**
   * Writes the value if the text has its commonest spelling, exactly as {@link #parse} would.
   * Writes nothing, and says so, for any other text, which may be empty or have spaces.
   */
  default boolean parseCommon(byte[] utf8, int from, int to, Vector out) {
    return false;
  }

  /** As {@link CellParser#parseCommon}. An empty cell is null. */
  default int parseCommon(byte[] utf8, long[] spans, int from, int to, Vector out) {
    long head = 0;
    long tail = 0;
    int length = 0;
    for (int index = from; index < to; index++) {
      int start = Vector.start(spans[index]);
      int end = Vector.end(spans[index]);
      long nextHead = BigEndian.leading(utf8, start, end);
      long nextTail = BigEndian.leading(utf8, start + Long.BYTES, end);
      if (start == end) {
        out.addNull();
      } else if (nextHead == head
          && nextTail == tail
          && end - start == length
          && length <= 2 * Long.BYTES) {
        // Often a whole file has one date.
        out.addFrom(out, out.size() - 1);
      } else if (!parseCommon(utf8, start, end, out)) {
        return index;
      }
      head = nextHead;
      tail = nextTail;
      length = end - start;
    }
    return to;
  }

  /** Whether its column's spelling is known. */
  default boolean isSettled() {
    return true;
  }

  /** That spelling, if its type has two. */
  default @Nullable Spelling spelling() {
    return null;
  }

  /** Takes note of what a cell shows of its column's spelling. Never throws. */
  default void learn(char[] chars, int from, int to) {}
}

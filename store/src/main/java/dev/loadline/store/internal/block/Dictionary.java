package dev.loadline.store.internal.block;

import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.bytes.BigEndian;
import dev.loadline.store.internal.codec.KeyHash;
import java.util.Arrays;

/** Finds the different texts of one column after another, in the order in which they first come. */
final class Dictionary {

  private static final int TRIAL_ROWS = 1024;
  private static final int MOST_DIFFERENT_IN_TRIAL = 850;

  /** Keeps texts that were made to collide from taking quadratic time. */
  private static final int MOST_PROBES = 64;

  private static final int TWO_WORDS = 2 * Long.BYTES;

  /** Each holds a code and 1, or else 0. */
  private char[] slots = {};

  // By code: a text, and its first two words.
  private long[] spans = {};
  private long[] heads = {};
  private long[] tails = {};
  private int size;

  /** Fills in each row's code, and says whether enough texts repeat for that to pay. */
  boolean encode(Vector texts, long[] codes) {
    int rows = texts.size();
    if (spans.length < rows) {
      slots = new char[4 * Integer.highestOneBit(rows)];
      spans = new long[rows];
      heads = new long[rows];
      tails = new long[rows];
    } else {
      Arrays.fill(slots, (char) 0);
    }
    size = 0;
    int trial = Math.min(rows, TRIAL_ROWS);
    return encode(texts, 0, trial, codes)
        && (rows == trial || size <= MOST_DIFFERENT_IN_TRIAL)
        && encode(texts, trial, rows, codes)
        && size <= rows - rows / 4;
  }

  /** The first {@link #size} are the different texts. */
  long[] spans() {
    return spans;
  }

  int size() {
    return size;
  }

  private boolean encode(Vector texts, int fromRow, int toRow, long[] codes) {
    byte[] bytes = texts.bytes();
    long[] values = texts.values();
    char[] table = slots;
    for (int row = fromRow; row < toRow; row++) {
      int from = Vector.start(values[row]);
      int to = Vector.end(values[row]);
      long head = BigEndian.leading(bytes, from, to);
      long tail = BigEndian.leading(bytes, from + Long.BYTES, to);
      int slot = to - from <= TWO_WORDS ? KeyHash.of(head, tail) : KeyHash.of(bytes, from, to);
      int code;
      for (int probes = 0; ; probes++, slot++) {
        code = table[slot & (table.length - 1)] - 1;
        if (code < 0) {
          code = size++;
          table[slot & (table.length - 1)] = (char) size;
          spans[code] = values[row];
          heads[code] = head;
          tails[code] = tail;
          break;
        }
        if (heads[code] == head && tails[code] == tail && endsAlike(bytes, spans[code], from, to)) {
          break;
        }
        if (probes == MOST_PROBES) {
          return false;
        }
      }
      codes[row] = code;
    }
    return true;
  }

  /** For two texts whose first two words are the same. */
  private static boolean endsAlike(byte[] bytes, long span, int from, int to) {
    return Vector.end(span) - Vector.start(span) == to - from
        && (to - from <= TWO_WORDS
            || Arrays.equals(bytes, Vector.start(span), Vector.end(span), bytes, from, to));
  }
}

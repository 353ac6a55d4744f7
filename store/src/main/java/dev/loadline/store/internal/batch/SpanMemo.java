package dev.loadline.store.internal.batch;

import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what a function gave for the spans of one vector's text, if its rows share them as
 * those of a dictionary do. The function then runs about once for each different text.
 */
public final class SpanMemo {
  private static final int FEWEST_ROWS = 64;
  private static final int MOST_BITS = 12;
  private static final long NO_SPAN = -1;

  private final LongUnaryOperator function;

  /** Spans, each followed by its result. Null if they are not worth remembering. */
  private final long @Nullable [] known;

  /** The function takes a span. It will be asked about so many of the rows. */
  public SpanMemo(Vector texts, int rows, LongUnaryOperator function) {
    this.function = function;
    int bytes = texts.bytes().length;
    long sample = rows < FEWEST_ROWS ? 0 : texts.values()[texts.size() / 2];
    if (rows < FEWEST_ROWS
        || bytes > (long) rows * Math.max(1, Vector.end(sample) - Vector.start(sample)) / 2) {
      known = null;
    } else {
      known =
          new long[2 << Math.min(MOST_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(bytes))];
      Arrays.fill(known, NO_SPAN);
    }
  }

  public long of(long span) {
    long[] table = known;
    if (table == null) {
      return function.applyAsLong(span);
    }
    int start = Vector.start(span);
    int at = ((start ^ (start >>> MOST_BITS)) << 1) & (table.length - 2);
    if (table[at] != span) {
      table[at + 1] = function.applyAsLong(span);
      table[at] = span;
    }
    return table[at + 1];
  }
}

package dev.loadline.store.internal.aggregate;

import dev.loadline.store.internal.batch.SpanMemo;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.bytes.BigEndian;
import dev.loadline.store.internal.bytes.ByteSink;
import dev.loadline.store.internal.codec.Cells;
import java.util.Arrays;

/**
 * Turns each text or array into one long, the same for equal ones. A short one is its own code, and
 * a longer one is kept and numbered.
 *
 * <pre>
 * up to 7 bytes: [the bytes, padded with zeros][length:1]
 * more:          [number:7][0x08]
 * </pre>
 */
final class TextCodes {
  /** What no text has as its code. */
  static final long ABSENT = 0xFF;

  private static final int SHORT = Long.BYTES - 1;

  private static final int SPARSE_SLOTS = 1 << 15;

  private final ByteSink bytes = new ByteSink(0);
  private int[] starts = new int[2];
  private int size;

  /** Each has a text's hash in its high half and 1 + its number in the low one, or is 0. */
  private long[] slots = new long[4];

  /**
   * The rows' codes. Without {@code adding} it changes nothing, and a new text is {@link #ABSENT}.
   */
  long[] codesOf(Vector texts, int rows, boolean adding) {
    long[] spans = texts.values();
    byte[] source = texts.bytes();
    long[] codes = new long[rows];
    SpanMemo memo = new SpanMemo(texts, rows, span -> codeOf(source, span, adding));
    boolean[] nulls = texts.nulls();
    for (int row = 0; row < rows; row++) {
      codes[row] = nulls != null && nulls[row] ? 0 : memo.of(spans[row]);
    }
    return codes;
  }

  /** Appends the text that has this code. */
  void write(long code, Vector out) {
    if ((code & 0xFF) > SHORT) {
      int number = (int) (code >>> Byte.SIZE);
      out.text(bytes.array(), starts[number], starts[number + 1]);
    } else {
      byte[] text = new byte[Long.BYTES];
      BigEndian.putLong(text, 0, code);
      out.text(text, 0, (int) code & 0xFF);
    }
  }

  long heapBytes() {
    return bytes.array().length + 4L * starts.length + 8L * slots.length;
  }

  private long codeOf(byte[] source, long span, boolean adding) {
    int from = Vector.start(span);
    int length = Vector.end(span) - from;
    if (length > SHORT) {
      return numbered(source, from, from + length, adding);
    }
    if (from + Long.BYTES <= source.length) {
      return (BigEndian.longAt(source, from) & ~(-1L >>> (Byte.SIZE * length))) | length;
    }
    return Cells.shiftIn(0, source, from, from + length) << (Byte.SIZE * (Long.BYTES - length))
        | length;
  }

  private long numbered(byte[] source, int from, int to, boolean adding) {
    int hash = (int) (WordHash.of(WordHash.SECRET, source, from, to) >>> Integer.SIZE);
    int slot = hash & (slots.length - 1);
    for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
      int number = (int) slots[slot] - 1;
      if ((int) (slots[slot] >>> Integer.SIZE) == hash && isText(number, source, from, to)) {
        return (long) number << Byte.SIZE | Long.BYTES;
      }
    }
    if (!adding) {
      return ABSENT;
    }
    bytes.put(source, from, to);
    if (++size == starts.length) {
      starts = Arrays.copyOf(starts, 2 * size);
    }
    starts[size] = bytes.size();
    slots[slot] = (long) hash << Integer.SIZE | size;
    if ((slots.length < SPARSE_SLOTS ? 4 : 2) * size > slots.length) {
      grow();
    }
    return (size - 1L) << Byte.SIZE | Long.BYTES;
  }

  /** Both have at least eight bytes. */
  private boolean isText(int number, byte[] source, int from, int to) {
    byte[] known = bytes.array();
    int start = starts[number];
    int end = starts[number + 1];
    if (end - start != to - from || to - from > 2 * Long.BYTES) {
      return Arrays.equals(known, start, end, source, from, to);
    }
    return BigEndian.longAt(known, start) == BigEndian.longAt(source, from)
        && BigEndian.longAt(known, end - Long.BYTES) == BigEndian.longAt(source, to - Long.BYTES);
  }

  private void grow() {
    long[] old = slots;
    slots = new long[2 * old.length];
    for (long known : old) {
      int slot = (int) (known >>> Integer.SIZE) & (slots.length - 1);
      while (known != 0 && slots[slot] != 0) {
        slot = (slot + 1) & (slots.length - 1);
      }
      slots[slot] |= known;
    }
  }
}

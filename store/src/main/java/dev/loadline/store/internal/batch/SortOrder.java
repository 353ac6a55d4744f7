package dev.loadline.store.internal.batch;

import dev.loadline.store.internal.bytes.BigEndian;
import dev.loadline.store.internal.value.Values;
import java.util.Arrays;

/**
 * The order of a vector's values, which is that of their key cells. None of them may be null. For
 * sorting, a value is a series of words that compare as unsigned numbers.
 *
 * <pre>
 * a word of text: [7 bytes, padded with zeros][how many bytes were left, or 8 for more than 7]
 * </pre>
 */
public final class SortOrder {

  /** How many bytes of text a word holds. */
  public static final int WORD_TEXT = 7;

  private SortOrder() {}

  /**
   * One of a value's words.
   *
   * @param depth for text, how many bytes to pass over; otherwise 0 or, if there are extras, 1
   */
  public static long word(Vector vector, int row, int depth) {
    long value = vector.values()[row];
    return switch (vector.form()) {
      case INTEGER -> value ^ Long.MIN_VALUE;
      case REAL -> realWord(value);
      case TIME -> depth == 0 ? value ^ Long.MIN_VALUE : vector.extras()[row];
      case WIDE -> depth == 0 ? vector.extras()[row] ^ Long.MIN_VALUE : value;
      case TEXT -> textWord(vector.bytes(), Vector.start(value) + depth, Vector.end(value));
      case ARRAY -> 0;
    };
  }

  /** 1 or 0, without a branch, which the processor would guess wrong half of the time. */
  public static int isLess(long left, long right) {
    long difference = left - right;
    return (int) ((difference ^ ((left ^ right) & (difference ^ left))) >>> (Long.SIZE - 1));
  }

  /** Compares rows of two vectors of one form. */
  public static int compare(Vector left, int leftRow, Vector right, int rightRow) {
    if (left.form() == VectorForm.ARRAY) {
      return Values.compare(left.get(leftRow), right.get(rightRow));
    }
    if (left.form() == VectorForm.TEXT) {
      long one = left.values()[leftRow];
      long other = right.values()[rightRow];
      return Arrays.compareUnsigned(
          left.bytes(),
          Vector.start(one),
          Vector.end(one),
          right.bytes(),
          Vector.start(other),
          Vector.end(other));
    }
    int first = Long.compareUnsigned(word(left, leftRow, 0), word(right, rightRow, 0));
    return first != 0 || !left.form().hasExtra()
        ? first
        : Long.compareUnsigned(word(left, leftRow, 1), word(right, rightRow, 1));
  }

  /** Compares rows of two batches by their columns from {@code from} up to {@code to}. */
  public static int compare(Batch left, int leftRow, Batch right, int rightRow, int from, int to) {
    int order = 0;
    for (int id = from; id < to && order == 0; id++) {
      order = compare(left.column(id), leftRow, right.column(id), rightRow);
    }
    return order;
  }

  /** The word of a double, given as its bits. */
  public static long realWord(long value) {
    // Adding zero turns -0.0 into 0.0, and all NaNs get the same bits.
    long bits = Double.doubleToLongBits(Double.longBitsToDouble(value) + 0.0);
    return bits ^ (bits >> 63 | Long.MIN_VALUE);
  }

  /** The first word of a text. */
  public static long textWord(byte[] bytes, int from, int to) {
    return (BigEndian.leading(bytes, from, to) & ~0xFFL) | Math.min(to - from, WORD_TEXT + 1);
  }
}

package dev.loadline.store.internal.batch;

import dev.loadline.store.internal.bytes.BigEndian;
import dev.loadline.store.internal.codec.Cells;
import java.util.Arrays;

/** Whether cells of two vectors of one form would be stored alike. So 0.0 is not -0.0. */
public final class SameCells {

  private SameCells() {}

  public static boolean at(Vector left, int leftRow, Vector right, int rightRow) {
    long one = left.values()[leftRow];
    long other = right.values()[rightRow];
    if (left.isNull(leftRow) != right.isNull(rightRow)) {
      return false;
    }
    if (left.form().hasBytes()) {
      return sameBytes(left.bytes(), one, right.bytes(), other);
    }
    return one == other
        && (!left.form().hasExtra() || left.extras()[leftRow] == right.extras()[rightRow]);
  }

  /** How many cells from these rows on are the same, up to {@code most}. */
  public static int from(Vector left, int leftRow, Vector right, int rightRow, int most) {
    VectorForm form = left.form();
    if (!form.hasBytes() && !form.hasExtra() && left.nulls() == null && right.nulls() == null) {
      int mismatch =
          Arrays.mismatch(
              left.values(), leftRow, leftRow + most, right.values(), rightRow, rightRow + most);
      return mismatch < 0 ? most : mismatch;
    }
    int same = 0;
    while (same < most && at(left, leftRow + same, right, rightRow + same)) {
      same++;
    }
    return same;
  }

  /** Whether two spans have the same bytes. */
  public static boolean sameBytes(byte[] left, long one, byte[] right, long other) {
    int from = Vector.start(one);
    int length = Vector.end(one) - from;
    int otherFrom = Vector.start(other);
    if (length != Vector.end(other) - otherFrom) {
      return false;
    }
    if (length >= Long.BYTES && length <= 2 * Long.BYTES) {
      int last = length - Long.BYTES;
      return BigEndian.longAt(left, from) == BigEndian.longAt(right, otherFrom)
          && BigEndian.longAt(left, from + last) == BigEndian.longAt(right, otherFrom + last);
    }
    return length < Long.BYTES
        ? Cells.shiftIn(0, left, from, from + length)
            == Cells.shiftIn(0, right, otherFrom, otherFrom + length)
        : Arrays.equals(left, from, from + length, right, otherFrom, otherFrom + length);
  }
}

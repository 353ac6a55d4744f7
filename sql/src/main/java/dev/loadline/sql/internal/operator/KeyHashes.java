package dev.loadline.sql.internal.operator;

import dev.loadline.store.internal.aggregate.WordHash;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.SameCells;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.batch.VectorForm;
import java.util.Arrays;

/**
 * Hashes and compares the keys of a join, a column at a time. Keys are equal if they are not
 * distinct: null is null, NaN is NaN, and 0.0 is -0.0.
 */
final class KeyHashes {

  private KeyHashes() {}

  static Vector[] columns(Batch rows, int[] keys) {
    Vector[] columns = new Vector[keys.length];
    Arrays.setAll(columns, i -> rows.column(keys[i]));
    return columns;
  }

  /** For the rows from one up to another. The high bits are the best. */
  static long[] of(Vector[] keys, int from, int to) {
    long[] hashes = new long[to - from];
    for (Vector key : keys) {
      long[] values = key.values();
      if (key.form() == VectorForm.INTEGER && key.nulls() == null) {
        for (int i = 0; i < hashes.length; i++) {
          hashes[i] = mix(hashes[i], values[from + i]);
        }
      } else if (key.form().hasBytes() && key.nulls() == null) {
        byte[] bytes = key.bytes();
        for (int i = 0; i < hashes.length; i++) {
          hashes[i] =
              mix(hashes[i], bytes, Vector.start(values[from + i]), Vector.end(values[from + i]));
        }
      } else {
        for (int i = 0; i < hashes.length; i++) {
          hashes[i] = key.isNull(from + i) ? mix(hashes[i], -1) : mix(hashes[i], key, from + i);
        }
      }
    }
    return hashes;
  }

  private static long mix(long hash, Vector key, int row) {
    long value = key.values()[row];
    return switch (key.form()) {
      case INTEGER -> mix(hash, value);
      case REAL -> mix(hash, Double.doubleToLongBits(key.realAt(row) + 0.0));
      case TIME, WIDE -> mix(mix(hash, value), key.extras()[row]);
      case TEXT, ARRAY -> mix(hash, key.bytes(), Vector.start(value), Vector.end(value));
    };
  }

  private static long mix(long hash, byte[] bytes, int from, int to) {
    return WordHash.of(hash ^ WordHash.SECRET, bytes, from, to);
  }

  private static long mix(long hash, long word) {
    return WordHash.mix(hash ^ WordHash.SECRET, word);
  }

  /** Keeps those of the first pairs whose cells are equal, in order, and counts them. */
  static int keepEqual(Vector left, int[] leftRows, Vector right, int[] rightRows, int count) {
    int kept = 0;
    if (left.form() == VectorForm.INTEGER && left.nulls() == null && right.nulls() == null) {
      long[] one = left.values();
      long[] other = right.values();
      for (int i = 0; i < count; i++) {
        int leftRow = leftRows[i];
        int rightRow = rightRows[i];
        leftRows[kept] = leftRow;
        rightRows[kept] = rightRow;
        kept += one[leftRow] == other[rightRow] ? 1 : 0;
      }
      return kept;
    }
    boolean isText = left.form().hasBytes() && left.nulls() == null && right.nulls() == null;
    for (int i = 0; i < count; i++) {
      int leftRow = leftRows[i];
      int rightRow = rightRows[i];
      leftRows[kept] = leftRow;
      rightRows[kept] = rightRow;
      boolean same =
          isText
              ? SameCells.sameBytes(
                  left.bytes(), left.values()[leftRow], right.bytes(), right.values()[rightRow])
              : equal(left, leftRow, right, rightRow);
      kept += same ? 1 : 0;
    }
    return kept;
  }

  static boolean equal(Vector[] left, int leftRow, Vector[] right, int rightRow) {
    for (int i = 0; i < left.length; i++) {
      if (!equal(left[i], leftRow, right[i], rightRow)) {
        return false;
      }
    }
    return true;
  }

  private static boolean equal(Vector left, int leftRow, Vector right, int rightRow) {
    if (left.isNull(leftRow) || right.isNull(rightRow)) {
      return left.isNull(leftRow) == right.isNull(rightRow);
    }
    return left.form() == VectorForm.REAL
        ? Double.compare(left.realAt(leftRow) + 0.0, right.realAt(rightRow) + 0.0) == 0
        : SameCells.at(left, leftRow, right, rightRow);
  }
}

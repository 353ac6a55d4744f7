package dev.loadline.store.internal.aggregate;

import static java.util.Objects.requireNonNull;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.batch.VectorForm;
import dev.loadline.store.internal.type.BadValueException;
import dev.loadline.store.internal.value.SortableDecimal;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * Sums of integers, or of decimals at one scale. Each is a long, and a rest for what does not fit
 * that. A decimal of over 38 digits comes and goes as a {@link SortableDecimal}.
 */
public final class DecimalSums implements GroupSums {
  private static final int REST_BYTES = 160;

  private final int scale;
  private final Map<Integer, BigDecimal> rests = new HashMap<>();
  private long[] unscaled = {};

  public DecimalSums(int scale) {
    this.scale = scale;
  }

  @Override
  public void grow(int groups) {
    if (groups > unscaled.length) {
      unscaled = Arrays.copyOf(unscaled, GroupCounts.capacity(unscaled.length, groups));
    }
  }

  @Override
  public void add(int[] groups, Vector values, int rows, int sign) {
    boolean isPlain = values.form() == VectorForm.INTEGER && values.nulls() == null && sign > 0;
    for (int row = 0; row < rows; row++) {
      row = isPlain ? addWhileTheyFit(groups, values.values(), row, rows) : row;
      if (row < rows && !values.isNull(row)) {
        add(groups[row], values, row, sign);
      }
    }
  }

  /** Gives the first row that it has not added. */
  private int addWhileTheyFit(int[] groups, long[] values, int from, int to) {
    long[] sums = unscaled;
    int row = from;
    if (sums.length == 1) {
      long sum = sums[0];
      for (; row < to && !overflows(sum, values[row]); row++) {
        sum += values[row];
      }
      sums[0] = sum;
      return row;
    }
    for (; row < to && !overflows(sums[groups[row]], values[row]); row++) {
      sums[groups[row]] += values[row];
    }
    return row;
  }

  private void add(int group, Vector values, int row, int sign) {
    long value = values.values()[row];
    if (values.form() == VectorForm.TEXT || !values.fitsLong(row) || value == Long.MIN_VALUE) {
      BigDecimal number = decimalAt(values, row, scale);
      rests.merge(group, sign > 0 ? number : number.negate(), BigDecimal::add);
    } else if (overflows(unscaled[group], sign * value)) {
      rests.put(group, exact(group));
      unscaled[group] = sign * value;
    } else {
      unscaled[group] += sign * value;
    }
  }

  /** An exact number that is not null. */
  static BigDecimal decimalAt(Vector values, int row, int scale) {
    if (values.form() == VectorForm.TEXT) {
      return SortableDecimal.parse((String) requireNonNull(values.get(row)), scale);
    }
    return values.fitsLong(row)
        ? BigDecimal.valueOf(values.values()[row], scale)
        : (BigDecimal) requireNonNull(values.get(row));
  }

  private static boolean overflows(long sum, long value) {
    return (((sum + value) ^ sum) & ((sum + value) ^ value)) < 0;
  }

  @Override
  public void clear(int group) {
    unscaled[group] = 0;
    rests.remove(group);
  }

  @Override
  public double rounded(int group) {
    return scale == 0 && rests.isEmpty() ? (double) unscaled[group] : exact(group).doubleValue();
  }

  @Override
  public BigDecimal exact(int group) {
    BigDecimal sum = BigDecimal.valueOf(unscaled[group], scale);
    BigDecimal rest = rests.get(group);
    return rest == null ? sum : sum.add(rest);
  }

  @Override
  public void write(int group, Vector out) {
    boolean takesAnyLong =
        out.form() == VectorForm.WIDE || out.type().kind() == ColumnType.Kind.LONG;
    if (takesAnyLong
        && out.type().scale() == scale
        && (rests.isEmpty() || !rests.containsKey(group))) {
      out.integer(unscaled[group]);
    } else {
      write(exact(group), out);
    }
  }

  /** Throws an {@link ArithmeticException} if the vector's type cannot hold the number. */
  static void write(BigDecimal number, Vector out) {
    try {
      out.value(out.form() == VectorForm.TEXT ? SortableDecimal.text(number) : number);
    } catch (BadValueException e) {
      throw new ArithmeticException(number.toPlainString());
    }
  }

  @Override
  public List<Vector> state(int from, int to) {
    return List.of(GroupCounts.longs(unscaled, from, to), SparseTexts.of(rests, from, to));
  }

  @Override
  public void merge(int[] groups, Iterator<Vector> state, int rows) {
    add(groups, state.next(), rows, 1);
    SparseTexts.forEach(
        state.next(),
        (text, row) -> rests.merge(groups[row], new BigDecimal(text), BigDecimal::add));
  }

  @Override
  public long heapBytes() {
    return 96 + 8L * unscaled.length + (long) REST_BYTES * rests.size();
  }
}

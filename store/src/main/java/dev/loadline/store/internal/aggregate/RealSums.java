package dev.loadline.store.internal.aggregate;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Vector;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * Exact sums of doubles. Each is two doubles, of which the second takes up the rounding errors of
 * the first (Knuth's two-sum). That is exact while the sum spans about 106 bits, as everyday ones
 * do. What the second would lose, and all that is not finite, goes to a slower {@link DoubleSum}.
 */
public final class RealSums implements GroupSums {
  private static final int REST_BYTES = 320;

  private final Map<Integer, DoubleSum> rests = new HashMap<>();

  /** Group g has those at 2g and 2g + 1. */
  private double[] pairs = {};

  @Override
  public void grow(int groups) {
    if (2 * groups > pairs.length) {
      pairs = Arrays.copyOf(pairs, 2 * GroupCounts.capacity(pairs.length / 2, groups));
    }
  }

  @Override
  public void add(int[] groups, Vector values, int rows, int sign) {
    long[] bits = values.values();
    boolean[] nulls = values.nulls();
    for (int row = 0; row < rows; row++) {
      if (nulls == null || !nulls[row]) {
        add(groups[row], Double.longBitsToDouble(bits[row]), sign);
      }
    }
  }

  /** Adds the value for a sign of 1, and takes it out for -1. */
  public void add(int group, double value, int sign) {
    double signed = sign > 0 ? value : -value;
    double high = pairs[2 * group];
    double low = pairs[2 * group + 1];
    double newHigh = high + signed;
    double error = errorOf(high, signed, newHigh);
    double newLow = low + error;
    double lost = errorOf(low, error, newLow);
    if (lost != 0 && !keep(group, lost, value, sign)) {
      return;
    }
    pairs[2 * group] = newHigh;
    pairs[2 * group + 1] = newLow;
  }

  /** What rounding took from the sum of two doubles, or NaN if anything was not finite. */
  private static double errorOf(double one, double other, double sum) {
    double taken = sum - one;
    return (one - (sum - taken)) + (other - taken);
  }

  /** False if the rest has had to take the whole value. */
  private boolean keep(int group, double lost, double value, int sign) {
    boolean isFinite = Double.isFinite(lost);
    restOf(group).add(isFinite ? lost : value, isFinite ? 1 : sign);
    return isFinite;
  }

  private DoubleSum restOf(int group) {
    return rests.computeIfAbsent(group, absent -> new DoubleSum());
  }

  @Override
  public void clear(int group) {
    pairs[2 * group] = 0;
    pairs[2 * group + 1] = 0;
    rests.remove(group);
  }

  @Override
  public double rounded(int group) {
    double sum = pairs[2 * group] + pairs[2 * group + 1];
    return Double.isFinite(sum) && !hasRest(group) ? sum : whole(group).rounded();
  }

  /** False if the group has a NaN or an infinity. */
  public boolean isFinite(int group) {
    return !hasRest(group) || whole(group).isFinite();
  }

  @Override
  public BigDecimal exact(int group) {
    return hasRest(group)
        ? whole(group).exact()
        : new BigDecimal(pairs[2 * group]).add(new BigDecimal(pairs[2 * group + 1]));
  }

  private boolean hasRest(int group) {
    return !rests.isEmpty() && rests.containsKey(group);
  }

  private DoubleSum whole(int group) {
    DoubleSum whole = new DoubleSum();
    whole.add(pairs[2 * group], 1);
    whole.add(pairs[2 * group + 1], 1);
    whole.add(rests.getOrDefault(group, new DoubleSum()));
    return whole;
  }

  @Override
  public void write(int group, Vector out) {
    out.real(rounded(group));
  }

  @Override
  public List<Vector> state(int from, int to) {
    Vector highs = new Vector(ColumnType.DOUBLE, to - from);
    Vector lows = new Vector(ColumnType.DOUBLE, to - from);
    for (int group = from; group < to; group++) {
      highs.real(pairs[2 * group]);
      lows.real(pairs[2 * group + 1]);
    }
    return List.of(highs, lows, SparseTexts.of(rests, from, to));
  }

  @Override
  public void merge(int[] groups, Iterator<Vector> state, int rows) {
    add(groups, state.next(), rows, 1);
    add(groups, state.next(), rows, 1);
    SparseTexts.forEach(
        state.next(), (text, row) -> restOf(groups[row]).add(DoubleSum.parse(text)));
  }

  @Override
  public long heapBytes() {
    return 96 + 8L * pairs.length + (long) REST_BYTES * rests.size();
  }
}

package dev.loadline.sql.internal.scalar;

import dev.loadline.sql.internal.plan.StatementException;

/** Where a fraction falls among sorted values, of which there is at least one. */
public final class Percentiles {

  private Percentiles() {}

  /** Between the two nearest values, as PERCENTILE_CONT has it. */
  public static double continuous(double[] ascending, double fraction, boolean descending) {
    int last = ascending.length - 1;
    double place = checked(fraction) * last;
    int below = (int) Math.floor(place);
    int above = (int) Math.ceil(place);
    double first = ascending[descending ? last - below : below];
    double second = ascending[descending ? last - above : above];
    if (first == second) {
      return first;
    }
    double share = place - below;
    return Double.isFinite(second - first)
        ? first + share * (second - first)
        : (1 - share) * first + share * second;
  }

  /** The ascending position of the first value that reaches it, as PERCENTILE_DISC has it. */
  public static int position(int count, double fraction, boolean descending) {
    int position = Math.max(0, (int) Math.ceil(checked(fraction) * count) - 1);
    return descending ? count - 1 - position : position;
  }

  private static double checked(double fraction) {
    if (!(fraction >= 0 && fraction <= 1)) {
      throw new StatementException(
          "A percentile is a fraction from 0 to 1, such as 0.99, not " + fraction + ".");
    }
    return fraction;
  }
}

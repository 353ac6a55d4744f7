package dev.loadline.store.internal.aggregate;

import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.batch.VectorForm;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/** The sum or the mean of one argument. The sum is exact, and is rounded once if at all. */
public final class SumAccumulator extends SummingAccumulator {
  /** What it gives. */
  public enum Result {
    SUM,
    /** The sum, which is 0 and not null for no values. */
    SUM_OR_ZERO,
    MEAN
  }

  private final GroupSums sums;
  private final Result result;
  private final int scale;

  /**
   * @param scale the decimal places of a mean that is no double
   */
  public SumAccumulator(GroupSums sums, Result result, int scale) {
    super(List.of(sums));
    this.sums = sums;
    this.result = result;
    this.scale = scale;
  }

  @Override
  protected void addToSums(int[] groups, Vector[] arguments, int rows, int sign) {
    sums.add(groups, arguments[0], rows, sign);
  }

  @Override
  public void result(int group, Vector out) {
    long count = count(group);
    if (count == 0 && result != Result.SUM_OR_ZERO) {
      out.addNull();
    } else if (result != Result.MEAN) {
      sums.write(group, out);
    } else if (out.form() == VectorForm.REAL) {
      out.real(sums.rounded(group) / count);
    } else {
      DecimalSums.write(
          sums.exact(group).divide(BigDecimal.valueOf(count), scale, RoundingMode.HALF_UP), out);
    }
  }
}

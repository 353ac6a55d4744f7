package dev.loadline.store.internal.aggregate;

import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.batch.VectorForm;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;

/**
 * The variance or the standard deviation of numbers as doubles, from the exact sums of them and of
 * their squares.
 */
public final class VarianceAccumulator extends SummingAccumulator {
  private final RealSums values;
  private final RealSums squares;

  /** What rounding took from the squares. */
  private final RealSums errors;

  private final boolean ofSample;
  private final boolean isDeviation;
  private final int argumentScale;
  private final int resultScale;

  /** The scales are those of decimals, and otherwise 0. */
  public VarianceAccumulator(
      boolean ofSample, boolean isDeviation, int argumentScale, int resultScale) {
    this(
        List.of(new RealSums(), new RealSums(), new RealSums()),
        ofSample,
        isDeviation,
        argumentScale,
        resultScale);
  }

  private VarianceAccumulator(
      List<RealSums> sums,
      boolean ofSample,
      boolean isDeviation,
      int argumentScale,
      int resultScale) {
    super(sums);
    values = sums.get(0);
    squares = sums.get(1);
    errors = sums.get(2);
    this.ofSample = ofSample;
    this.isDeviation = isDeviation;
    this.argumentScale = argumentScale;
    this.resultScale = resultScale;
  }

  /** The double that is nearest to a number of any type, which is not null. */
  public static double realAt(Vector numbers, int row, int scale) {
    if (numbers.form() == VectorForm.REAL) {
      return numbers.realAt(row);
    }
    return numbers.form() == VectorForm.INTEGER && scale == 0
        ? (double) numbers.values()[row]
        : DecimalSums.decimalAt(numbers, row, scale).doubleValue();
  }

  @Override
  protected void addToSums(int[] groups, Vector[] arguments, int rows, int sign) {
    for (int row = 0; row < rows; row++) {
      if (!arguments[0].isNull(row)) {
        double value = realAt(arguments[0], row, argumentScale);
        double square = value * value;
        values.add(groups[row], value, sign);
        squares.add(groups[row], square, sign);
        errors.add(groups[row], Math.fma(value, value, -square), sign);
      }
    }
  }

  @Override
  public void result(int group, Vector out) {
    long freedom = ofSample ? count(group) - 1 : count(group);
    if (freedom < 1) {
      out.addNull();
      return;
    }
    double variance = values.isFinite(group) ? variance(group, freedom) : Double.NaN;
    double spread = isDeviation ? Math.sqrt(variance) : variance;
    if (out.form() == VectorForm.REAL) {
      out.real(spread);
    } else {
      DecimalSums.write(
          BigDecimal.valueOf(spread).setScale(resultScale, RoundingMode.HALF_UP), out);
    }
  }

  private double variance(int group, long freedom) {
    BigDecimal count = BigDecimal.valueOf(count(group));
    double variance =
        squares
            .exact(group)
            .add(errors.exact(group))
            .multiply(count)
            .subtract(values.exact(group).pow(2))
            .divide(count.multiply(BigDecimal.valueOf(freedom)), MathContext.DECIMAL128)
            .doubleValue();
    if (!squares.isFinite(group) || Double.isInfinite(variance)) {
      throw new ArithmeticException();
    }
    // The squares of tiny values are not exact.
    return Math.max(0, variance);
  }
}

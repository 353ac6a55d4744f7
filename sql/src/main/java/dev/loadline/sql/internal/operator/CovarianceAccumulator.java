package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.scalar.Encoding;
import dev.loadline.store.internal.aggregate.RealSums;
import dev.loadline.store.internal.aggregate.SummingAccumulator;
import dev.loadline.store.internal.batch.Vector;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Statistics of the pairs (y, x) without a null, from exact sums of them and of their products. */
final class CovarianceAccumulator extends SummingAccumulator {

  /** The aggregates, by their names in SQL. */
  enum Result {
    CORR,
    COVAR_POP,
    COVAR_SAMP,
    REGR_SLOPE,
    REGR_INTERCEPT
  }

  private static final MathContext DIGITS = MathContext.DECIMAL128;

  // Places among the sums.
  private static final int X = 0;
  private static final int Y = 1;
  private static final int XX = 2;
  private static final int YY = 3;
  private static final int XY = 4;

  private final Result result;
  private final List<Encoding> encodings;
  private final List<RealSums> sums;

  CovarianceAccumulator(Result result, List<Encoding> arguments) {
    this(result, arguments, Stream.generate(RealSums::new).limit(XY + 1).toList());
  }

  private CovarianceAccumulator(Result result, List<Encoding> arguments, List<RealSums> sums) {
    super(sums);
    this.result = result;
    this.sums = sums;
    encodings = arguments;
  }

  @Override
  protected void addToSums(int[] groups, Vector[] arguments, int rows, int sign) {
    for (int row = 0; row < rows; row++) {
      if (!arguments[0].isNull(row) && !arguments[1].isNull(row)) {
        double y = encodings.get(0).real(arguments[0], row);
        double x = encodings.get(1).real(arguments[1], row);
        sums.get(X).add(groups[row], x, sign);
        sums.get(Y).add(groups[row], y, sign);
        addProduct(sums.get(XX), groups[row], x, x, sign);
        addProduct(sums.get(YY), groups[row], y, y, sign);
        addProduct(sums.get(XY), groups[row], x, y, sign);
      }
    }
  }

  private static void addProduct(RealSums sum, int group, double one, double other, int sign) {
    double rounded = one * other;
    sum.add(group, rounded, sign);
    sum.add(group, Math.fma(one, other, -rounded), sign);
  }

  @Override
  public void result(int group, Vector out) {
    if (count(group) < (result == Result.COVAR_SAMP ? 2 : 1)) {
      out.addNull();
    } else if (!sums.get(X).isFinite(group) || !sums.get(Y).isFinite(group)) {
      out.real(Double.NaN);
    } else {
      BigDecimal exact = exact(group);
      if (sums.stream().anyMatch(sum -> !sum.isFinite(group))
          || (exact != null && Double.isInfinite(exact.doubleValue()))) {
        throw new ArithmeticException();
      }
      out.value(exact == null ? null : exact.doubleValue());
    }
  }

  /** Null where it would divide by a variance of zero. */
  private @Nullable BigDecimal exact(int group) {
    BigDecimal count = BigDecimal.valueOf(count(group));
    BigDecimal x = sums.get(X).exact(group);
    BigDecimal y = sums.get(Y).exact(group);
    // Each is the count times the sum of the products of deviations.
    BigDecimal xx = sums.get(XX).exact(group).multiply(count).subtract(x.multiply(x));
    BigDecimal yy = sums.get(YY).exact(group).multiply(count).subtract(y.multiply(y));
    BigDecimal xy = sums.get(XY).exact(group).multiply(count).subtract(x.multiply(y));
    return switch (result) {
      case COVAR_POP -> xy.divide(count.multiply(count), DIGITS);
      case COVAR_SAMP -> xy.divide(count.multiply(count.subtract(BigDecimal.ONE)), DIGITS);
      case CORR ->
          xx.signum() > 0 && yy.signum() > 0
              ? xy.divide(xx.multiply(yy, DIGITS).sqrt(DIGITS), DIGITS)
              : null;
      case REGR_SLOPE -> xx.signum() > 0 ? xy.divide(xx, DIGITS) : null;
      case REGR_INTERCEPT ->
          xx.signum() > 0
              ? y.multiply(xx).subtract(x.multiply(xy)).divide(count.multiply(xx), DIGITS)
              : null;
    };
  }
}

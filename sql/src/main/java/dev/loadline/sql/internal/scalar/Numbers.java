package dev.loadline.sql.internal.scalar;

import dev.loadline.sql.internal.plan.SqlState;
import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.store.internal.value.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Arithmetic. Integers and decimals are exact or fail, and a finite double never turns infinite.
 */
final class Numbers {

  /** More places than any double or decimal has, on either side of the point. */
  private static final int MOST_PLACES = 400;

  private Numbers() {}

  static Optional<Builtin> of(RexCall call) {
    RelDataType type = call.getType();
    return Optional.ofNullable(
        switch (call.getOperator().getName()) {
          case "+" -> binary(type, Math::addExact, BigDecimal::add, Double::sum);
          case "-" ->
              call.operandCount() == 1
                  ? unary(BigDecimal::negate, x -> -x)
                  : binary(type, Math::subtractExact, BigDecimal::subtract, (x, y) -> x - y);
          case "*" -> binary(type, Math::multiplyExact, BigDecimal::multiply, (x, y) -> x * y);
          case "/" ->
              dividing(
                  binary(
                      type,
                      Math::divideExact,
                      (x, y) -> x.divide(y, type.getScale(), RoundingMode.HALF_UP),
                      (x, y) -> x / y));
          case "%", "MOD" ->
              dividing(binary(type, (x, y) -> x % y, BigDecimal::remainder, (x, y) -> x % y));
          case "ABS" -> unary(BigDecimal::abs, Math::abs);
          case "SIGN" -> unary(x -> BigDecimal.valueOf(x.signum()), Math::signum);
          case "FLOOR" -> rounding(RoundingMode.FLOOR);
          case "CEIL" -> rounding(RoundingMode.CEILING);
          case "ROUND" -> rounding(RoundingMode.HALF_UP);
          case "TRUNCATE" -> rounding(RoundingMode.DOWN);
          case "SQRT" -> real(StrictMath::sqrt);
          case "EXP" -> real(StrictMath::exp);
          case "LN" -> real(StrictMath::log);
          case "LOG10" -> real(StrictMath::log10);
          case "LOG" ->
              call.operandCount() == 1
                  ? real(StrictMath::log10)
                  : x -> finite(logarithm(x.real(0), x.real(1)), x);
          case "LOG2" -> real(x -> logarithm(2, x));
          case "CBRT" -> real(StrictMath::cbrt);
          case "PI" -> x -> Math.PI;
          case "DIV" -> dividing(x -> Math.divideExact(x.whole(0), x.whole(1)));
          case "&" -> x -> x.whole(0) & x.whole(1);
          case "ISNAN" -> x -> Double.isNaN(x.real(0));
          case "WIDTH_BUCKET" -> Numbers::bucket;
          case "$REAL" -> x -> finite(single(x.real(0)), x);
          case "$TRY_REAL" ->
              x ->
                  Double.isFinite(single(x.real(0))) == Double.isFinite(x.real(0))
                      ? single(x.real(0))
                      : null;
          case "POWER" -> x -> finite(StrictMath.pow(x.real(0), x.real(1)), x);
          default -> null;
        });
  }

  private static Builtin binary(
      RelDataType type,
      LongBinaryOperator integers,
      BinaryOperator<BigDecimal> decimals,
      DoubleBinaryOperator reals) {
    if (SqlTypeUtil.isApproximateNumeric(type)) {
      return x -> finite(reals.applyAsDouble(x.real(0), x.real(1)), x);
    }
    if (SqlTypeUtil.isDecimal(type)) {
      return x -> decimals.apply(x.exact(0), x.exact(1));
    }
    boolean narrow = type.getSqlTypeName() == SqlTypeName.INTEGER;
    return x -> {
      long result = integers.applyAsLong(whole(x, 0), whole(x, 1));
      return narrow ? (Object) Math.toIntExact(result) : (Object) result;
    };
  }

  private static long whole(Arguments x, int index) {
    return x.get(index) instanceof Integer number ? number : x.whole(index);
  }

  private static Builtin unary(UnaryOperator<BigDecimal> exact, DoubleUnaryOperator real) {
    return x ->
        x.get(0) instanceof Double number ? real.applyAsDouble(number) : exact.apply(x.exact(0));
  }

  private static Builtin real(DoubleUnaryOperator function) {
    return x -> finite(function.applyAsDouble(x.real(0)), x);
  }

  static Builtin dividing(Builtin division) {
    return x -> {
      if (x.real(1) == 0) {
        throw new StatementException("Division by zero. NULLIF(divisor, 0) gives null instead.")
            .as(SqlState.DIVISION_BY_ZERO);
      }
      return division.apply(x);
    };
  }

  /** Whole where the number is a whole power of the base, which a quotient may just miss. */
  private static double logarithm(double base, double number) {
    double result = base > 0 ? StrictMath.log(number) / StrictMath.log(base) : Double.NaN;
    return StrictMath.pow(base, Math.rint(result)) == number && base != 1
        ? Math.rint(result) + 0.0
        : result;
  }

  /** The double that is written as the nearest number of single precision is. */
  private static double single(double number) {
    return Double.parseDouble(Float.toString((float) number));
  }

  private static long bucket(Arguments x) {
    if (x.whole(3) < 1
        || x.real(1) == x.real(2)
        || !x.stream().allMatch(each -> Double.isFinite(((Number) each).doubleValue()))) {
      throw new StatementException(
          "WIDTH_BUCKET takes finite numbers, two bounds that differ, and a count above zero.");
    }
    BigDecimal buckets = x.exact(3);
    BigDecimal before =
        x.exact(0)
            .subtract(x.exact(1))
            .multiply(buckets)
            .divide(x.exact(2).subtract(x.exact(1)), 0, RoundingMode.FLOOR);
    return before.max(BigDecimal.ONE.negate()).min(buckets).longValue() + 1;
  }

  private static Builtin rounding(RoundingMode mode) {
    return x -> {
      int places = x.count() == 1 ? 0 : Math.clamp(x.whole(1), -MOST_PLACES, MOST_PLACES);
      return Double.isFinite(x.real(0)) ? x.exact(0).setScale(places, mode) : x.get(0);
    };
  }

  private static double finite(double result, Arguments x) {
    if (!Double.isFinite(result)
        && x.stream().allMatch(value -> Double.isFinite(((Number) value).doubleValue()))) {
      throw new StatementException(
          "The result for %s is not a finite number."
              .formatted(x.stream().map(Values::text).collect(Collectors.joining(" and "))));
    }
    return result;
  }
}

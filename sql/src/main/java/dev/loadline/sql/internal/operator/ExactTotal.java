package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.plan.Errors;
import dev.loadline.sql.internal.plan.Types;
import dev.loadline.sql.internal.scalar.Casts;
import dev.loadline.store.internal.aggregate.DoubleSum;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * The exact count and sum of some values, which gives COUNT, SUM and AVG. Values can be taken out
 * again, and what is left does not depend on the order in which they came and went.
 */
public final class ExactTotal {

  private long count;
  private BigDecimal exact = BigDecimal.ZERO;
  private @Nullable DoubleSum real;

  // A part of the exact sum that has not been added to it yet, as an unscaled value.
  private long pending;
  private int pendingScale;

  /** Adds what {@link #appendTo} wrote, which stands in this part of the text. */
  public void add(String text, int from, int to) {
    int exactAt = text.indexOf(' ', from) + 1;
    int space = text.indexOf(' ', exactAt, to);
    int exactEnd = space < 0 ? to : space;
    count += Long.parseLong(text, from, exactAt - 1, 10);
    if (exactEnd - exactAt > 1 || text.charAt(exactAt) != '0') {
      exact = exact.add(new BigDecimal(text.substring(exactAt, exactEnd)));
    }
    if (exactEnd < to) {
      real().add(DoubleSum.parse(text.substring(exactEnd + 1, to)));
    }
  }

  /** Adds a row's arguments for a sign of 1, and takes them out for -1. Nulls do not count. */
  public void add(SqlKind function, @Nullable Object[] arguments, int sign) {
    for (Object argument : arguments) {
      if (argument == null) {
        return;
      }
    }
    count += sign;
    if (function == SqlKind.COUNT || !(arguments[0] instanceof Number number)) {
      return;
    }
    if (number instanceof Double value) {
      real().add(value, sign);
    } else {
      exact = sign > 0 ? exact.add(Casts.exact(number)) : exact.subtract(Casts.exact(number));
    }
  }

  /** As {@link #add(SqlKind, Object[], int)}, for a value that is only counted. */
  public void addCount(int sign) {
    count += sign;
  }

  /** The same for a double. */
  public void addReal(double value, int sign) {
    count += sign;
    real().add(value, sign);
  }

  /** The same for an exact number, whose unscaled value has at most 56 bits. */
  public void addUnscaled(long unscaled, int scale, int sign) {
    count += sign;
    if (scale != pendingScale || Math.abs(pending) > Long.MAX_VALUE / 2) {
      exact = exact();
      pending = 0;
      pendingScale = scale;
    }
    pending += sign * unscaled;
  }

  public void add(ExactTotal other) {
    count += other.count;
    exact = exact.add(other.exact());
    if (other.real != null) {
      real().add(other.real);
    }
  }

  /** The function's result, which is rounded once if at all, or a {@link StatementException}. */
  public @Nullable Object result(SqlKind function, RelDataType type, SqlParserPos place) {
    if (function == SqlKind.COUNT) {
      return count;
    }
    if (count == 0 && function != SqlKind.SUM0) {
      return null;
    }
    long divisor = function == SqlKind.AVG ? count : 1;
    try {
      if (SqlTypeUtil.isApproximateNumeric(type)) {
        return (real == null ? exact().doubleValue() : real.rounded()) / divisor;
      }
      if (SqlTypeUtil.isDecimal(type) && divisor == 1 && exact().scale() <= type.getScale()) {
        return exact().setScale(type.getScale());
      }
      if (SqlTypeUtil.isDecimal(type)) {
        return exact()
            .divide(
                BigDecimal.valueOf(divisor),
                Math.max(type.getScale(), exact().stripTrailingZeros().scale()),
                RoundingMode.HALF_UP);
      }
      return exact().longValueExact();
    } catch (ArithmeticException e) {
      throw Errors.at(
          place,
          "The sum is out of the range of %s.%s"
              .formatted(
                  Types.describe(type), real == null ? " CAST the values to DECIMAL(38,0)." : ""));
    }
  }

  /** Writes the same text for the same values. It is stored, so it never changes. */
  public void appendTo(StringBuilder text) {
    text.append(count).append(' ').append(exact().stripTrailingZeros());
    if (real != null && !real.isZero()) {
      text.append(' ').append(real);
    }
  }

  private BigDecimal exact() {
    return pending == 0 ? exact : exact.add(BigDecimal.valueOf(pending, pendingScale));
  }

  private DoubleSum real() {
    if (real == null) {
      real = new DoubleSum();
    }
    return real;
  }
}

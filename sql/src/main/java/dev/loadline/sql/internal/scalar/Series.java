package dev.loadline.sql.internal.scalar;

import dev.loadline.sql.internal.plan.StatementException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.temporal.TemporalAmount;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * GENERATE_SERIES, as an array that only UNNEST ever sees. Its value is the text {@code
 * ~first~last~step}, so that its length takes no memory.
 */
final class Series {

  private static final String MARK = "~";

  private Series() {}

  static String of(Arguments x) {
    Object step = x.count() == 2 ? 1 : x.get(2);
    if (direction(step) == 0) {
      throw new StatementException("The step of GENERATE_SERIES cannot be zero.");
    }
    if (x.stream().anyMatch(each -> each instanceof Double real && !Double.isFinite(real))) {
      throw new StatementException("GENERATE_SERIES takes finite numbers.");
    }
    return MARK + String.join(MARK, text(x.get(0)), text(x.get(1)), text(step));
  }

  static boolean isOne(String array) {
    return array.startsWith(MARK);
  }

  static Iterable<@Nullable Object> values(String series, RelDataType type) {
    String[] parts = series.substring(1).split(MARK, -1);
    UnaryOperator<Object> toType = Casts.losslessTo(type);
    if (SqlTypeUtil.isNumeric(type)) {
      BigDecimal step = new BigDecimal(parts[2]);
      UnaryOperator<Object> next = value -> ((BigDecimal) value).add(step);
      return steps(new BigDecimal(parts[0]), new BigDecimal(parts[1]), step, next, toType);
    }
    TemporalAmount step =
        parts[2].contains("T") ? Duration.parse(parts[2]) : Period.parse(parts[2]);
    return steps(
        LocalDateTime.parse(parts[0]),
        LocalDateTime.parse(parts[1]),
        step,
        value -> Times.shifted(value, step, 1),
        toType);
  }

  private static Iterable<@Nullable Object> steps(
      Object first,
      Object last,
      Object step,
      UnaryOperator<Object> next,
      UnaryOperator<Object> toType) {
    int direction = direction(step);
    return () ->
        Stream.iterate(first, value -> direction * Ordering.compare(value, last) <= 0, next)
            .<@Nullable Object>map(toType)
            .iterator();
  }

  private static String text(Object value) {
    if (value instanceof Number number) {
      return Casts.exact(number).toString();
    }
    return (Times.isTime(value) ? Times.inUtc(value) : value).toString();
  }

  private static int direction(Object step) {
    return switch (step) {
      case Period months -> Long.signum(months.toTotalMonths());
      case Duration time -> Integer.signum(time.compareTo(Duration.ZERO));
      default -> Casts.exact((Number) step).signum();
    };
  }
}

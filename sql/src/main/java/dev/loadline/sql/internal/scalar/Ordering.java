package dev.loadline.sql.internal.scalar;

import dev.loadline.store.internal.value.Values;
import java.math.BigDecimal;
import java.time.Period;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** How values compare: as the store orders keys, and also across kinds of number and of time. */
public final class Ordering {

  private Ordering() {}

  /** Null comes first, text goes by code point, and NaN equals itself and comes last. */
  public static int compare(@Nullable Object left, @Nullable Object right) {
    if (left instanceof Period a && right instanceof Period b) {
      return Long.compare(a.toTotalMonths(), b.toTotalMonths());
    }
    if (left == null || right == null || left.getClass() == right.getClass()) {
      return Values.compare(left, right);
    }
    if (left instanceof Number a && right instanceof Number b) {
      return a instanceof Double || b instanceof Double
          ? Values.compare(a.doubleValue(), b.doubleValue())
          : Casts.exact(a).compareTo(Casts.exact(b));
    }
    return Times.inUtc(left).compareTo(Times.inUtc(right));
  }

  /** The one that stands for all values that compare as equal, whichever came first. */
  public static @Nullable Object representative(@Nullable Object value) {
    return value instanceof Double ? hashable(value) : value;
  }

  /**
   * The value in a form that equals, and hashes as, the others of its type that compare as equal.
   */
  public static @Nullable Object hashable(@Nullable Object value) {
    return switch (value) {
      case null -> null;
      // Adding zero turns -0.0 into 0.0.
      case Double number -> number + 0.0;
      case BigDecimal number -> number.stripTrailingZeros();
      case double[] vector -> Arrays.stream(vector).boxed().toList();
      default -> value;
    };
  }
}

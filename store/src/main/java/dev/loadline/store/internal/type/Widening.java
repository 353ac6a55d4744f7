package dev.loadline.store.internal.type;

import dev.loadline.store.ColumnType;
import java.time.LocalDate;

/** The changes of a column's type under which every value stays what it is, and keeps its order. */
public final class Widening {

  private Widening() {}

  /** True for equal types too. */
  public static boolean allows(ColumnType from, ColumnType to) {
    if (from.equals(to)) {
      return true;
    }
    boolean toDecimal = to.kind() == ColumnType.Kind.DECIMAL;
    int wholeDigits = to.precision() - to.scale();
    return switch (from.kind()) {
      case INT -> to.equals(ColumnType.LONG) || (toDecimal && wholeDigits >= 10);
      case LONG -> toDecimal && wholeDigits >= 19;
      case DECIMAL ->
          toDecimal && to.scale() >= from.scale() && wholeDigits >= from.precision() - from.scale();
      case DATE -> to.equals(ColumnType.TIMESTAMP);
      default -> false;
    };
  }

  /** Whether every value is written the same in both types. */
  public static boolean keepsText(ColumnType from, ColumnType to) {
    return from.scale() == to.scale() && (from.equals(to) || !from.equals(ColumnType.DATE));
  }

  public static Object apply(Object value, ColumnType to) {
    return value instanceof LocalDate day && to.equals(ColumnType.TIMESTAMP)
        ? day.atStartOfDay()
        : to.convert(value);
  }
}

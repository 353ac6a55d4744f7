package dev.loadline.sql.internal.query;

import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.sql.internal.scalar.Casts;
import dev.loadline.sql.internal.scalar.SqlArrays;
import dev.loadline.store.internal.type.BadValueException;
import dev.loadline.store.internal.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Converts what a caller binds to the types of a query's parameters. Nothing is rounded. */
final class ParameterValues {

  private ParameterValues() {}

  static void requireAll(List<? extends @Nullable Object> given, List<RelDataType> types) {
    if (given.size() != types.size()) {
      throw new StatementException(
          "The query takes %s, but got %s. Give one value for each."
              .formatted(
                  types.size() + (types.size() == 1 ? " parameter" : " parameters"), given.size()));
    }
  }

  static List<@Nullable Object> of(
      List<? extends @Nullable Object> given, List<RelDataType> types) {
    requireAll(given, types);
    List<@Nullable Object> values = new ArrayList<>();
    for (Object value : given) {
      String name = "Parameter $" + (values.size() + 1) + ": ";
      try {
        values.add(value == null ? null : converted(value, types.get(values.size())));
      } catch (BadValueException e) {
        throw new StatementException(name + e.getMessage() + ".");
      } catch (StatementException e) {
        throw new StatementException(name + e.reason());
      }
    }
    return values;
  }

  private static Object converted(Object value, RelDataType type) {
    if (SqlTypeUtil.isArray(type)) {
      return switch (value) {
        case Collection<?> elements ->
            SqlArrays.of(
                elements.stream().map(each -> each == null ? null : plain(each)).toList(), type);
        case Object[] elements -> converted(Arrays.asList(elements), type);
        case double[] vector -> Casts.losslessTo(type).apply(vector.clone());
        default -> SqlArrays.parse(Values.text(value), type);
      };
    }
    return Casts.losslessTo(type).apply(plain(value));
  }

  private static Object plain(Object value) {
    return switch (value) {
      case OffsetDateTime time -> time.toInstant();
      case ZonedDateTime time -> time.toInstant();
      case BigInteger number -> new BigDecimal(number);
      case Float number -> number.toString();
      case Collection<?> ignored ->
          throw new StatementException("It is one value, not a list. For a list write = ANY($1).");
      default -> value;
    };
  }
}

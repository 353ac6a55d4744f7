package dev.loadline.sql.internal.scalar;

import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.sql.internal.plan.Types;
import dev.loadline.store.internal.value.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Functions of arrays, and the arithmetic of double[]. Elements count from 1. */
final class Vectors {

  private Vectors() {}

  static Optional<Builtin> of(RexCall call) {
    RelDataType type = call.getType();
    String name = call.getOperator().getName();
    if (SqlTypeUtil.isArray(type) && Types.columnType(type).isPresent() && !name.equals("ITEM")) {
      return Optional.ofNullable(making(name, type));
    }
    return call.operandCount() > 0 && SqlTypeUtil.isArray(call.getOperands().getFirst().getType())
        ? Optional.ofNullable(reading(name))
        : Optional.empty();
  }

  private static @Nullable Builtin making(String name, RelDataType type) {
    return switch (name) {
      case "ARRAY" -> x -> SqlArrays.of(x.stream().toList(), type);
      case "$GENERATE_SERIES" -> Series::of;
      case "STRING_TO_ARRAY" -> x -> SqlArrays.of(split(x), type);
      case "||" -> x -> SqlArrays.of(joined(x), type);
      case "+" -> byElement(Double::sum);
      case "-" -> byElement((x, y) -> x - y);
      case "*" -> byElement((x, y) -> x * y);
      case "/" -> Numbers.dividing(byElement((x, y) -> x / y));
      default -> null;
    };
  }

  private static @Nullable Builtin reading(String name) {
    return switch (name) {
      case "$TEXT" -> x -> x.get(0);
      case "CARDINALITY" -> Vectors::length;
      case "ARRAY_LENGTH" ->
          x -> x.count() == 2 && (x.whole(1) != 1 || length(x) == 0) ? null : length(x);
      case "ITEM" -> Vectors::item;
      case "ARRAY_TO_STRING" -> Vectors::text;
      case "ARRAY_SUM" -> ofSome(Vectors::sum);
      case "ARRAY_AVG" -> ofSome(vector -> sum(vector) / vector.length);
      case "ARRAY_MIN" -> ofSome(vector -> sorted(vector)[0]);
      case "ARRAY_MAX" -> ofSome(vector -> sorted(vector)[vector.length - 1]);
      case "ARRAY_PERCENTILE" ->
          x -> ofSome(vector -> Percentiles.continuous(sorted(vector), x.real(1), false)).apply(x);
      case "ARRAY_PERCENTILE_DISC" ->
          x -> ofSome(v -> sorted(v)[Percentiles.position(v.length, x.real(1), false)]).apply(x);
      default -> null;
    };
  }

  /** Null for an empty vector. */
  private static Builtin ofSome(Function<double[], Double> function) {
    return x -> {
      double[] vector = SqlArrays.vector(x.get(0));
      return vector.length == 0 ? null : function.apply(vector);
    };
  }

  private static double[] sorted(double[] vector) {
    double[] copy = vector.clone();
    Arrays.sort(copy);
    return copy;
  }

  private static double sum(double[] vector) {
    if (!Arrays.stream(vector).allMatch(Double::isFinite)) {
      return Arrays.stream(vector).filter(each -> !Double.isFinite(each)).sum();
    }
    return finite(
        Arrays.stream(vector)
            .mapToObj(BigDecimal::new)
            .reduce(BigDecimal.ZERO, BigDecimal::add)
            .doubleValue());
  }

  private static double finite(double result) {
    if (!Double.isFinite(result)) {
      throw new StatementException("The result is out of the range of double.");
    }
    return result;
  }

  /** A number stands for a vector that has it everywhere. */
  private static Builtin byElement(DoubleBinaryOperator function) {
    return x -> {
      int length = SqlArrays.vector(x.get(x.get(0) instanceof Number ? 1 : 0)).length;
      double[] left = operand(x, 0, length);
      double[] right = operand(x, 1, length);
      if (right.length != length) {
        throw new StatementException(
            "The vectors have %s and %s elements. They must be of one length."
                .formatted(length, right.length));
      }
      double[] result = new double[length];
      for (int i = 0; i < length; i++) {
        result[i] = function.applyAsDouble(left[i], right[i]);
        if (Double.isFinite(left[i]) && Double.isFinite(right[i])) {
          finite(result[i]);
        }
      }
      return result;
    };
  }

  private static double[] operand(Arguments x, int index, int length) {
    if (!(x.get(index) instanceof Number)) {
      return SqlArrays.vector(x.get(index));
    }
    double[] same = new double[length];
    Arrays.fill(same, x.real(index));
    return same;
  }

  private static int length(Arguments x) {
    return x.get(0) instanceof double[] vector ? vector.length : SqlArrays.untyped(x.get(0)).size();
  }

  private static @Nullable Object item(Arguments x) {
    long index = x.whole(1);
    if (index < 1 || index > length(x)) {
      return null;
    }
    return x.get(0) instanceof double[] vector
        ? (Object) vector[(int) index - 1]
        : SqlArrays.untyped(x.get(0)).get((int) index - 1);
  }

  private static String text(Arguments x) {
    List<@Nullable Object> elements = SqlArrays.untyped(x.get(0));
    x.evaluation().makingText((long) elements.size() * x.text(1).length());
    return elements.stream()
        .filter(Objects::nonNull)
        .map(Values::text)
        .collect(Collectors.joining(x.text(1)));
  }

  private static List<@Nullable Object> joined(Arguments x) {
    List<@Nullable Object> all = SqlArrays.untyped(x.get(0));
    all.addAll(SqlArrays.untyped(x.get(1)));
    x.evaluation().makingText(all.stream().mapToLong(each -> Values.text(each).length() + 1).sum());
    return all;
  }

  static List<String> split(Arguments x) {
    String text = x.text(0);
    String delimiter = x.text(1);
    x.evaluation().makingText(text.length());
    List<String> parts = new ArrayList<>();
    for (int from = 0; !text.isEmpty() && from <= text.length(); ) {
      int at = delimiter.isEmpty() ? -1 : Patterns.indexOf(text, delimiter, from, x.evaluation());
      parts.add(text.substring(from, at < 0 ? text.length() : at));
      from = at < 0 ? text.length() + 1 : at + delimiter.length();
    }
    return parts;
  }
}

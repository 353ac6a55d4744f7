package dev.loadline.sql.internal.scalar;

import dev.loadline.store.ColumnType;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** The values of one call, none of them null. */
final class Arguments {

  /** Stands for a null, in the few functions that take one. */
  static final Object NULL = new Object();

  private final Object[] values;
  private final RelDataType resultType;
  private final Evaluation evaluation;

  Arguments(Object[] values, RelDataType resultType, Evaluation evaluation) {
    this.values = values;
    this.resultType = resultType;
    this.evaluation = evaluation;
  }

  int count() {
    return values.length;
  }

  Object get(int index) {
    return values[index];
  }

  Stream<Object> stream() {
    return Arrays.stream(values);
  }

  List<@Nullable Object> withNulls() {
    return stream().<@Nullable Object>map(value -> value.equals(NULL) ? null : value).toList();
  }

  String text(int index) {
    return (String) values[index];
  }

  long whole(int index) {
    return (Long) ColumnType.LONG.convert(values[index]);
  }

  double real(int index) {
    return ((Number) values[index]).doubleValue();
  }

  BigDecimal exact(int index) {
    return Casts.exact((Number) values[index]);
  }

  RelDataType resultType() {
    return resultType;
  }

  Evaluation evaluation() {
    return evaluation;
  }
}

package dev.loadline.sql.internal.scalar;

import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * Compares a value with ANY of an array's elements. Most calls have one array, so it keeps the
 * last.
 */
final class AnyElement implements Scalar {

  private record Sorted(Object array, List<Object> values, boolean hasNull) {}

  private final Scalar value;
  private final Scalar array;
  private final RelDataType arrayType;
  private final SqlKind comparison;
  private volatile @Nullable Sorted last;

  AnyElement(Scalar value, Scalar array, RelDataType arrayType, SqlKind comparison) {
    this.value = value;
    this.array = array;
    this.arrayType = arrayType;
    this.comparison = comparison;
  }

  @Override
  public @Nullable Object evaluate(@Nullable Object[] row, Evaluation evaluation) {
    Object sought = value.evaluate(row, evaluation);
    Object given = array.evaluate(row, evaluation);
    if (given == null) {
      return null;
    }
    Sorted elements = sorted(given);
    if (!elements.values().isEmpty() && sought == null) {
      return null;
    }
    if (!elements.values().isEmpty() && holds(Objects.requireNonNull(sought), elements.values())) {
      return true;
    }
    return elements.hasNull() ? null : false;
  }

  private boolean holds(Object sought, List<Object> values) {
    int toLeast = Ordering.compare(sought, values.getFirst());
    int toGreatest = Ordering.compare(sought, values.getLast());
    return switch (comparison) {
      case EQUALS -> Collections.binarySearch(values, sought, Ordering::compare) >= 0;
      case LESS_THAN -> toGreatest < 0;
      case LESS_THAN_OR_EQUAL -> toGreatest <= 0;
      case GREATER_THAN -> toLeast > 0;
      case GREATER_THAN_OR_EQUAL -> toLeast >= 0;
      default -> toLeast != 0 || toGreatest != 0;
    };
  }

  private Sorted sorted(Object given) {
    Sorted known = last;
    if (known == null || !known.array().equals(given)) {
      List<@Nullable Object> all = SqlArrays.list(given, arrayType);
      List<Object> values =
          all.stream().filter(Objects::nonNull).sorted(Ordering::compare).toList();
      known = new Sorted(given, values, values.size() < all.size());
      last = known;
    }
    return known;
  }
}

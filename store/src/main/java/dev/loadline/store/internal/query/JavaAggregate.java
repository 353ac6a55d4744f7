package dev.loadline.store.internal.query;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.aggregate.DecimalSums;
import dev.loadline.store.internal.aggregate.ExtremeAccumulator;
import dev.loadline.store.internal.aggregate.GroupCounts;
import dev.loadline.store.internal.aggregate.GroupSums;
import dev.loadline.store.internal.aggregate.GroupedAccumulator;
import dev.loadline.store.internal.aggregate.MergeableAccumulator;
import dev.loadline.store.internal.aggregate.RealSums;
import dev.loadline.store.internal.aggregate.SumAccumulator;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.type.Aggregation;
import dev.loadline.store.internal.value.SortableDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An {@link Aggregation}, checked against its table. */
final class JavaAggregate {
  private final TableLayout layout;
  private final Aggregation aggregate;
  private final int[] columns;
  private final ColumnType type;

  JavaAggregate(TableLayout layout, Aggregation aggregate) {
    this.layout = layout;
    this.aggregate = aggregate;
    boolean counts = aggregate.function() == Aggregation.Function.COUNT;
    columns = counts ? new int[0] : new int[] {layout.idOf(aggregate.column())};
    type = counts ? ColumnType.LONG : layout.types().get(columns[0]);
  }

  MergeableAccumulator newAccumulator() {
    return switch (aggregate.function()) {
      case COUNT -> new GroupCounts();
      case SUM -> new SumAccumulator(newSums(), SumAccumulator.Result.SUM, 0);
      case AVERAGE -> new SumAccumulator(newSums(), SumAccumulator.Result.MEAN, 0);
      case MIN -> new ExtremeAccumulator(ExtremeAccumulator.LEAST, List.of(type));
      case MAX -> new ExtremeAccumulator(ExtremeAccumulator.GREATEST, List.of(type));
    };
  }

  private GroupSums newSums() {
    return switch (type.kind()) {
      case INT, LONG, DECIMAL -> new DecimalSums(type.scale());
      case DOUBLE -> new RealSums();
      default ->
          throw new IllegalArgumentException(
              "%s.%s has the type %s, which cannot be added up."
                  .formatted(layout.table(), aggregate.column(), type));
    };
  }

  Vector[] arguments(Batch rows) {
    return rows.pick(columns).columns(0, columns.length);
  }

  @Nullable Object result(GroupedAccumulator accumulator, int group) {
    Vector out = new Vector(resultType(), 1);
    try {
      accumulator.result(group, out);
    } catch (ArithmeticException e) {
      throw new ArithmeticException(
          type.equals(ColumnType.DOUBLE)
              ? "The sum of %s.%s does not fit a double."
                  .formatted(layout.table(), aggregate.column())
              : "The sum of %s.%s, %s, does not fit a long."
                  .formatted(layout.table(), aggregate.column(), e.getMessage()));
    }
    Object result = out.get(0);
    return type.kind() == ColumnType.Kind.DECIMAL && result instanceof String text
        ? SortableDecimal.parse(text, type.scale())
        : result;
  }

  /** A sum of decimals may have any number of digits, and so comes as text. */
  private ColumnType resultType() {
    return switch (aggregate.function()) {
      case COUNT, MIN, MAX -> type;
      case AVERAGE -> ColumnType.DOUBLE;
      case SUM ->
          switch (type.kind()) {
            case INT -> ColumnType.LONG;
            case DECIMAL -> ColumnType.STRING;
            default -> type;
          };
    };
  }
}

package dev.loadline.sql.internal.incremental;

import dev.loadline.sql.internal.scalar.Casts;
import dev.loadline.sql.internal.scalar.Encoding;
import dev.loadline.store.ColumnType;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** Which columns of a projection are its input's, cell for cell. */
final class ColumnSources {
  /** For each column, the input's, or -1. */
  private final int[] sources;

  private final List<? extends RexNode> expressions;
  private final ImmutableBitSet needed;

  ColumnSources(List<? extends RexNode> expressions, ImmutableBitSet needed) {
    this.expressions = expressions;
    this.needed = needed;
    sources = expressions.stream().mapToInt(ColumnSources::columnOf).toArray();
  }

  /** The input's column whose cells the expression has, or -1. */
  static int columnOf(RexNode expression) {
    return Casts.unwidened(expression) instanceof RexInputRef column
            && haveSameCells(column.getType(), expression.getType())
        ? column.getIndex()
        : -1;
  }

  /** Whether equal values of the two types have equal cells, and no others do. */
  static boolean haveSameCells(RelDataType one, RelDataType other) {
    Encoding first = Encoding.of(one);
    Encoding second = Encoding.of(other);
    return first.equals(second) || (isInteger(first) && isInteger(second));
  }

  private static boolean isInteger(Encoding encoding) {
    return encoding.family() == Encoding.Family.COLUMN
        && (encoding.type().equals(ColumnType.INT) || encoding.type().equals(ColumnType.LONG));
  }

  /** The keys' columns that the input has. */
  KeySet below(KeySet keys) {
    return keys.moved(column -> sources[column]);
  }

  /** A needed column that is the input's, or -1. */
  private int above(int column) {
    for (int i = 0; i < sources.length; i++) {
      if (sources[i] == column && needed.get(i)) {
        return i;
      }
    }
    return -1;
  }

  /** The keys' columns that the projection has. */
  KeySet above(KeySet keys) {
    return keys.moved(this::above);
  }

  Optional<ImmutableBitSet> above(ImmutableBitSet columns) {
    List<Integer> places =
        columns.asList().stream().map(Arrays.stream(sources).boxed().toList()::indexOf).toList();
    return places.contains(-1) ? Optional.empty() : Optional.of(ImmutableBitSet.of(places));
  }

  Set<String> partitionedLike(int column, DeltaStep input) {
    return expressions.get(column) instanceof RexInputRef source
        ? input.partitionedLike(source.getIndex())
        : Set.of();
  }
}

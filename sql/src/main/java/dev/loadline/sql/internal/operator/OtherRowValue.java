package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.scalar.BatchScalar;
import dev.loadline.sql.internal.scalar.Encoding;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * LAG, LEAD, FIRST_VALUE, LAST_VALUE and NTH_VALUE: the value in the nth row from one end of a
 * range.
 */
final class OtherRowValue implements WindowFunction {

  private final RexOver over;
  private final boolean isNeighbour;
  private final boolean countsBack;
  private final ColumnType type;
  private final int column;
  private final @Nullable BatchScalar number;
  private final int fallback;
  private final @Nullable Frames frames;

  OtherRowValue(RexOver over, Operands arguments) {
    this.over = over;
    SqlKind kind = over.getAggOperator().getKind();
    isNeighbour = kind == SqlKind.LAG || kind == SqlKind.LEAD;
    countsBack = kind == SqlKind.LAG || kind == SqlKind.LAST_VALUE;
    type = Encoding.of(over.getType()).type();
    List<RexNode> operands = over.getOperands();
    column = arguments.column(operands.getFirst(), over.getType());
    number = operands.size() > 1 ? arguments.scalar(operands.get(1)) : null;
    fallback = operands.size() > 2 ? arguments.column(operands.get(2), over.getType()) : -1;
    frames = isNeighbour ? null : new Frames(over.getWindow(), arguments);
  }

  @Override
  public Supplier<Vector> start(WindowCursor cursor) {
    Supplier<Frames.Bounds> ranges = frames == null ? () -> around(cursor) : frames.start(cursor);
    return new Supplier<>() {
      private int @Nullable [] withValues;

      @Override
      public Vector get() {
        if (over.ignoreNulls() && withValues == null) {
          withValues = positionsWithValues(cursor);
        }
        return values(ranges.get(), withValues, cursor);
      }
    };
  }

  /** The rest of each row's partition, on the side that the function looks to. */
  private Frames.Bounds around(WindowCursor cursor) {
    Frames.Bounds bounds = new Frames.Bounds(new int[cursor.size()], new int[cursor.size()]);
    for (int row = 0; row < cursor.size(); row++) {
      bounds.starts()[row] = countsBack ? cursor.partitions().start(row) : cursor.position(row) + 1;
      bounds.ends()[row] = countsBack ? cursor.position(row) : cursor.partitions().end(row);
    }
    return bounds;
  }

  private Vector values(Frames.Bounds ranges, int @Nullable [] withValues, WindowCursor cursor) {
    long[] numbers =
        number == null ? null : WindowFunction.counts(over, number, isNeighbour ? 0 : 1, cursor);
    int[] positions = new int[cursor.size()];
    int[] rows = new int[cursor.size()];
    boolean anyMissing = false;
    for (int row = 0; row < positions.length; row++) {
      long nth = numbers == null ? 1 : numbers[row];
      int start = indexAmong(withValues, ranges.starts()[row]);
      int end = indexAmong(withValues, ranges.ends()[row]);
      boolean isMissing = nth > 0 && nth > end - start;
      int index = (int) (countsBack ? end - nth : start + nth - 1);
      positions[row] =
          isMissing || nth == 0
              ? cursor.position(row)
              : withValues == null ? index : withValues[index];
      rows[row] = isMissing ? rows.length + row : row;
      anyMissing |= isMissing;
    }
    Vector found = cursor.cells(column, positions);
    if (!anyMissing) {
      return found;
    }
    Vector otherwise =
        fallback < 0 ? Vector.constant(type, null, found.size()) : cursor.batch().column(fallback);

    return LongVectors.concat(List.of(found, otherwise), type).select(rows, 0, rows.length);
  }

  /** How many of the rows that count come before the position. */
  private static int indexAmong(int @Nullable [] withValues, int position) {
    int found = withValues == null ? position : Arrays.binarySearch(withValues, position);
    return found < 0 ? -found - 1 : found;
  }

  private int[] positionsWithValues(WindowCursor cursor) {
    IntStream.Builder positions = IntStream.builder();
    for (int at = cursor.stretch().from(); at < cursor.stretch().to(); ) {
      Vector cells = cursor.rowsFrom(at, cursor.stretch().to()).column(column);
      cursor.memory().hold((long) Integer.BYTES * cells.size());
      for (int row = 0; row < cells.size(); row++, at++) {
        if (!cells.isNull(row)) {
          positions.add(at);
        }
      }
    }
    return positions.build().toArray();
  }
}

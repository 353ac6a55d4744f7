package dev.loadline.sql.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.sql.internal.scalar.BatchScalar;
import dev.loadline.sql.internal.scalar.Casts;
import dev.loadline.sql.internal.scalar.Encoding;
import dev.loadline.sql.internal.scalar.Ordering;
import dev.loadline.sql.internal.scalar.Times;
import dev.loadline.store.internal.batch.SameCells;
import dev.loadline.store.internal.batch.Vector;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.function.Supplier;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.jspecify.annotations.Nullable;

/** Finds the rows that each row's frame takes in. */
final class Frames {

  /** For each row of a batch, its frame's first position and the one after its last. */
  @SuppressWarnings("ArrayRecordComponent")
  record Bounds(int[] starts, int[] ends) {}

  private record Edge(RexWindowBound bound, @Nullable BatchScalar offset) {}

  /** The one key of a window with a RANGE that is an amount. */
  private record Order(SortKey key, Encoding encoding) {}

  private final boolean countsRows;
  private final Edge lower;
  private final Edge upper;
  private final @Nullable Order order;

  Frames(RexWindow window, WindowFunction.Operands arguments) {
    countsRows = window.isRows();
    lower = edge(window.getLowerBound(), arguments);
    upper = edge(window.getUpperBound(), arguments);
    RexFieldCollation key = window.orderKeys.isEmpty() ? null : window.orderKeys.getFirst();
    order =
        key == null
            ? null
            : new Order(
                SortKey.of(arguments.column(key.left), key.getDirection(), key.getNullDirection()),
                Encoding.of(key.left.getType()));
  }

  private static Edge edge(RexWindowBound bound, WindowFunction.Operands arguments) {
    RexNode offset = bound.getOffset();
    return new Edge(bound, offset == null ? null : arguments.scalar(offset));
  }

  /** What gives the frames of the cursor's current batch. None ends before it starts. */
  Supplier<Bounds> start(WindowCursor cursor) {
    Search starts = new Search(lower, 0, cursor);
    Search ends = new Search(upper, 1, cursor);
    return () -> {
      Bounds bounds = new Bounds(starts.positions(), ends.positions());
      Arrays.setAll(bounds.ends, row -> Math.max(bounds.starts[row], bounds.ends[row]));
      return bounds;
    };
  }

  /** Follows one edge: before its rows for a {@code past} of 0, and after them for 1. */
  private final class Search {

    private final Edge edge;
    private final int past;
    private final int sign;
    private final WindowCursor cursor;

    /** Where the edge was for the row before. */
    private int position;

    private @Nullable Vector keys;
    private int firstKey;

    Search(Edge edge, int past, WindowCursor cursor) {
      this.edge = edge;
      this.past = past;
      this.cursor = cursor;
      sign = edge.bound.isPreceding() ? -1 : 1;
    }

    int[] positions() {
      int[] positions = new int[cursor.size()];
      WindowCursor.Extents partitions = cursor.partitions();
      BatchScalar offset = edge.offset;
      if (edge.bound.isUnbounded()) {
        Arrays.setAll(positions, sign < 0 ? partitions::start : partitions::end);
      } else if (offset == null && countsRows) {
        Arrays.setAll(positions, row -> cursor.position(row) + past);
      } else if (offset == null) {
        Arrays.setAll(positions, past == 0 ? cursor.peers()::start : cursor.peers()::end);
      } else {
        Vector offsets = cursor.values(offset);
        Object amount = null;
        for (int row = 0; row < positions.length; row++) {
          if (amount == null || !SameCells.at(offsets, row, offsets, row - 1)) {
            amount =
                Encoding.of(requireNonNull(edge.bound.getOffset()).getType()).get(offsets, row);
          }
          if (amount == null) {
            throw new StatementException("The size of a window's frame cannot be null.");
          }
          positions[row] = countsRows ? byRows(row, (Number) amount) : byValue(row, amount);
        }
      }
      return positions;
    }

    private int byRows(int row, Number rows) {
      return (int)
          Math.clamp(
              cursor.position(row) + past + sign * rows.doubleValue(),
              cursor.partitions().start(row),
              cursor.partitions().end(row));
    }

    private int byValue(int row, Object amount) {
      Order by = requireNonNull(order);
      Object own = by.encoding.get(cursor.batch().column(by.key.column()), row);
      if (own == null) {
        return past == 0 ? cursor.peers().start(row) : cursor.peers().end(row);
      }
      Object bound = moved(own, amount, by.key.descending() ? -sign : sign);
      int start = cursor.partitions().start(row);
      int end = cursor.partitions().end(row);
      position = Math.clamp(position, start, end);
      while (position > start && compare(position - 1, bound, by) >= past) {
        position--;
      }
      while (position < end && compare(position, bound, by) < past) {
        position++;
      }
      return position;
    }

    private int compare(int at, Object bound, Order by) {
      cursor.evaluation().step();
      if (keys == null || at < firstKey || at >= firstKey + keys.size()) {
        firstKey = cursor.pageStart(at);
        keys = cursor.rowsFrom(firstKey, Integer.MAX_VALUE).column(by.key.column());
      }
      Object value = by.encoding.get(keys, at - firstKey);
      if (value == null) {
        return by.key.nullsFirst() ? -1 : 1;
      }
      return Integer.signum(Ordering.compare(value, bound)) * (by.key.descending() ? -1 : 1);
    }
  }

  private static Object moved(Object value, Object offset, int sign) {
    if (value instanceof Double number) {
      return number + sign * ((Number) offset).doubleValue();
    }
    if (value instanceof Number number) {
      return Casts.exact(number)
          .add(Casts.exact((Number) offset).multiply(BigDecimal.valueOf(sign)));
    }
    try {
      return Times.shifted(value, offset, sign);
    } catch (DateTimeException | ArithmeticException e) {
      throw new StatementException("A window's frame reaches out of the range of times.");
    }
  }
}

package dev.loadline.sql.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.loadline.store.internal.aggregate.ExtremeAccumulator;
import dev.loadline.store.internal.aggregate.GroupedAccumulator;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.SortOrder;
import dev.loadline.store.internal.batch.Vector;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate over each row's frame. As the frame moves on, the rows that enter it are added and
 * those that leave it are taken out, so the work does not grow with its size.
 */
final class FrameAggregate implements WindowFunction {

  /** Every row belongs to the one group that a frame is. */
  private static final int[] GROUPS = new int[Batch.MOST_ROWS];

  private static final int BYTES_PER_CANDIDATE = 64;

  /** What a frame may take without being counted. */
  private static final long FREE_BYTES = 1 << 20;

  private final AggregateFunction function;
  private final int[] columns;
  private final Frames frames;

  /** For an aggregate that picks one row, which way the last argument of a better one lies. */
  private final @Nullable Integer direction;

  FrameAggregate(RexOver over, Operands arguments) {
    function = AggregateFunction.of(over);
    columns = over.getOperands().stream().mapToInt(arguments::column).toArray();
    frames = new Frames(over.getWindow(), arguments);
    boolean slides = !over.getWindow().getLowerBound().isUnbounded();
    direction =
        switch (slides ? over.getAggOperator().getKind() : SqlKind.OTHER) {
          case MIN, ARG_MIN -> ExtremeAccumulator.LEAST;
          case MAX, ARG_MAX -> ExtremeAccumulator.GREATEST;
          case ANY_VALUE -> ExtremeAccumulator.FIRST;
          default -> null;
        };
  }

  @Override
  public Supplier<Vector> start(WindowCursor cursor) {
    return new Pass(cursor);
  }

  /** A row that may yet be its frame's best, once those before it have left. */
  private record Candidate(int position, Batch rows, int row) {}

  private final class Pass implements Supplier<Vector> {

    private final WindowCursor cursor;
    private final Supplier<Frames.Bounds> bounds;
    private final Deque<Candidate> candidates = new ArrayDeque<>(0);
    private GroupedAccumulator accumulator = newAccumulator();
    private long counted;
    private boolean isInDoubt;

    // The rows that the accumulator, or else the candidates, stand for.
    private int from;
    private int to;

    Pass(WindowCursor cursor) {
      this.cursor = cursor;
      bounds = frames.start(cursor);
    }

    @Override
    public Vector get() {
      Frames.Bounds wanted = bounds.get();
      Vector results = new Vector(function.encoding().type(), cursor.size());
      int[] places = new int[cursor.size()];
      for (int row = 0; row < places.length; row++) {
        int start = wanted.starts()[row];
        int end = wanted.ends()[row];
        if (row == 0 || start != from || end != to) {
          moveTo(start, end);
          function.result(accumulator, 0, results);
          count(results.bytes().length);
        }
        places[row] = results.size() - 1;
      }
      return results.select(places, 0, places.length);
    }

    private void moveTo(int start, int end) {
      cursor.evaluation().step();
      isInDoubt = start < from || end < to || start >= to;
      if (direction == null && !isInDoubt) {
        visit(
            from,
            start,
            (position, rows) ->
                accumulator.subtract(
                    GROUPS, vectors(rows), rows.size(), group -> isInDoubt = true));
      }
      if (isInDoubt) {
        restart();
        to = start;
      }
      if (direction == null) {
        visit(to, end, (position, rows) -> accumulator.add(GROUPS, vectors(rows), rows.size()));
      } else {
        visit(to, end, this::addCandidates);
        chooseCandidate(start);
      }
      from = start;
      to = end;
    }

    /** One of DISTINCT values keeps those of a group that is cleared. */
    private void restart() {
      candidates.clear();
      if (function.isDistinct()) {
        accumulator = newAccumulator();
      } else {
        accumulator.clear(0);
      }
    }

    private void visit(int start, int end, BiConsumer<Integer, Batch> visitor) {
      for (int at = start; at < end; ) {
        Batch rows = cursor.rowsFrom(at, end);
        visitor.accept(at, rows);
        at += rows.size();
        if (rows.size() > 1) {
          cursor.evaluation().checkGuard();
          count(0);
        }
      }
    }

    private void addCandidates(int position, Batch rows) {
      int column = columns[columns.length - 1];
      Vector values = rows.column(column);
      for (int row = 0; row < rows.size(); row++) {
        if (values.isNull(row)) {
          continue;
        }
        for (Candidate last; (last = candidates.peekLast()) != null; candidates.removeLast()) {
          int order = SortOrder.compare(values, row, last.rows.column(column), last.row);
          if (order * requireNonNull(direction) <= 0) {
            break;
          }
        }
        candidates.add(new Candidate(position + row, rows, row));
      }
    }

    private void chooseCandidate(int start) {
      while (!candidates.isEmpty() && candidates.getFirst().position < start) {
        candidates.removeFirst();
      }
      accumulator.clear(0);
      Candidate best = candidates.peekFirst();
      if (best != null) {
        accumulator.add(GROUPS, vectors(best.rows.slice(best.row, best.row + 1)), 1);
      }
    }

    private void count(long resultBytes) {
      long bytes = accumulator.heapBytes() + (long) BYTES_PER_CANDIDATE * candidates.size();
      long beyond =
          Math.max(0, bytes - FREE_BYTES) + Math.max(0, resultBytes - 4 * Sorter.PAGE_BYTES);
      if (beyond != counted) {
        cursor.memory().hold(beyond - counted);
        counted = beyond;
      }
    }
  }

  private Vector[] vectors(Batch rows) {
    return KeyHashes.columns(rows, columns);
  }

  private GroupedAccumulator newAccumulator() {
    GroupedAccumulator accumulator = function.newAccumulator();
    accumulator.grow(1);
    return accumulator;
  }
}

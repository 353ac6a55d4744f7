package dev.loadline.sql.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.loadline.sql.internal.plan.Errors;
import dev.loadline.sql.internal.scalar.Casts;
import dev.loadline.sql.internal.scalar.Evaluation;
import dev.loadline.sql.internal.scalar.Scalar;
import dev.loadline.sql.internal.scalar.Scalars;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** One function with its OVER. It fills one more column of rows that are all held. */
final class Window {

  private final RexOver over;
  private final SqlKind kind;
  private final List<Scalar> arguments;
  private final List<Scalar> partitionKeys;
  private final List<Scalar> orderKeys;
  private final Frames frames;
  private final UnaryOperator<Object> toType;
  private final Accumulator.@Nullable Factory aggregate;

  Window(RexOver over, Scalars scalars) {
    this.over = over;
    kind = over.getAggOperator().getKind();
    RexWindow window = over.getWindow();
    arguments = scalars.compile(over.getOperands());
    partitionKeys = scalars.compile(window.partitionKeys);
    orderKeys = scalars.compile(window.orderKeys.stream().map(key -> key.left).toList());
    frames = new Frames(window, scalars);
    toType = Casts.losslessTo(over.getType());
    if (over.ignoreNulls() && (kind == SqlKind.LAG || kind == SqlKind.LEAD)) {
      throw Errors.unsupported(over.getParserPosition(), kind + " with IGNORE NULLS");
    }
    aggregate =
        over.getAggOperator().requiresOver()
            ? null
            : Accumulators.of(
                over.getAggOperator(), over.getType(), over.isDistinct(), over.getParserPosition());
  }

  /** The input's rows, in their order, with a column added for each window. */
  static RowOperator appending(List<Window> windows, RowOperator input) {
    return (run, sink) -> {
      try (QueryMemory.Share memory = run.newShare()) {
        List<@Nullable Object[]> rows = new ArrayList<>();
        run.drain(
            input,
            row -> {
              rows.add(Arrays.copyOf(row, row.length + windows.size()));
              memory.hold(rows.getLast());
            });
        for (int i = 0; i < windows.size(); i++) {
          int fromEnd = windows.size() - i;
          windows
              .get(i)
              .compute(
                  rows,
                  run,
                  (row, value) -> {
                    memory.hold(QueryMemory.sizeOf(value));
                    row[row.length - fromEnd] = value;
                  });
        }
        return run.pushAll(rows, sink);
      }
    };
  }

  private interface Results {
    void set(@Nullable Object[] row, @Nullable Object value);
  }

  private void compute(List<@Nullable Object[]> rows, Execution run, Results results) {
    Evaluation evaluation = run.evaluation();
    try (QueryMemory.Share memory = run.newShare()) {
      Map<Object, List<Frames.Member>> partitions = new HashMap<>();
      for (@Nullable Object[] row : rows) {
        evaluation.startRow();
        @Nullable Object[] key = Rows.evaluate(partitionKeys, row, evaluation);
        Frames.Member member = new Frames.Member(row, Rows.evaluate(orderKeys, row, evaluation));
        memory.hold(member.key());
        Rows.listOf(partitions, key, memory).add(member);
      }
      for (List<Frames.Member> members : partitions.values()) {
        try (QueryMemory.Share forFrame = run.newShare()) {
          Pass pass = new Pass(frames.sorted(members, evaluation), evaluation, forFrame);
          for (int i = 0; i < members.size(); i++) {
            evaluation.startRow();
            Object value = pass.valueAt(i);
            results.set(members.get(i).row(), value == null ? null : toType.apply(value));
          }
        }
      }
    }
  }

  /** Goes through one partition's rows in order. */
  private final class Pass {
    private final Frames.Partition rows;
    private final Evaluation evaluation;
    private final QueryMemory.Share memory;
    private long denseRank;

    // What has been added up: a frame that only grows at its end is not started afresh.
    private @Nullable Accumulator accumulator;
    private int from;
    private int to;

    Pass(Frames.Partition rows, Evaluation evaluation, QueryMemory.Share memory) {
      this.rows = rows;
      this.evaluation = evaluation;
      this.memory = memory;
    }

    @Nullable Object valueAt(int index) {
      return switch (kind) {
        case ROW_NUMBER -> index + 1L;
        case RANK -> rows.firstPeer(index) + 1L;
        case DENSE_RANK -> rows.firstPeer(index) == index ? ++denseRank : denseRank;
        case PERCENT_RANK -> rows.firstPeer(index) / Math.max(1.0, rows.size() - 1);
        case CUME_DIST -> (double) rows.afterPeers(index) / rows.size();
        case NTILE -> tile(index, whole(0, index, 1));
        case LAG -> neighbour(index, -1);
        case LEAD -> neighbour(index, 1);
        case FIRST_VALUE -> nth(rows.start(index), rows.end(index), 1, 1);
        case NTH_VALUE -> nth(rows.start(index), rows.end(index), 1, whole(1, index, 1));
        case LAST_VALUE -> nth(rows.start(index), rows.end(index), -1, 1);
        default -> aggregated(rows.start(index), rows.end(index));
      };
    }

    private @Nullable Object argument(int number, int index) {
      return arguments.get(number).evaluate(rows.row(index), evaluation);
    }

    private long whole(int number, int index, long least) {
      if (argument(number, index) instanceof Number value
          && value.longValue() >= least
          && value.doubleValue() == value.intValue()) {
        return value.longValue();
      }
      throw Errors.at(
          over.getParserPosition(), "%s needs a whole number from %s up.".formatted(kind, least));
    }

    /** The first tiles have one row more than the last. */
    private long tile(int index, long tiles) {
      long size = rows.size() / tiles;
      long inLarger = rows.size() % tiles * (size + 1);
      return 1
          + (index < inLarger
              ? index / (size + 1)
              : rows.size() % tiles + (index - inLarger) / size);
    }

    private @Nullable Object neighbour(int index, int direction) {
      long other = index + direction * (arguments.size() > 1 ? whole(1, index, 0) : 1);
      if (other >= 0 && other < rows.size()) {
        return argument(0, (int) other);
      }
      return arguments.size() > 2 ? argument(2, index) : null;
    }

    private @Nullable Object nth(int start, int end, int direction, long number) {
      long seen = 0;
      for (int i = direction > 0 ? start : end - 1; i >= start && i < end; i += direction) {
        evaluation.startRow();
        Object value = argument(0, i);
        if ((value != null || !over.ignoreNulls()) && ++seen == number) {
          return value;
        }
      }
      return null;
    }

    private @Nullable Object aggregated(int start, int end) {
      if (accumulator == null || start != from || end < to) {
        memory.clear();
        accumulator = requireNonNull(aggregate).create(memory, evaluation);
        from = start;
        to = start;
      }
      for (; to < end; to++) {
        evaluation.startRow();
        accumulator.add(Rows.evaluate(arguments, rows.row(to), evaluation));
      }
      return accumulator.result();
    }
  }
}

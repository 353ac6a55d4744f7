package dev.loadline.sql.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.sql.internal.scalar.Literals;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.type.BadValueException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** ORDER BY, OFFSET and LIMIT. Rows that tie keep their order, and a LIMIT bounds what is held. */
final class Sorting implements RowOperator {

  private static final int FEWEST_BETWEEN_CUTS = 1024;

  private final RowOperator input;
  private final List<RelFieldCollation> keys;
  private final long offset;
  private final long end;

  Sorting(Sort sort, ImmutableBitSet needed, OperatorCompiler nodes) {
    keys = sort.getCollation().getFieldCollations();
    input =
        nodes.rows(
            sort.getInput(), needed.union(ImmutableBitSet.of(sort.getCollation().getKeys())));
    offset = count(sort.offset, 0);
    long fetch = count(sort.fetch, Long.MAX_VALUE);
    end = fetch > Long.MAX_VALUE - offset ? Long.MAX_VALUE : offset + fetch;
  }

  private static long count(@Nullable RexNode rows, long otherwise) {
    if (rows == null) {
      return otherwise;
    }
    try {
      return (Long) ColumnType.LONG.convert(requireNonNull(Literals.value((RexLiteral) rows)));
    } catch (BadValueException e) {
      throw new StatementException("LIMIT and OFFSET count rows, but " + e.getMessage() + ".");
    }
  }

  @Override
  public boolean push(Execution run, Sink sink) {
    Slice slice = new Slice(sink);
    if (end > offset && keys.isEmpty()) {
      input.push(run, slice);
    } else if (end > offset) {
      try (QueryMemory.Share memory = run.newShare()) {
        run.pushAll(sorted(run, memory), slice);
      }
    }
    return slice.wantsMore;
  }

  private List<@Nullable Object[]> sorted(Execution run, QueryMemory.Share memory) {
    Comparator<@Nullable Object[]> order = Rows.order(keys, run.evaluation());
    List<@Nullable Object[]> rows = new ArrayList<>();
    run.drain(
        input,
        row -> {
          memory.hold(row);
          rows.add(row);
          if (rows.size() / 2 > Math.max(end, FEWEST_BETWEEN_CUTS)) {
            rows.sort(order);
            rows.subList((int) end, rows.size()).clear();
            memory.clear();
            rows.forEach(memory::hold);
          }
        });
    rows.sort(order);
    return rows;
  }

  private final class Slice implements Sink {
    private final Sink sink;
    private long seen;
    private boolean wantsMore = true;

    Slice(Sink sink) {
      this.sink = sink;
    }

    @Override
    public boolean accept(@Nullable Object[] row) {
      wantsMore = ++seen <= offset || sink.accept(row);
      return wantsMore && seen < end;
    }
  }
}

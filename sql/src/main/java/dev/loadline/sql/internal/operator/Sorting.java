package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.sql.internal.scalar.Literals;
import dev.loadline.sql.internal.scalar.Scalar;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.type.BadValueException;
import java.util.List;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** ORDER BY, OFFSET and LIMIT. Rows that tie keep their order, and a LIMIT bounds what is held. */
final class Sorting implements Operator {

  private static final long ALL = Long.MAX_VALUE;

  private final Operator input;
  private final int width;
  private final int[] columns;

  /** By their places among the columns. */
  private final List<SortKey> keys;

  private final @Nullable Scalar offset;
  private final @Nullable Scalar fetch;

  private Sorting(
      Operator input,
      int width,
      ImmutableBitSet columns,
      List<SortKey> keys,
      @Nullable Scalar offset,
      @Nullable Scalar fetch) {
    this.input = input;
    this.width = width;
    this.columns = columns.toArray();
    this.keys = keys;
    this.offset = offset;
    this.fetch = fetch;
  }

  static Operator of(Sort sort, ImmutableBitSet needed, OperatorCompiler nodes) {
    ImmutableBitSet read = needed.union(ImmutableBitSet.of(sort.getCollation().getKeys()));
    return new Sorting(
        nodes.of(sort.getInput(), read),
        sort.getRowType().getFieldCount(),
        read,
        sort.getCollation().getFieldCollations().stream()
            .map(
                key ->
                    SortKey.of(read.indexOf(key.getFieldIndex()), key.direction, key.nullDirection))
            .toList(),
        counter(sort.offset, nodes),
        counter(sort.fetch, nodes));
  }

  /** Sorts all columns of all rows. */
  static Operator of(Operator input, int width, List<SortKey> keys) {
    return new Sorting(input, width, ImmutableBitSet.range(width), keys, null, null);
  }

  private static @Nullable Scalar counter(@Nullable RexNode rows, OperatorCompiler nodes) {
    if (rows instanceof RexLiteral literal) {
      count(Literals.value(literal), 0);
    }
    return rows == null ? null : nodes.scalars().compile(rows);
  }

  private static long count(@Nullable Scalar rows, long otherwise, Execution run) {
    return count(rows == null ? null : rows.evaluate(Rows.NONE, run.evaluation()), otherwise);
  }

  private static long count(@Nullable Object value, long otherwise) {
    try {
      long count = value == null ? otherwise : (Long) ColumnType.LONG.convert(value);
      if (count < 0) {
        throw new StatementException("LIMIT and OFFSET count rows, but " + count + " is negative.");
      }
      return count;
    } catch (BadValueException e) {
      throw new StatementException("LIMIT and OFFSET count rows, but " + e.getMessage() + ".");
    }
  }

  @Override
  public List<Batches> open(Execution run) {
    return open(run, List.of());
  }

  @Override
  public List<Batches> open(Execution run, List<ScanHint> hints) {
    long skipped = count(offset, 0, run);
    long end = skipped + Math.min(count(fetch, ALL, run), ALL - skipped);
    if (end == skipped) {
      return List.of();
    }
    boolean isWhole = skipped == 0 && end == ALL;
    // What is left unread at the limit is given back with the nested run.
    Execution own = isWhole ? run : run.nested();
    List<Batches> parts = input.open(own, isWhole ? hints : List.of());
    if (!keys.isEmpty()) {
      parts =
          sorted(parts, end, own).stream()
              .map(part -> part.map(rows -> rows.spread(width, columns)))
              .toList();
    }
    return isWhole ? parts : List.of(new Slice(own.inOrder(parts, columns), skipped, end, own));
  }

  private List<Batches> sorted(List<Batches> parts, long end, Execution run) {
    if (end <= TopRows.MOST_ROWS) {
      return new TopRows(keys, columns, end, run).of(parts);
    }
    Sorter sorter = new Sorter(keys, end, run);
    HeldRows.read(parts, columns, run).forEach(sorter::add);
    return sorter.finish();
  }

  private static final class Slice implements Batches {

    private final Batches rows;
    private final long start;
    private final long end;
    private final Execution run;
    private long seen;

    Slice(Batches rows, long start, long end, Execution run) {
      this.rows = rows;
      this.start = start;
      this.end = end;
      this.run = run;
    }

    @Override
    public @Nullable Batch next() {
      Batch batch;
      while (seen < end && (batch = rows.next()) != null) {
        long first = seen;
        seen += batch.size();
        if (seen > start) {
          return batch.slice((int) Math.max(0, start - first), (int) (Math.min(seen, end) - first));
        }
      }
      seen = end;
      run.close();
      return null;
    }
  }
}

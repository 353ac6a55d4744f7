package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.sql.internal.scalar.Encoding;
import dev.loadline.sql.internal.scalar.Ordering;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.BatchList;
import dev.loadline.store.internal.batch.Batches;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Runs a correlated subquery for each outer row. Short answers are remembered by the values that it
 * refers to.
 */
final class Subquery implements Operator {

  private static final int MOST_ANSWERS = 100_000;
  private static final int BYTES_PER_ANSWER = 200;
  private static final int MOST_ROWS_AT_ONCE = 4096;
  private static final long MOST_BYTES_AT_ONCE = 1 << 20;

  private final CorrelationId name;
  private final JoinRelType type;
  private final Operator outer;
  private final List<Encoding> outerColumns;
  private final int[] referred;
  private final Operator inner;
  private final int innerWidth;
  private final int[] innerColumns;

  /** The inner columns of an outer row that has no match. */
  private final Batch nulls;

  Subquery(Correlate correlate, ImmutableBitSet needed, OperatorCompiler nodes) {
    name = correlate.getCorrelationId();
    type = correlate.getJoinType();
    outerColumns = Encoding.ofFields(correlate.getLeft().getRowType());
    ImmutableBitSet ofOuter = ImmutableBitSet.range(outerColumns.size());
    ImmutableBitSet columns = RelOptUtil.correlationColumns(name, correlate.getRight());
    referred = columns.toArray();
    outer = nodes.of(correlate.getLeft(), needed.intersect(ofOuter).union(columns));
    ImmutableBitSet ofInner = needed.except(ofOuter).shift(-outerColumns.size());
    inner = nodes.of(correlate.getRight(), ofInner);
    innerColumns = ofInner.toArray();
    List<Encoding> encodings = Encoding.ofFields(correlate.getRight().getRowType());
    innerWidth = type.projectsRight() ? encodings.size() : 0;
    nulls =
        JoinProbe.nulls(encodings.stream().map(Encoding::type).toList(), 1)
            .pick(innerColumns)
            .materialized();
  }

  @Override
  public List<Batches> open(Execution run) {
    return open(run, List.of());
  }

  @Override
  public List<Batches> open(Execution run, List<ScanHint> hints) {
    List<Batches> parts =
        outer.open(
            run, hints.stream().filter(hint -> hint.column() < outerColumns.size()).toList());
    Execution scope = Lookup.scope(run);
    Answers answers = new Answers(scope.newShare());
    return Releasing.after(
        parts.stream().<Batches>map(part -> new Cursor(part, answers, scope)).toList(),
        scope::close);
  }

  /** Shared by all parts. It forgets everything when it is full. */
  private static final class Answers {

    private final Map<Object, List<Batch>> known = new ConcurrentHashMap<>();
    private final QueryMemory.Share memory;

    Answers(QueryMemory.Share memory) {
      this.memory = memory;
    }

    synchronized void remember(Object key, long bytes, List<Batch> rows) {
      if (known.size() >= MOST_ANSWERS
          || memory.used() > memory.limit() / 8
          || !memory.tryHold(bytes)) {
        known.clear();
        memory.clear();
      } else {
        known.put(key, rows);
      }
    }
  }

  /** It gives ever more rows at once, so that a reader who wants few causes few runs. */
  private final class Cursor implements Batches {

    private final Batches input;
    private final Answers answers;
    private final Execution run;
    private @Nullable Batch batch;
    private int row;
    private int wanted = 1;

    /** What is left of the answer for the row before {@link #row}. */
    private Batches rest = () -> null;

    private @Nullable StatementException failure;

    Cursor(Batches input, Answers answers, Execution run) {
      this.input = input;
      this.answers = answers;
      this.run = run;
    }

    @Override
    public @Nullable Batch next() {
      while (failure == null) {
        Batch joined = batch == null ? null : joined(batch);
        if (joined != null) {
          return joined;
        }
        if (failure == null) {
          batch = input.next();
          row = 0;
          if (batch == null) {
            return null;
          }
        }
      }
      throw failure;
    }

    /** The next rows that come of the outer batch, if there are any. */
    private @Nullable Batch joined(Batch outerRows) {
      List<Batch> found = new ArrayList<>();
      IntStream.Builder owners = IntStream.builder();
      long bytes = 0;
      try {
        for (int count = 0; count < wanted && bytes < MOST_BYTES_AT_ONCE; ) {
          Batch rows = rest.next();
          if (rows != null) {
            found.add(rows);
            count += rows.size();
            bytes += rows.rowBytes();
            for (int i = 0; i < rows.size(); i++) {
              owners.add(row - 1);
            }
          } else if (row < outerRows.size()) {
            rest = answer(outerRows, row++);
          } else {
            break;
          }
        }
      } catch (StatementException e) {
        failure = e;
      }
      wanted = Math.min(2 * wanted, MOST_ROWS_AT_ONCE);
      int[] rows = owners.build().toArray();
      return found.isEmpty()
          ? null
          : JoinProbe.beside(
              outerRows.select(rows, rows.length),
              BatchList.joined(found).spread(innerWidth, innerColumns));
    }

    /** The inner columns of the rows that the join makes of one outer row. */
    private Batches answer(Batch outerRows, int at) {
      run.checkGuard();
      @Nullable Object[] values = Rows.of(outerRows, at, outerColumns, referred);
      // Not as SQL compares them: a subquery can tell 0.0 from -0.0.
      List<@Nullable Object> key = new ArrayList<>(referred.length);
      long bytes = BYTES_PER_ANSWER;
      for (int column : referred) {
        key.add(
            values[column] instanceof double[] array ? Ordering.hashable(array) : values[column]);
        bytes += QueryMemory.sizeOf(values[column]);
      }
      List<Batch> known = answers.known.get(key);
      if (known != null) {
        return Batches.of(known);
      }
      Batches rows = matches(values);
      List<Batch> first = new ArrayList<>();
      for (long size = 0; size < MOST_BYTES_AT_ONCE; ) {
        Batch more = rows.next();
        if (more == null) {
          answers.remember(key, bytes + size, first);
          return Batches.of(first);
        }
        first.add(more);
        size += more.heapBytes() + more.size();
      }
      return Batches.concat(List.of(Batches.of(first), rows));
    }

    private Batches matches(@Nullable Object[] values) {
      Execution own = run.nested();
      own.evaluation().bind(name, values);
      Batches rows = HeldRows.read(inner.open(own), innerColumns, own);
      Batch first = rows.next();
      if (first == null || !type.projectsRight()) {
        own.close();
        boolean isKept =
            first == null
                ? type == JoinRelType.LEFT || type == JoinRelType.ANTI
                : type == JoinRelType.SEMI;
        return Batches.of(isKept ? List.of(nulls) : List.of());
      }
      // Halves, so that any batch fits behind those that were found before it.
      Batches all =
          Batches.concat(List.of(Batches.of(List.of(first)), rows)).flatMap(Subquery::halved);
      return Releasing.after(List.of(all), own::close).getFirst();
    }
  }

  private static Batches halved(Batch rows) {
    int half = rows.size() / 2;
    return Batches.of(
        rows.size() <= Batch.MOST_ROWS / 2
            ? List.of(rows)
            : List.of(
                rows.slice(0, half).materialized(), rows.slice(half, rows.size()).materialized()));
  }
}

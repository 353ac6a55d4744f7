package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.scalar.Scalar;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Runs a correlated subquery for each outer row, once for each set of values that it refers to. */
final class Subquery implements RowOperator {

  private static final int MOST_ROWS_REMEMBERED = 100_000;

  private final CorrelationId name;
  private final RowOperator outer;
  private final RowOperator inner;
  private final List<Scalar> referred;
  private final JoinMatcher pairing;

  Subquery(Correlate correlate, ImmutableBitSet needed, OperatorCompiler nodes) {
    name = correlate.getCorrelationId();
    RelDataType outerRow = correlate.getLeft().getRowType();
    ImmutableBitSet columns = RelOptUtil.correlationColumns(name, correlate.getRight());
    outer =
        nodes.rows(
            correlate.getLeft(),
            needed.intersect(ImmutableBitSet.range(outerRow.getFieldCount())).union(columns));
    inner = nodes.rows(correlate.getRight());
    referred =
        nodes
            .scalars()
            .compile(
                columns.asList().stream().map(column -> RexInputRef.of(column, outerRow)).toList());
    pairing =
        new JoinMatcher(correlate.getJoinType(), correlate.getRight().getRowType().getFieldCount());
  }

  @Override
  public boolean push(Execution run, Sink sink) {
    try (QueryMemory.Share memory = run.newShare()) {
      Answers answers = new Answers(run, memory);
      return outer.push(
          run,
          row ->
              pairing.push(
                  row,
                  to -> run.pushAll(answers.of(row), match -> to.accept(Rows.concat(row, match))),
                  sink));
    }
  }

  private final class Answers {
    private final Execution run;
    private final QueryMemory.Share memory;
    private final Map<Object, List<@Nullable Object[]>> known = new HashMap<>();
    private long remembered;

    Answers(Execution run, QueryMemory.Share memory) {
      this.run = run;
      this.memory = memory;
    }

    List<@Nullable Object[]> of(@Nullable Object[] row) {
      if (remembered > MOST_ROWS_REMEMBERED) {
        known.clear();
        memory.clear();
        remembered = 0;
      }
      @Nullable Object[] values = Rows.evaluate(referred, row, run.evaluation());
      return known.computeIfAbsent(
          Rows.key(values),
          absent -> {
            memory.hold(values);
            run.evaluation().bind(name, row);
            List<@Nullable Object[]> rows = run.collect(inner, memory);
            remembered += 1L + rows.size();
            return rows;
          });
    }
  }
}

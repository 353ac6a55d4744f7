package dev.loadline.sql.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.loadline.sql.internal.scalar.BatchScalar;
import dev.loadline.sql.internal.scalar.Evaluation;
import dev.loadline.sql.internal.scalar.RowSelection;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Works out the keys and the arguments of an aggregating step. It takes over the projection below
 * the step, so that an argument is worked out only for the rows that its FILTER lets through.
 */
public final class GroupingInputs {
  /**
   * One aggregate's share of a batch.
   *
   * @param rows the places of those that its FILTER lets through, or null for all
   * @param values for those rows: its arguments, and then the keys of its WITHIN GROUP
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record CallRows(@Nullable RowSelection rows, int size, Vector[] values) {
    /** Its rows' part of what the batch has for each row. */
    public int[] select(int[] all) {
      if (rows == null) {
        return all;
      }
      int[] some = new int[size];
      Arrays.setAll(some, i -> all[rows.rows()[i]]);
      return some;
    }

    long textBytes() {
      long bytes = 0;
      for (Vector value : values) {
        bytes += value.spannedBytes();
      }
      return bytes;
    }

    Vector select(Vector all) {
      return rows == null ? all : all.select(rows.rows(), 0, size);
    }
  }

  /** A column as some aggregate wants it. */
  private record Argument(int column, int filter, boolean mayBeShort) {}

  private final RelNode source;
  private final ImmutableBitSet read;
  private final int[] keys;
  private final Map<Integer, BatchScalar> columns = new HashMap<>();
  private final List<AggregateCall> calls;
  private final List<AggregateFunction> functions;

  public GroupingInputs(Aggregate aggregate) {
    RelNode input = aggregate.getInput();
    RexBuilder rex = aggregate.getCluster().getRexBuilder();
    Project projection =
        input instanceof Project project && !project.containsOver() ? project : null;
    source = projection == null ? input : projection.getInput();
    List<RexNode> expressions = new ArrayList<>();
    for (int column : RelOptUtil.getAllFields(aggregate)) {
      expressions.add(
          projection == null
              ? RexInputRef.of(column, input.getRowType())
              : projection.getProjects().get(column));
      columns.put(column, new BatchScalar(rex, expressions.getLast()));
    }
    read = RelOptUtil.InputFinder.bits(expressions, null);
    keys = aggregate.getGroupSet().toArray();
    calls =
        aggregate.getAggCallList().stream()
            .filter(call -> !AggregateFunction.isConstant(call))
            .toList();
    functions = calls.stream().map(call -> AggregateFunction.of(call, input.getRowType())).toList();
  }

  /** The step whose batches it takes. */
  public RelNode source() {
    return source;
  }

  /** The source's columns that it reads. */
  public ImmutableBitSet read() {
    return read;
  }

  /** The step's calls, less those that are {@linkplain AggregateFunction#isConstant constant}. */
  public List<AggregateCall> calls() {
    return calls;
  }

  /** One for each of the {@link #calls}. */
  public List<AggregateFunction> functions() {
    return functions;
  }

  /** The source's column that a key is, or else -1. */
  int sourceOfKey(int key) {
    return column(keys[key]).column();
  }

  public List<ColumnType> keyTypes() {
    return Arrays.stream(keys).mapToObj(key -> column(key).type()).toList();
  }

  public Vector[] keys(Batch batch, Evaluation evaluation) {
    Vector[] values = new Vector[keys.length];
    Arrays.setAll(values, i -> column(keys[i]).values(batch, evaluation));
    return values;
  }

  /** One for each of the {@link #calls}. */
  public List<CallRows> arguments(Batch batch, Evaluation evaluation) {
    Map<Integer, RowSelection> filters = new HashMap<>();
    Map<Argument, Vector> known = new HashMap<>();
    List<CallRows> all = new ArrayList<>(calls.size());
    for (AggregateCall call : calls) {
      RowSelection rows =
          call.hasFilter()
              ? filters.computeIfAbsent(
                  call.filterArg, filter -> column(filter).matches(batch, evaluation))
              : null;
      Batch passed = rows == null ? batch : batch.select(rows.rows(), rows.count());
      boolean mayBeShort =
          functions.get(all.size()).takesShortDecimals() && call.collation.getKeys().isEmpty();
      List<Vector> values = new ArrayList<>();
      for (List<Integer> some : List.of(call.getArgList(), call.collation.getKeys())) {
        for (int column : some) {
          values.add(
              known.computeIfAbsent(
                  new Argument(column, call.filterArg, mayBeShort),
                  absent ->
                      mayBeShort
                          ? column(column).shortValues(passed, evaluation)
                          : column(column).values(passed, evaluation)));
        }
      }
      all.add(new CallRows(rows, passed.size(), values.toArray(Vector[]::new)));
    }
    return all;
  }

  private BatchScalar column(int column) {
    return requireNonNull(columns.get(column));
  }
}

package dev.loadline.sql.internal.scalar;

import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.batch.VectorWriter;
import dev.loadline.store.internal.type.BadValueException;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexVisitorImpl;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * A compiled expression for a batch at a time, which any thread may use. Its results and failures
 * are those of its {@link Scalar}, which does every row that the {@linkplain Kernel kernels} defer.
 */
public final class BatchScalar {

  /**
   * What a batch gave.
   *
   * @param values of the batch's size; only the selected rows that did not fail mean anything
   * @param failures by position: a {@link StatementException}, or a {@link BadValueException} for a
   *     result that the type cannot hold
   */
  public record Results(Vector values, NavigableMap<Integer, RuntimeException> failures) {
    /** For a statement to throw, if there is one. */
    public RuntimeException firstFailure() {
      RuntimeException first = failures.firstEntry().getValue();
      return first instanceof BadValueException misfit ? Encoding.failure(misfit) : first;
    }
  }

  private final Encoding encoding;
  private final ColumnType type;
  private final Scalar scalar;
  private final int[] read;
  private final Map<Integer, Encoding> encodings = new HashMap<>();
  private final Kernel kernel;
  private final @Nullable Kernel shortDecimals;
  private final int column;
  private final boolean isNull;

  /** Its results are in the {@link Encoding} of the expression's type. */
  public BatchScalar(RexBuilder rex, RexNode node) {
    this(rex, node, Encoding.of(node.getType()));
  }

  /** Its results are converted to the type as by {@link Casts#toColumn}. */
  public BatchScalar(RexBuilder rex, RexNode node, ColumnType type) {
    this(rex, node, Encoding.of(type));
  }

  private BatchScalar(RexBuilder rex, RexNode node, Encoding encoding) {
    this.encoding = encoding;
    type = encoding.type();
    scalar = new Scalars(rex).compile(node);
    read = Kernels.inputsOf(node);
    node.accept(
        new RexVisitorImpl<Boolean>(true) {
          @Override
          public Boolean visitInputRef(RexInputRef input) {
            encodings.put(input.getIndex(), Encoding.of(input.getType()));
            return true;
          }
        });
    kernel =
        Kernels.hasType(node) && encoding.family() == Encoding.Family.COLUMN
            ? CastKernels.toColumn(new Kernels(rex).compile(node), type)
            : (run, selection) -> Kernels.deferAll(type, run, selection);
    shortDecimals =
        SqlTypeUtil.isDecimal(node.getType()) && node instanceof RexCall && Kernels.hasType(node)
            ? new Kernels(rex).compile(node)
            : null;
    column = node instanceof RexInputRef input ? input.getIndex() : -1;
    isNull = RexUtil.isNullLiteral(node, false);
  }

  public ColumnType type() {
    return type;
  }

  /** The input's column that the expression is, or else -1. */
  public int column() {
    return column;
  }

  /** Whether the expression is just NULL. */
  public boolean isNull() {
    return isNull;
  }

  /**
   * The values of all rows, for an expression in its own encoding. It throws the first row's
   * failure.
   */
  public Vector values(Batch inputs, Evaluation evaluation) {
    return values(inputs, RowSelection.all(inputs.size()), evaluation);
  }

  /** The same, where only the selected rows' values mean anything. */
  public Vector values(Batch inputs, RowSelection selection, Evaluation evaluation) {
    if (column >= 0) {
      return inputs.column(column);
    }
    Results results = evaluate(inputs, selection, evaluation);
    if (!results.failures().isEmpty()) {
      throw results.firstFailure();
    }
    return results.values();
  }

  /** As {@link #values}, but decimals are in one long each if all of them fit. */
  public Vector shortValues(Batch inputs, Evaluation evaluation) {
    if (shortDecimals != null) {
      KernelRun run = new KernelRun(inputs, encodings, evaluation);
      Vector values = shortDecimals.evaluate(run, RowSelection.all(inputs.size()));
      if (run.deferred() == null) {
        return values;
      }
    }
    return values(inputs, evaluation);
  }

  /** The rows for which it is true. It throws the first row's failure. */
  public RowSelection matches(Batch inputs, Evaluation evaluation) {
    return RowSelection.whereTrue(values(inputs, evaluation), inputs.size());
  }

  /**
   * It asks the batch only for the columns that the expression reads.
   *
   * @throws StatementException if the rows' text together would be too much for the heap
   */
  public Results evaluate(Batch inputs, RowSelection selection, Evaluation evaluation) {
    KernelRun run = new KernelRun(inputs, encodings, evaluation);
    Vector values = kernel.evaluate(run, selection);
    NavigableMap<Integer, RuntimeException> failures = new TreeMap<>();
    boolean[] deferred = run.deferred();
    if (deferred == null) {
      return new Results(values, failures);
    }
    RowByRow rows = new RowByRow(scalar, read, run, selection.count());
    VectorWriter out = new VectorWriter(type, inputs.size());
    for (int i = 0; i < selection.count(); i++) {
      int row = selection.rows()[i];
      run.requireRoom(out.heldBytes());
      if (!deferred[row]) {
        out.copy(row, values);
        continue;
      }
      int like = rows.firstLike(row);
      if (like != row && !failures.containsKey(like)) {
        out.repeat(row, like);
        continue;
      }
      try {
        Object value = rows.evaluate(row);
        out.set(row, value == null ? null : encoding.cell(value));
      } catch (StatementException | BadValueException failure) {
        failures.put(row, failure);
      }
    }
    return new Results(out.build(), failures);
  }
}

package dev.loadline.sql.internal.scalar;

import dev.loadline.sql.internal.plan.Types;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Vector;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Compiles the kernels of an expression that {@link Scalars} has accepted. */
final class Kernels {

  /** The most digits, and decimal places, of a decimal that kernels always take. */
  static final int SHORT_DIGITS = 18;

  private final RexBuilder rex;
  private final Scalars scalars;

  Kernels(RexBuilder rex) {
    this.rex = rex;
    scalars = new Scalars(rex);
  }

  /**
   * The type of a kernel's vectors. Every decimal is one long, which may have 19 digits. There is
   * none for an interval, a bare NULL, or a decimal with too many places.
   */
  static Optional<ColumnType> typeOf(RelDataType type) {
    if (!SqlTypeUtil.isDecimal(type)) {
      return Types.columnType(type);
    }
    return type.getScale() < 0 || type.getScale() > SHORT_DIGITS
        ? Optional.empty()
        : Optional.of(ColumnType.decimal(SHORT_DIGITS, type.getScale()));
  }

  static ColumnType typeOf(RexNode node) {
    return typeOf(node.getType()).orElseThrow();
  }

  static boolean hasType(RexNode node) {
    return typeOf(node.getType()).isPresent();
  }

  static int[] inputsOf(RexNode node) {
    return RelOptUtil.InputFinder.bits(node).toArray();
  }

  /** For a node that {@linkplain #hasType has a type}. */
  Kernel compile(RexNode node) {
    ColumnType type = typeOf(node);
    if (node instanceof RexInputRef input) {
      return CastKernels.lossless((run, rows) -> run.inputs().column(input.getIndex()), type);
    }
    if (node.isA(SqlKind.SEARCH)) {
      return compile(RexUtil.expandSearch(rex, null, node));
    }
    int[] read = inputsOf(node);
    Optional<Kernel> own =
        read.length > 0 && node instanceof RexCall call ? primitive(call) : Optional.empty();
    return own.orElseGet(() -> new ScalarKernel(scalars.compile(node), read, type));
  }

  /** The node's values, converted without loss. */
  Kernel as(ColumnType type, RexNode node) {
    if (RexUtil.isNullLiteral(node, true)) {
      return new ScalarKernel((row, evaluation) -> null, new int[0], type);
    }
    return hasType(node)
        ? CastKernels.lossless(compile(node), type)
        : (run, selection) -> deferAll(type, run, selection);
  }

  private Optional<Kernel> primitive(RexCall call) {
    if (Types.isList(call.getType())) {
      return Optional.empty();
    }
    return LogicKernels.of(call, this)
        .or(() -> ComparisonKernels.of(call, this))
        .or(() -> CastKernels.of(call, this))
        .or(() -> TimeKernels.of(call, this))
        .or(() -> NumberKernels.of(call, this))
        .or(() -> TextKernels.of(call, this));
  }

  static Vector deferAll(ColumnType type, KernelRun run, RowSelection selection) {
    for (int i = 0; i < selection.count(); i++) {
      run.defer(selection.rows()[i]);
    }
    long[] zeros = new long[run.size()];
    return new Vector(type, zeros, zeros, null, null);
  }
}

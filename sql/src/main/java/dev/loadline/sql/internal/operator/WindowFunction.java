package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.plan.Errors;
import dev.loadline.sql.internal.scalar.BatchScalar;
import dev.loadline.store.internal.batch.SameCells;
import dev.loadline.store.internal.batch.Vector;
import java.util.function.Supplier;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.parser.SqlParserPos;

/** A compiled function with its OVER. */
interface WindowFunction {

  /** What gives its values for the cursor's current batch. It is asked once for each, in turn. */
  Supplier<Vector> start(WindowCursor cursor);

  /** How a function gets at its arguments. */
  interface Operands {

    /** The place of a column with the expression's values, for those that other rows read. */
    default int column(RexNode expression) {
      return column(expression, expression.getType());
    }

    /** The same, converted without loss. */
    int column(RexNode expression, RelDataType type);

    /** For an expression that only its own row needs. */
    BatchScalar scalar(RexNode expression);
  }

  static WindowFunction of(RexOver over, Operands arguments) {
    if (over.getWindow().getExclude() != RexWindowExclusion.EXCLUDE_NO_OTHER) {
      throw Errors.unsupported(SqlParserPos.ZERO, "EXCLUDE in a window");
    }
    return switch (over.getAggOperator().getKind()) {
      case ROW_NUMBER, RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST, NTILE ->
          Ranking.of(over, arguments);
      case LAG, LEAD, FIRST_VALUE, LAST_VALUE, NTH_VALUE -> new OtherRowValue(over, arguments);
      default -> new FrameAggregate(over, arguments);
    };
  }

  /** For each row of the current batch, an argument that counts something. */
  static long[] counts(RexOver over, BatchScalar argument, int least, WindowCursor cursor) {
    Vector values = cursor.values(argument);
    long[] counts = new long[cursor.size()];
    for (int row = 0; row < counts.length; row++) {
      if (row > 0 && SameCells.at(values, row, values, row - 1)) {
        counts[row] = counts[row - 1];
      } else if (values.get(row) instanceof Number value
          && value.longValue() >= least
          && value.doubleValue() == value.intValue()) {
        counts[row] = value.longValue();
      } else {
        throw Errors.at(
            over.getParserPosition(),
            "%s needs a whole number from %s up."
                .formatted(over.getAggOperator().getKind(), least));
      }
    }
    return counts;
  }
}

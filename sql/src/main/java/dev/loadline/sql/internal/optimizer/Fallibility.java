package dev.loadline.sql.internal.optimizer;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Tells what may raise an error for some row. Such a thing must never meet rows that the statement
 * as written keeps from it. Whatever is not known here counts as fallible.
 */
final class Fallibility {

  private static final Set<SqlKind> SAFE =
      EnumSet.of(
          SqlKind.AND,
          SqlKind.OR,
          SqlKind.NOT,
          SqlKind.IS_NULL,
          SqlKind.IS_NOT_NULL,
          SqlKind.IS_TRUE,
          SqlKind.IS_NOT_TRUE,
          SqlKind.IS_FALSE,
          SqlKind.IS_NOT_FALSE,
          SqlKind.SEARCH,
          SqlKind.CASE,
          SqlKind.COALESCE,
          SqlKind.GREATEST,
          SqlKind.LEAST,
          SqlKind.EXTRACT,
          SqlKind.TRIM,
          SqlKind.CHAR_LENGTH);
  private static final Set<String> SAFE_FUNCTIONS = Set.of("UPPER", "LOWER", "LEFT", "$TRY_CAST");

  private Fallibility() {}

  static boolean canFail(List<RexNode> expressions) {
    return expressions.stream().anyMatch(Fallibility::canFail);
  }

  static boolean canFail(RexNode expression) {
    return expression instanceof RexCall call
        && (!isSafeItself(call) || canFail(call.getOperands()));
  }

  /** Whether the step can, leaving its inputs aside. */
  static boolean canFail(RelNode step) {
    return switch (step) {
      case Filter filter -> canFail(filter.getCondition());
      case Project project -> canFail(project.getProjects());
      case LogicalJoin join -> canFail(join.getCondition());
      case Aggregate groups -> groups.getAggCallList().stream().anyMatch(c -> canFail(c, groups));
      default ->
          !(step instanceof TableScan
              || step instanceof Values
              || step instanceof Sort
              || step instanceof SetOp
              || step instanceof Correlate);
    };
  }

  private static boolean canFail(AggregateCall call, Aggregate groups) {
    return switch (call.getAggregation().getKind()) {
      case COUNT, MIN, MAX, ANY_VALUE, LITERAL_AGG -> false;
      case SUM, AVG -> {
        RelDataType term =
            RexInputRef.of(call.getArgList().getFirst(), groups.getInput().getRowType()).getType();
        yield !SqlTypeUtil.isExactNumeric(term) || term.getSqlTypeName() == SqlTypeName.BIGINT;
      }
      default -> true;
    };
  }

  private static boolean isSafeItself(RexCall call) {
    List<RexNode> operands = call.getOperands();
    return switch (call.getKind()) {
      case CAST -> isWidening(operands.getFirst(), call.getType());
      // Decimals grow as they must.
      case PLUS, MINUS, TIMES -> SqlTypeUtil.isDecimal(call.getType()) || isOfLiterals(call);
      case LIKE -> operands.size() == 2 && RexUtil.isLiteral(operands.get(1), true);
      default ->
          call.isA(SqlKind.BINARY_COMPARISON)
              || call.isA(SAFE)
              || SAFE_FUNCTIONS.contains(call.getOperator().getName());
    };
  }

  /** As in a date plus an interval. If that fails, it does so whatever the row. */
  private static boolean isOfLiterals(RexCall call) {
    return call.getOperands().stream()
        .allMatch(
            operand ->
                operand instanceof RexLiteral
                    || operand instanceof RexDynamicParam
                    || (operand instanceof RexCall inner && isOfLiterals(inner)));
  }

  /** A cast of a literal is made when the statement is compiled. */
  private static boolean isWidening(RexNode value, RelDataType to) {
    RelDataType from = value.getType();
    return value instanceof RexLiteral
        || from.getFamily().equals(to.getFamily())
        || (SqlTypeUtil.isDatetime(from) && SqlTypeUtil.isTimestamp(to));
  }
}

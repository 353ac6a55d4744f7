package dev.loadline.sql.internal.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCallBinding;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlBetweenOperator;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.apache.calcite.sql2rel.SqlRexConvertlet;
import org.apache.calcite.sql2rel.SqlRexConvertletTable;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.jspecify.annotations.Nullable;

/**
 * Turns checked calls into a plan's expressions. Most stay the one call that was written, where
 * Calcite would rewrite them into arithmetic on milliseconds.
 */
final class Calls implements SqlRexConvertletTable {

  private static final Set<SqlKind> LEFT_TO_CALCITE =
      EnumSet.of(
          SqlKind.AS,
          SqlKind.CASE,
          SqlKind.CAST_NOT_NULL,
          SqlKind.INTERVAL,
          SqlKind.LITERAL_CHAIN,
          SqlKind.PLUS_PREFIX,
          SqlKind.ROW,
          SqlKind.PRECEDING,
          SqlKind.FOLLOWING);

  @Override
  public @Nullable SqlRexConvertlet get(SqlCall call) {
    if (call.isA(LEFT_TO_CALCITE)
        || (call.getOperator() instanceof SqlLikeOperator like && like.isNegated())) {
      return StandardConvertletTable.INSTANCE.get(call);
    }
    return switch (call.getKind()) {
      case CAST, SAFE_CAST -> Calls::cast;
      case BETWEEN -> Calls::between;
      default -> Calls::asWritten;
    };
  }

  private static RexNode asWritten(SqlRexContext context, SqlCall call) {
    boolean takesAnything = call.getOperator().getName().matches("\\|\\||CONCAT");
    List<RexNode> operands = new ArrayList<>();
    for (SqlNode operand : call.isCountStar() ? List.<SqlNode>of() : call.getOperandList()) {
      operands.add(
          takesAnything && isAddedCast(operand)
              ? context
                  .getRexBuilder()
                  .makeCast(
                      typeOf(context, operand),
                      context.convertExpression(((SqlCall) operand).operand(0)))
              : context.convertExpression(operand));
    }
    RelDataType type = context.getValidator().getValidatedNodeTypeIfKnown(call);
    RexBuilder rex = context.getRexBuilder();
    SqlOperator operator = call.getOperator();
    if (operator.getOperandTypeChecker() instanceof Signatures signatures) {
      Optional<Signatures.Match> match =
          signatures.match(new RexCallBinding(rex.getTypeFactory(), operator, operands, List.of()));
      match.ifPresent(found -> convertQuoted(call, operands, found.operands(), rex));
      operator = match.isPresent() ? operator : requireNonNull(signatures.standard());
    }
    type = type != null ? type : rex.deriveReturnType(operator, operands);
    return switch (operator.getName()) {
      case "$NUMERIC", "$VECTOR" ->
          written(FunctionTable.WRITTEN_CAST, call, type, operands.getFirst(), rex);
      case "$TRY_NUMERIC", "$TRY_VECTOR" ->
          written(FunctionTable.WRITTEN_TRY_CAST, call, type, operands.getFirst(), rex);
      default ->
          rex.makeCall(
              call.getParserPosition(),
              type,
              operator,
              call.isA(EnumSet.of(SqlKind.AND, SqlKind.OR))
                  ? RexUtil.flatten(operands, operator)
                  : operands);
    };
  }

  /** Gives text in quotes the type of its slot. */
  private static void convertQuoted(
      SqlCall call, List<RexNode> operands, List<RelDataType> types, RexBuilder rex) {
    for (int i = 0; i < operands.size(); i++) {
      if (SqlTypeUtil.isCharacter(operands.get(i).getType())
          && !SqlTypeUtil.isCharacter(types.get(i))) {
        operands.set(
            i,
            rex.makeAbstractCast(
                call.operand(i).getParserPosition(), types.get(i), operands.get(i), false));
      }
    }
  }

  private static RexNode written(
      SqlOperator cast, SqlCall call, RelDataType type, RexNode value, RexBuilder rex) {
    return rex.makeCall(
        call.getParserPosition(), type, cast, List.of(value, rex.makeNullLiteral(type)));
  }

  private static RexNode between(SqlRexContext context, SqlCall call) {
    SqlBetweenOperator operator = (SqlBetweenOperator) call.getOperator();
    RexBuilder rex = context.getRexBuilder();
    RexNode value = context.convertExpression(call.operand(0));
    RexNode low = context.convertExpression(call.operand(1));
    RexNode high = context.convertExpression(call.operand(2));
    RexNode within = within(rex, value, low, high);
    if (operator.flag == SqlBetweenOperator.Flag.SYMMETRIC) {
      within = rex.makeCall(SqlStdOperatorTable.OR, within, within(rex, value, high, low));
    }
    return operator.isNegated() ? rex.makeCall(SqlStdOperatorTable.NOT, within) : within;
  }

  private static RexNode within(RexBuilder rex, RexNode value, RexNode low, RexNode high) {
    return rex.makeCall(
        SqlStdOperatorTable.AND,
        rex.makeCall(SqlStdOperatorTable.GREATER_THAN_OR_EQUAL, value, low),
        rex.makeCall(SqlStdOperatorTable.LESS_THAN_OR_EQUAL, value, high));
  }

  private static RexNode cast(SqlRexContext context, SqlCall call) {
    RexBuilder rex = context.getRexBuilder();
    SqlNode operand = call.operand(0);
    RelDataType type = typeOf(context, call);
    if (SqlUtil.isNullLiteral(operand, false)) {
      return rex.makeNullLiteral(type);
    }
    RexNode value = context.convertExpression(operand);
    if (isAddedCast(call)) {
      requireHarmless(operand, value.getType(), type);
      return rex.makeAbstractCast(operand.getParserPosition(), type, value, false);
    }
    requireColumnType(call, type);
    return written(
        call.getKind() == SqlKind.CAST
            ? FunctionTable.WRITTEN_CAST
            : FunctionTable.WRITTEN_TRY_CAST,
        call,
        type,
        value,
        rex);
  }

  /** Whether the validator put it there: its type then has no place in the text. */
  private static boolean isAddedCast(SqlNode node) {
    return node.getKind() == SqlKind.CAST
        && ((SqlCall) node).operand(1).getParserPosition().getLineNum() < 1;
  }

  /** Calcite would take a text column for a number, and fail only on the first row. */
  private static void requireHarmless(SqlNode operand, RelDataType from, RelDataType to) {
    if (!from.getFamily().equals(to.getFamily())
        && !(SqlTypeUtil.isDatetime(from) && SqlTypeUtil.isDatetime(to))
        && !(operand instanceof SqlCharStringLiteral)
        && !SqlTypeUtil.isNull(from)
        && !(SqlTypeUtil.isArray(from) && SqlTypeUtil.isArray(to))) {
      throw Errors.at(
          operand.getParserPosition(),
          "This has the type %s, where %s is needed. Convert it with CAST."
              .formatted(
                  Types.describe(from),
                  SqlTypeUtil.isNumeric(to) ? "a number" : "the type " + Types.describe(to)));
    }
  }

  private static void requireColumnType(SqlCall cast, RelDataType type) {
    SqlNode written = cast.operand(1);
    if (cast.operandCount() > 2) {
      throw Errors.unsupported(cast.operand(2).getParserPosition(), "A FORMAT in CAST");
    }
    if (Types.columnType(type).isEmpty() || type.getSqlTypeName() == SqlTypeName.CHAR) {
      throw Errors.unsupported(
          written.getParserPosition(), "The type " + type.getSqlTypeName().getSpaceName());
    }
    if (SqlTypeUtil.isDecimal(type)
        && written instanceof SqlDataTypeSpec spec
        && spec.getTypeNameSpec() instanceof SqlBasicTypeNameSpec name
        && name.getPrecision() > Types.MOST_DIGITS) {
      throw Errors.at(written.getParserPosition(), "A DECIMAL has at most 38 digits.");
    }
  }

  private static RelDataType typeOf(SqlRexContext context, SqlNode cast) {
    RelDataType known = context.getValidator().getValidatedNodeTypeIfKnown(cast);
    return known != null
        ? known
        : ((SqlDataTypeSpec) ((SqlCall) cast).operand(1)).deriveType(context.getValidator(), true);
  }
}

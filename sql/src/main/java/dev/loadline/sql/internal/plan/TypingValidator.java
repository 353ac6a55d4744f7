package dev.loadline.sql.internal.plan;

import dev.loadline.store.ColumnType;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorCatalogReader;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.implicit.TypeCoercionImpl;
import org.jspecify.annotations.Nullable;

/**
 * Gives types to what has none of its own, as PostgreSQL does. Text in quotes among times is a
 * time. A parameter has the type that the first of its places asks for, and else it is text.
 */
class TypingValidator extends SqlValidatorImpl {

  /** The calls whose operands are all of one kind. */
  private static final Set<SqlKind> ALIKE =
      EnumSet.of(
          SqlKind.BETWEEN,
          SqlKind.GREATEST,
          SqlKind.LEAST,
          SqlKind.PLUS,
          SqlKind.MINUS,
          SqlKind.TIMES,
          SqlKind.DIVIDE,
          SqlKind.MOD);

  private final Map<Integer, RelDataType> parameters = new HashMap<>();

  TypingValidator(
      SqlOperatorTable functions,
      SqlValidatorCatalogReader catalog,
      RelDataTypeFactory types,
      Config config) {
    super(functions, catalog, types, config.withTypeCoercionFactory(TimesBeforeText::new));
  }

  /** Calcite would make text of the time. {@link Calls} lets only text in quotes convert. */
  private static final class TimesBeforeText extends TypeCoercionImpl {
    TimesBeforeText(RelDataTypeFactory types, SqlValidator validator) {
      super(types, validator);
    }

    @Override
    public @Nullable RelDataType getWiderTypeForTwo(
        @Nullable RelDataType one, @Nullable RelDataType other, boolean stringPromotion) {
      if (one == null || other == null) {
        return null;
      }
      RelDataType time = SqlTypeUtil.isDatetime(one) ? one : other;
      return SqlTypeUtil.isDatetime(time)
              && (SqlTypeUtil.isCharacter(one) || SqlTypeUtil.isCharacter(other))
          ? factory.createTypeWithNullability(time, one.isNullable() || other.isNullable())
          : super.getWiderTypeForTwo(one, other, stringPromotion);
    }
  }

  /** Gives a parameter, counted from 0, its type whatever its places ask for. */
  void declare(int parameter, ColumnType type) {
    parameters.put(parameter, Types.of(type, typeFactory));
  }

  @Override
  public RelDataType deriveType(SqlValidatorScope scope, SqlNode node) {
    if (node instanceof SqlCall call && getValidatedNodeTypeIfKnown(node) == null) {
      typeOperands(call, scope);
    }
    return super.deriveType(scope, node);
  }

  @Override
  protected void inferUnknownTypes(RelDataType inferred, SqlValidatorScope scope, SqlNode node) {
    if (node instanceof SqlDynamicParam parameter) {
      type(parameter, inferred);
      return;
    }
    if (node instanceof SqlCall call) {
      typeOperands(call, scope);
    }
    super.inferUnknownTypes(inferred, scope, node);
  }

  private void typeOperands(SqlCall call, SqlValidatorScope scope) {
    List<SqlNode> operands = call.getOperandList();
    if (call.isA(EnumSet.of(SqlKind.GREATEST, SqlKind.LEAST))) {
      typeQuotedTimes(
          IntStream.range(0, operands.size()).mapToObj(i -> new Operand(call, i)).toList(), scope);
    } else if (call.getKind() == SqlKind.CAST && isArrayAsText(call, scope)) {
      call.setOperand(
          0, DeclaredFunctions.call("$TEXT", call.getParserPosition(), operands.getFirst()));
    }
    if (call.isA(SqlKind.QUERY) || operands.stream().noneMatch(this::lacksType)) {
      return;
    }
    for (SqlNode operand : operands) {
      if (operand instanceof SqlDynamicParam known && parameters.containsKey(known.getIndex())) {
        type(known, unknownType);
      }
    }
    SqlValidatorScope inner = scope.getOperandScope(call);
    Optional<List<RelDataType>> types =
        DeclaredFunctions.signaturesOf(call.getOperator().getName())
            .flatMap(each -> each.match(new SqlCallBinding(this, inner, call)))
            .map(Signatures.Match::operands);
    for (int i = 0; i < operands.size(); i++) {
      if (operands.get(i) instanceof SqlDynamicParam parameter && lacksType(parameter)) {
        if (types.isPresent()) {
          type(parameter, types.get().get(i));
        } else if (call.isA(ALIKE) || call.isA(SqlKind.BINARY_COMPARISON)) {
          type(parameter, typeOfOthers(call, inner));
        }
      }
    }
  }

  @Override
  protected void validateValues(SqlCall values, RelDataType target, SqlValidatorScope scope) {
    List<SqlCall> rows =
        values.getOperandList().stream()
            .filter(row -> row.getKind() == SqlKind.ROW)
            .map(SqlCall.class::cast)
            .toList();
    int width = rows.stream().mapToInt(SqlCall::operandCount).min().orElse(0);
    for (int column = 0; column < width; column++) {
      int index = column;
      typeQuotedTimes(rows.stream().map(row -> new Operand(row, index)).toList(), scope);
    }
    super.validateValues(values, target, scope);
  }

  private record Operand(SqlCall call, int index) {
    SqlNode node() {
      return call.operand(index);
    }
  }

  /** Among operands that must be of one type. */
  private void typeQuotedTimes(List<Operand> operands, SqlValidatorScope scope) {
    List<Operand> quoted =
        operands.stream().filter(each -> each.node() instanceof SqlCharStringLiteral).toList();
    if (quoted.isEmpty()) {
      return;
    }
    Optional<RelDataType> time =
        operands.stream()
            .map(each -> deriveType(scope, each.node()))
            .filter(SqlTypeUtil::isDatetime)
            .findFirst();
    for (Operand each : time.isPresent() ? quoted : List.<Operand>of()) {
      each.call()
          .setOperand(
              each.index(),
              WrittenTypes.castTo(
                  time.orElseThrow().getSqlTypeName(),
                  each.node(),
                  each.node().getParserPosition()));
    }
  }

  /** Calcite has no such cast. */
  private boolean isArrayAsText(SqlCall cast, SqlValidatorScope scope) {
    return SqlTypeUtil.isCharacter(deriveType(scope, cast.operand(1)))
        && SqlTypeUtil.isArray(deriveType(scope, cast.operand(0)));
  }

  /** In arithmetic a parameter may need more decimal places than the number beside it has. */
  private RelDataType typeOfOthers(SqlCall call, SqlValidatorScope scope) {
    RelDataType type =
        call.getOperandList().stream()
            .filter(each -> !lacksType(each))
            .map(each -> deriveType(scope, each))
            .filter(each -> !Signature.isUntyped(each))
            .findFirst()
            .orElse(unknownType);
    return SqlTypeUtil.isDecimal(type) && call.isA(SqlKind.BINARY_ARITHMETIC)
        ? typeFactory.createSqlType(
            SqlTypeName.DECIMAL,
            Types.MOST_DIGITS,
            Math.clamp(type.getScale(), TypeSystem.QUOTIENT_SCALE, Types.MOST_DIGITS))
        : type;
  }

  private boolean lacksType(@Nullable SqlNode node) {
    return node instanceof SqlDynamicParam && getValidatedNodeTypeIfKnown(node) == null;
  }

  private void type(SqlDynamicParam parameter, RelDataType wanted) {
    if (!lacksType(parameter)) {
      return;
    }
    // Calcite asks for text wherever anything would do, as before IS NULL.
    if (!Signature.isUntyped(wanted) && !SqlTypeUtil.isCharacter(wanted)) {
      parameters.putIfAbsent(parameter.getIndex(), wanted);
    }
    RelDataType type =
        parameters.getOrDefault(
            parameter.getIndex(), typeFactory.createSqlType(SqlTypeName.VARCHAR));
    setValidatedNodeType(parameter, typeFactory.createTypeWithNullability(type, true));
  }
}

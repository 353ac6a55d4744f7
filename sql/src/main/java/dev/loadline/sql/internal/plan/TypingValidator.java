package dev.loadline.sql.internal.plan;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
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
    if (call.isA(EnumSet.of(SqlKind.GREATEST, SqlKind.LEAST))
        && operands.stream().anyMatch(each -> SqlTypeUtil.isDatetime(deriveType(scope, each)))) {
      for (int i = 0; i < operands.size(); i++) {
        call.setOperand(i, WrittenTypes.asTime(operands.get(i)));
      }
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

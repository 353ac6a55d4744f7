package dev.loadline.sql.internal.plan;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlOperandCountRange;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.type.SqlOperandCountRanges;
import org.apache.calcite.sql.type.SqlOperandTypeChecker;
import org.apache.calcite.sql.type.SqlOperandTypeInference;
import org.apache.calcite.sql.type.SqlReturnTypeInference;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * The ways to call one function, as Calcite's rules for its types. The first that fits counts.
 *
 * @param standard the operator of Calcite's that they add to, which takes the calls that fit none
 */
record Signatures(List<Signature> all, @Nullable SqlOperator standard)
    implements SqlOperandTypeChecker, SqlOperandTypeInference, SqlReturnTypeInference {

  /** A signature that fits a call, and the types that the operands then have. */
  record Match(Signature signature, List<RelDataType> operands) {}

  Optional<Match> match(SqlOperatorBinding call) {
    // Among numbers and nulls alone, a parameter is no date and no array.
    if (standard != null
        && call.collectOperandTypes().stream()
            .allMatch(type -> Signature.isUntyped(type) || SqlTypeUtil.isNumeric(type))) {
      return Optional.empty();
    }
    return all.stream()
        .flatMap(each -> each.operandTypes(call).map(types -> new Match(each, types)).stream())
        .findFirst();
  }

  @Override
  public boolean checkOperandTypes(SqlCallBinding call, boolean throwOnFailure) {
    if (match(call).isPresent()) {
      return true;
    }
    if (standard != null) {
      return requireNonNull(standard.getOperandTypeChecker())
          .checkOperandTypes(call, throwOnFailure);
    }
    if (throwOnFailure) {
      throw misfit(call);
    }
    return false;
  }

  @Override
  public void inferOperandTypes(SqlCallBinding call, RelDataType result, RelDataType[] operands) {
    Optional<Match> match = match(call);
    if (match.isPresent()) {
      match.get().operands().toArray(operands);
    } else if (standard != null && standard.getOperandTypeInference() != null) {
      standard.getOperandTypeInference().inferOperandTypes(call, result, operands);
    }
  }

  @Override
  public RelDataType inferReturnType(SqlOperatorBinding call) {
    return match(call)
        .map(match -> match.signature().result(call, match.operands()))
        .orElseGet(() -> requireNonNull(standard).inferReturnType(call));
  }

  @Override
  public SqlOperandCountRange getOperandCountRange() {
    return standard == null ? SqlOperandCountRanges.any() : standard.getOperandCountRange();
  }

  @Override
  public String getAllowedSignatures(SqlOperator operator, String name) {
    return standard == null ? forms() : standard.getAllowedSignatures(name);
  }

  private StatementException misfit(SqlCallBinding call) {
    String given =
        IntStream.range(0, call.getOperandCount())
            .mapToObj(i -> Types.describe(call.getOperandType(i)))
            .collect(Collectors.joining(", "));
    return Errors.at(
        call.getCall().getParserPosition(),
        "%s does not take (%s). It takes %s."
            .formatted(call.getOperator().getName().replace("$", ""), given, forms()));
  }

  private String forms() {
    return all.stream()
        .map(each -> "(" + String.join(", ", each.slots()) + ")")
        .collect(Collectors.joining(" or "));
  }
}

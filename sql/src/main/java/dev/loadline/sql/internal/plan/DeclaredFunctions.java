package dev.loadline.sql.internal.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlBasicFunction;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlMonotonicBinaryOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.InferTypes;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Optionality;

/**
 * The functions whose types Loadline states itself, as {@link Signature}s. A name that starts with
 * $ stands for syntax.
 */
final class DeclaredFunctions {

  private static final String SCALARS =
      """
      $NUMERIC(string) decimal
      $NUMERIC(number) decimal
      $NUMERIC(boolean) decimal
      $TRY_NUMERIC(any) decimal?
      $REAL(number) double
      $TRY_REAL(number) double?
      $VECTOR(double[]) double[]
      $VECTOR(string) double[]
      $TRY_VECTOR(any) double[]?
      $TEXT(array) string
      $OR_EMPTY(array) $1
      LOG(number) double
      LOG(number, number) double
      LOG2(number) double
      CBRT(number) double
      PI() double
      DIV(int, int) common
      ISNAN(number) boolean
      WIDTH_BUCKET(number, number, number, int) int
      STRPOS(string, string) int
      CONCAT_WS(string, any...) string
      MD5(string) string
      INITCAP(string) string
      REVERSE(string) string
      TRANSLATE(string, string, string) string
      ASCII(string) int
      CHR(int) string
      BTRIM(string) string
      BTRIM(string, string) string
      LTRIM(string) string
      LTRIM(string, string) string
      RTRIM(string) string
      RTRIM(string, string) string
      REGEXP_LIKE(string, string) boolean
      REGEXP_LIKE(string, string, string) boolean
      REGEXP_REPLACE(string, string, string) string
      REGEXP_REPLACE(string, string, string, string) string
      REGEXP_SUBSTR(string, string) string?
      REGEXP_EXTRACT(string, string) string
      REGEXP_EXTRACT(string, string, int) string
      DATE_TRUNC(string, timestamp) timestamp
      DATE_TRUNC(string, time) instant
      DATE_PART(string, time) double
      DATE_PART(string, interval) double
      DATE_DIFF(string, time, time) long
      DATE_BIN(interval, timestamp, time) timestamp
      DATE_BIN(interval, time, time) instant
      TIME_BUCKET(interval, time) $2
      TIMEZONE(string, instant) timestamp
      TIMEZONE(string, timestamp) instant
      TIMEZONE(string, date) timestamp
      MAKE_DATE(int, int, int) date
      TO_CHAR(time, string) string
      TO_CHAR(number, string) string
      TO_DATE(string, string) date
      TO_TIMESTAMP(number) instant
      TO_TIMESTAMP(string, string) instant
      STRFTIME(time, string) string
      $ANY(any, list, string) boolean?
      $GENERATE_SERIES(int, int) common[]
      $GENERATE_SERIES(int, int, int) common[]
      $GENERATE_SERIES(number, number, number) common[]
      $GENERATE_SERIES(timestamp, timestamp, interval) timestamp[]
      $GENERATE_SERIES(timestamp, date, interval) timestamp[]
      $GENERATE_SERIES(date, timestamp, interval) timestamp[]
      $GENERATE_SERIES(time, time, interval) instant[]
      ARRAY_LENGTH(array) int
      ARRAY_LENGTH(array, int) int?
      ARRAY_TO_STRING(array, string) string
      STRING_TO_ARRAY(string, string) string[]
      ARRAY_PERCENTILE(double[], number) double?
      ARRAY_PERCENTILE_DISC(double[], number) double?
      ARRAY_SUM(double[]) double?
      ARRAY_AVG(double[]) double?
      ARRAY_MIN(double[]) double?
      ARRAY_MAX(double[]) double?
      """;

  /** The last operand of a percentile or a mode says whether the order is descending. */
  private static final String AGGREGATES =
      """
      ARRAY_AGG(double) double[]?
      ARRAY_AGG(any) $1[]?
      LISTAGG(string) string?
      LISTAGG(string, string) string?
      STRING_AGG(string) string?
      STRING_AGG(string, string) string?
      ARG_MIN(any, any) $1?
      ARG_MAX(any, any) $1?
      MEDIAN(number) double?
      PERCENTILE_CONT(number, number) double?
      PERCENTILE_CONT(number, number, boolean) double?
      PERCENTILE_DISC(any, number) $1?
      PERCENTILE_DISC(any, number, boolean) $1?
      MODE(any) $1?
      MODE(any, boolean) $1?
      CORR(number, number) double?
      COVAR_POP(number, number) double?
      COVAR_SAMP(number, number) double?
      REGR_SLOPE(number, number) double?
      REGR_INTERCEPT(number, number) double?
      """;

  /** What the standard's operators take besides numbers. */
  private static final String OPERATORS =
      """
      +(date, int) date
      +(int, date) date
      +(date, hours) timestamp
      +(hours, date) timestamp
      +(time, interval) $1
      +(interval, time) $2
      +(double[], double[]) double[]
      -(date, date) int
      -(date, int) date
      -(time, time) interval
      -(date, hours) timestamp
      -(time, interval) $1
      -(double[], double[]) double[]
      *(double[], number) double[]
      *(number, double[]) double[]
      *(int, interval) $2
      *(interval, int) $1
      /(double[], number) double[]
      """;

  /** The types that parameters take in those of Calcite's functions that it has no rule for. */
  private static final String STANDARD =
      """
      ROUND(number) $1
      ROUND(number, int) $1
      TRUNCATE(number, int) $1
      POWER(number, number) $1
      ABS(number) $1
      SQRT(number) $1
      LN(number) $1
      EXP(number) $1
      SUBSTRING(string, int) $1
      SUBSTRING(string, int, int) $1
      LEFT(string, int) $1
      RIGHT(string, int) $1
      REPEAT(string, int) $1
      LPAD(string, int, string) $1
      RPAD(string, int, string) $1
      SPLIT_PART(string, string, int) $1
      EXTRACT(any, time) $1
      LAST_DAY(date) $1
      TIMESTAMPADD(any, int, time) $1
      TIMESTAMPDIFF(any, time, time) $1
      ITEM(double[], int) $1
      NTILE(int) $1
      LAG(any, int) $1
      LEAD(any, int) $1
      """;

  /** ARRAY[...], which is a double[] if it holds numbers. That is null if one of them is. */
  static final SqlOperator ARRAY = constructor("ARRAY", true);

  /** ARRAY[...] as a list, which keeps nulls and the type of its numbers. */
  static final SqlOperator LIST = constructor("$LIST", false);

  private static final Map<String, SqlOperator> ALL = declare();
  private static final Map<String, List<Signature>> OF_STANDARD = byName(STANDARD);

  /** SUM of a double[]. For numbers it gives way to Calcite's SUM, which its rules know. */
  private static final class Sum extends DeclaredAggregate {
    Sum() {
      super(
          "SUM",
          new Signatures(
              List.of(Signature.parse("SUM(double[]) double[]?")), SqlStdOperatorTable.SUM));
    }

    @Override
    protected void preValidateCall(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
      if (call.operandCount() != 1
          || !SqlTypeUtil.isArray(validator.deriveType(scope, call.operand(0)))) {
        ((SqlBasicCall) call).setOperator(SqlStdOperatorTable.SUM);
      }
    }
  }

  private static class DeclaredAggregate extends SqlAggFunction {
    DeclaredAggregate(String name, Signatures types) {
      super(
          name,
          null,
          switch (name) {
            case "LISTAGG", "STRING_AGG" -> SqlKind.LISTAGG;
            case "ARG_MIN", "ARG_MAX" -> SqlKind.valueOf(name);
            default -> SqlKind.OTHER_FUNCTION;
          },
          types,
          types,
          types,
          SqlFunctionCategory.NUMERIC,
          false,
          false,
          name.endsWith("AGG") ? Optionality.OPTIONAL : Optionality.FORBIDDEN);
    }
  }

  private DeclaredFunctions() {}

  static Collection<SqlOperator> operators() {
    return ALL.values();
  }

  static Optional<Signatures> signaturesOf(String name) {
    SqlOperator own = ALL.get(name);
    return own != null && own.getOperandTypeChecker() instanceof Signatures signatures
        ? Optional.of(signatures)
        : Optional.ofNullable(OF_STANDARD.get(name)).map(all -> new Signatures(all, null));
  }

  static boolean has(String name) {
    return ALL.containsKey(name);
  }

  static SqlOperator named(String name) {
    return requireNonNull(ALL.get(name));
  }

  static SqlCall call(String name, SqlParserPos place, SqlNode... operands) {
    return named(name).createCall(place, operands);
  }

  private static Map<String, SqlOperator> declare() {
    List<SqlOperator> all = new ArrayList<>(List.of(ARRAY, LIST, new Sum()));
    byName(SCALARS)
        .forEach(
            (name, signatures) -> {
              Signatures types = new Signatures(signatures, null);
              all.add(SqlBasicFunction.create(name, types, types).withOperandTypeInference(types));
            });
    byName(AGGREGATES)
        .forEach((name, each) -> all.add(new DeclaredAggregate(name, new Signatures(each, null))));
    for (SqlOperator standard :
        List.of(
            SqlStdOperatorTable.PLUS,
            SqlStdOperatorTable.MINUS,
            SqlStdOperatorTable.MULTIPLY,
            SqlStdOperatorTable.DIVIDE)) {
      String name = standard.getName();
      Signatures types = new Signatures(requireNonNull(byName(OPERATORS).get(name)), standard);
      int precedence = standard.getLeftPrec();
      // An operator equals another of the same class, name and kind.
      all.add(
          standard instanceof SqlMonotonicBinaryOperator
              ? new SqlMonotonicBinaryOperator(
                  name, standard.getKind(), precedence, true, types, types, types)
              : new SqlBinaryOperator(
                  name, standard.getKind(), precedence, true, types, types, types));
    }

    return all.stream().collect(Collectors.toUnmodifiableMap(SqlOperator::getName, each -> each));
  }

  private static Map<String, List<Signature>> byName(String lines) {
    return lines.lines().map(Signature::parse).collect(Collectors.groupingBy(Signature::name));
  }

  private static SqlOperator constructor(String name, boolean numbersAreDoubles) {
    return SqlBasicFunction.create(
            name,
            call -> {
              RelDataTypeFactory types = call.getTypeFactory();
              List<RelDataType> known =
                  call.collectOperandTypes().stream().filter(t -> !Signature.isUntyped(t)).toList();
              RelDataType element =
                  known.isEmpty()
                      ? types.createSqlType(SqlTypeName.VARCHAR)
                      : types.leastRestrictive(known);
              if (element == null) {
                throw new StatementException("The elements of an ARRAY must be of one type.");
              }
              return numbersAreDoubles && SqlTypeUtil.isNumeric(element)
                  ? types.createTypeWithNullability(
                      types.createArrayType(types.createTypeWithNullability(element, false), -1),
                      element.isNullable() || known.size() < call.getOperandCount())
                  : Types.listOf(element, types);
            },
            OperandTypes.VARIADIC)
        .withOperandTypeInference(InferTypes.FIRST_KNOWN);
  }
}

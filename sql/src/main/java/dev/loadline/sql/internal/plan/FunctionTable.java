package dev.loadline.sql.internal.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.sql.SqlBasicFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.fun.SqlBaseContextVariable;
import org.apache.calcite.sql.fun.SqlDatePartFunction;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.util.SqlOperatorTables;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.sql.validate.SqlNameMatchers;
import org.jspecify.annotations.Nullable;

/**
 * The functions that SQL may call. They are listed by name, so that nothing which reaches files,
 * the network, Java classes or the environment can come in with a new Calcite.
 */
public final class FunctionTable implements SqlOperatorTable {

  /**
   * A CAST that the user wrote, which may round. Its second operand is a null of the target type.
   * Calcite's own CAST stands for the conversions that it adds, which lose nothing.
   */
  public static final SqlOperator WRITTEN_CAST = conversion("$CAST", false);

  /** As {@link #WRITTEN_CAST}, but null where that fails. */
  public static final SqlOperator WRITTEN_TRY_CAST = conversion("$TRY_CAST", true);

  /** The functions that give the operation's time. */
  public static final Set<String> CLOCKS =
      Set.of("CURRENT_TIMESTAMP", "LOCALTIMESTAMP", "CURRENT_DATE");

  private static final Set<String> STANDARD =
      Set.of(
          """
          ABS CEIL EXP FLOOR LN LOG10 MOD POWER ROUND SIGN SQRT TRUNCATE
          CHAR_LENGTH CHARACTER_LENGTH LOWER POSITION REPLACE SUBSTRING TRIM UPPER
          CURRENT_DATE DAYOFMONTH DAYOFWEEK DAYOFYEAR EXTRACT HOUR LAST_DAY MINUTE MONTH QUARTER
          SECOND TIMESTAMPADD TIMESTAMPDIFF WEEK YEAR
          CARDINALITY CAST COALESCE NULLIF
          ANY_VALUE AVG COUNT EVERY GROUPING MAX MIN STDDEV STDDEV_POP
          STDDEV_SAMP VAR_POP VAR_SAMP VARIANCE
          CUME_DIST DENSE_RANK FIRST_VALUE LAG LAST_VALUE LEAD NTH_VALUE NTILE PERCENT_RANK RANK
          ROW_NUMBER"""
              .split("\\s+"));

  private static final SqlOperatorTable ADDED =
      SqlOperatorTables.chain(
          SqlOperatorTables.of(DeclaredFunctions.operators()),
          SqlOperatorTables.of(
              clock("CURRENT_TIMESTAMP", SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE),
              clock("LOCALTIMESTAMP", SqlTypeName.TIMESTAMP),
              new SqlDatePartFunction("DAY", TimeUnit.DAY),
              SqlLibraryOperators.BOOL_AND,
              SqlLibraryOperators.BOOL_OR,
              SqlLibraryOperators.CONCAT_FUNCTION_WITH_NULL,
              SqlLibraryOperators.ENDS_WITH,
              SqlLibraryOperators.GREATEST,
              SqlLibraryOperators.ILIKE,
              SqlLibraryOperators.LEAST,
              SqlLibraryOperators.LEFT,
              SqlLibraryOperators.LENGTH,
              nullIfAnOperandIs(SqlLibraryOperators.LPAD),
              SqlLibraryOperators.NOT_ILIKE,
              SqlLibraryOperators.REPEAT,
              SqlLibraryOperators.RIGHT,
              nullIfAnOperandIs(SqlLibraryOperators.RPAD),
              SqlLibraryOperators.SPLIT_PART,
              SqlLibraryOperators.STARTS_WITH,
              SqlLibraryOperators.TRY_CAST));

  FunctionTable() {}

  /** Calcite has it as never null, and would take IS NULL of it for false. */
  private static SqlOperator nullIfAnOperandIs(SqlOperator function) {
    return ((SqlBasicFunction) function).withReturnTypeInference(ReturnTypes.VARCHAR_NULLABLE);
  }

  @Override
  public void lookupOperatorOverloads(
      SqlIdentifier name,
      @Nullable SqlFunctionCategory category,
      SqlSyntax syntax,
      List<SqlOperator> found,
      SqlNameMatcher matcher) {
    List<SqlOperator> standard = new ArrayList<>();
    SqlStdOperatorTable.instance()
        .lookupOperatorOverloads(name, category, syntax, standard, matcher);
    standard.stream().filter(FunctionTable::isAllowed).forEach(found::add);
    ADDED.lookupOperatorOverloads(name, category, syntax, found, matcher);
  }

  @Override
  public List<SqlOperator> getOperatorList() {
    return Stream.concat(
            SqlStdOperatorTable.instance().getOperatorList().stream()
                .filter(FunctionTable::isAllowed),
            ADDED.getOperatorList().stream())
        .toList();
  }

  /** Whether the call, which need not have been checked, is of an aggregate or a window. */
  static boolean isAggregate(SqlCall call) {
    List<SqlOperator> found = new ArrayList<>();
    new FunctionTable()
        .lookupOperatorOverloads(
            call.getOperator().getNameAsId(),
            null,
            SqlSyntax.FUNCTION,
            found,
            SqlNameMatchers.withCaseSensitive(false));
    return call.getOperator().isAggregator()
        || call.getKind() == SqlKind.OVER
        || found.stream().anyMatch(SqlOperator::isAggregator);
  }

  /**
   * Operators that are syntax all pass here. One that cannot run is refused when it is compiled.
   */
  private static boolean isAllowed(SqlOperator operator) {
    if (operator.getSyntax() == SqlSyntax.BINARY && DeclaredFunctions.has(operator.getName())) {
      return false;
    }
    return STANDARD.contains(operator.getName())
        || !(operator instanceof SqlFunction || operator.getSyntax().family == SqlSyntax.FUNCTION);
  }

  private static SqlOperator clock(String name, SqlTypeName type) {
    return new SqlBaseContextVariable(
        name, ReturnTypes.explicit(type, Types.NANOSECONDS), SqlFunctionCategory.TIMEDATE) {};
  }

  private static SqlOperator conversion(String name, boolean mayGiveNull) {
    return SqlBasicFunction.create(
        name,
        call ->
            call.getTypeFactory()
                .createTypeWithNullability(
                    call.getOperandType(1), mayGiveNull || call.getOperandType(0).isNullable()),
        OperandTypes.ANY_ANY);
  }
}

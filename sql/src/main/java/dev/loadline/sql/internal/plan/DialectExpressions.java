package dev.loadline.sql.internal.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.SqlAsofJoin;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites the expressions of PostgreSQL and DuckDB, and the markers of {@link DialectTokens}, as
 * calls that the validator knows. It works from the leaves up, and keeps every position.
 */
final class DialectExpressions extends SqlShuttle {

  /** The functions of Calcite's whose last operand is a time. */
  private static final Set<String> OF_A_TIME =
      Set.of(
          """
          EXTRACT LAST_DAY TIMESTAMPADD TIMESTAMPDIFF YEAR QUARTER MONTH WEEK DAY DAYOFMONTH
          DAYOFYEAR DAYOFWEEK HOUR MINUTE SECOND"""
              .split("\\s+"));

  private final DialectTokens tokens;
  private final DialectQueries queries = new DialectQueries();
  private final ExactArrays arrays = new ExactArrays();

  private DialectExpressions(DialectTokens tokens) {
    this.tokens = tokens;
  }

  static SqlNode rewrite(SqlNode statement, DialectTokens tokens) {
    DialectExpressions rewriter = new DialectExpressions(tokens);
    return rewriter.arrays.inSubqueries(requireNonNull(statement.accept(rewriter)));
  }

  @Override
  public SqlNode visit(SqlDynamicParam place) {
    return new SqlDynamicParam(tokens.parameterAt(place.getIndex()), place.getParserPosition());
  }

  @Override
  public SqlNode visit(SqlLiteral literal) {
    return literal instanceof SqlUnknownLiteral typed ? WrittenTypes.literal(typed) : literal;
  }

  @Override
  public @Nullable SqlNode visit(SqlCall written) {
    SqlCall call = (SqlCall) requireNonNull(super.visit(written));
    return switch (call.getKind()) {
      case SELECT, ORDER_BY -> queries.query(call);
      case JOIN -> call instanceof SqlAsofJoin join ? DialectQueries.asof(join) : call;
      case OVER -> filtered(call);
      case UNNEST -> SetFunctions.ofSeries(ofLists(call));
      case CAST, SAFE_CAST -> isMarkedCast(call) ? call : WrittenTypes.cast(call);
      case ITEM -> postfix(call);
      case ARRAY_VALUE_CONSTRUCTOR -> array(call);
      case ARRAY_QUERY_CONSTRUCTOR -> collected(call);
      case PLUS, MINUS -> shifted(call);
      case RLIKE -> matches(call);
      case SOME, ALL -> quantified(call);
      case WITHIN_GROUP -> withinGroup(call);
      case FLOOR, CEIL -> call.operandCount() == 2 ? withTimeAt(0, call) : call;
      case BITXOR -> throw Errors.at(call.getParserPosition(), "Write POWER(x, y) for x ^ y.");
      default -> function(call);
    };
  }

  static boolean isCallOf(String name, @Nullable SqlNode node) {
    return node instanceof SqlCall call && call.getOperator().getName().equalsIgnoreCase(name);
  }

  private static boolean isMarkedCast(SqlNode node) {
    return node instanceof SqlCall cast
        && cast.getKind() == SqlKind.CAST
        && cast.operand(0) instanceof SqlIdentifier name
        && name.toString().equals(DialectTokens.CAST_OPERAND);
  }

  private SqlNode postfix(SqlCall item) {
    SqlNode value = item.operand(0);
    SqlNode inside = item.operand(1);
    SqlParserPos place = item.getParserPosition();
    if (isMarkedCast(inside)) {
      return WrittenTypes.cast(
          SqlStdOperatorTable.CAST.createCall(place, value, ((SqlCall) inside).operand(1)));
    }
    return isCallOf(DialectTokens.AT_TIME_ZONE, inside)
        ? DeclaredFunctions.call("TIMEZONE", place, ((SqlCall) inside).operand(0), value)
        : withOperands(item, List.of(arrays.takenApart(value), inside));
  }

  private static SqlNode array(SqlCall array) {
    boolean hasNull = array.getOperandList().stream().anyMatch(e -> SqlUtil.isNullLiteral(e, true));
    return (hasNull ? DeclaredFunctions.LIST : DeclaredFunctions.ARRAY)
        .createCall(array.getParserPosition(), array.getOperandList());
  }

  /** ARRAY(SELECT x ... ORDER BY k) as an aggregate, where the query does no more than that. */
  private static SqlNode collected(SqlCall array) {
    SqlParserPos place = array.getParserPosition();
    SqlOrderBy sorted = array.operand(0) instanceof SqlOrderBy order ? order : null;
    if (!((sorted == null ? array.operand(0) : sorted.query) instanceof SqlSelect select)
        || (sorted != null && (sorted.fetch != null || sorted.offset != null))
        || select.isDistinct()
        || select.getGroup() != null
        || select.getQualify() != null
        || select.getSelectList().size() != 1
        || DialectQueries.isStar(select.getSelectList().getFirst())
        || DialectQueries.has(select.getSelectList(), FunctionTable::isAggregate)) {
      return array;
    }
    SqlNode all =
        DeclaredFunctions.call(
            "ARRAY_AGG", place, SqlUtil.stripAs(select.getSelectList().getFirst()));
    if (sorted != null) {
      List<SqlNode> keys =
          sorted.orderList.stream()
              .map(
                  key -> DialectQueries.withKey(key, name -> DialectQueries.selected(select, name)))
              .toList();
      all = SqlStdOperatorTable.WITHIN_GROUP.createCall(place, all, new SqlNodeList(keys, place));
    }
    select.setSelectList(SqlNodeList.of(DeclaredFunctions.call("$OR_EMPTY", place, all)));
    return select;
  }

  private SqlCall ofLists(SqlCall call) {
    return withOperands(call, call.getOperandList().stream().map(arrays::takenApart).toList());
  }

  /** An interval with both months and less moves a time in two steps. */
  private static SqlNode shifted(SqlCall call) {
    if (call.operand(1) instanceof SqlCall sum
        && sum.getKind() == SqlKind.PLUS
        && sum.getOperandList().stream().allMatch(SqlIntervalLiteral.class::isInstance)) {
      SqlNode first = withOperands(call, List.of(call.operand(0), sum.operand(0)));
      return withOperands(call, List.of(first, sum.operand(1)));
    }
    return call;
  }

  private static SqlNode matches(SqlCall call) {
    SqlParserPos place = call.getParserPosition();
    SqlNode test = DeclaredFunctions.call("REGEXP_LIKE", place, call.operand(0), call.operand(1));
    return ((SqlLikeOperator) call.getOperator()).isNegated()
        ? SqlStdOperatorTable.NOT.createCall(place, test)
        : test;
  }

  /** An array that is written out becomes a list, by which the store can select. */
  private SqlNode quantified(SqlCall call) {
    if (!(call.operand(1) instanceof SqlNodeList list) || list.size() != 1) {
      return call;
    }
    SqlParserPos place = call.getParserPosition();
    SqlKind comparison = ((SqlQuantifyOperator) call.getOperator()).comparisonKind;
    boolean any = call.getKind() == SqlKind.SOME;
    SqlNode array = list.getFirst();
    if ((isCallOf("ARRAY", array) || isCallOf("$LIST", array))
        && ((SqlCall) array).operandCount() > 0
        && comparison == (any ? SqlKind.EQUALS : SqlKind.NOT_EQUALS)) {
      return (any ? SqlStdOperatorTable.IN : SqlStdOperatorTable.NOT_IN)
          .createCall(
              place, call.operand(0), new SqlNodeList(((SqlCall) array).getOperandList(), place));
    }
    SqlKind tested = any ? comparison : comparison.negateNullSafe();
    SqlNode test =
        DeclaredFunctions.call(
            "$ANY",
            place,
            call.operand(0),
            arrays.takenApart(array),
            SqlLiteral.createCharString(tested.name(), place));
    return any ? test : SqlStdOperatorTable.NOT.createCall(place, test);
  }

  /**
   * An ordered-set aggregate becomes a plain one: of the values, the fraction and the direction.
   */
  private static SqlNode withinGroup(SqlCall call) {
    SqlCall aggregate = call.operand(0);
    SqlNodeList order = call.operand(1);
    String name = aggregate.getOperator().getName().toUpperCase(Locale.ROOT);
    if (!name.startsWith("PERCENTILE_") && !name.equals("MODE")) {
      return call;
    }
    SqlParserPos place = call.getParserPosition();
    if (order.size() != 1 || aggregate.operandCount() != (name.equals("MODE") ? 0 : 1)) {
      throw Errors.at(
          place,
          "Write %s(%s) WITHIN GROUP (ORDER BY x)."
              .formatted(name, name.equals("MODE") ? "" : "0.5"));
    }
    SqlNode key = order.getFirst();
    SqlNode descending = SqlLiteral.createBoolean(DialectQueries.isDescending(key), place);
    List<SqlNode> operands = new ArrayList<>(List.of(DialectQueries.withoutDirection(key)));
    operands.addAll(aggregate.getOperandList());
    operands.add(descending);
    return DeclaredFunctions.call(name, place, operands.toArray(SqlNode[]::new));
  }

  private SqlNode function(SqlCall call) {
    String name = call.getOperator().getName().toUpperCase(Locale.ROOT);
    SqlParserPos place = call.getParserPosition();
    int count = call.operandCount();
    if (OF_A_TIME.contains(name) && count > 0) {
      SqlCall timed = withTimeAt(count - 1, call);
      return name.equals("TIMESTAMPDIFF") && count == 3 ? withTimeAt(1, timed) : timed;
    }
    return switch (name + "/" + count) {
      case "NOW/0", "TRANSACTION_TIMESTAMP/0", "STATEMENT_TIMESTAMP/0" ->
          new SqlIdentifier("CURRENT_TIMESTAMP", place);
      case "$UNNEST/1", "CARDINALITY/1", "ARRAY_LENGTH/1", "ARRAY_LENGTH/2", "ARRAY_TO_STRING/2" ->
          ofLists(call);
      case "ARRAY_AGG/1", "ARRAY_AGG/2" -> ordered(DeclaredFunctions.named("ARRAY_AGG"), call);
      case "STRING_AGG/1", "STRING_AGG/2", "STRING_AGG/3" ->
          ordered(DeclaredFunctions.named("STRING_AGG"), call);
      case "TODAY/0" -> new SqlIdentifier("CURRENT_DATE", place);
      case "DATE/1" -> WrittenTypes.castTo(SqlTypeName.DATE, call.operand(0), place);
      case "IF/3", "IIF/3" -> choice(place, call.operand(0), call.operand(1), call.operand(2));
      case "COUNT_IF/1" ->
          SqlStdOperatorTable.COUNT.createCall(
              place, choice(place, call.operand(0), SqlLiteral.createBoolean(true, place), null));
      case "DATE_BIN/3", "TIME_BUCKET/2" -> withIntervalAt(0, call);
      case "GENERATE_SERIES/3" -> withIntervalAt(2, call);
      default -> call;
    };
  }

  /** A window has no FILTER, but all aggregates except ARRAY_AGG pass over nulls. */
  private static SqlNode filtered(SqlCall over) {
    if (!(over.operand(0) instanceof SqlCall filter
        && filter.getKind() == SqlKind.FILTER
        && filter.operand(0) instanceof SqlCall aggregate)) {
      return over;
    }
    SqlParserPos place = over.getParserPosition();
    if (isCallOf("ARRAY_AGG", aggregate)
        || aggregate.operandCount() == 0
        || aggregate.getKind() == SqlKind.WITHIN_GROUP) {
      throw Errors.unsupported(place, "This function with both FILTER and OVER");
    }
    int index =
        isCallOf("ARG_MIN", aggregate) || isCallOf("ARG_MAX", aggregate)
            ? aggregate.operandCount() - 1
            : 0;
    SqlNode value =
        aggregate.operand(index) instanceof SqlIdentifier name && name.isStar()
            ? SqlLiteral.createBoolean(true, place)
            : aggregate.operand(index);
    return withOperand(
        over, 0, withOperand(aggregate, index, choice(place, filter.operand(1), value, null)));
  }

  /** The parser has the ORDER BY as a last operand. */
  private static SqlNode ordered(SqlOperator aggregate, SqlCall call) {
    SqlParserPos place = call.getParserPosition();
    List<SqlNode> operands = new ArrayList<>(call.getOperandList());
    SqlNode order = operands.getLast() instanceof SqlNodeList ? operands.removeLast() : null;
    SqlNode all = aggregate.createCall(call.getFunctionQuantifier(), place, operands);
    return order == null ? all : SqlStdOperatorTable.WITHIN_GROUP.createCall(place, all, order);
  }

  private static SqlNode choice(
      SqlParserPos place, SqlNode test, SqlNode then, @Nullable SqlNode otherwise) {
    return SqlCase.createSwitched(
        place, null, SqlNodeList.of(test), SqlNodeList.of(then), otherwise);
  }

  private static SqlCall withTimeAt(int index, SqlCall call) {
    return call.operand(index) instanceof SqlCharStringLiteral text
        ? withOperand(call, index, WrittenTypes.asTime(text))
        : call;
  }

  private static SqlCall withIntervalAt(int index, SqlCall call) {
    return call.operand(index) instanceof SqlCharStringLiteral text
        ? withOperand(
            call,
            index,
            IntervalText.parse(text.getValueAs(String.class), text.getParserPosition()))
        : call;
  }

  private static SqlCall withOperand(SqlCall call, int index, SqlNode operand) {
    List<SqlNode> operands = new ArrayList<>(call.getOperandList());
    operands.set(index, operand);
    return withOperands(call, operands);
  }

  private static SqlCall withOperands(SqlCall call, List<SqlNode> operands) {
    return call.getOperator()
        .createCall(call.getFunctionQuantifier(), call.getParserPosition(), operands);
  }
}

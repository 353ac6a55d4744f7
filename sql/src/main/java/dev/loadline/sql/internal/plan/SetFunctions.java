package dev.loadline.sql.internal.plan;

import static dev.loadline.sql.internal.plan.DialectExpressions.isCallOf;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/** UNNEST and GENERATE_SERIES, wherever PostgreSQL has them, as the UNNEST of a FROM. */
final class SetFunctions {

  private static final String COLUMN = "set value";

  private SetFunctions() {}

  /** A series is an array that is made as it is read. */
  static SqlNode ofSeries(SqlCall unnest) {
    return unnest.operandCount() == 1 && isCallOf("GENERATE_SERIES", unnest.operand(0))
        ? unnest.getOperator().createCall(unnest.getParserPosition(), array(unnest.operand(0)))
        : unnest;
  }

  /** In the select list, UNNEST and GENERATE_SERIES repeat the row for each of their values. */
  static void moveToFrom(SqlSelect select) {
    SqlNodeList items = select.getSelectList();
    List<SqlCall> found = new ArrayList<>();
    boolean bySubscript = DialectQueries.has(items, SetFunctions::givesSubscripts);
    SqlShuttle toColumn =
        new SqlShuttle() {
          @Override
          public @Nullable SqlNode visit(SqlCall call) {
            if (isSetFunction(call)) {
              found.add(call);
              return bySubscript
                  ? atSubscript(call)
                  : new SqlIdentifier(COLUMN, call.getParserPosition());
            }
            return call.isA(SqlKind.QUERY) ? call : super.visit(call);
          }
        };
    for (int i = 0; i < items.size(); i++) {
      SqlNode item = items.get(i);
      if (DialectQueries.has(item, SetFunctions::isSetFunction)) {
        SqlNode named =
            item.getKind() == SqlKind.AS
                ? item
                : SqlStdOperatorTable.AS.createCall(
                    item.getParserPosition(),
                    item,
                    new SqlIdentifier(
                        DialectQueries.has(item, call -> isCallOf("$UNNEST", call))
                            ? "unnest"
                            : "generate_series",
                        item.getParserPosition()));
        items.set(i, named.accept(toColumn));
      }
    }
    if (found.isEmpty()) {
      return;
    }
    SqlParserPos place = found.getLast().getParserPosition();
    if ((bySubscript ? !areOfOneArray(found) : found.size() > 1)
        || select.getGroup() != null
        || items.stream()
            .anyMatch(
                item ->
                    DialectQueries.isStar(item)
                        || DialectQueries.has(item, FunctionTable::isAggregate))) {
      throw Errors.at(
          place,
          "Put this in FROM. The select list takes one such function, with no * and no aggregate.");
    }
    SqlNode rows =
        SqlStdOperatorTable.AS.createCall(
            place,
            SqlStdOperatorTable.UNNEST.createCall(
                place, bySubscript ? subscripts(found.getFirst()) : array(found.getFirst())),
            new SqlIdentifier(COLUMN + "s", place),
            new SqlIdentifier(COLUMN, place));
    SqlNode from = select.getFrom();
    select.setFrom(from == null ? rows : crossJoin(from, rows, place));
  }

  private static boolean isSetFunction(SqlCall call) {
    return isCallOf("GENERATE_SERIES", call)
        || givesSubscripts(call)
        || (isCallOf("$UNNEST", call) && call.operandCount() == 1);
  }

  private static boolean givesSubscripts(SqlCall call) {
    return (isCallOf("GENERATE_SUBSCRIPTS", call)
            && call.operandCount() == 2
            && call.operand(1).toString().equals("1"))
        || (isCallOf(CatalogTokens.EXPAND_ARRAY, call) && call.operandCount() == 1);
  }

  /** Such calls go through the array in step. */
  private static boolean areOfOneArray(List<SqlCall> calls) {
    return calls.stream()
        .allMatch(
            call ->
                !isCallOf("GENERATE_SERIES", call)
                    && call.operand(0).equalsDeep(calls.getFirst().operand(0), Litmus.IGNORE));
  }

  private static SqlNode subscripts(SqlCall function) {
    SqlParserPos place = function.getParserPosition();
    return DeclaredFunctions.call(
        "$GENERATE_SERIES",
        place,
        SqlLiteral.createExactNumeric("1", place),
        DeclaredFunctions.call("ARRAY_LENGTH", place, function.operand(0)));
  }

  /** The subscript, the element, or for _pg_expandarray a list of the two. */
  private static SqlNode atSubscript(SqlCall function) {
    SqlParserPos place = function.getParserPosition();
    SqlNode subscript = new SqlIdentifier(COLUMN, place);
    if (function.operandCount() != 1) {
      return subscript;
    }
    SqlNode element = SqlStdOperatorTable.ITEM.createCall(place, function.operand(0), subscript);
    return isCallOf("$UNNEST", function)
        ? element
        : DeclaredFunctions.LIST.createCall(place, element, subscript);
  }

  private static SqlNode crossJoin(SqlNode left, SqlNode right, SqlParserPos place) {
    return new SqlJoin(
        place,
        left,
        SqlLiteral.createBoolean(false, place),
        JoinType.CROSS.symbol(place),
        right,
        JoinConditionType.NONE.symbol(place),
        null);
  }

  private static SqlNode array(SqlCall function) {
    return isCallOf("$UNNEST", function)
        ? function.operand(0)
        : DeclaredFunctions.named("$GENERATE_SERIES")
            .createCall(function.getParserPosition(), function.getOperandList());
  }

  /** In PostgreSQL a function's only column has the name of its alias, or else of the function. */
  static SqlNode named(SqlNode from) {
    if (from instanceof SqlJoin join) {
      join.setLeft(named(join.getLeft()));
      join.setRight(named(join.getRight()));
      return join;
    }
    boolean hasAlias = from.getKind() == SqlKind.AS;
    if (!(SqlUtil.stripAs(from) instanceof SqlCall rows)
        || !rows.getOperator().equals(SqlStdOperatorTable.UNNEST)
        || rows.operandCount() != 1
        || (hasAlias && ((SqlCall) from).operandCount() > 2)) {
      return from;
    }
    SqlParserPos place = from.getParserPosition();
    String own = isCallOf("$GENERATE_SERIES", rows.operand(0)) ? "generate_series" : "unnest";
    SqlNode name = hasAlias ? ((SqlCall) from).operand(1) : new SqlIdentifier(own, place);
    return SqlStdOperatorTable.AS.createCall(place, rows, name, name.clone(place));
  }
}

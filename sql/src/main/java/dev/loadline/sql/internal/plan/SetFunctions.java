package dev.loadline.sql.internal.plan;

import static dev.loadline.sql.internal.plan.DialectExpressions.isCallOf;

import java.util.Locale;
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

/** UNNEST and GENERATE_SERIES, wherever PostgreSQL has them, as the UNNEST of a FROM. */
final class SetFunctions {

  private SetFunctions() {}

  /** A series is an array that is made as it is read. */
  static SqlNode tableFunction(SqlCall table) {
    return isCallOf("GENERATE_SERIES", table.operand(0)) ? unnested(table.operand(0)) : table;
  }

  /** In the select list, UNNEST and GENERATE_SERIES repeat the row for each of their values. */
  static void moveToFrom(SqlSelect select) {
    SqlNodeList items = select.getSelectList();
    boolean joined = false;
    for (int i = 0; i < items.size(); i++) {
      SqlNode value = SqlUtil.stripAs(items.get(i));
      if (!isCallOf("GENERATE_SERIES", value) && !isCallOf("$UNNEST", value)) {
        continue;
      }
      SqlCall call = (SqlCall) value;
      SqlParserPos place = call.getParserPosition();
      if (joined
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
      joined = true;
      SqlIdentifier column = new SqlIdentifier("set value", place);
      SqlNode rows =
          SqlStdOperatorTable.AS.createCall(
              place, unnested(call), new SqlIdentifier("set values", place), column);
      SqlNode from = select.getFrom();
      select.setFrom(from == null ? rows : crossJoin(from, rows, place));
      String name = call.getOperator().getName().replace("$", "").toLowerCase(Locale.ROOT);
      SqlNode alias =
          items.get(i).getKind() != SqlKind.AS
              ? new SqlIdentifier(name, place)
              : ((SqlCall) items.get(i)).operand(1);
      items.set(i, SqlStdOperatorTable.AS.createCall(place, column.clone(place), alias));
    }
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

  private static SqlNode unnested(SqlCall function) {
    SqlParserPos place = function.getParserPosition();
    SqlNode[] operands = function.getOperandList().toArray(SqlNode[]::new);
    return isCallOf("$UNNEST", function)
        ? SqlStdOperatorTable.UNNEST.createCall(place, operands)
        : SqlStdOperatorTable.UNNEST.createCall(
            place, DeclaredFunctions.call("$GENERATE_SERIES", place, operands));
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

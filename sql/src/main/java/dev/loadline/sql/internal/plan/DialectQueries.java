package dev.loadline.sql.internal.plan;

import static dev.loadline.sql.internal.plan.DialectExpressions.isCallOf;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlAsofJoin;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlStarExclude;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/** Rewrites the clauses of PostgreSQL and DuckDB as those of Calcite's. */
final class DialectQueries {

  private static final Set<SqlKind> DIRECTIONS =
      EnumSet.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST);

  /** The window that picks the first rows of each DISTINCT ON. */
  private final IdentityHashMap<SqlNode, SqlWindow> firstRows = new IdentityHashMap<>();

  /** A SELECT, and later the ORDER BY around it, if there is one. */
  SqlNode query(SqlCall query) {
    if (query instanceof SqlOrderBy sorted) {
      return ordered(sorted);
    }
    SqlSelect select = (SqlSelect) query;
    List<SqlNode> items = new ArrayList<>();
    SqlCall distinctOn = null;
    for (SqlNode item : select.getSelectList()) {
      if (isCallOf(DialectTokens.DISTINCT_ON, item)) {
        distinctOn = (SqlCall) item;
      } else if (isCallOf(DialectTokens.STAR_EXCLUDE, item)) {
        items.add(excluding(items.removeLast(), (SqlCall) item));
      } else {
        items.add(item);
      }
    }
    select.setSelectList(new SqlNodeList(items, select.getSelectList().getParserPosition()));
    SetFunctions.moveToFrom(select);
    if (select.getFrom() != null) {
      select.setFrom(SetFunctions.named(select.getFrom()));
    }
    SqlNodeList group = select.getGroup();
    if (group != null && group.size() == 1 && isAll(group.getFirst())) {
      select.setGroupBy(ordinals(select, group, DialectQueries::isGroupKey));
    }
    if (distinctOn != null) {
      keepFirstRows(select, distinctOn);
    }
    return select;
  }

  /** DuckDB has the inequality among the conditions of ON. */
  static SqlNode asof(SqlAsofJoin join) {
    if (!SqlUtil.isNullLiteral(join.getMatchCondition(), false)) {
      return join;
    }
    List<SqlNode> conditions = conjuncts(requireNonNull(join.getCondition()));
    List<SqlNode> matches =
        conditions.stream().filter(c -> c.isA(SqlKind.ORDER_COMPARISON)).toList();
    List<SqlNode> keys = conditions.stream().filter(c -> c.getKind() == SqlKind.EQUALS).toList();
    SqlParserPos place = join.getCondition().getParserPosition();
    if (matches.size() != 1 || keys.size() != conditions.size() - 1) {
      throw Errors.at(
          place,
          "An ASOF JOIN takes one of <, <=, > and >=, and any number of =: ON a.k = b.k AND a.t >= b.t.");
    }
    join.setOperand(
        5,
        keys.stream()
            .reduce((a, b) -> SqlStdOperatorTable.AND.createCall(place, a, b))
            .orElseGet(() -> SqlLiteral.createBoolean(true, place)));
    join.setOperand(6, matches.getFirst());
    return join;
  }

  static boolean isDescending(SqlNode key) {
    return key.isA(DIRECTIONS)
        && (key.getKind() == SqlKind.DESCENDING || isDescending(((SqlCall) key).operand(0)));
  }

  static SqlNode withoutDirection(SqlNode key) {
    return key.isA(DIRECTIONS) ? withoutDirection(((SqlCall) key).operand(0)) : key;
  }

  static SqlNode withKey(SqlNode key, UnaryOperator<SqlNode> change) {
    return key instanceof SqlCall direction && key.isA(DIRECTIONS)
        ? direction
            .getOperator()
            .createCall(key.getParserPosition(), withKey(direction.operand(0), change))
        : change.apply(key);
  }

  private SqlNode ordered(SqlOrderBy sorted) {
    SqlNode body = sorted.query instanceof SqlWith with ? with.body : sorted.query;
    if (sorted.orderList.size() == 1 && isAll(withoutDirection(sorted.orderList.getFirst()))) {
      SqlNode all = sorted.orderList.remove(0);
      SqlNode first = body;
      while (first.isA(SqlKind.SET_QUERY)) {
        first = ((SqlCall) first).operand(0);
      }
      if (!(first instanceof SqlSelect select)) {
        throw Errors.at(all.getParserPosition(), "ORDER BY ALL needs a SELECT.");
      }
      for (SqlNode number : ordinals(select, all, item -> true)) {
        sorted.orderList.add(withKey(all, key -> number));
      }
    }
    SqlWindow window = firstRows.remove(body);
    if (window != null) {
      SqlSelect select = (SqlSelect) body;
      for (SqlNode key : sorted.orderList) {
        SqlNode resolved = withKey(key, name -> selected(select, name));
        SqlNode value = withoutDirection(resolved);
        if (window.getPartitionList().stream().noneMatch(each -> isSame(each, value))) {
          window.getOrderList().add(resolved);
        }
      }
    }
    return sorted;
  }

  private static boolean isSame(SqlNode one, SqlNode other) {
    return one.equalsDeep(other, Litmus.IGNORE);
  }

  private void keepFirstRows(SqlSelect select, SqlCall distinctOn) {
    SqlParserPos place = distinctOn.getParserPosition();
    if (select.getQualify() != null) {
      throw Errors.at(place, "DISTINCT ON does not go with QUALIFY. Put one in a subquery.");
    }
    List<SqlNode> keys =
        distinctOn.getOperandList().stream().map(key -> selected(select, key)).toList();
    SqlLiteral no = SqlLiteral.createBoolean(false, place);
    SqlWindow window =
        SqlWindow.create(
            null,
            null,
            new SqlNodeList(keys, place),
            new SqlNodeList(place),
            no,
            null,
            null,
            null,
            place);
    SqlNode number =
        SqlStdOperatorTable.OVER.createCall(
            place, SqlStdOperatorTable.ROW_NUMBER.createCall(place), window);
    select.setQualify(
        SqlStdOperatorTable.EQUALS.createCall(
            place, number, SqlLiteral.createExactNumeric("1", place)));
    firstRows.put(select, window);
  }

  /** A copy of the expression that a key means, which may be a result's number or its alias. */
  static SqlNode selected(SqlSelect select, SqlNode key) {
    SqlNodeList items = select.getSelectList();
    SqlNode meant = key;
    if (key instanceof SqlNumericLiteral number) {
      int index = number.intValue(false);
      if (index < 1
          || index > items.size()
          || items.subList(0, index).stream().anyMatch(DialectQueries::isStar)) {
        throw Errors.at(key.getParserPosition(), "No result is written at this number. Name it.");
      }
      meant = SqlUtil.stripAs(items.get(index - 1));
    } else if (key instanceof SqlIdentifier name && name.isSimple()) {
      for (SqlNode item : items) {
        SqlNode alias = item.getKind() == SqlKind.AS ? ((SqlCall) item).operand(1) : item;
        if (alias instanceof SqlIdentifier own
            && own.names.getLast().equalsIgnoreCase(name.getSimple())) {
          meant = SqlUtil.stripAs(item);
          break;
        }
      }
    }
    return requireNonNull(
        meant.accept(
            new SqlShuttle() {
              @Override
              public SqlNode visit(SqlIdentifier name) {
                return name.clone(name.getParserPosition());
              }
            }));
  }

  private static SqlNode excluding(SqlNode star, SqlCall columns) {
    SqlParserPos place = columns.getParserPosition();
    if (!(star instanceof SqlIdentifier name)
        || !columns.getOperandList().stream().allMatch(SqlIdentifier.class::isInstance)) {
      throw Errors.at(place, "EXCLUDE takes the names of columns.");
    }
    return new SqlStarExclude(place, name, new SqlNodeList(columns.getOperandList(), place));
  }

  private static boolean isAll(SqlNode node) {
    return node instanceof SqlIdentifier name && name.toString().equals(DialectTokens.BY_ALL);
  }

  static boolean isStar(SqlNode item) {
    return item instanceof SqlStarExclude || (item instanceof SqlIdentifier name && name.isStar());
  }

  private static SqlNodeList ordinals(SqlSelect select, SqlNode all, Predicate<SqlNode> wanted) {
    SqlNodeList items = select.getSelectList();
    SqlParserPos place = all.getParserPosition();
    if (items.stream().anyMatch(DialectQueries::isStar)) {
      throw Errors.at(place, "BY ALL needs the columns written out in place of *.");
    }
    return new SqlNodeList(
        IntStream.range(0, items.size())
            .filter(index -> wanted.test(SqlUtil.stripAs(items.get(index))))
            .mapToObj(index -> SqlLiteral.createExactNumeric("" + (index + 1), place))
            .toList(),
        place);
  }

  private static boolean isGroupKey(SqlNode item) {
    return !(item instanceof SqlLiteral) && !has(item, FunctionTable::isAggregate);
  }

  /** Whether the expression has such a call, outside its subqueries. */
  static boolean has(@Nullable SqlNode node, Predicate<SqlCall> test) {
    if (node instanceof SqlNodeList list) {
      return list.stream().anyMatch(each -> has(each, test));
    }
    return node instanceof SqlCall call
        && !call.isA(SqlKind.QUERY)
        && (test.test(call) || call.getOperandList().stream().anyMatch(each -> has(each, test)));
  }

  private static List<SqlNode> conjuncts(SqlNode condition) {
    return condition.getKind() == SqlKind.AND
        ? ((SqlCall) condition)
            .getOperandList().stream().flatMap(c -> conjuncts(c).stream()).toList()
        : List.of(condition);
  }
}

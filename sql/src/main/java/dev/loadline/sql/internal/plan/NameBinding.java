package dev.loadline.sql.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.loadline.sql.internal.plan.FromColumns.Entry;
import dev.loadline.sql.internal.plan.FromColumns.Item;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlStarExclude;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/**
 * Gives each column's name its table, by PostgreSQL's rules, before Calcite's validator can read it
 * by its own. A name that means no column, or several, is left for the validator to explain.
 */
final class NameBinding {

  /** A query, and its columns if they are known. */
  record Bound(SqlNode syntax, @Nullable List<Entry> columns) {}

  private final Validator validator;
  private int aliases;

  private NameBinding(Validator validator) {
    this.validator = validator;
  }

  /** Changes the query's nodes in place. */
  static SqlNode apply(SqlNode query, QueryScope tables, Validator validator) {
    return new NameBinding(validator).query(query, tables).syntax();
  }

  String newAlias() {
    return "subquery$" + ++aliases;
  }

  Bound query(SqlNode query, QueryScope scope) {
    return switch (query) {
      case SqlSelect select -> select(select, scope.deeper());
      case SqlOrderBy order -> ordered(order, scope);
      case SqlWith with -> with(with, scope);
      case SqlCall call when call.isA(SqlKind.SET_QUERY) -> {
        Bound first = query(call.operand(0), scope);
        call.setOperand(0, first.syntax());
        call.setOperand(1, query(call.operand(1), scope).syntax());
        List<Entry> columns = first.columns();
        yield new Bound(
            call,
            columns == null ? null : columns.stream().map(each -> untyped(each.name())).toList());
      }
      case SqlCall table when table.getKind() == SqlKind.EXPLICIT_TABLE ->
          new Bound(table, scope.table(table.operand(0)));
      case SqlCall values when values.getKind() == SqlKind.VALUES -> {
        SyntaxNodes.replaceChildren(values, row -> expression(row, scope));
        List<Entry> columns = new ArrayList<>();
        while (values.operand(0) instanceof SqlCall row && columns.size() < row.operandCount()) {
          columns.add(untyped(SqlUtil.deriveAliasFromOrdinal(columns.size())));
        }
        yield new Bound(values, columns);
      }
      default -> new Bound(query, null);
    };
  }

  SqlNode expression(SqlNode node, QueryScope scope) {
    if (node instanceof SqlIdentifier name) {
      Entry column = scope.column(name);
      if (column == null) {
        return name;
      }
      SqlNode bound = column.at(name.getParserPosition());
      validator.setOriginal(bound, name);
      return bound;
    }
    return node.isA(SqlKind.QUERY)
        ? query(node, scope).syntax()
        : SyntaxNodes.replaceChildren(node, child -> expression(child, scope));
  }

  static List<Entry> renamed(@Nullable List<Entry> columns, List<SqlNode> names) {
    List<Entry> renamed = new ArrayList<>();
    for (SqlNode name : names) {
      boolean isKnown = columns != null && renamed.size() < columns.size();
      renamed.add(
          new Entry(
              ((SqlIdentifier) name).getSimple(),
              isKnown ? requireNonNull(columns).get(renamed.size()).type() : null,
              List.of()));
    }
    return renamed;
  }

  private Bound ordered(SqlOrderBy order, QueryScope scope) {
    SqlNode body = order.query instanceof SqlWith with ? with.body : order.query;
    if (body instanceof SqlSelect select
        && !select.hasOrderBy()
        && select.getOffset() == null
        && select.getFetch() == null) {
      select.setOrderBy(order.orderList);
      select.setOffset(order.offset);
      select.setFetch(order.fetch);
      return query(order.query, scope);
    }
    Bound rows = query(order.query, scope);
    return new Bound(
        new SqlOrderBy(
            order.getParserPosition(), rows.syntax(), order.orderList, order.offset, order.fetch),
        rows.columns());
  }

  private Bound with(SqlWith with, QueryScope around) {
    QueryScope scope = around;
    for (SqlNode node : with.withList) {
      SqlWithItem item = (SqlWithItem) node;
      String name = item.name.getSimple();
      Bound rows;
      if (item.recursive.booleanValue() && item.query.getKind() == SqlKind.UNION) {
        SqlCall union = (SqlCall) item.query;
        Bound first = query(union.operand(0), scope);
        List<Entry> columns = first.columns();
        if (item.columnList != null) {
          columns = renamed(null, item.columnList);
        } else if (columns != null) {
          columns = columns.stream().map(column -> untyped(column.name())).toList();
        }
        union.setOperand(0, first.syntax());
        union.setOperand(1, query(union.operand(1), scope.withTable(name, columns)).syntax());
        rows = new Bound(union, columns);
      } else {
        rows = query(item.query, scope);
      }
      item.query = rows.syntax();
      scope =
          scope.withTable(
              name,
              item.columnList == null ? rows.columns() : renamed(rows.columns(), item.columnList));
    }
    Bound body = query(with.body, scope);
    with.body = body.syntax();
    return new Bound(with, body.columns());
  }

  private Bound select(SqlSelect select, QueryScope around) {
    FromColumns from = FromColumns.NONE;
    if (select.getFrom() != null) {
      FromClause.Bound bound =
          new FromClause(this, select, around).bind(select.getFrom(), FromColumns.NONE);
      select.setFrom(bound.syntax());
      from = bound.columns();
    }
    QueryScope scope = around.seeing(from);
    if (select.getWhere() != null) {
      select.setWhere(expression(select.getWhere(), scope));
    }
    List<Entry> columns = selectList(select, scope);
    expression(select.getWindowList(), scope);
    if (select.getGroup() != null) {
      SyntaxNodes.replaceChildren(select.getGroup(), key -> groupKey(key, select, scope));
    }
    GroupedSelect groups = new GroupedSelect(select, scope.depth());
    // A column goes before an alias of its name, unless the grouping has hidden it.
    List<SqlNode> keys = groups.keys();
    boolean isGrouped = groups.isGrouped();
    Predicate<SqlNode> isInView =
        column ->
            !isGrouped || keys.stream().anyMatch(key -> key.equalsDeep(column, Litmus.IGNORE));
    if (select.getHaving() != null) {
      select.setHaving(withAliases(select.getHaving(), select, scope, isInView));
    }
    if (select.getQualify() != null) {
      select.setQualify(withAliases(select.getQualify(), select, scope, isInView));
    }
    if (select.getOrderList() != null) {
      SyntaxNodes.replaceChildren(
          select.getOrderList(),
          item -> namesOutput(item, select) ? item : withAliases(item, select, scope, isInView));
    }
    groups.separateIfNeeded(this::newAlias, validator);
    if (columns != null) {
      NestedWindows.separateIfNeeded(select, scope.depth(), this::newAlias);
    }
    return new Bound(select, columns);
  }

  /** Writes the stars out, where their columns are known. */
  private @Nullable List<Entry> selectList(SqlSelect select, QueryScope scope) {
    List<SqlNode> items = new ArrayList<>();
    List<Entry> columns = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    boolean isKnown = true;
    for (SqlNode item : select.getSelectList()) {
      SqlNode written = item instanceof SqlStarExclude some ? some.getStarIdentifier() : item;
      if (!(written instanceof SqlIdentifier star && star.isStar())) {
        String name = SqlValidatorUtil.alias(item, taken.size());
        Entry column = SqlUtil.stripAs(item) instanceof SqlIdentifier id ? scope.column(id) : null;
        SqlNode bound = expression(item, scope);
        items.add(
            item instanceof SqlIdentifier && !bound.equals(item)
                ? SyntaxNodes.named(bound, name)
                : bound);
        columns.add(new Entry(name, column == null ? null : column.type(), List.of()));
        taken.add(name);
        continue;
      }
      List<Entry> all = columnsOf(star, scope.from());
      if (item instanceof SqlStarExclude some) {
        all = without(all, some.getExcludeList(), scope);
      }
      if (all.isEmpty()) {
        isKnown = false;
        items.add(item);
      }
      for (Entry column : all) {
        String name =
            SqlValidatorUtil.uniquify(column.name(), taken, SqlValidatorUtil.EXPR_SUGGESTER);
        items.add(SyntaxNodes.named(column.at(star.getParserPosition()), name));
        columns.add(new Entry(name, column.type(), List.of()));
      }
    }
    select.setSelectList(new SqlNodeList(items, select.getSelectList().getParserPosition()));
    return isKnown ? columns : null;
  }

  /** None if a name is not that of exactly one of the columns. */
  private static List<Entry> without(List<Entry> columns, SqlNodeList names, QueryScope scope) {
    List<Entry> kept = new ArrayList<>(columns);
    return names.stream().allMatch(name -> kept.remove(scope.column((SqlIdentifier) name)))
        ? kept
        : List.of();
  }

  private static List<Entry> columnsOf(SqlIdentifier star, FromColumns from) {
    if (star.names.size() == 1) {
      return from.isKnown() ? from.columns() : List.of();
    }
    List<Item> named =
        from.tables().stream()
            .filter(table -> table.alias().equalsIgnoreCase(star.skipLast(1).toString()))
            .toList();
    return named.size() == 1 ? FromColumns.columnsOf(named.getFirst()) : List.of();
  }

  /** Leaves an alias, which as a constant's would read as a position. */
  private SqlNode groupKey(SqlNode key, SqlSelect select, QueryScope scope) {
    if (key instanceof SqlIdentifier name) {
      return ownColumn(name, scope) == null && aliased(name, select) != null
          ? key
          : expression(key, scope);
    }
    return key.isA(SqlKind.QUERY)
        ? expression(key, scope)
        : SyntaxNodes.replaceChildren(key, child -> groupKey(child, select, scope));
  }

  private SqlNode withAliases(
      SqlNode node, SqlSelect select, QueryScope scope, Predicate<SqlNode> isInView) {
    if (node instanceof SqlIdentifier name) {
      Entry column = ownColumn(name, scope);
      SqlNode aliased = aliased(name, select);
      return aliased == null
              || (column != null && isInView.test(column.at(name.getParserPosition())))
          ? expression(name, scope)
          : aliased;
    }
    if (node.isA(SqlKind.QUERY)) {
      return expression(node, scope);
    }
    if (node.getKind() == SqlKind.OVER) {
      return SyntaxNodes.replaceInWindow(
          (SqlCall) node, child -> withAliases(child, select, scope, isInView));
    }
    Predicate<SqlNode> within = SyntaxNodes.isAggregate(node) ? column -> true : isInView;
    return SyntaxNodes.replaceChildren(node, child -> withAliases(child, select, scope, within));
  }

  private static @Nullable Entry ownColumn(SqlIdentifier name, QueryScope scope) {
    List<Entry> found = FromColumns.named(scope.from().columns(), name.names.getLast());
    return name.isSimple() && found.size() == 1 ? found.getFirst() : null;
  }

  /** The value that the select list gives this name, if it has one such. */
  static @Nullable SqlNode aliased(SqlIdentifier name, SqlSelect select) {
    List<SqlNode> found = name.isSimple() ? itemsNamed(name.getSimple(), select) : List.of();
    return found.size() == 1 ? SqlUtil.stripAs(found.getFirst()) : null;
  }

  private static List<SqlNode> itemsNamed(String name, SqlSelect select) {
    return select.getSelectList().stream()
        .filter(item -> name.equalsIgnoreCase(SqlValidatorUtil.alias(item)))
        .toList();
  }

  private static boolean namesOutput(SqlNode item, SqlSelect select) {
    return switch (item.getKind()) {
      case DESCENDING, NULLS_FIRST, NULLS_LAST -> namesOutput(((SqlCall) item).operand(0), select);
      default ->
          item instanceof SqlIdentifier name
              && name.isSimple()
              && !itemsNamed(name.getSimple(), select).isEmpty();
    };
  }

  private static Entry untyped(String name) {
    return new Entry(name, null, List.of());
  }
}

package dev.loadline.sql.internal.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/**
 * Separates a SELECT's grouping from what it does with the groups, as in {@code SELECT ... FROM
 * (SELECT keys, aggregates FROM ... GROUP BY keys) WHERE having}. In one SELECT, Calcite mistakes
 * outer columns, subqueries and windows after a grouping, and simplifies HAVING by its own rules.
 *
 * <p>An aggregate belongs to the innermost query whose columns it uses, even from a subquery.
 */
final class GroupedSelect {

  private final SqlSelect select;
  private final int depth;

  /** The select list's names must be bound. */
  GroupedSelect(SqlSelect select, int depth) {
    this.select = select;
    this.depth = depth;
  }

  boolean isGrouped() {
    return select.getGroup() != null
        || select.getHaving() != null
        || afterGrouping().anyMatch(clause -> !aggregatesIn(clause).isEmpty());
  }

  /** What it groups by, with aliases and positions written out. */
  List<SqlNode> keys() {
    List<SqlNode> keys = new ArrayList<>();
    if (select.getGroup() != null) {
      replaceKeys(
          select.getGroup(),
          key -> {
            keys.add(writtenOut(key));
            return key;
          });
    }
    return keys;
  }

  /** All of its names must be bound. */
  void separateIfNeeded(Supplier<String> aliases, Validator validator) {
    for (SqlNode clause : present(select.getFrom(), select.getWhere()).toList()) {
      for (SqlNode aggregate : aggregatesIn(clause)) {
        throw Errors.at(
            aggregate.getParserPosition(),
            "An aggregate of a query's columns cannot stand in its WHERE or FROM. Use HAVING.");
      }
    }
    if (isGrouped()
        && (select.getQualify() != null
            || select.getHaving() != null
            || (select.isDistinct() && select.hasOrderBy())
            || groupsByAliasInSubquery()
            || present(select.getOrderList()).anyMatch(order -> !aggregatesIn(order).isEmpty())
            || afterGrouping()
                .flatMap(clause -> SyntaxNodes.all(clause).stream())
                .anyMatch(
                    node ->
                        node.isA(SqlKind.QUERY)
                            || node.getKind() == SqlKind.OVER
                            || isOuter(node)))) {
      separate(aliases.get(), validator);
    }
  }

  private void separate(String alias, Validator validator) {
    List<SqlNode> values = new ArrayList<>();
    SqlNodeList group = select.getGroup();
    if (group != null) {
      replaceKeys(
          group,
          key ->
              new SqlIdentifier(
                  column(alias, add(values, writtenOut(key))), key.getParserPosition()));
    }
    int keys = values.size();
    UnaryOperator<SqlNode> afterGrouping =
        clause ->
            replace(
                clause,
                false,
                (node, isAggregate) -> {
                  int index =
                      isAggregate ? add(values, node) : indexOf(values.subList(0, keys), node);
                  if (index >= 0 && !(node instanceof SqlLiteral)) {
                    return new BoundName(
                        alias, column(alias, index), select, depth, node.getParserPosition());
                  }
                  if (node instanceof BoundName name
                      && name.query.equals(select)
                      && !name.names.getFirst().equals(alias)) {
                    throw Errors.at(
                        name.getParserPosition(),
                        "Expression '%s' is not being grouped."
                            .formatted(validator.getOriginal(name)));
                  }
                  return node;
                });
    SqlNodeList items = select.getSelectList();
    for (int i = 0; i < items.size(); i++) {
      String name = SqlValidatorUtil.alias(items.get(i), i);
      SqlNode item = afterGrouping.apply(items.get(i));
      items.set(
          i,
          item instanceof SqlIdentifier id && !id.isStar() ? SyntaxNodes.named(item, name) : item);
    }
    SqlNode having = select.getHaving() == null ? null : afterGrouping.apply(select.getHaving());
    if (select.getQualify() != null) {
      select.setQualify(afterGrouping.apply(select.getQualify()));
    }
    present(select.getWindowList(), select.getOrderList())
        .forEach(list -> SyntaxNodes.replaceChildren(list, afterGrouping));

    SqlParserPos place = select.getParserPosition();
    if (values.isEmpty()) {
      values.add(SqlStdOperatorTable.COUNT.createCall(place, SqlIdentifier.star(place)));
    }
    SqlSelect groups = subquery(select, alias, values);
    groups.setGroupBy(group);
    select.setFrom(SyntaxNodes.named(groups, alias));
    select.setWhere(having);
    select.setGroupBy(null);
    select.setHaving(null);
  }

  /** These values of the rows that pass the SELECT's FROM and WHERE. */
  static SqlSelect subquery(SqlSelect select, String alias, List<SqlNode> values) {
    SqlNodeList computed = new SqlNodeList(select.getParserPosition());
    values.forEach(value -> computed.add(SyntaxNodes.named(value, column(alias, computed.size()))));
    SqlSelect below = SyntaxNodes.select(computed, select.getFrom());
    below.setWhere(select.getWhere());
    return below;
  }

  private interface Replacement {
    SqlNode of(SqlNode node, boolean isOwnAggregate);
  }

  /** From the top down, subqueries included. It stops at what is replaced. */
  private SqlNode replace(SqlNode node, boolean isInSubquery, Replacement replacement) {
    boolean isOwn = SyntaxNodes.isAggregate(node) && isOwn(node, isInSubquery);
    SqlNode other = replacement.of(node, isOwn);
    if (isOwn || !other.equals(node)) {
      return other;
    }
    boolean isInside = isInSubquery || node instanceof SqlSelect;
    UnaryOperator<SqlNode> below = child -> replace(child, isInside, replacement);
    if (node.getKind() == SqlKind.OVER) {
      return SyntaxNodes.replaceInWindow((SqlCall) node, below);
    }
    // The call under a FILTER has the owner of the whole.
    return SyntaxNodes.isAggregate(node) && node.getKind() == SqlKind.FILTER
        ? SyntaxNodes.replaceInWindow((SqlCall) node, below)
        : SyntaxNodes.replaceChildren(node, below);
  }

  private List<SqlNode> aggregatesIn(SqlNode clause) {
    List<SqlNode> found = new ArrayList<>();
    replace(
        clause,
        false,
        (node, isAggregate) -> {
          if (isAggregate) {
            found.add(node);
          }
          return node;
        });
    return found;
  }

  private boolean isOwn(SqlNode aggregate, boolean isInSubquery) {
    List<SqlNode> nodes = SyntaxNodes.all(aggregate);
    int innermost = -1;
    for (SqlNode node : nodes) {
      if (node instanceof BoundName name) {
        innermost = nodes.contains(name.query) ? innermost : Math.max(innermost, name.depth);
      } else if (node instanceof SqlIdentifier name
          && !name.isStar()
          && nodes.stream().noneMatch(SqlSelect.class::isInstance)) {
        return !isInSubquery;
      }
    }
    return innermost < 0 ? !isInSubquery : innermost == depth;
  }

  /** Calcite would take an outer query's column of that name first. */
  private boolean groupsByAliasInSubquery() {
    return depth > 1
        && present(select.getGroup())
            .flatMap(group -> SyntaxNodes.all(group).stream())
            .anyMatch(node -> node instanceof SqlIdentifier name && name.isSimple());
  }

  private boolean isOuter(SqlNode node) {
    return node instanceof BoundName name && name.depth < depth;
  }

  private Stream<SqlNode> afterGrouping() {
    return present(
        select.getSelectList(),
        select.getHaving(),
        select.getWindowList(),
        select.getQualify(),
        select.getOrderList());
  }

  private SqlNode writtenOut(SqlNode key) {
    SqlNodeList items = select.getSelectList();
    if (key instanceof SqlNumericLiteral number && number.isInteger()) {
      long position = number.longValue(false);
      if (position < 1 || position > items.size()) {
        throw Errors.at(key.getParserPosition(), "Ordinal out of range.");
      }
      return requireNonNull(SqlUtil.stripAs(items.get((int) position - 1)));
    }
    if (key instanceof SqlIdentifier name) {
      return Objects.requireNonNullElse(NameBinding.aliased(name, select), key);
    }
    return key.isA(SqlKind.QUERY)
        ? key
        : SyntaxNodes.replaceChildren(
            key, child -> child instanceof SqlLiteral ? child : writtenOut(child));
  }

  private static SqlNode replaceKeys(SqlNode item, UnaryOperator<SqlNode> replacement) {
    return switch (item.getKind()) {
      case ROLLUP, CUBE, GROUPING_SETS, GROUP_BY_DISTINCT, ROW ->
          SyntaxNodes.replaceChildren(item, part -> replaceKeys(part, replacement));
      default ->
          item instanceof SqlNodeList
              ? SyntaxNodes.replaceChildren(item, part -> replaceKeys(part, replacement))
              : replacement.apply(item);
    };
  }

  static int add(List<SqlNode> values, SqlNode value) {
    if (indexOf(values, value) < 0) {
      values.add(value);
      return values.size() - 1;
    }
    return indexOf(values, value);
  }

  private static int indexOf(List<SqlNode> values, SqlNode value) {
    for (int i = 0; i < values.size(); i++) {
      if (values.get(i).equalsDeep(value, Litmus.IGNORE)) {
        return i;
      }
    }
    return -1;
  }

  static String column(String alias, int index) {
    return alias + "$" + index;
  }

  private static Stream<SqlNode> present(@Nullable SqlNode... nodes) {
    return Stream.of(nodes).filter(Objects::nonNull);
  }
}

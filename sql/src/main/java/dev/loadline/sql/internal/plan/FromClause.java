package dev.loadline.sql.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.loadline.sql.internal.plan.FromColumns.Entry;
import dev.loadline.sql.internal.plan.FromColumns.Item;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlAsofJoin;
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
import org.jspecify.annotations.Nullable;

/**
 * Binds the names of one FROM clause. USING and NATURAL become ON, and a comma binds less tightly
 * than JOIN.
 */
final class FromClause {

  record Bound(SqlNode syntax, FromColumns columns) {}

  private final NameBinding names;
  private final SqlSelect select;
  private final QueryScope around;

  FromClause(NameBinding names, SqlSelect select, QueryScope around) {
    this.names = names;
    this.select = select;
    this.around = around;
  }

  /**
   * @param before the tables further left, which LATERAL sees
   */
  Bound bind(SqlNode from, FromColumns before) {
    List<SqlJoin> joins = new ArrayList<>();
    SqlNode first = from;
    while (first instanceof SqlJoin join) {
      joins.addFirst(join);
      first = join.getLeft();
    }
    Bound all = item(first, before);
    FromColumns earlier = FromColumns.NONE;
    FromColumns chain = all.columns();
    SqlNode tree = all.syntax();
    // The parser hangs each join on all that is left of it, commas too. Only a join that keeps the
    // unmatched rows of its right side can tell, so only its chain is moved under the comma.
    SqlJoin comma = null;
    for (int i = 0; i < joins.size(); i++) {
      SqlJoin join = joins.get(i);
      Bound right = onTheRight(bind(join.getRight(), before.and(earlier).and(chain)));
      join.setRight(right.syntax());
      if (join.getJoinType() == JoinType.COMMA) {
        Bound ended = under(comma, new Bound(tree, chain));
        join.setLeft(ended.syntax());
        comma = keepsRight(joins.subList(i + 1, joins.size())) ? join : null;
        tree = comma == null ? join : right.syntax();
        earlier = earlier.and(ended.columns());
        chain = right.columns();
      } else {
        join.setLeft(tree);
        tree = join;
        chain = condition(join, chain, right.columns(), comma == null ? earlier : FromColumns.NONE);
      }
    }
    Bound ended = under(comma, new Bound(tree, chain));
    return new Bound(ended.syntax(), earlier.and(ended.columns()));
  }

  private Bound under(@Nullable SqlJoin comma, Bound chain) {
    if (comma == null) {
      return chain;
    }
    Bound right = onTheRight(chain);
    comma.setRight(right.syntax());
    return new Bound(comma, right.columns());
  }

  /**
   * Makes a derived table of a join that stands right of another and has LATERAL, UNNEST or a
   * subquery in it. Calcite would count their tables from the start of the whole clause.
   */
  private Bound onTheRight(Bound join) {
    if (!(join.syntax() instanceof SqlJoin)
        || !join.columns().isKnown()
        || SyntaxNodes.all(join.syntax()).stream()
            .noneMatch(node -> node instanceof SqlSelect || node.getKind() == SqlKind.UNNEST)) {
      return join;
    }
    String alias = names.newAlias();
    SqlParserPos place = join.syntax().getParserPosition();
    SqlNodeList items = new SqlNodeList(place);
    Map<BoundName, BoundName> exported = new HashMap<>();
    FromColumns columns =
        join.columns()
            .withSources(
                source ->
                    exported.computeIfAbsent(
                        source,
                        unused -> {
                          String name = alias + "$" + items.size();
                          items.add(SyntaxNodes.named(source.at(place), name));
                          return new BoundName(alias, name, select, around.depth(), place);
                        }));
    SqlNode rows = SyntaxNodes.select(items, join.syntax());
    return new Bound(
        SyntaxNodes.named(SqlStdOperatorTable.LATERAL.createCall(place, rows), alias), columns);
  }

  private static boolean keepsRight(List<SqlJoin> joins) {
    return joins.stream()
        .map(SqlJoin::getJoinType)
        .takeWhile(type -> type != JoinType.COMMA)
        .anyMatch(type -> type == JoinType.RIGHT || type == JoinType.FULL);
  }

  private FromColumns condition(
      SqlJoin join, FromColumns left, FromColumns right, FromColumns beforeComma) {
    FromColumns both = left.and(right);
    QueryScope scope = around.seeing(beforeComma).seeing(both);
    SqlNode condition = join.getCondition();
    if (join instanceof SqlAsofJoin asOf) {
      join.setOperand(6, names.expression(asOf.getMatchCondition(), scope));
    }
    if (condition != null && join.getConditionType() == JoinConditionType.ON) {
      join.setOperand(5, names.expression(condition, scope));
      return both;
    }
    if (join.isNatural() == (condition != null)
        || join.getJoinType() == JoinType.CROSS
        || !both.isKnown()) {
      return both;
    }
    SqlParserPos place = join.getParserPosition();
    List<SqlIdentifier> using =
        condition instanceof SqlNodeList list
            ? list.stream().map(SqlIdentifier.class::cast).toList()
            : left.sharedWith(right, place);
    SqlNode on = null;
    for (SqlIdentifier name : using) {
      SqlParserPos at = name.getParserPosition();
      SqlNode equal =
          SqlStdOperatorTable.EQUALS.createCall(
              at, left.matchedBy(name, "left").at(at), right.matchedBy(name, "right").at(at));
      on = on == null ? equal : SqlStdOperatorTable.AND.createCall(at, on, equal);
    }
    join.setOperand(1, SqlLiteral.createBoolean(false, place));
    join.setOperand(4, JoinConditionType.ON.symbol(place));
    join.setOperand(5, on == null ? SqlLiteral.createBoolean(true, place) : on);
    return left.joinedUsing(using, join.getJoinType(), right);
  }

  private Bound item(SqlNode written, FromColumns before) {
    SqlNode source = requireNonNull(SqlUtil.stripAs(written));
    boolean isNamed = written.getKind() == SqlKind.AS;
    List<SqlNode> labels = isNamed ? ((SqlCall) written).getOperandList() : List.of();
    String alias =
        isNamed
            ? labels.get(1).toString()
            : source instanceof SqlIdentifier table ? table.names.getLast() : names.newAlias();
    NameBinding.Bound bound = source(source, alias, around, before);
    List<Entry> columns = bound.columns();
    if (labels.size() > 2) {
      columns = NameBinding.renamed(columns, labels.subList(2, labels.size()));
    }
    SqlNode syntax = written;
    if (isNamed) {
      ((SqlCall) written).setOperand(0, bound.syntax());
    } else if (!(source instanceof SqlIdentifier)) {
      syntax = SyntaxNodes.named(bound.syntax(), alias);
    }
    List<Entry> own =
        columns == null ? null : columns.stream().map(column -> own(alias, column)).toList();
    Item item = new Item(alias, own);
    return new Bound(syntax, new FromColumns(FromColumns.columnsOf(item), List.of(item)));
  }

  private Entry own(String alias, Entry column) {
    BoundName name = new BoundName(alias, column.name(), select, around.depth(), SqlParserPos.ZERO);
    return new Entry(column.name(), column.type(), List.of(name));
  }

  private NameBinding.Bound source(
      SqlNode source, String alias, QueryScope scope, FromColumns before) {
    if (source instanceof SqlIdentifier table) {
      return new NameBinding.Bound(source, scope.table(table));
    }
    if (source.isA(SqlKind.QUERY)) {
      return names.query(source, scope);
    }
    if (source instanceof SqlJoin) {
      throw Errors.unsupported(source.getParserPosition(), "An alias for a join");
    }
    SqlCall call = (SqlCall) source;
    if (call.getKind() == SqlKind.LATERAL) {
      NameBinding.Bound inner = source(call.operand(0), alias, scope.seeing(before), before);
      call.setOperand(0, inner.syntax());
      return new NameBinding.Bound(call, inner.columns());
    }
    if (call.getKind() != SqlKind.UNNEST) {
      return new NameBinding.Bound(call, null);
    }
    names.expression(call, scope.seeing(before));
    boolean isOneColumn =
        call.operandCount() == 1 && call.getOperator().equals(SqlStdOperatorTable.UNNEST);
    return new NameBinding.Bound(
        call, isOneColumn ? List.of(new Entry(alias, null, List.of())) : null);
  }
}

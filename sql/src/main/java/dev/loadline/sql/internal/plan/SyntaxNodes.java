package dev.loadline.sql.internal.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlNameMatchers;
import org.jspecify.annotations.Nullable;

/** Ways to walk and change a syntax tree that is not validated yet. */
final class SyntaxNodes {

  private static final FunctionTable FUNCTIONS = new FunctionTable();

  private SyntaxNodes() {}

  /** Replaces, in place, each child that can hold a column's name. */
  static SqlNode replaceChildren(SqlNode node, UnaryOperator<SqlNode> replacement) {
    List<SqlNode> children =
        switch (node) {
          case SqlNodeList list -> list;
          case SqlCall call -> call.getOperandList();
          default -> List.of();
        };
    for (int i = 0; i < children.size(); i++) {
      SqlNode child = children.get(i);
      SqlNode other = child == null || isLabel(node, i, child) ? child : replacement.apply(child);
      if (!Objects.equals(other, child) && node instanceof SqlCall call) {
        call.setOperand(i, other);
      } else if (!Objects.equals(other, child)) {
        children.set(i, other);
      }
    }
    return node;
  }

  static void forEachChild(SqlNode node, Consumer<SqlNode> action) {
    replaceChildren(
        node,
        child -> {
          action.accept(child);
          return child;
        });
  }

  /** The node, and all below it. */
  static List<SqlNode> all(SqlNode root) {
    List<SqlNode> nodes = new ArrayList<>(List.of(root));
    for (int i = 0; i < nodes.size(); i++) {
      forEachChild(nodes.get(i), nodes::add);
    }
    return nodes;
  }

  /** Whether it is a call of an aggregate function, with any FILTER or WITHIN GROUP. */
  static boolean isAggregate(SqlNode node) {
    if (!(node instanceof SqlCall call)) {
      return false;
    }
    if (isModifier(call)) {
      return isAggregate(call.operand(0));
    }
    List<SqlOperator> meanings = new ArrayList<>(List.of(call.getOperator()));
    if (call.getOperator() instanceof SqlUnresolvedFunction function) {
      FUNCTIONS.lookupOperatorOverloads(
          function.getNameAsId(),
          null,
          SqlSyntax.FUNCTION,
          meanings,
          SqlNameMatchers.withCaseSensitive(false));
    }
    return meanings.stream().anyMatch(each -> each.isAggregator() && !each.requiresOver());
  }

  /** Replaces what a window function is given, and leaves the call, which is no aggregate. */
  static SqlNode replaceInWindow(SqlCall over, UnaryOperator<SqlNode> replacement) {
    SqlNode function = over.operand(0);
    return replaceChildren(
        over,
        child ->
            child.equals(function) && child instanceof SqlCall call
                ? isModifier(call)
                    ? replaceInWindow(call, replacement)
                    : replaceChildren(call, replacement)
                : replacement.apply(child));
  }

  static SqlNode named(SqlNode value, String name) {
    SqlParserPos place = value.getParserPosition();
    return SqlStdOperatorTable.AS.createCall(place, value, new SqlIdentifier(name, place));
  }

  static SqlSelect select(SqlNodeList items, @Nullable SqlNode from) {
    return new SqlSelect(
        items.getParserPosition(),
        null,
        items,
        from,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null);
  }

  private static boolean isModifier(SqlCall call) {
    return switch (call.getKind()) {
      case FILTER, WITHIN_GROUP, WITHIN_DISTINCT, IGNORE_NULLS, RESPECT_NULLS -> true;
      default -> false;
    };
  }

  private static boolean isLabel(SqlNode parent, int index, SqlNode child) {
    SqlKind kind = parent.getKind();
    return child instanceof SqlIdentifier
        && (kind == SqlKind.WINDOW
            ? index < 2
            : index > 0 && (kind == SqlKind.AS || kind == SqlKind.OVER || kind == SqlKind.DOT));
  }
}

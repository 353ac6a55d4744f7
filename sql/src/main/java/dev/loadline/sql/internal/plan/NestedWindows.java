package dev.loadline.sql.internal.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWindow;
import org.jspecify.annotations.Nullable;

/**
 * Moves a SELECT's windows into a subquery where Calcite cannot take them: where its QUALIFY has a
 * window of their results, as a DISTINCT ON of a rank does, and under a DISTINCT with ORDER BY.
 */
final class NestedWindows {

  private final SqlSelect select;
  private final int depth;
  private final String alias;
  private final List<SqlNode> computed = new ArrayList<>();

  private NestedWindows(SqlSelect select, int depth, String alias) {
    this.select = select;
    this.depth = depth;
    this.alias = alias;
  }

  /** Its names must be bound, its stars written out, and any grouping separated from it. */
  static void separateIfNeeded(SqlSelect select, int depth, Supplier<String> aliases) {
    SqlNode qualify = select.getQualify();
    if (DialectQueries.has(qualify, NestedWindows::isWindowOfWindow)
        || (select.isDistinct()
            && select.hasOrderBy()
            && DialectQueries.has(select.getSelectList(), NestedWindows::isWindow))) {
      new NestedWindows(select, depth, aliases.get()).separate(qualify);
    }
  }

  private static boolean isWindow(SqlNode node) {
    return node.getKind() == SqlKind.OVER;
  }

  private static boolean isWindowOfWindow(SqlCall call) {
    return isWindow(call)
        && SyntaxNodes.all(call.operand(1)).stream().anyMatch(NestedWindows::isWindow);
  }

  private void separate(@Nullable SqlNode qualify) {
    SyntaxNodes.replaceChildren(select.getSelectList(), item -> above(item, false));
    SqlNode test = qualify == null ? null : above(qualify, false);
    if (select.getOrderList() != null) {
      SyntaxNodes.replaceChildren(select.getOrderList(), key -> above(key, false));
    }
    SqlSelect below = GroupedSelect.subquery(select, alias, computed);
    below.getWindowList().addAll(select.getWindowList());
    select.getWindowList().clear();
    select.setFrom(SyntaxNodes.named(below, alias));
    boolean hasWindow = DialectQueries.has(test, NestedWindows::isWindow);
    select.setWhere(hasWindow ? null : test);
    select.setQualify(hasWindow ? test : null);
  }

  /** The expression in terms of the subquery's columns. */
  private SqlNode above(SqlNode node, boolean isInSubquery) {
    if (node instanceof BoundName name) {
      return name.query.equals(select) && !name.names.getFirst().equals(alias) ? moved(name) : name;
    }
    if (isInSubquery || !isWindow(node)) {
      boolean isInside = isInSubquery || node instanceof SqlSelect;
      return SyntaxNodes.replaceChildren(node, child -> above(child, isInside));
    }
    SqlCall over = (SqlCall) node;
    if (!isWindowOfWindow(over)) {
      return moved(over);
    }
    SqlWindow window = over.operand(1);
    over.setOperand(0, above(over.operand(0), false));
    SyntaxNodes.replaceChildren(window.getPartitionList(), this::moved);
    SyntaxNodes.replaceChildren(
        window.getOrderList(), key -> DialectQueries.withKey(key, this::moved));
    return over;
  }

  private SqlNode moved(SqlNode node) {
    String column = GroupedSelect.column(alias, GroupedSelect.add(computed, node));
    return new BoundName(alias, column, select, depth, node.getParserPosition());
  }
}

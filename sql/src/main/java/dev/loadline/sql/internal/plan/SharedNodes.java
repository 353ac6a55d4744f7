package dev.loadline.sql.internal.plan;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/**
 * Copies each node that a tree has at several places. Calcite writes NULLIF, COALESCE and CASE out
 * with shallow copies, and then reads the names in a shared subquery by one place's tables.
 */
final class SharedNodes extends SqlShuttle {

  private final Set<SqlNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());

  private SharedNodes() {}

  static SqlNode copied(SqlNode tree) {
    return requireNonNull(tree.accept(new SharedNodes()));
  }

  @Override
  public SqlNode visit(SqlIdentifier name) {
    return seen.add(name) ? name : name.clone(name.getParserPosition());
  }

  @Override
  public @Nullable SqlNode visit(SqlCall call) {
    CallCopyingArgHandler operands = new CallCopyingArgHandler(call, !seen.add(call));
    call.getOperator().acceptCall(this, call, false, operands);
    return operands.result();
  }

  @Override
  public @Nullable SqlNode visit(SqlNodeList list) {
    return super.visit(seen.add(list) ? list : list.clone(list.getParserPosition()));
  }
}

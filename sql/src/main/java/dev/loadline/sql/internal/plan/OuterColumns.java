package dev.loadline.sql.internal.plan;

import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.util.ImmutableBitSet;

/** Replaces the references to the columns of one outer row, however deep in subqueries they are. */
final class OuterColumns extends RexShuttle {

  private final Set<CorrelationId> row;
  private final UnaryOperator<RexFieldAccess> replacement;

  /**
   * @param row the names that the row goes by
   */
  OuterColumns(Set<CorrelationId> row, UnaryOperator<RexFieldAccess> replacement) {
    this.row = row;
    this.replacement = replacement;
  }

  static ImmutableBitSet usedBy(RelNode step, Set<CorrelationId> row) {
    ImmutableBitSet.Builder used = ImmutableBitSet.builder();
    noting(used, row).in(step);
    return used.build();
  }

  static ImmutableBitSet usedBy(RexNode expression, Set<CorrelationId> row) {
    ImmutableBitSet.Builder used = ImmutableBitSet.builder();
    expression.accept(noting(used, row));
    return used.build();
  }

  RelNode in(RelNode step) {
    return SubqueryRemoval.withInputs(step, this::in).accept(this);
  }

  @Override
  public RexNode visitFieldAccess(RexFieldAccess column) {
    return column.getReferenceExpr() instanceof RexCorrelVariable outer && row.contains(outer.id)
        ? replacement.apply(column)
        : super.visitFieldAccess(column);
  }

  @Override
  public RexNode visitSubQuery(RexSubQuery query) {
    RexSubQuery visited = (RexSubQuery) super.visitSubQuery(query);
    RelNode rows = in(query.rel);
    return rows.equals(query.rel) ? visited : visited.clone(rows);
  }

  private static OuterColumns noting(ImmutableBitSet.Builder used, Set<CorrelationId> row) {
    return new OuterColumns(
        row,
        column -> {
          used.set(column.getField().getIndex());
          return column;
        });
  }
}

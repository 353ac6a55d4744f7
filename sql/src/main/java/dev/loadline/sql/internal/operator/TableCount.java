package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.plan.Statement;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.sql.SqlKind;

/** {@code count(*)} of a whole table, which the stores answer without handing over its rows. */
record TableCount(String table) implements Operator {

  static Optional<Operator> of(Aggregate aggregate) {
    RelNode input = aggregate.getInput();
    while (input instanceof Project project) {
      input = project.getInput();
    }
    return aggregate.getGroupSet().isEmpty()
            && aggregate.getGroupSets().size() == 1
            && aggregate.getAggCallList().size() == 1
            && countsRows(aggregate.getAggCallList().getFirst())
            && input instanceof TableScan scan
            && !Statement.isRecursive(scan.getTable())
        ? Optional.of(new TableCount(Statement.nameOf(scan.getTable())))
        : Optional.empty();
  }

  private static boolean countsRows(AggregateCall call) {
    return call.getAggregation().getKind() == SqlKind.COUNT
        && call.getArgList().isEmpty()
        && !call.isDistinct()
        && !call.hasFilter();
  }

  @Override
  public List<Batches> open(Execution run) {
    run.checkGuard();
    Vector count = Vector.constant(ColumnType.LONG, run.query(table).count(), 1);
    return List.of(Batches.of(List.of(Batch.of(new Vector[] {count}, null))));
  }
}

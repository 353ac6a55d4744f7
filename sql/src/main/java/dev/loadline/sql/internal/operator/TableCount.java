package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.plan.Statement;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.sql.SqlKind;

/** {@code count(*)} of a whole table, which the stores answer without handing over its rows. */
record TableCount(String table) implements RowOperator {

  static Optional<RowOperator> of(Aggregate aggregate) {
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
  public boolean push(Execution run, Sink sink) {
    run.evaluation().startRow();
    return sink.accept(new Object[] {run.query(table).count()});
  }
}

package dev.loadline.sql.internal.incremental;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * A trigger runs the projection below an aggregate as a step of its own, on all rows. This keeps it
 * from working out an argument, which may fail, for a row that the call's FILTER leaves out.
 */
final class FilteredArguments {

  private FilteredArguments() {}

  /** The same step, with each such argument in a further column that tests the FILTER first. */
  static Aggregate guarded(Aggregate aggregate) {
    if (!(aggregate.getInput() instanceof Project project) || project.containsOver()) {
      return aggregate;
    }
    RexBuilder rex = aggregate.getCluster().getRexBuilder();
    List<RexNode> columns = new ArrayList<>(project.getProjects());
    List<AggregateCall> calls = new ArrayList<>();
    for (AggregateCall call : aggregate.getAggCallList()) {
      IntUnaryOperator guard =
          column -> {
            if (!call.hasFilter() || !(columns.get(column) instanceof RexCall value)) {
              return column;
            }
            RexNode none = rex.makeNullLiteral(value.getType());
            columns.add(
                rex.makeCall(
                    value.getType(),
                    SqlStdOperatorTable.CASE,
                    List.of(columns.get(call.filterArg), value, none)));
            return columns.size() - 1;
          };
      calls.add(
          call.withArgList(call.getArgList().stream().map(guard::applyAsInt).toList())
              .withCollation(
                  RelCollations.of(
                      call.collation.getFieldCollations().stream()
                          .map(key -> key.withFieldIndex(guard.applyAsInt(key.getFieldIndex())))
                          .toList())));
    }
    Project wider =
        project.copy(
            project.getTraitSet(),
            project.getInput(),
            columns,
            RexUtil.createStructType(rex.getTypeFactory(), columns));
    return columns.size() == project.getProjects().size()
        ? aggregate
        : aggregate.copy(
            aggregate.getTraitSet(),
            wider,
            aggregate.getGroupSet(),
            aggregate.getGroupSets(),
            calls);
  }
}

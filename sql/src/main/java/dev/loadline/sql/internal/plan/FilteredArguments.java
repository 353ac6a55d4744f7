package dev.loadline.sql.internal.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Keeps an aggregate's argument, which may fail, from being worked out for a row that the call's
 * FILTER leaves out, also where the projection below the aggregate becomes a step of its own.
 */
final class FilteredArguments {

  private FilteredArguments() {}

  static RelNode guard(RelNode written) {
    RelNode step = SubqueryRemoval.withInputs(written, FilteredArguments::guard);
    return step instanceof Aggregate aggregate ? guarded(aggregate) : step;
  }

  /** The same step, with each such argument in a further column that tests the FILTER first. */
  private static Aggregate guarded(Aggregate aggregate) {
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

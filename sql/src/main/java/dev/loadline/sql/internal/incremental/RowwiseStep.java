package dev.loadline.sql.internal.incremental;

import dev.loadline.processor.internal.dataset.builtin.TriggerTables.Version;
import dev.loadline.sql.internal.operator.Operator;
import dev.loadline.sql.internal.operator.ProjectOperator;
import dev.loadline.sql.internal.operator.Selection;
import dev.loadline.sql.internal.plan.Statement;
import dev.loadline.sql.internal.scalar.BatchScalar;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.transaction.TableChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** A filter or a projection: what it makes of a row does not depend on other rows. */
final class RowwiseStep extends DeltaStep {
  private final DeltaStep input;
  private final ColumnSources sources;
  private final UnaryOperator<Operator> operator;

  /** The same, for rows with a command's number. */
  private final UnaryOperator<Operator> numbered;

  private RowwiseStep(
      Statement statement,
      RelNode step,
      ImmutableBitSet needed,
      DeltaStep input,
      ColumnSources sources,
      UnaryOperator<Operator> operator,
      UnaryOperator<Operator> numbered) {
    super(statement, step, needed, List.of(input));
    this.input = input;
    this.sources = sources;
    this.operator = operator;
    this.numbered = numbered;
  }

  static RowwiseStep of(DeltaPlanner planner, Filter filter, ImmutableBitSet needed) {
    RexBuilder rex = filter.getCluster().getRexBuilder();
    RexNode condition = RexUtil.expandSearch(rex, null, filter.getCondition());
    BatchScalar test = new BatchScalar(rex, condition);
    ImmutableBitSet read = needed.union(RelOptUtil.InputFinder.bits(condition));
    return new RowwiseStep(
        planner.statement(),
        filter,
        needed,
        filter.getInput() instanceof Project project && project.containsOver()
            ? WindowStep.of(planner, project, read, RelOptUtil.pushPastProject(condition, project))
            : planner.plan(filter.getInput(), read),
        new ColumnSources(rex.identityProjects(filter.getRowType()), needed),
        rows -> Selection.of(rows, test),
        rows -> Selection.of(rows, test));
  }

  static RowwiseStep of(DeltaPlanner planner, Project project, ImmutableBitSet needed) {
    return of(
        planner,
        project,
        project.getProjects(),
        needed,
        read -> planner.plan(project.getInput(), read));
  }

  /**
   * The projection's rows, by these expressions on an input that has the columns which they read.
   */
  static RowwiseStep of(
      DeltaPlanner planner,
      Project project,
      List<RexNode> all,
      ImmutableBitSet needed,
      Function<ImmutableBitSet, DeltaStep> input) {
    RexBuilder rex = project.getCluster().getRexBuilder();
    List<RexNode> expressions = new ArrayList<>();
    for (RexNode expression : all) {
      expressions.add(
          needed.get(expressions.size()) ? expression : rex.makeNullLiteral(expression.getType()));
    }
    List<BatchScalar> columns =
        expressions.stream().map(each -> new BatchScalar(rex, each)).toList();
    DeltaStep below = input.apply(RelOptUtil.InputFinder.bits(expressions, null));
    List<BatchScalar> withNumber = new ArrayList<>(columns);
    withNumber.add(new BatchScalar(rex, SeriesDeltas.number(rex, below.width())));
    return new RowwiseStep(
        planner.statement(),
        project,
        needed,
        below,
        new ColumnSources(all, needed),
        rows -> ProjectOperator.of(rows, columns),
        rows -> ProjectOperator.of(rows, withNumber));
  }

  @Override
  Delta workOutChanges(TriggerFiring firing) {
    Delta below = input.changes(firing);
    if (below.isNone()) {
      return below;
    }
    KeySet region = below.region() == null ? null : sources.above(below.region());
    return region != null && (below.isEverything() || !region.isAll())
        ? Delta.ofRegion(this, firing, region)
        : new Delta(version -> apply(firing, below.rows().apply(version)), null);
  }

  @Override
  boolean followsSeriesOn(String table) {
    return input.followsSeriesOn(table);
  }

  @Override
  TableChange.ByRows followSeries(TriggerFiring firing, SeriesDeltas series) {
    return SeriesDeltas.through(
        this,
        firing,
        input.followSeries(firing, series),
        rows -> numbered.apply(run -> List.of(Batches.of(rows))).open(firing.sharedRun()));
  }

  @Override
  List<Batches> read(TriggerFiring firing, Version version, KeySet wanted) {
    KeySet passed = sources.below(wanted);
    List<Batches> rows = apply(firing, input.rows(firing, version, passed));
    return passed.width() == wanted.width() ? rows : wanted.select(rows);
  }

  private List<Batches> apply(TriggerFiring firing, List<Batches> rows) {
    return operator.apply(run -> rows).open(firing.sharedRun());
  }

  @Override
  Set<String> partitionedLike(int column) {
    return sources.partitionedLike(column, input);
  }

  @Override
  Optional<ImmutableBitSet> uniqueKey() {
    return input.uniqueKey().flatMap(sources::above);
  }

  @Override
  boolean keepsOrder() {
    return input.keepsOrder();
  }
}

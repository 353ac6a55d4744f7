package dev.loadline.sql.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.loadline.sql.internal.optimizer.Optimizer;
import dev.loadline.sql.internal.plan.Errors;
import dev.loadline.sql.internal.plan.Statement;
import dev.loadline.sql.internal.scalar.BatchScalar;
import dev.loadline.sql.internal.scalar.Casts;
import dev.loadline.sql.internal.scalar.Encoding;
import dev.loadline.sql.internal.scalar.Literals;
import dev.loadline.sql.internal.scalar.Scalars;
import dev.loadline.store.Table;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Compiles a plan from the top down. Each step tells its inputs which columns it needs; the others
 * are never decoded or computed.
 */
public final class OperatorCompiler {

  private final Statement statement;
  private final RexBuilder rex;
  private final Scalars scalars;

  OperatorCompiler(Statement statement) {
    this.statement = statement;
    rex = statement.plan().getCluster().getRexBuilder();
    scalars = new Scalars(rex);
  }

  /** Throws a {@link StatementException} if the statement has a part that Loadline cannot run. */
  public static Operator compile(Statement statement) {
    return compile(statement, statement.plan(), all(statement.plan()));
  }

  /** Compiles a part of a trigger's plan. */
  public static Operator compile(Statement statement, RelNode part, ImmutableBitSet needed) {
    return compile(statement, part, needed, Optimizer.Purpose.TRIGGER);
  }

  /** The same, with its joins as they are given. */
  public static Operator compileAsWritten(
      Statement statement, RelNode part, ImmutableBitSet needed) {
    Operator root =
        Errors.translating(List.of(), () -> new OperatorCompiler(statement).of(part, needed));
    return new CompiledPlan(root, Encoding.ofFields(part.getRowType()), needed);
  }

  public static Operator compileQuery(Statement statement) {
    return compile(statement, statement.plan(), all(statement.plan()), Optimizer.Purpose.QUERY);
  }

  /** The steps that the result of {@link #compileQuery} would take in this run, in words. */
  public static List<String> explain(Statement statement, Operator query, Execution run) {
    OptimizedOperator optimized =
        ((CompiledPlan) query).root() instanceof OptimizedOperator own
            ? own
            : new OptimizedOperator(
                statement, statement.plan(), all(statement.plan()), Optimizer.Purpose.QUERY);
    return optimized.explain(run);
  }

  private static Operator compile(
      Statement statement, RelNode part, ImmutableBitSet needed, Optimizer.Purpose purpose) {
    // This finds what cannot run, before there is a run to optimize for.
    Operator asWritten = compileAsWritten(statement, part, needed);
    return Optimizer.appliesTo(part)
        ? new CompiledPlan(
            new OptimizedOperator(statement, part, needed, purpose),
            Encoding.ofFields(part.getRowType()),
            needed)
        : asWritten;
  }

  Statement statement() {
    return statement;
  }

  Scalars scalars() {
    return scalars;
  }

  BatchScalar batchScalar(RexNode node) {
    return new BatchScalar(rex, node);
  }

  Operator of(RelNode step) {
    return of(step, all(step));
  }

  Operator of(RelNode step, ImmutableBitSet needed) {
    return switch (step) {
      case Operator supplied -> supplied;
      case TableScan scan when Statement.isRecursive(scan.getTable()) -> Recursion.latestRows(scan);
      case TableScan scan -> scan(scan, rex.makeLiteral(true));
      case Filter filter ->
          Lookup.of(filter, needed, this)
              .orElseGet(() -> filtered(filter.getInput(), filter.getCondition(), needed));
      case Project project -> project(project, needed, 0);

      case Join join -> HashJoin.of(join, needed, this);
      case Correlate correlate -> new Subquery(correlate, needed, this);
      case Aggregate aggregate ->
          TableCount.of(aggregate).orElseGet(() -> new Grouping(aggregate, needed, this));
      case Sort sort -> Sorting.of(sort, needed, this);
      case SetOp operation -> SetOperations.of(operation, needed, this);
      case RepeatUnion recursion -> new Recursion(recursion, this);
      case LogicalValues values -> values(values);
      case Uncollect unnest -> new Unnest(unnest, this);
      default -> throw Errors.unsupported(SqlParserPos.ZERO, "A query that gives a collection");
    };
  }

  private Operator scan(TableScan scan, RexNode condition) {
    Table table = tableOf(scan);
    ScanPushdown pushdown = new ScanPushdown(table, RelOptUtil.conjunctions(condition), scalars);
    return new ScanOperator(
        table,
        pushdown,
        testOf(condition),
        testOf(RexUtil.composeConjunction(rex, pushdown.rest())));
  }

  private @Nullable BatchScalar testOf(RexNode condition) {
    return condition.isAlwaysTrue() ? null : batchScalar(condition);
  }

  Table tableOf(TableScan scan) {
    return requireNonNull(statement.tables().get(Statement.nameOf(scan.getTable())));
  }

  Operator filtered(RelNode step, RexNode filter, ImmutableBitSet needed) {
    RexNode condition = RexUtil.expandSearch(rex, null, filter);
    if (step instanceof TableScan scan && !Statement.isRecursive(scan.getTable())) {
      return scan(scan, condition);
    }
    ImmutableBitSet read = needed.union(RelOptUtil.InputFinder.bits(condition));
    Operator input =
        step instanceof Project project && project.containsOver()
            ? project(project, read, RankLimit.of(project, condition))
            : of(step, read);

    return Selection.of(input, batchScalar(condition));
  }

  private Operator project(Project project, ImmutableBitSet needed, int ranks) {

    List<RexNode> expressions = new ArrayList<>();
    for (RexNode expression : project.getProjects()) {
      expressions.add(
          needed.get(expressions.size()) ? expression : rex.makeNullLiteral(expression.getType()));
    }
    return RexOver.containsOver(expressions, null)
        ? WindowCompiler.compile(project.getInput(), expressions, ranks, this)
        : ProjectOperator.of(
            of(project.getInput(), RelOptUtil.InputFinder.bits(expressions, null)),
            expressions.stream().map(this::batchScalar).toList());
  }

  private Operator values(LogicalValues values) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (List<RexLiteral> tuple : values.getTuples()) {
      @Nullable Object[] row = new Object[tuple.size()];
      for (RelDataTypeField field : values.getRowType().getFieldList()) {
        Object value = Literals.value(tuple.get(field.getIndex()));
        row[field.getIndex()] =
            value == null ? null : Casts.losslessTo(field.getType()).apply(value);
      }
      rows.add(row);
    }
    List<Batch> batches = Rows.batchesOf(rows, Encoding.ofFields(values.getRowType()));
    return run -> List.of(Batches.of(batches));
  }

  private static ImmutableBitSet all(RelNode step) {
    return ImmutableBitSet.range(step.getRowType().getFieldCount());
  }
}

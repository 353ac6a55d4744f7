package dev.loadline.sql.internal.incremental;

import static java.util.Objects.requireNonNull;

import dev.loadline.sql.internal.operator.JoinKey;
import dev.loadline.sql.internal.plan.Statement;
import dev.loadline.sql.internal.plan.Types;
import dev.loadline.sql.internal.scalar.Casts;
import dev.loadline.store.Column;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Follows the condition "this column has one of these values" from a plan's result down to its
 * tables. A table that it reaches at its partition column is <i>sliced</i>: reading only those
 * partitions changes none of the rows that meet the condition. Any other is needed <i>whole</i>.
 *
 * <p>What is followed is a set of columns. It has several for a COALESCE of a full join's keys.
 */
final class ConditionTrace {

  private static final String UNMATCHED =
      "a join or a subquery does not match rows by the partition column";

  private final Map<String, Table> tables;
  private final Optional<ColumnType> type;
  private final Map<String, Table> sliced = new LinkedHashMap<>();
  private final Set<String> whole = new LinkedHashSet<>();
  private final List<String> obstacles = new ArrayList<>();

  ConditionTrace(Map<String, Table> tables, RelDataType type) {
    this.tables = tables;
    this.type = Types.columnType(type);
  }

  Map<String, Table> sliced() {
    return sliced;
  }

  Set<String> whole() {
    return whole;
  }

  Optional<String> obstacle() {
    return obstacles.stream().findFirst();
  }

  /** Returns whether the step, on the sliced tables, gives no rows but those that are wanted. */
  boolean follow(RelNode step, ImmutableBitSet columns) {
    return switch (step) {
      case TableScan scan when !Statement.isRecursive(scan.getTable()) -> scan(scan, columns);
      case Filter filter -> follow(filter.getInput(), columns);
      case Project project -> project(project, columns);
      case Aggregate aggregate -> aggregate(aggregate, columns);
      case Sort sort when sort.fetch == null && sort.offset == null ->
          follow(sort.getInput(), columns);
      case Sort sort -> stop(sort, "its LIMIT counts the rows of all partitions");
      case Join join -> join(join, columns);
      case Correlate correlate -> correlate(correlate, columns);
      case SetOp operation ->
          operation.getInputs().stream()
              .map(input -> follow(input, columns))
              .reduce(true, Boolean::logicalAnd);
      case RepeatUnion recursion ->
          stop(recursion, "WITH RECURSIVE can lead from one partition to another");
      default -> stop(step, "some of its rows come from no table");
    };
  }

  private boolean stop(RelNode step, String obstacle) {
    whole.addAll(Statement.tablesOf(step));
    obstacles.add(obstacle);
    return false;
  }

  private boolean scan(TableScan scan, ImmutableBitSet columns) {
    Table table = requireNonNull(tables.get(Statement.nameOf(scan.getTable())));
    Column column = table.columns().get(columns.nth(0));
    if (columns.cardinality() > 1 || !table.partitionBy().equals(Optional.of(column.name()))) {
      return stop(scan, "%s is not partitioned by %s".formatted(table, column.name()));
    }
    if (!type.equals(Optional.of(column.type()))) {
      return stop(scan, "%s.%s changes its type".formatted(table, column.name()));
    }
    sliced.put(table.name(), table);
    return true;
  }

  private boolean project(Project project, ImmutableBitSet columns) {
    ImmutableBitSet.Builder union = ImmutableBitSet.builder();
    for (int column : columns) {
      ImmutableBitSet sources = Lineage.carried(project.getProjects().get(column));
      if (sources.isEmpty()) {
        return stop(project, "it computes a value in place of the partition column");
      }
      union.addAll(sources);
    }
    ImmutableBitSet sources = union.build();
    return Statement.expressions(project).stream()
            .flatMap(
                node -> node instanceof RexOver over ? Stream.of(over.getWindow()) : Stream.empty())
            .allMatch(
                window ->
                    window.partitionKeys.stream().map(Lineage::carried).anyMatch(sources::equals))
        ? follow(project.getInput(), sources)
        : stop(project, "a window's PARTITION BY lacks the partition column");
  }

  private boolean aggregate(Aggregate aggregate, ImmutableBitSet columns) {
    if (columns.length() <= aggregate.getGroupCount()) {
      ImmutableBitSet keys =
          ImmutableBitSet.of(columns.asList().stream().map(aggregate.getGroupSet()::nth).toList());
      if (aggregate.getGroupSets().stream().allMatch(set -> set.contains(keys))) {
        return follow(aggregate.getInput(), keys);
      }
    }
    return stop(aggregate, "it aggregates without grouping by the partition column");
  }

  private boolean join(Join join, ImmutableBitSet columns) {
    int width = join.getLeft().getRowType().getFieldCount();
    ImmutableBitSet onLeft = columns.intersect(ImmutableBitSet.range(width));
    ImmutableBitSet onRight = columns.except(onLeft).shift(-width);
    JoinRelType kind = join.getJoinType();
    if ((onLeft.isEmpty() && kind.generatesNullsOnRight())
        || (onRight.isEmpty() && kind.generatesNullsOnLeft())) {
      return stop(
          join, "it takes the partition column from a side of an outer join that may be missing");
    }
    for (JoinKey key : JoinKey.allOf(join)) {
      ImmutableBitSet left = Lineage.carried(key.left());
      ImmutableBitSet right = Lineage.carried(key.right());
      boolean fits =
          (onLeft.isEmpty() || onRight.isEmpty())
              ? Lineage.agree(join.getLeft(), onLeft, left)
                  || Lineage.agree(join.getRight(), onRight, right)
              : left.equals(onLeft) && right.equals(onRight);
      if (fits && !left.isEmpty() && !right.isEmpty()) {
        boolean leftExact = follow(join.getLeft(), onLeft.isEmpty() ? left : onLeft);
        boolean rightExact = follow(join.getRight(), onRight.isEmpty() ? right : onRight);
        return switch (kind) {
          case INNER, SEMI -> leftExact || rightExact;
          case FULL -> leftExact && rightExact;
          case RIGHT -> rightExact;
          default -> leftExact;
        };
      }
    }
    if (!onLeft.isEmpty() && !onRight.isEmpty()) {
      return stop(join, UNMATCHED);
    }
    boolean exact =
        onRight.isEmpty() ? follow(join.getLeft(), onLeft) : follow(join.getRight(), onRight);
    stop(onRight.isEmpty() ? join.getRight() : join.getLeft(), UNMATCHED);
    return exact;
  }

  private boolean correlate(Correlate correlate, ImmutableBitSet columns) {
    if (columns.length() > correlate.getLeft().getRowType().getFieldCount()) {
      return stop(correlate, "it takes the partition column from a subquery");
    }
    boolean exact = follow(correlate.getLeft(), columns);
    subquery(
        correlate.getRight(),
        outer ->
            Casts.unwidened(outer) instanceof RexFieldAccess field
                && field.getReferenceExpr() instanceof RexCorrelVariable row
                && row.id.equals(correlate.getCorrelationId())
                && Lineage.agree(
                    correlate.getLeft(), columns, ImmutableBitSet.of(field.getField().getIndex())));
    return exact;
  }

  /** Whatever a subquery does with them, it sees only the rows that its filters let through. */
  private void subquery(RelNode step, Predicate<RexNode> isFollowed) {
    Optional<ImmutableBitSet> matched =
        RelOptUtil.conjunctions(step instanceof Filter filter ? filter.getCondition() : null)
            .stream()
            .flatMap(conjunct -> JoinKey.withOuterRow(conjunct).stream())
            .filter(key -> isFollowed.test(key.left()))
            .map(key -> Lineage.carried(key.right()))
            .filter(columns -> !columns.isEmpty())
            .findFirst();
    if (matched.isPresent()) {
      follow(step.getInput(0), matched.get());
    } else if (step instanceof TableScan) {
      stop(step, UNMATCHED);
    } else {
      step.getInputs().forEach(input -> subquery(input, isFollowed));
    }
  }
}

package dev.loadline.sql.internal.trigger;

import static java.util.Objects.requireNonNull;

import dev.loadline.sql.internal.dialect.Statement;
import dev.loadline.sql.internal.dialect.Types;
import dev.loadline.sql.internal.engine.JoinKey;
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
import java.util.stream.IntStream;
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
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Follows the condition "this column has one of these values" from a plan's result down to its
 * tables. A table that it reaches at its partition column is <i>sliced</i>: reading only those
 * partitions changes none of the rows that meet the condition. Any other is needed <i>whole</i>.
 *
 * <p>What is followed is a set of columns. It has several for a COALESCE of a full join's keys.
 */
final class Trace {

  private final Map<String, Table> tables;
  private final Optional<ColumnType> type;
  private final Map<String, Table> sliced = new LinkedHashMap<>();
  private final Set<String> whole = new LinkedHashSet<>();
  private final List<String> obstacles = new ArrayList<>();

  Trace(Map<String, Table> tables, RelDataType type) {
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
      ImmutableBitSet sources = carried(project.getProjects().get(column));
      if (sources.isEmpty()) {
        return stop(project, "it computes a value in place of the partition column");
      }
      union.addAll(sources);
    }
    ImmutableBitSet sources = union.build();
    List<RexWindow> windows = new ArrayList<>();
    project.accept(
        new RexShuttle() {
          @Override
          public RexNode visitOver(RexOver over) {
            windows.add(over.getWindow());
            return over;
          }
        });
    return windows.stream()
            .allMatch(
                window ->
                    window.partitionKeys.stream().map(Trace::carried).anyMatch(sources::equals))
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
      ImmutableBitSet left = carried(key.left());
      ImmutableBitSet right = carried(key.right());
      boolean fits =
          onLeft.isEmpty() || onRight.isEmpty()
              ? agree(join.getLeft(), onLeft, left) || agree(join.getRight(), onRight, right)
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
    String obstacle = "a join or a subquery does not match rows by the partition column";
    if (!onLeft.isEmpty() && !onRight.isEmpty()) {
      return stop(join, obstacle);
    }
    boolean exact =
        onRight.isEmpty() ? follow(join.getLeft(), onLeft) : follow(join.getRight(), onRight);
    stop(onRight.isEmpty() ? join.getRight() : join.getLeft(), obstacle);
    return exact;
  }

  private boolean correlate(Correlate correlate, ImmutableBitSet columns) {
    String obstacle = "a subquery cannot be turned into a join by the partition column";
    if (columns.length() > correlate.getLeft().getRowType().getFieldCount()) {
      return stop(correlate, obstacle);
    }
    boolean exact = follow(correlate.getLeft(), columns);
    stop(correlate.getRight(), obstacle);
    return exact;
  }

  /** Whether each of the step's rows has the followed value in the key, or else a null. */
  private static boolean agree(RelNode step, ImmutableBitSet followed, ImmutableBitSet key) {
    return !followed.isEmpty()
        && (followed.equals(key)
            || (followed.cardinality() == 1
                && !key.isEmpty()
                && twins(step, followed.nth(0)).contains(key)));
  }

  /** The column, and those that earlier joins have made equal to it wherever they are not null. */
  private static ImmutableBitSet twins(RelNode step, int column) {
    if (step instanceof Filter filter) {
      return twins(filter.getInput(), column);
    }
    ImmutableBitSet.Builder twins = ImmutableBitSet.builder().set(column);
    if (step instanceof Project project
        && project.getProjects().get(column) instanceof RexInputRef source) {
      ImmutableBitSet below = twins(project.getInput(), source.getIndex());
      IntStream.range(0, project.getProjects().size())
          .filter(
              i ->
                  project.getProjects().get(i) instanceof RexInputRef other
                      && below.get(other.getIndex()))
          .forEach(twins::set);
    } else if (step instanceof Join join && join.getJoinType().projectsRight()) {
      int width = join.getLeft().getRowType().getFieldCount();
      boolean onLeft = column < width;
      ImmutableBitSet own =
          onLeft
              ? twins(join.getLeft(), column)
              : twins(join.getRight(), column - width).shift(width);
      twins.addAll(own);
      boolean mayBeMissing =
          onLeft
              ? join.getJoinType().generatesNullsOnLeft()
              : join.getJoinType().generatesNullsOnRight();
      for (JoinKey key : JoinKey.allOf(join)) {
        ImmutableBitSet pair = carried(key.left()).union(carried(key.right()).shift(width));
        if (!mayBeMissing
            && !key.nullsMatch()
            && isColumn(key.left())
            && isColumn(key.right())
            && pair.intersects(own)) {
          twins.addAll(pair);
        }
      }
    }
    return twins.build();
  }

  private static boolean isColumn(RexNode node) {
    return Casts.unwidened(node) instanceof RexInputRef;
  }

  /** The column that the expression is, or those that it is the COALESCE of; else none. */
  private static ImmutableBitSet carried(RexNode expression) {
    RexNode node = Casts.unwidened(expression);
    if (node instanceof RexInputRef column) {
      return ImmutableBitSet.of(column.getIndex());
    }
    List<ImmutableBitSet> parts = alternatives(node).stream().map(Trace::carried).toList();
    return parts.stream().anyMatch(ImmutableBitSet::isEmpty)
        ? ImmutableBitSet.of()
        : ImmutableBitSet.union(parts);
  }

  /** The operands of a COALESCE, which Calcite mostly writes out as a CASE. */
  private static List<RexNode> alternatives(RexNode node) {
    if (!(node instanceof RexCall call) || !call.isA(Set.of(SqlKind.CASE, SqlKind.COALESCE))) {
      return List.of();
    }
    List<RexNode> operands = call.getOperands();
    if (call.isA(SqlKind.COALESCE)) {
      return operands;
    }
    List<RexNode> values = new ArrayList<>();
    for (int i = 0; i + 1 < operands.size(); i += 2) {
      if (!(operands.get(i) instanceof RexCall test
          && test.isA(SqlKind.IS_NOT_NULL)
          && carried(test.getOperands().getFirst()).equals(carried(operands.get(i + 1))))) {
        return List.of();
      }
      values.add(operands.get(i + 1));
    }
    values.add(operands.getLast());
    return values;
  }
}

package dev.loadline.sql.internal.incremental;

import dev.loadline.processor.internal.dataset.builtin.TriggerTables.Version;
import dev.loadline.sql.internal.operator.JoinKey;
import dev.loadline.sql.internal.operator.Operator;
import dev.loadline.sql.internal.operator.SuppliedRows;
import dev.loadline.sql.internal.plan.Statement;
import dev.loadline.sql.internal.scalar.Casts;
import dev.loadline.store.internal.batch.Batches;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Makes the steps for joins and correlated subqueries. */
record JoinPlanning(DeltaPlanner planner) {
  DeltaStep plan(Join join, ImmutableBitSet needed) {
    int width = join.getLeft().getRowType().getFieldCount();
    int rightWidth = join.getRight().getRowType().getFieldCount();
    ImmutableBitSet read = needed.union(RelOptUtil.InputFinder.bits(join.getCondition()));
    JoinRelType kind = join.getJoinType();
    RexBuilder rex = join.getCluster().getRexBuilder();
    List<JoinKey> keys =
        comparable(
            JoinKey.allOf(join).stream()
                .map(
                    key ->
                        new JoinKey(
                            asWritten(key.left(), join.getLeft()),
                            asWritten(key.right(), join.getRight()),
                            key.nullsMatch()))
                .toList(),
            rex);
    DeltaStep left =
        planner.plan(
            join.getLeft(),
            read.intersect(ImmutableBitSet.range(width)).union(columnsOf(keys, JoinKey::left)));
    DeltaStep right =
        planner.plan(
            join.getRight(),
            read.except(ImmutableBitSet.range(width))
                .shift(-width)
                .union(columnsOf(keys, JoinKey::right)));
    List<JoinSide> sides =
        List.of(
            new JoinSide(
                left, keys(rex, keys, JoinKey::left, left), 0, width, !kind.generatesNullsOnLeft()),
            new JoinSide(
                right,
                keys(rex, keys, JoinKey::right, right),
                kind.projectsRight() ? width : -1,
                rightWidth,
                kind == JoinRelType.INNER || kind == JoinRelType.RIGHT));
    Map<JoinSide, Operator> numbered = new HashMap<>();
    for (int side = 0; side < sides.size(); side++) {
      if (sides.get(side).leads()) {
        numbered.put(sides.get(side), numbered(join, side, needed));
      }
    }
    return new JoinStep(
        planner.statement(),
        join,
        needed,
        sides.getFirst(),
        sides.getLast(),
        planner.onSuppliedRows(join, needed),
        null,
        numbered);
  }

  /** The join, for rows of one side that have a command's number in one more column. */
  private Operator numbered(Join join, int side, ImmutableBitSet needed) {
    RexBuilder rex = join.getCluster().getRexBuilder();
    List<RelNode> inputs = new ArrayList<>(join.getInputs());
    List<RexNode> columns = new ArrayList<>(rex.identityProjects(inputs.get(side).getRowType()));
    columns.add(rex.makeBigintLiteral(BigDecimal.ZERO));
    inputs.set(
        side,
        LogicalProject.create(inputs.get(side), List.of(), columns, (List<String>) null, Set.of()));
    int place = (side == 0 ? join.getLeft() : join).getRowType().getFieldCount();
    Join wider =
        join.copy(
            join.getTraitSet(),
            RexUtil.shift(join.getCondition(), place, 1),
            inputs.getFirst(),
            inputs.getLast(),
            join.getJoinType(),
            false);
    ImmutableBitSet.Builder moved = ImmutableBitSet.builder().set(place);
    needed.forEachInt(column -> moved.set(column < place ? column : column + 1));
    return planner.onSuppliedRows(wider, moved.build());
  }

  DeltaStep plan(Correlate correlate, ImmutableBitSet needed) {
    RexBuilder rex = correlate.getCluster().getRexBuilder();
    int width = correlate.getLeft().getRowType().getFieldCount();
    RelNode outer = new SuppliedRows(correlate.getLeft(), 0);
    DeltaStep left =
        planner.plan(
            correlate.getLeft(),
            needed.intersect(ImmutableBitSet.range(width)).union(outerColumns(correlate)));
    Operator onTables =
        planner.compile(
            correlate.copy(correlate.getTraitSet(), List.of(outer, correlate.getRight())), needed);
    Filter filter = matchingFilter(correlate.getRight());
    if (filter == null) {
      planner.requireThat(
          !DeltaPlanner.dependsOnOrder(correlate.getRight())
              || Statement.steps(correlate.getRight()).noneMatch(Join.class::isInstance));
      DeltaStep tables = new SubqueryTables(correlate.getRight());
      return new JoinStep(
          planner.statement(),
          correlate,
          needed,
          new JoinSide(left, List.of(), 0, width, true),
          new JoinSide(tables, List.of(), -1, 0, false),
          onTables,
          onTables,
          Map.of());
    }
    RelNode inner = filter.getInput();
    int innerWidth = inner.getRowType().getFieldCount();
    DeltaStep right = planner.plan(inner, ImmutableBitSet.range(innerWidth));
    planner.requireThat(right.keepsOrder() || !DeltaPlanner.dependsOnOrder(correlate.getRight()));
    List<JoinKey> keys = comparable(equalities(filter, correlate), rex);
    RelNode subquery = replaced(correlate.getRight(), filter, new SuppliedRows(inner, 1));
    return new JoinStep(
        planner.statement(),
        correlate,
        needed,
        new JoinSide(left, keys(rex, keys, JoinKey::left, left), 0, width, true),
        new JoinSide(right, keys(rex, keys, JoinKey::right, right), -1, innerWidth, false),
        planner.compile(correlate.copy(correlate.getTraitSet(), List.of(outer, subquery)), needed),
        onTables,
        Map.of());
  }

  /** Calcite works out a side such as {@code Day - 1} in a projection below the join. */
  private static RexNode asWritten(RexNode side, RelNode input) {
    if (side instanceof RexInputRef column
        && input instanceof Project project
        && !project.containsOver()) {
      RexNode expression = project.getProjects().get(column.getIndex());
      ImmutableBitSet read = RelOptUtil.InputFinder.bits(expression);
      int place =
          read.cardinality() == 1
              ? project
                  .getProjects()
                  .indexOf(RexInputRef.of(read.nth(0), project.getInput().getRowType()))
              : -1;
      if (place >= 0 && !(expression instanceof RexInputRef)) {
        return RexUtil.shift(expression, place - read.nth(0));
      }
    }
    return side;
  }

  private static ImmutableBitSet columnsOf(List<JoinKey> keys, Function<JoinKey, RexNode> side) {
    return RelOptUtil.InputFinder.bits(keys.stream().map(side).toList(), null);
  }

  private static ImmutableBitSet outerColumns(Correlate correlate) {
    return correlate
        .getRequiredColumns()
        .union(RelOptUtil.correlationColumns(correlate.getCorrelationId(), correlate.getRight()));
  }

  /** The filter through which all of a subquery's rows come, if nothing below it is correlated. */
  private static @Nullable Filter matchingFilter(RelNode step) {
    if (step instanceof Filter filter
        && isCorrelated(filter)
        && Statement.steps(filter.getInput()).noneMatch(JoinPlanning::isCorrelated)) {
      return filter;
    }
    return step.getInputs().size() == 1 ? matchingFilter(step.getInput(0)) : null;
  }

  private static boolean isCorrelated(RelNode step) {
    return Statement.expressions(step).stream().anyMatch(RexCorrelVariable.class::isInstance);
  }

  private static RelNode replaced(RelNode step, Filter filter, RelNode input) {
    return step.copy(
        step.getTraitSet(),
        List.of(step.equals(filter) ? input : replaced(step.getInput(0), filter, input)));
  }

  /** With the outer row's fields as the columns of the left side. */
  private static List<JoinKey> equalities(Filter filter, Correlate correlate) {
    RexShuttle asColumns =
        new RexShuttle() {
          @Override
          public RexNode visitFieldAccess(RexFieldAccess field) {
            return field.getReferenceExpr() instanceof RexCorrelVariable row
                    && row.id.equals(correlate.getCorrelationId())
                ? RexInputRef.of(field.getField().getIndex(), correlate.getLeft().getRowType())
                : field;
          }
        };
    return RelOptUtil.conjunctions(filter.getCondition()).stream()
        .flatMap(conjunct -> JoinKey.withOuterRow(conjunct).stream())
        .map(key -> new JoinKey(key.left().accept(asColumns), key.right(), false))
        .filter(key -> !RexUtil.containsCorrelation(key.left()))
        .toList();
  }

  /** The equalities whose sides have, or can be widened to have, the same cells. */
  private static List<JoinKey> comparable(List<JoinKey> keys, RexBuilder rex) {
    List<JoinKey> comparable = new ArrayList<>();
    for (JoinKey key : keys) {
      RelDataType common =
          rex.getTypeFactory()
              .leastRestrictive(List.of(key.left().getType(), key.right().getType()));
      if (ColumnSources.haveSameCells(key.left().getType(), key.right().getType())) {
        comparable.add(key);
      } else if (common != null) {
        RexNode left = rex.ensureType(common, key.left(), true);
        RexNode right = rex.ensureType(common, key.right(), true);
        if (Casts.unwidened(left).equals(Casts.unwidened(key.left()))
            && Casts.unwidened(right).equals(Casts.unwidened(key.right()))) {
          comparable.add(new JoinKey(left, right, key.nullsMatch()));
        }
      }
    }
    return comparable;
  }

  private static List<JoinSide.Key> keys(
      RexBuilder rex, List<JoinKey> keys, Function<JoinKey, RexNode> side, DeltaStep step) {
    return keys.stream().map(key -> JoinSide.Key.of(rex, side.apply(key), step)).toList();
  }

  /** Stands for a subquery that is run as it is, and only tells whether its tables have changed. */
  private static final class SubqueryTables extends DeltaStep {
    SubqueryTables(RelNode subquery) {
      super(subquery);
    }

    @Override
    Delta workOutChanges(TriggerFiring firing) {
      return tables().stream().anyMatch(firing::hasChanged)
          ? Delta.ofRegion(this, firing, KeySet.ALL)
          : Delta.NONE;
    }

    @Override
    List<Batches> read(TriggerFiring firing, Version version, KeySet wanted) {
      throw new IllegalStateException("A subquery has no rows without an outer row.");
    }

    @Override
    Set<String> partitionedLike(int column) {
      return Set.of();
    }
  }
}

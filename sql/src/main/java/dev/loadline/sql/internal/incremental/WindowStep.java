package dev.loadline.sql.internal.incremental;

import dev.loadline.processor.internal.dataset.builtin.TriggerMemory;
import dev.loadline.processor.internal.dataset.builtin.TriggerTables.Version;
import dev.loadline.sql.internal.operator.Operator;
import dev.loadline.store.internal.batch.Batches;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Its input's columns, and then one for each of some windows. A changed row bears only on the rows
 * with its keys in PARTITION BY, and where the windows {@linkplain LookBack look back}, only on
 * some of those.
 */
final class WindowStep extends DeltaStep {
  private static final Set<SqlKind> BLIND_TO_TIES =
      EnumSet.of(SqlKind.RANK, SqlKind.DENSE_RANK, SqlKind.PERCENT_RANK, SqlKind.CUME_DIST);

  private final DeltaStep input;
  private final int width;
  private final Operator operator;

  /** The columns that every window is partitioned by. */
  private final ImmutableBitSet keys;

  private final @Nullable LookBack lookBack;
  private final @Nullable RankCutOff cutOff;

  private WindowStep(
      DeltaPlanner planner,
      Project project,
      ImmutableBitSet needed,
      List<RexOver> windows,
      RexNode filter,
      DeltaStep input) {
    super(planner.statement(), project, needed, List.of(input));
    this.input = input;
    width = project.getInput().getRowType().getFieldCount();
    operator = planner.onSuppliedRows(project, needed);
    keys =
        windows.stream()
            .map(over -> plain(over.getWindow().partitionKeys))
            .reduce(ImmutableBitSet::intersect)
            .orElseThrow();
    lookBack = LookBack.of(windows, keys, input, width);
    cutOff = windows.size() == 1 ? RankCutOff.of(windows.getFirst(), keys, filter, input) : null;
    planner.requireThat(input.keepsOrder() || windows.stream().allMatch(this::isBlindToOrder));
    planner.requireThat(
        lookBack != null
            || cutOff != null
            || keys.asList().stream().anyMatch(key -> input.partitionedLike(key).isEmpty())
            || input.steps().anyMatch(AggregateStep.class::isInstance));
  }

  /**
   * The expressions around the windows come in a step of their own, which sees no wrong row.
   *
   * @param filter on the projection's input. Changes to rows that fail it may be left out
   */
  static DeltaStep of(
      DeltaPlanner planner, Project project, ImmutableBitSet needed, RexNode filter) {
    RexBuilder rex = project.getCluster().getRexBuilder();
    int width = project.getInput().getRowType().getFieldCount();
    List<RexOver> windows = new ArrayList<>();
    RexShuttle asColumns =
        new RexShuttle() {
          @Override
          public RexNode visitOver(RexOver over) {
            if (!windows.contains(over)) {
              windows.add(over);
            }
            return new RexInputRef(width + windows.indexOf(over), over.getType());
          }
        };
    List<RexNode> above = asColumns.apply(project.getProjects());
    List<RexNode> columns = new ArrayList<>(rex.identityProjects(project.getInput().getRowType()));
    columns.addAll(windows);
    Project appending =
        project.copy(
            project.getTraitSet(),
            project.getInput(),
            columns,
            RexUtil.createStructType(rex.getTypeFactory(), columns));
    return RowwiseStep.of(
        planner,
        project,
        above,
        needed,
        used -> {
          ImmutableBitSet read = RelOptUtil.InputFinder.bits(new ArrayList<>(windows), null);
          ImmutableBitSet below = read.union(used.intersect(ImmutableBitSet.range(width)));
          return new WindowStep(
              planner,
              appending,
              used.union(read),
              windows,
              filter,
              planner.plan(project.getInput(), below));
        });
  }

  private static ImmutableBitSet plain(List<RexNode> expressions) {
    return RelOptUtil.InputFinder.bits(
        expressions.stream().filter(RexInputRef.class::isInstance).toList(), null);
  }

  /** Whether its results are the same in whichever order the rows come. */
  private boolean isBlindToOrder(RexOver over) {
    RexWindow window = over.getWindow();
    boolean takesPeers =
        !window.isRows()
            || (window.getLowerBound().isUnbounded() && window.getUpperBound().isUnbounded());
    ImmutableBitSet ordered =
        plain(window.partitionKeys)
            .union(plain(window.orderKeys.stream().map(key -> key.left).toList()));
    return BLIND_TO_TIES.contains(over.getKind())
        || (takesPeers && DeltaPlanner.isBlindToOrder(over.getAggOperator()))
        || input.uniqueKey().filter(ordered::contains).isPresent();
  }

  @Override
  Delta workOutChanges(TriggerFiring firing) {
    Delta all = input.changes(firing);
    Delta below = cutOff == null || all.isNone() ? all : cutOff.narrow(firing, all);
    if (below.isNone()) {
      return below;
    }
    if (lookBack != null && !below.isEverything()) {
      KeySet changed =
          below.regionColumn() == lookBack.column()
              ? KeySet.ALL
              : below.keys(keys.toArray(), firing);
      KeySet dates = lookBack.datesAffected(firing, below);
      return changed.isAll() || dates.isEmpty()
          ? Delta.ofRegion(this, firing, dates)
          : new Delta(version -> workedOut(firing, version, changed, dates), null);
    }
    KeySet changed = below.keys(keys.toArray(), firing);
    return below.region() != null && changed.width() == 1
        ? Delta.ofRegion(this, firing, changed)
        : Delta.ofKeys(this, firing, changed);
  }

  @Override
  List<Batches> read(TriggerFiring firing, Version version, KeySet wanted) {
    KeySet dates =
        wanted.moved(column -> lookBack != null && column == lookBack.column() ? column : -1);
    KeySet passed = wanted.moved(column -> keys.get(column) ? column : -1);
    List<Batches> rows = workedOut(firing, version, passed, dates);
    return Math.max(passed.width(), dates.width()) == wanted.width() ? rows : wanted.select(rows);
  }

  private List<Batches> workedOut(
      TriggerFiring firing, Version version, KeySet wanted, KeySet dates) {
    if (lookBack == null || dates.isAll()) {
      return firing.run(operator, version, List.of(() -> input.rows(firing, version, wanted)));
    }
    List<Batches> parts = new ArrayList<>();
    for (LookBack.Stretch stretch : lookBack.stretches(firing, dates)) {
      List<Batches> rows =
          firing.run(
              operator,
              version,
              List.of(() -> lookBack.inputFor(firing, version, wanted, stretch)));
      parts.addAll(dates.within(lookBack.dates(stretch.dates())).select(rows));
    }
    return parts;
  }

  @Override
  Set<String> partitionedLike(int column) {
    return column < width ? input.partitionedLike(column) : Set.of();
  }

  @Override
  Optional<ImmutableBitSet> uniqueKey() {
    return input.uniqueKey();
  }

  @Override
  boolean usesMemory() {
    return cutOff != null;
  }

  @Override
  void forget(TriggerMemory memory) {
    if (cutOff != null) {
      cutOff.forget(memory);
    }
  }

  @Override
  boolean crossesPartitions() {
    return lookBack != null;
  }
}

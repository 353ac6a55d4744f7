package dev.loadline.sql.internal.incremental;

import static java.util.Objects.requireNonNull;

import dev.loadline.processor.internal.dataset.builtin.TriggerMemory;
import dev.loadline.processor.internal.dataset.builtin.TriggerTables.Version;
import dev.loadline.sql.internal.operator.Operator;
import dev.loadline.sql.internal.scalar.Encoding;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.transaction.TableChange;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * GROUP BY or DISTINCT. Its groups are {@linkplain KeptGroups kept in memory} where its calls allow
 * that. Otherwise the groups of the changed rows are worked out again from their input.
 */
final class AggregateStep extends DeltaStep {
  private final DeltaStep input;
  private final ImmutableBitSet keys;
  private final Operator operator;

  /** The key that has partitions' values, or -1. */
  private final int pagePlace;

  private final ColumnType pageType;
  private final @Nullable GroupCalls calls;

  private AggregateStep(
      DeltaPlanner planner, Aggregate aggregate, ImmutableBitSet all, DeltaStep input) {
    super(planner.statement(), aggregate, all, List.of(input));
    this.input = input;
    keys = aggregate.getGroupSet();
    operator = planner.onSuppliedRows(aggregate, all);
    pagePlace =
        IntStream.range(0, keys.cardinality())
            .filter(place -> !partitionedLike(place).isEmpty())
            .findFirst()
            .orElse(-1);
    pageType =
        pagePlace < 0
            ? ColumnType.BOOLEAN
            : Encoding.ofFields(aggregate.getRowType()).get(pagePlace).type();
    calls =
        aggregate.getAggCallList().stream().allMatch(GroupCalls::canFollow)
            ? new GroupCalls(aggregate, pagePlace)
            : null;
    planner.requireThat(
        input.keepsOrder()
            || aggregate.getAggCallList().stream()
                .allMatch(call -> DeltaPlanner.isBlindToOrder(call.getAggregation())));
    planner.requireThat(calls != null || keys.cardinality() > (pagePlace < 0 ? 0 : 1));
  }

  static AggregateStep of(DeltaPlanner planner, Aggregate aggregate) {
    return new AggregateStep(
        planner,
        aggregate,
        ImmutableBitSet.range(aggregate.getRowType().getFieldCount()),
        planner.plan(aggregate.getInput(), ImmutableBitSet.of(RelOptUtil.getAllFields(aggregate))));
  }

  @Override
  Delta workOutChanges(TriggerFiring firing) {
    Delta below = input.changes(firing);
    if (below.isNone()) {
      return below;
    }
    if (calls != null) {
      return kept(firing, calls).follow(below);
    }
    KeySet changed = changedGroups(below, firing);
    return below.region() != null && changed.width() == 1
        ? Delta.ofRegion(this, firing, changed)
        : Delta.ofKeys(this, firing, changed);
  }

  @Override
  List<Batches> read(TriggerFiring firing, Version version, KeySet wanted) {
    if (calls == null) {
      return workedOut(firing, version, wanted);
    }
    var unused = changes(firing);
    return kept(firing, calls).rows(version, wanted);
  }

  @Override
  boolean followsSeriesOn(String table) {
    return calls != null && calls.giveUpAnyRow() && input.followsSeriesOn(table);
  }

  @Override
  TableChange.ByRows followSeries(TriggerFiring firing, SeriesDeltas series) {
    return kept(firing, requireNonNull(calls)).follow(input.followSeries(firing, series), series);
  }

  private KeptGroups kept(TriggerFiring firing, GroupCalls calls) {
    return firing.groupsOf(this, () -> new KeptGroups(this, calls, firing));
  }

  KeySet changedGroups(Delta below, TriggerFiring firing) {
    return below.keys(keys.toArray(), firing).moved(keys::indexOf);
  }

  /** The rows with these keys, by the operator. */
  List<Batches> workedOut(TriggerFiring firing, Version version, KeySet wanted) {
    if (wanted.isEmpty()) {
      return List.of();
    }
    KeySet passed = wanted.moved(place -> place < keys.cardinality() ? keys.nth(place) : -1);
    List<Batches> rows =
        firing.run(operator, version, List.of(() -> input.rows(firing, version, passed)));
    return passed.width() == wanted.width() ? rows : wanted.select(rows);
  }

  @Override
  boolean usesMemory() {
    return calls != null;
  }

  @Override
  void forget(TriggerMemory memory) {
    KeptGroups.dropAll(memory, this);
  }

  DeltaStep input() {
    return input;
  }

  int pagePlace() {
    return pagePlace;
  }

  /** The input's column for that key, or -1. */
  int pageColumn() {
    return pagePlace < 0 ? -1 : keys.nth(pagePlace);
  }

  ColumnType pageType() {
    return pageType;
  }

  @Override
  Set<String> partitionedLike(int column) {
    return column < keys.cardinality() ? input.partitionedLike(keys.nth(column)) : Set.of();
  }

  @Override
  Optional<ImmutableBitSet> uniqueKey() {
    return Optional.of(ImmutableBitSet.range(keys.cardinality()));
  }
}

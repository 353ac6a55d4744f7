package dev.loadline.sql.internal.incremental;

import dev.loadline.processor.internal.dataset.builtin.TriggerMemory;
import dev.loadline.processor.internal.dataset.builtin.TriggerTables.Version;
import dev.loadline.sql.internal.operator.Operator;
import dev.loadline.sql.internal.operator.OperatorCompiler;
import dev.loadline.sql.internal.plan.Statement;
import dev.loadline.sql.internal.scalar.Encoding;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.transaction.TableChange;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A step of a trigger's plan, which can say how an operation has changed its rows, and give those
 * with certain keys. It runs the operators that a query would.
 */
abstract class DeltaStep {
  private final List<DeltaStep> inputs;
  private final int[] needed;
  private final @Nullable Operator whole;

  /** For the columns that hold the partition's value, the tables that can be read by it. */
  private final Map<Integer, Locality> localities = new HashMap<>();

  private final List<Encoding> columns;
  private final List<String> tables;

  /**
   * @param needed the columns that may be asked for
   */
  DeltaStep(Statement statement, RelNode step, ImmutableBitSet needed, List<DeltaStep> inputs) {
    this.inputs = inputs;
    this.needed = needed.toArray();
    columns = Encoding.ofFields(step.getRowType());
    tables = Statement.tablesOf(step);
    whole = isWorthPlanning(step) ? OperatorCompiler.compile(statement, step, needed) : null;
    for (int column : whole == null ? ImmutableBitSet.of() : needed) {
      Locality locality = Locality.of(statement, step, column);
      if (!locality.sliced().isEmpty()) {
        localities.put(column, locality);
      }
    }
  }

  /** For a part of the plan that cannot run by itself. */
  DeltaStep(RelNode step) {
    inputs = List.of();
    needed = new int[0];
    whole = null;
    columns = List.of();
    tables = Statement.tablesOf(step);
  }

  /** Whole partitions are left to a query's plan, unless that would pass over groups in memory. */
  private boolean isWorthPlanning(RelNode step) {
    return !(step instanceof TableScan || step instanceof Aggregate)
        && inputs.stream().flatMap(DeltaStep::steps).noneMatch(AggregateStep.class::isInstance);
  }

  /** It, after all that lead to it. */
  final Stream<DeltaStep> steps() {
    return Stream.concat(inputs.stream().flatMap(DeltaStep::steps), Stream.of(this));
  }

  final List<String> tables() {
    return tables;
  }

  final int[] needed() {
    return needed;
  }

  final int width() {
    return columns.size();
  }

  final Delta changes(TriggerFiring firing) {
    return firing.deltaOf(this);
  }

  /** Exactly the rows with these keys. */
  final List<Batches> rows(TriggerFiring firing, Version version, KeySet wanted) {
    if (wanted.isEmpty()) {
      return List.of();
    }
    if (whole != null && wanted.isAll()) {
      return whole.open(firing.newRun(version, UnaryOperator.identity()));
    }
    Locality locality = wanted.width() == 1 ? localities.get(wanted.columns()[0]) : null;
    if (whole != null && locality != null) {
      int column = wanted.columns()[0];
      WorkSlice slice = new WorkSlice.Partitions(wanted.values(column, columns.get(column).type()));
      return whole.open(firing.newRun(version, all -> locality.within(slice, all)));
    }
    return read(firing, version, wanted);
  }

  /** It is called at most once in a firing. */
  abstract Delta workOutChanges(TriggerFiring firing);

  /** Whether it can {@link #followSeries} of commands that change this table of its own alone. */
  boolean followsSeriesOn(String table) {
    return false;
  }

  /** The rows that each command removes and adds, with its number in one more column. */
  TableChange.ByRows followSeries(TriggerFiring firing, SeriesDeltas series) {
    throw new SeriesDeltas.GivenUp();
  }

  /** As {@link #rows}, from the inputs' rows. The keys are not empty. */
  abstract List<Batches> read(TriggerFiring firing, Version version, KeySet wanted);

  /** The tables of which each of the column's values is a partition's value, or none. */
  abstract Set<String> partitionedLike(int column);

  /** Columns in which no two rows agree, if such are known. */
  Optional<ImmutableBitSet> uniqueKey() {
    return Optional.empty();
  }

  /** Whether it keeps pages in the segment's memory, and so has to see every change. */
  boolean usesMemory() {
    return false;
  }

  void forget(TriggerMemory memory) {}

  /** Whether a change in one partition is followed to those that it affects. */
  boolean crossesPartitions() {
    return false;
  }

  /** The tables of which any change may change any of its rows. */
  List<String> unmatchedTables() {
    return List.of();
  }

  /** Whether any of its rows come in the same order among themselves, however they are read. */
  boolean keepsOrder() {
    return false;
  }
}

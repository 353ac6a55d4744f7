package dev.loadline.sql.internal.incremental;

import dev.loadline.processor.internal.dataset.builtin.TriggerTables.Version;
import dev.loadline.sql.internal.operator.Operator;
import dev.loadline.store.internal.batch.Batches;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.util.ImmutableBitSet;

/** UNION, INTERSECT or EXCEPT. Only rows that equal a changed one can come or go. */
final class SetStep extends DeltaStep {
  private final List<DeltaStep> inputs;
  private final Operator operator;
  private final boolean isUnionAll;

  /** The columns whose cells are those of every input. */
  private final ImmutableBitSet shared;

  private SetStep(
      DeltaPlanner planner, SetOp operation, ImmutableBitSet all, List<DeltaStep> inputs) {
    super(planner.statement(), operation, all, inputs);
    this.inputs = inputs;
    operator = planner.onSuppliedRows(operation, all);
    isUnionAll = operation instanceof Union && operation.all;
    shared =
        ImmutableBitSet.of(
            all.asList().stream()
                .filter(
                    column ->
                        operation.getInputs().stream()
                            .allMatch(
                                input ->
                                    ColumnSources.haveSameCells(
                                        typeOf(input, column), typeOf(operation, column))))
                .toList());
  }

  static SetStep of(DeltaPlanner planner, SetOp operation) {
    ImmutableBitSet all = ImmutableBitSet.range(operation.getRowType().getFieldCount());
    return new SetStep(
        planner,
        operation,
        all,
        operation.getInputs().stream().map(input -> planner.plan(input, all)).toList());
  }

  private static RelDataType typeOf(RelNode step, int column) {
    return step.getRowType().getFieldList().get(column).getType();
  }

  @Override
  Delta workOutChanges(TriggerFiring firing) {
    List<Delta> deltas = inputs.stream().map(input -> input.changes(firing)).toList();
    List<Delta> changed = deltas.stream().filter(delta -> !delta.isNone()).toList();
    boolean inBulk =
        changed.stream()
            .allMatch(
                delta ->
                    delta.region() != null
                        && (delta.isEverything() || shared.get(delta.regionColumn())));
    if (isUnionAll && !inBulk) {
      return new Delta(
          version ->
              firing.run(
                  operator,
                  version,
                  deltas.stream()
                      .<Supplier<List<Batches>>>map(delta -> () -> delta.rows().apply(version))
                      .toList()),
          null);
    }
    KeySet keys =
        changed.stream()
            .map(delta -> delta.keys(shared.toArray(), firing))
            .reduce(KeySet.NONE, KeySet::union);
    return inBulk ? Delta.ofRegion(this, firing, keys) : Delta.ofKeys(this, firing, keys);
  }

  @Override
  List<Batches> read(TriggerFiring firing, Version version, KeySet wanted) {
    KeySet passed = wanted.moved(column -> shared.get(column) ? column : -1);
    List<Batches> rows =
        firing.run(
            operator,
            version,
            inputs.stream()
                .<Supplier<List<Batches>>>map(input -> () -> input.rows(firing, version, passed))
                .toList());
    return passed.width() == wanted.width() ? rows : wanted.select(rows);
  }

  @Override
  Set<String> partitionedLike(int column) {
    return Set.of();
  }
}

package dev.loadline.sql.internal.incremental;

import static java.util.Objects.requireNonNull;

import dev.loadline.sql.internal.scalar.BatchScalar;
import dev.loadline.sql.internal.scalar.Evaluation;
import dev.loadline.sql.internal.scalar.RowSelection;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.codec.TableLayout;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * One input of a join, with its side of each equality.
 *
 * @param offset where its columns start among the join's, or -1 if those have none of them
 * @param leads whether each of the join's rows comes from one of its rows, and from no other
 */
record JoinSide(DeltaStep step, List<Key> keys, int offset, int width, boolean leads) {
  /** Past this, rows are looked for in all partitions. */
  private static final int MOST_COMBINATIONS = 1 << 16;

  /**
   * One side of an equality.
   *
   * @param column the one that it is, or -1
   * @param partitionColumn the only one that it reads, if that has partitions' values, or -1
   */
  record Key(BatchScalar expression, int column, int partitionColumn) {
    static Key of(RexBuilder rex, RexNode expression, DeltaStep step) {
      ImmutableBitSet read = RelOptUtil.InputFinder.bits(expression);
      boolean ofPartition = read.cardinality() == 1 && !step.partitionedLike(read.nth(0)).isEmpty();
      return new Key(
          new BatchScalar(rex, expression),
          ColumnSources.columnOf(expression),
          ofPartition ? read.nth(0) : -1);
    }
  }

  boolean has(int joinColumn) {
    return offset >= 0 && joinColumn >= offset && joinColumn < offset + width;
  }

  /** The part of some keys of the join's that is about its columns. */
  KeySet own(KeySet ofJoin) {
    return ofJoin.moved(column -> has(column) ? column - offset : -1);
  }

  KeySet inJoin(KeySet own) {
    return own.moved(column -> column + offset);
  }

  /** The values that its rows have in the equalities, which are the columns of the result. */
  KeySet valuesIn(Batches rows, TriggerFiring firing) {
    if (keys.isEmpty()) {
      return KeySet.ALL;
    }
    Evaluation evaluation = firing.sharedRun().evaluation();
    return KeySet.of(
        IntStream.range(0, keys.size()).toArray(),
        rows.map(
            batch -> {
              Vector[] values = new Vector[keys.size()];
              Arrays.setAll(values, i -> keys.get(i).expression.values(batch, evaluation));
              return Batch.of(values, null);
            }));
  }

  /** The same for all rows with these keys, as far as the keys alone tell. */
  KeySet valuesFor(KeySet own, TriggerFiring firing) {
    for (int i = 0; i < keys.size(); i++) {
      Key key = keys.get(i);
      if (key.column < 0 && own.has(key.partitionColumn)) {
        BatchScalar.Results results =
            evaluate(key, requireNonNull(own.cells(key.partitionColumn)), firing);
        return results.failures().isEmpty() ? KeySet.of(i, results.values()) : KeySet.ALL;
      }
    }
    return own.moved(
        column ->
            IntStream.range(0, keys.size())
                .filter(i -> keys.get(i).column == column)
                .findFirst()
                .orElse(-1));
  }

  /** Keys of its own columns that all rows with these values in the equalities have. */
  KeySet keysFor(KeySet values, TriggerFiring firing) {
    if (values.isEmpty()) {
      return values;
    }
    KeySet plain = values.moved(i -> keys.get(i).column);
    for (int i : values.columns()) {
      Key key = keys.get(i);
      if (key.column < 0 && key.partitionColumn >= 0 && !plain.has(key.partitionColumn)) {
        int place = i;
        KeySet partitions =
            partitionsFor(key, values.moved(each -> each == place ? 0 : -1), firing);
        return (long) partitions.size() * plain.size() > MOST_COMBINATIONS
            ? partitions
            : plain.times(partitions);
      }
    }
    return plain;
  }

  /** An expression such as {@code Day - 1} is tried on every partition, and need not be undone. */
  private KeySet partitionsFor(Key key, KeySet values, TriggerFiring firing) {
    Set<String> tables = step.partitionedLike(key.partitionColumn);
    TableLayout layout = firing.tables().layout(tables.iterator().next());
    Vector all = new Vector(layout.types().get(layout.partitionId()), 16);
    firing.partitions(tables).forEach(all::value);
    if (all.size() == 0) {
      return KeySet.NONE;
    }
    BatchScalar.Results results = evaluate(key, all, firing);
    int[] found = values.find(Batch.of(new Vector[] {results.values()}, null));
    int[] rows =
        IntStream.range(0, all.size())
            .filter(row -> found[row] >= 0 || results.failures().containsKey(row))
            .toArray();
    return KeySet.of(key.partitionColumn, all.select(rows, 0, rows.length));
  }

  private BatchScalar.Results evaluate(Key key, Vector partitions, TriggerFiring firing) {
    return key.expression.evaluate(
        new Batch(partitions.size(), width, id -> partitions, null),
        RowSelection.all(partitions.size()),
        firing.sharedRun().evaluation());
  }
}

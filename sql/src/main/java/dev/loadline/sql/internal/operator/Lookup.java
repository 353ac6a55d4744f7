package dev.loadline.sql.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.loadline.sql.internal.plan.Statement;
import dev.loadline.sql.internal.scalar.BatchScalar;
import dev.loadline.sql.internal.scalar.Casts;
import dev.loadline.sql.internal.scalar.Scalar;
import dev.loadline.store.Table;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a subquery's filter that equal the outer row. The filter's input is read once into a
 * {@link RowIndex}, so the subquery costs what a join would. Where the partition column is among
 * the values, only the partitions that are asked for are read.
 */
final class Lookup implements Operator {

  /** Where the store finds the rows by its key, it is asked so often before the input is held. */
  private static final int MOST_SCANS = 64;

  private final JoinInput input;
  private final List<Scalar> partition = new ArrayList<>();
  private final List<BatchScalar> outerKey = new ArrayList<>();
  private final @Nullable Operator scan;

  /** What the look-ups within the outermost subquery share. Its run owns their memory. */
  private record Indexes(Execution owner, Map<Object, Entry> entries) {}

  private static final class Entry {
    final AtomicInteger uses = new AtomicInteger();
    @Nullable RowIndex index;
  }

  private Lookup(
      Filter filter, ImmutableBitSet needed, List<RexNode> others, OperatorCompiler nodes) {
    RexBuilder rex = filter.getCluster().getRexBuilder();
    RelNode step = filter.getInput();
    Table table = step instanceof TableScan stored ? nodes.tableOf(stored) : null;
    List<RexNode> whileReading = new ArrayList<>();
    List<RexNode> equalities = new ArrayList<>();
    List<JoinInput.Operand> innerKey = new ArrayList<>();
    boolean isByKey = false;
    for (RexNode conjunct : RelOptUtil.conjunctions(filter.getCondition())) {
      JoinKey key = JoinKey.withOuterRow(conjunct).orElse(null);
      String column =
          table != null && key != null && Casts.unwidened(key.right()) instanceof RexInputRef stored
              ? table.columnNames().get(stored.getIndex())
              : null;
      if (key == null || key.commonType(rex.getTypeFactory()) == null) {
        (RexUtil.containsCorrelation(conjunct) ? others : whileReading).add(conjunct);
      } else if (table != null
          && column != null
          && table.partitionBy().equals(Optional.of(column))) {
        partition.add(nodes.scalars().compile(key.left()));
        whileReading.add(conjunct);
      } else {
        outerKey.add(
            nodes.batchScalar(JoinInput.comparable(key.operand(true, rex.getTypeFactory()), rex)));
        innerKey.add(key.operand(false, rex.getTypeFactory()));
        equalities.add(conjunct);
        isByKey |=
            table != null
                && table.key().stream()
                    .filter(name -> !table.partitionBy().equals(Optional.of(name)))
                    .limit(1)
                    .anyMatch(name -> name.equals(column));
      }
    }
    ImmutableBitSet read = needed.union(RelOptUtil.InputFinder.bits(others, null));
    RexNode constant = RexUtil.composeConjunction(rex, whileReading);
    input =
        JoinInput.of(
            step, columns -> nodes.filtered(step, constant, columns), read, innerKey, nodes);
    equalities.addFirst(constant);
    scan = isByKey ? nodes.filtered(step, RexUtil.composeConjunction(rex, equalities), read) : null;
  }

  /** Empty unless the filter has such a comparison, and its input's rows are the same each time. */
  static Optional<Operator> of(Filter filter, ImmutableBitSet needed, OperatorCompiler nodes) {
    if (RelOptUtil.conjunctions(filter.getCondition()).stream()
            .noneMatch(conjunct -> JoinKey.withOuterRow(conjunct).isPresent())
        || Statement.steps(filter.getInput()).anyMatch(Lookup::varies)) {
      return Optional.empty();
    }
    List<RexNode> others = new ArrayList<>();
    Operator equal = new Lookup(filter, needed, others, nodes);
    RexNode rest = RexUtil.composeConjunction(filter.getCluster().getRexBuilder(), others);
    return Optional.of(others.isEmpty() ? equal : Selection.of(equal, nodes.batchScalar(rest)));
  }

  private static boolean varies(RelNode step) {
    return (step instanceof TableScan table && Statement.isRecursive(table.getTable()))
        || Statement.expressions(step).stream().anyMatch(RexCorrelVariable.class::isInstance);
  }

  /** A nested run, for a step that opens its input many times. */
  static Execution scope(Execution run) {
    Execution scope = run.nested();
    if (run.bound(Indexes.class, Indexes.class) == null) {
      scope.bind(Indexes.class, new Indexes(scope, new ConcurrentHashMap<>()));
    }
    return scope;
  }

  @Override
  public List<Batches> open(Execution run) {
    Indexes indexes = requireNonNull(run.bound(Indexes.class, Indexes.class));
    Object which =
        List.of(this, Arrays.asList(Rows.evaluate(partition, Rows.NONE, run.evaluation())));
    Entry entry = indexes.entries.computeIfAbsent(which, absent -> new Entry());
    if (scan != null && entry.uses.get() < MOST_SCANS) {
      entry.uses.incrementAndGet();
      return scan.open(run);
    }
    Batch oneRow = JoinProbe.nulls(List.of(), 1);
    Vector[] key =
        outerKey.stream().map(part -> part.values(oneRow, run.evaluation())).toArray(Vector[]::new);
    if (Stream.of(key).anyMatch(cell -> cell.isNull(0))) {
      return List.of();
    }
    RowIndex index;
    synchronized (entry) {
      if (entry.index == null) {
        entry.index = RowIndex.of(input, input.read(List.of(), run), indexes.owner);
      }
      index = entry.index;
    }
    return List.of(index.rowsWith(key).map(rows -> rows.pick(input.places())));
  }
}

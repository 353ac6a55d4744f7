package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.plan.Errors;
import dev.loadline.sql.internal.scalar.BatchScalar;
import dev.loadline.store.internal.batch.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AsofJoin;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A compiled join. While it runs, a joined batch has the left input's columns and then the right's.
 *
 * @param nullsMatch the keys in which null equals null
 * @param residual the rest of the condition, on the step's columns
 */
record JoinPlan(
    JoinRelType type,
    JoinInput left,
    JoinInput right,
    BitSet nullsMatch,
    @Nullable BatchScalar residual,
    @Nullable Nearest nearest) {

  /**
   * How an as-of join chooses among the right rows with a key, which come in this order: it takes
   * the first that does not come before the left row's value or, if strict, that comes after it.
   */
  record Nearest(int leftColumn, SortKey order, boolean strict) {}

  static JoinPlan of(Join join, ImmutableBitSet needed, OperatorCompiler nodes) {
    RexBuilder rex = join.getCluster().getRexBuilder();
    List<JoinKey> keys = new ArrayList<>();
    List<RexNode> others = new ArrayList<>();
    BitSet nullsMatch = new BitSet();
    for (RexNode conjunct : RelOptUtil.conjunctions(join.getCondition())) {
      JoinKey key = JoinKey.of(conjunct, join).orElse(null);
      if (key == null || key.commonType(rex.getTypeFactory()) == null) {
        others.add(conjunct);
      } else {
        nullsMatch.set(keys.size(), key.nullsMatch());
        keys.add(key);
      }
    }
    ImmutableBitSet read = needed.union(RelOptUtil.InputFinder.bits(others, null));
    if (join instanceof AsofJoin asof) {
      return asOf(asof, keys, others, nullsMatch, read, nodes);
    }
    return new JoinPlan(
        join.getJoinType(),
        input(join, true, keys, read, nodes),
        input(join, false, keys, read, nodes),
        nullsMatch,
        others.isEmpty() ? null : nodes.batchScalar(RexUtil.composeConjunction(rex, others)),
        null);
  }

  private static JoinPlan asOf(
      AsofJoin join,
      List<JoinKey> keys,
      List<RexNode> others,
      BitSet nullsMatch,
      ImmutableBitSet read,
      OperatorCompiler nodes) {
    RexNode match = join.getMatchCondition();
    JoinKey times = match instanceof RexCall call ? JoinKey.sidesOf(call, join).orElse(null) : null;
    if (times == null
        || times.commonType(join.getCluster().getTypeFactory()) == null
        || !others.isEmpty()) {
      throw Errors.at(
          SqlParserPos.ZERO,
          "An ASOF JOIN takes equalities and one inequality, each between its two sides and of one type. Move other conditions into a WHERE, or add a CAST.");
    }
    boolean leftIsFirst = ((RexCall) match).getOperands().getFirst().equals(times.left());
    SqlKind kind = leftIsFirst ? match.getKind() : match.getKind().reverse();
    List<JoinKey> all = Stream.concat(keys.stream(), Stream.of(times)).toList();
    JoinInput left = input(join, true, all, read, nodes);
    JoinInput right = input(join, false, all, read, nodes);
    boolean looksBack = kind == SqlKind.GREATER_THAN || kind == SqlKind.GREATER_THAN_OR_EQUAL;
    Nearest nearest =
        new Nearest(
            left.keys()[keys.size()],
            new SortKey(right.keys()[keys.size()], looksBack, true),
            kind == SqlKind.GREATER_THAN || kind == SqlKind.LESS_THAN);
    List<SortKey> order = new ArrayList<>();
    IntStream.of(right.keys()).limit(keys.size()).forEach(key -> order.add(SortKey.ascending(key)));
    order.add(nearest.order);
    Operator sorted = Sorting.of(right.rows(), right.width(), order);
    return new JoinPlan(
        join.getJoinType(),
        new JoinInput(
            left.rows(), left.types(), left.places(), Arrays.copyOf(left.keys(), keys.size())),
        new JoinInput(
            sorted, right.types(), right.places(), Arrays.copyOf(right.keys(), keys.size())),
        nullsMatch,
        null,
        nearest);
  }

  private static JoinInput input(
      Join join, boolean isLeft, List<JoinKey> keys, ImmutableBitSet read, OperatorCompiler nodes) {
    int width = join.getLeft().getRowType().getFieldCount();
    ImmutableBitSet leftColumns = ImmutableBitSet.range(width);
    RelNode step = isLeft ? join.getLeft() : join.getRight();
    return JoinInput.of(
        step,
        columns -> nodes.of(step, columns),
        isLeft ? read.intersect(leftColumns) : read.except(leftColumns).shift(-width),
        keys.stream().map(key -> key.operand(isLeft, join.getCluster().getTypeFactory())).toList(),
        nodes);
  }

  /** Whether left rows without a match have a part in the result. */
  boolean keepsLeft() {
    return type.generatesNullsOnRight() || type == JoinRelType.ANTI;
  }

  boolean keepsRight() {
    return type.generatesNullsOnLeft();
  }

  JoinTable table(List<Batch> rightRows, Execution run) {
    return new JoinTable(rightRows, right.types(), right.keys(), nullsMatch, run);
  }

  JoinPlan numbered() {
    return new JoinPlan(type, left.numbered(), right.numbered(), nullsMatch, residual, nearest);
  }

  /** For each of the step's columns, its place in a joined batch. */
  int[] places(boolean withRight) {
    IntStream ofRight = IntStream.of(right.places()).map(place -> left.width() + place);
    return withRight
        ? IntStream.concat(IntStream.of(left.places()), ofRight).toArray()
        : left.places();
  }
}

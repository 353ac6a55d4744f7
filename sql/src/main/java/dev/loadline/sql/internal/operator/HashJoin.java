package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.scalar.Scalar;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Holds the right side's rows by their keys, and streams the left side past them. */
final class HashJoin implements RowOperator {

  private static final class Held {
    final @Nullable Object[] row;
    boolean matched;

    Held(@Nullable Object[] row) {
      this.row = row;
    }
  }

  private final RowOperator left;
  private final RowOperator right;
  private final int leftWidth;
  private final JoinMatcher pairing;
  private final List<Scalar> leftKey = new ArrayList<>();
  private final List<Scalar> rightKey = new ArrayList<>();
  private final BitSet nullsMatch = new BitSet();
  private final Scalar rest;

  HashJoin(Join join, ImmutableBitSet needed, OperatorCompiler nodes) {
    leftWidth = join.getLeft().getRowType().getFieldCount();
    pairing = new JoinMatcher(join.getJoinType(), join.getRight().getRowType().getFieldCount());
    ImmutableBitSet read = needed.union(RelOptUtil.InputFinder.bits(join.getCondition()));
    ImmutableBitSet leftColumns = ImmutableBitSet.range(leftWidth);
    left = nodes.rows(join.getLeft(), read.intersect(leftColumns));
    right = nodes.rows(join.getRight(), read.except(leftColumns).shift(-leftWidth));
    RexBuilder rex = join.getCluster().getRexBuilder();
    List<RexNode> others = new ArrayList<>();
    for (RexNode conjunct : RelOptUtil.conjunctions(join.getCondition())) {
      JoinKey key = JoinKey.of(conjunct, join).orElse(null);
      RelDataType type = key == null ? null : key.commonType(rex.getTypeFactory());
      if (key == null || type == null) {
        others.add(conjunct);
      } else {
        nullsMatch.set(leftKey.size(), key.nullsMatch());
        leftKey.add(nodes.scalars().as(type, key.left()));
        rightKey.add(nodes.scalars().as(type, key.right()));
      }
    }
    rest = nodes.scalars().compile(RexUtil.composeConjunction(rex, others));
  }

  @Override
  public boolean push(Execution run, Sink sink) {
    try (QueryMemory.Share memory = run.newShare()) {
      List<Held> all = new ArrayList<>();
      Map<Object, List<Held>> byKey = new HashMap<>();
      run.drain(
          right,
          row -> {
            @Nullable Object[] key = Rows.evaluate(rightKey, row, run.evaluation());
            memory.hold(row);
            all.add(new Held(row));
            if (canMatch(key)) {
              Rows.listOf(byKey, key, memory).add(all.getLast());
            }
          });
      return left.push(run, row -> pairing.push(row, to -> matches(row, byKey, run, to), sink))
          && (!pairing.type().generatesNullsOnLeft() || run.pushAll(unmatched(all).toList(), sink));
    }
  }

  private boolean canMatch(@Nullable Object[] key) {
    for (int i = 0; i < key.length; i++) {
      if (key[i] == null && !nullsMatch.get(i)) {
        return false;
      }
    }
    return true;
  }

  private boolean matches(
      @Nullable Object[] row, Map<Object, List<Held>> byKey, Execution run, Sink sink) {
    Object key = Rows.key(Rows.evaluate(leftKey, row, run.evaluation()));
    for (Held candidate : byKey.getOrDefault(key, List.of())) {
      run.evaluation().startRow();
      @Nullable Object[] joined = Rows.concat(row, candidate.row);
      if (rest.holds(joined, run.evaluation())) {
        candidate.matched = true;
        if (!sink.accept(joined)) {
          return false;
        }
      }
    }
    return true;
  }

  private Stream<@Nullable Object[]> unmatched(List<Held> all) {
    return all.stream()
        .filter(held -> !held.matched)
        .map(held -> Rows.concat(new Object[leftWidth], held.row));
  }
}

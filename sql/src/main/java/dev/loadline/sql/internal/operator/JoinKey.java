package dev.loadline.sql.internal.operator;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A part of a join's condition that makes an expression of each side equal.
 *
 * @param right counts its columns from the right side's first
 * @param nullsMatch whether null equals null, as in IS NOT DISTINCT FROM
 */
public record JoinKey(RexNode left, RexNode right, boolean nullsMatch) {

  public static List<JoinKey> allOf(Join join) {
    return RelOptUtil.conjunctions(join.getCondition()).stream()
        .flatMap(conjunct -> of(conjunct, join).stream())
        .toList();
  }

  static Optional<JoinKey> of(RexNode conjunct, Join join) {
    if (!(conjunct instanceof RexCall written)) {
      return Optional.empty();
    }
    RexCall call =
        RelOptUtil.collapseExpandedIsNotDistinctFromExpr(
            written, join.getCluster().getRexBuilder());
    if (!call.isA(Set.of(SqlKind.EQUALS, SqlKind.IS_NOT_DISTINCT_FROM))) {
      return Optional.empty();
    }
    return sidesOf(call, join);
  }

  /** The operands of a comparison, if each reads one side of the join. */
  static Optional<JoinKey> sidesOf(RexCall call, Join join) {
    int width = join.getLeft().getRowType().getFieldCount();
    List<RexNode> sides =
        isLeft(call.getOperands().getFirst(), width)
            ? call.getOperands()
            : call.getOperands().reversed();
    return isLeft(sides.get(0), width)
            && RelOptUtil.InputFinder.bits(sides.get(1)).nextSetBit(0) >= width
        ? Optional.of(
            new JoinKey(
                sides.get(0), RexUtil.shift(sides.get(1), -width), !call.isA(SqlKind.EQUALS)))
        : Optional.empty();
  }

  /** An equality in a subquery, with the outer rows as its left side and its own as the right. */
  public static Optional<JoinKey> withOuterRow(RexNode conjunct) {
    if (!(conjunct instanceof RexCall call && call.isA(SqlKind.EQUALS))) {
      return Optional.empty();
    }
    return Stream.of(call.getOperands(), call.getOperands().reversed())
        .map(sides -> new JoinKey(sides.get(0), sides.get(1), false))
        .filter(key -> RexUtil.containsCorrelation(key.left) && !RexUtil.containsInputRef(key.left))
        .filter(key -> !RexUtil.containsCorrelation(key.right))
        .findFirst();
  }

  /** The type in which both sides can be hashed, if there is one. */
  @Nullable RelDataType commonType(RelDataTypeFactory types) {
    return left.getType().getFamily().equals(right.getType().getFamily())
        ? types.leastRestrictive(List.of(left.getType(), right.getType()))
        : null;
  }

  /** For one that has a {@link #commonType}. */
  JoinInput.Operand operand(boolean isLeft, RelDataTypeFactory types) {
    return new JoinInput.Operand(isLeft ? left : right, requireNonNull(commonType(types)));
  }

  private static boolean isLeft(RexNode node, int width) {
    ImmutableBitSet read = RelOptUtil.InputFinder.bits(node);
    return !read.isEmpty() && read.length() <= width;
  }
}

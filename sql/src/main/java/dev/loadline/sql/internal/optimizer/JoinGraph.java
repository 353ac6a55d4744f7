package dev.loadline.sql.internal.optimizer;

import static dev.loadline.sql.internal.optimizer.PlanSteps.width;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Joins that may be made in any order, as their inputs and conditions. Expressions count the
 * columns of all inputs, one after another. A set of inputs is a mask.
 */
final class JoinGraph {

  private static final int MOST_JOINS = Long.SIZE - 1;

  /** Each can double the size of the expressions above it. */
  private static final int MOST_NESTED_COMPUTATIONS = 4;

  private static final int MOST_EQUAL_COLUMNS = 10;

  /**
   * @param type INNER, or else the join of which it is the right side, which waits for all the
   *     inputs that its own conditions read
   */
  record Input(RelNode step, int firstColumn, JoinRelType type, List<RexNode> on) {}

  private final RexBuilder rex;
  private final boolean isForQuery;
  private final List<Input> inputs = new ArrayList<>();
  private final List<RexNode> columns = new ArrayList<>();
  private final List<Integer> owners = new ArrayList<>();
  private final List<RexNode> conditions = new ArrayList<>();
  private final List<RexNode> lastConditions = new ArrayList<>();
  private final Map<Integer, Set<Integer>> equalColumns = new HashMap<>();
  private final List<RexNode> outputs;
  private int joins;

  /** The top is a step for which {@link #covers} holds. */
  JoinGraph(RelNode top, boolean isForQuery) {
    this.isForQuery = isForQuery;
    rex = PlanSteps.rex(top);
    outputs = add(top, 0);
    List.copyOf(conditions).forEach(this::pushToInputs);
    conditions.forEach(this::noteEquality);
    deriveFilters();
  }

  /** Whether the step is a join that may be moved, under any filters and simple projections. */
  static boolean covers(RelNode step, boolean isForQuery) {
    return switch (step) {
      case Filter filter -> covers(filter.getInput(), isForQuery);
      case Project project ->
          !Fallibility.canFail(project) && covers(project.getInput(), isForQuery);
      case LogicalJoin join -> isMovable(join, isForQuery);
      default -> false;
    };
  }

  List<Input> inputs() {
    return inputs;
  }

  /** Those that hold as soon as their inputs are joined. */
  List<RexNode> conditions() {
    return conditions;
  }

  /** Those that can fail. They wait for all joins, so they meet the same rows in any order. */
  List<RexNode> lastConditions() {
    return lastConditions;
  }

  List<RexNode> outputs() {
    return outputs;
  }

  /** The columns that the conditions make equal to this one, itself included. */
  Set<Integer> equalTo(int column) {
    return equalColumns.getOrDefault(column, Set.of(column));
  }

  /** Equalities that follow from the conditions, and may join inputs that those do not. */
  List<RexNode> impliedEqualities() {
    List<RexNode> implied = new ArrayList<>();
    equalColumns.forEach(
        (one, all) ->
            all.stream()
                .filter(other -> all.size() <= MOST_EQUAL_COLUMNS && ownerOf(other) > ownerOf(one))
                .map(
                    o -> rex.makeCall(SqlStdOperatorTable.EQUALS, columns.get(one), columns.get(o)))
                .forEach(implied::add));
    return implied;
  }

  int ownerOf(int column) {
    return owners.get(column);
  }

  long inputsOf(RexNode expression) {
    long mask = 0;
    for (int column : RelOptUtil.InputFinder.bits(expression)) {
      mask |= 1L << ownerOf(column);
    }
    return mask;
  }

  /**
   * An earlier join may be all that keeps bad rows from a key that can fail. A query takes that
   * risk only to avoid pairing every row with every other.
   */
  private static boolean isMovable(Join join, boolean isForQuery) {
    List<RexNode> conjuncts = Conjuncts.of(PlanSteps.rex(join), join.getCondition());
    if (join.getJoinType() != JoinRelType.INNER) {
      return join.getJoinType() != JoinRelType.FULL && !Fallibility.canFail(conjuncts);
    }
    List<RexNode> keys = conjuncts.stream().filter(each -> isKey(each, join)).toList();
    return !Fallibility.canFail(keys.isEmpty() ? conjuncts : keys)
        || (isForQuery && hasProduct(join.getLeft()));
  }

  private static boolean hasProduct(RelNode step) {
    return step instanceof Join join
        && (join.getCondition().isAlwaysTrue() || hasProduct(join.getLeft()));
  }

  private static boolean isKey(RexNode conjunct, Join join) {
    int first = width(join.getLeft());
    List<ImmutableBitSet> sides =
        Conjuncts.sides(conjunct).stream().map(RelOptUtil.InputFinder::bits).toList();
    return sides.stream().anyMatch(read -> !read.isEmpty() && read.length() <= first)
        && sides.stream().anyMatch(read -> read.nextSetBit(0) >= first);
  }

  /** Takes the step apart, and gives its columns. */
  private List<RexNode> add(RelNode step, int computations) {
    if (joins == MOST_JOINS
        || computations > MOST_NESTED_COMPUTATIONS
        || !covers(step, isForQuery)) {
      return addInput(step, JoinRelType.INNER);
    }
    if (step instanceof Project project) {
      boolean computes = project.getProjects().stream().anyMatch(RexCall.class::isInstance);
      List<RexNode> below = add(project.getInput(), computations + (computes ? 1 : 0));
      return PlanSteps.substitute(project.getProjects(), below::get);
    }
    if (step instanceof Filter filter) {
      List<RexNode> below = add(filter.getInput(), computations);
      addConditions(filter.getCondition(), below, conjunct -> false);
      return below;
    }
    return addJoin((Join) step, computations);
  }

  private List<RexNode> addJoin(Join join, int computations) {
    joins++;
    JoinRelType type = join.getJoinType();
    boolean isMirrored = type == JoinRelType.RIGHT;
    List<RexNode> kept = add(isMirrored ? join.getRight() : join.getLeft(), computations);
    List<RexNode> other =
        type == JoinRelType.INNER
            ? add(join.getRight(), computations)
            : addInput(
                isMirrored ? join.getLeft() : join.getRight(),
                isMirrored ? JoinRelType.LEFT : type);
    List<RexNode> both = new ArrayList<>(kept);
    both.addAll(isMirrored ? 0 : kept.size(), other);
    if (type == JoinRelType.INNER) {
      addConditions(join.getCondition(), both, conjunct -> isKey(conjunct, join));
    } else {
      List<RexNode> on = Conjuncts.of(rex, join.getCondition());
      inputs.getLast().on.addAll(PlanSteps.substitute(on, both::get));
    }
    return type.projectsRight() ? both : kept;
  }

  private List<RexNode> addInput(RelNode step, JoinRelType type) {
    List<RexNode> own = new ArrayList<>();
    for (RexNode column : PlanSteps.columns(step)) {
      // Calcite takes IS NULL for false, and drops it, wherever the type has no null.
      boolean mayBeNull = type == JoinRelType.LEFT || column.getType().isNullable();
      own.add(
          rex.makeInputRef(
              rex.getTypeFactory().createTypeWithNullability(column.getType(), mayBeNull),
              columns.size() + own.size()));
    }
    owners.addAll(Collections.nCopies(own.size(), inputs.size()));
    inputs.add(new Input(step, columns.size(), type, new ArrayList<>()));
    columns.addAll(own);
    return own;
  }

  private void addConditions(RexNode condition, List<RexNode> read, Predicate<RexNode> isKey) {
    for (RexNode written : Conjuncts.of(rex, condition)) {
      RexNode conjunct = PlanSteps.substitute(written, read::get);
      boolean waits =
          inputsOf(conjunct) == 0 || (Fallibility.canFail(conjunct) && !isKey.test(written));
      (waits ? lastConditions : conditions).add(conjunct);
    }
  }

  /** Gives each input the condition if that reads no other, or else what its ORs demand of it. */
  private void pushToInputs(RexNode condition) {
    long read = inputsOf(condition);
    for (int place = 0; place < inputs.size(); place++) {
      long one = 1L << place;
      if ((read & one) == 0 || inputs.get(place).type != JoinRelType.INNER) {
        continue;
      }
      if (read == one && !Fallibility.canFail(condition)) {
        conditions.remove(condition);
        filter(place, condition);
      } else {
        int input = place;
        Conjuncts.implied(rex, condition, part -> inputsOf(part) == one)
            .ifPresent(implied -> filter(input, implied));
      }
    }
  }

  private void noteEquality(RexNode condition) {
    List<Integer> pair = equalPair(condition);
    if (!pair.isEmpty()
        && pair.stream().allMatch(each -> inputs.get(ownerOf(each)).type == JoinRelType.INNER)) {
      Set<Integer> all = new LinkedHashSet<>(equalTo(pair.get(0)));
      all.addAll(equalTo(pair.get(1)));
      all.forEach(column -> equalColumns.put(column, all));
    }
  }

  private static List<Integer> equalPair(RexNode condition) {
    List<RexNode> sides = Conjuncts.sides(condition);
    return condition.isA(SqlKind.EQUALS)
            && sides.get(0) instanceof RexInputRef one
            && sides.get(1) instanceof RexInputRef other
            && Conjuncts.areInterchangeable(one, other)
        ? List.of(one.getIndex(), other.getIndex())
        : List.of();
  }

  /** What a filter demands of a column also holds for those that must equal it. */
  private void deriveFilters() {
    equalColumns.forEach((from, all) -> all.forEach(to -> copyFilters(from, to)));
    for (int place = 0; place < inputs.size(); place++) {
      for (RexNode condition : inputs.get(place).on) {
        List<Integer> pair = equalPair(condition).stream().sorted().toList();
        if (!pair.isEmpty() && ownerOf(pair.get(1)) == place) {
          copyFilters(pair.get(0), pair.get(1));
        }
      }
    }
  }

  private void copyFilters(int from, int to) {
    Input source = inputs.get(ownerOf(from));
    if (ownerOf(from) != ownerOf(to)) {
      for (RexNode known : Conjuncts.knownOf(source.step, from - source.firstColumn)) {
        filter(ownerOf(to), PlanSteps.substitute(known, column -> columns.get(to)));
      }
    }
  }

  private void filter(int place, RexNode conjunct) {
    Input input = inputs.get(place);
    RelNode filtered = Conjuncts.pushInto(input.step, RexUtil.shift(conjunct, -input.firstColumn));
    inputs.set(place, new Input(filtered, input.firstColumn, input.type, input.on));
  }
}

package dev.loadline.sql.internal.optimizer;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/**
 * Makes a graph's joins, always the one next that is expected to give the fewest rows. An inner
 * join gets its smaller side on the right, which is the side that is held.
 */
final class JoinOrder {

  /** Sides that differ by less keep their written places. */
  private static final double CLEARLY_LARGER = 1.25;

  /** Inputs that have been joined, with the graph's number for each of their columns. */
  private record Tree(long inputs, Estimate estimate, List<Integer> columns) {}

  /**
   * A condition.
   *
   * @param sides the inputs of each side of an equality that can be a key, or else nothing
   * @param keys a column of each of those sides
   */
  private record Edge(
      RexNode condition, long inputs, List<Long> sides, List<Integer> keys, boolean isImplied) {

    boolean isKeyBetween(long left, long right) {
      return !sides.isEmpty()
          && (((sides.get(0) & ~left) | (sides.get(1) & ~right)) == 0
              || ((sides.get(0) & ~right) | (sides.get(1) & ~left)) == 0);
    }
  }

  private record Choice(Tree left, Tree right, JoinRelType type, List<Edge> on, double rows) {
    boolean isProduct() {
      return type == JoinRelType.INNER && on.isEmpty();
    }
  }

  private final JoinGraph graph;
  private final List<Estimate> inputs;
  private final Optimizer optimizer;
  private final List<Edge> pending = new ArrayList<>();
  private final List<Tree> trees = new ArrayList<>();

  /** The right sides of left, semi and anti joins, with their conditions. */
  private final Map<Tree, List<Edge>> waiting = new LinkedHashMap<>();

  JoinOrder(JoinGraph graph, Optimizer optimizer) {
    this.graph = graph;
    this.optimizer = optimizer;
    inputs = graph.inputs().stream().map(input -> optimizer.optimize(input.step())).toList();
    for (int place = 0; place < inputs.size(); place++) {
      JoinGraph.Input input = graph.inputs().get(place);
      int end = input.firstColumn() + PlanSteps.width(input.step());
      List<Integer> columns = IntStream.range(input.firstColumn(), end).boxed().toList();
      Tree tree = new Tree(1L << place, inputs.get(place), columns);
      if (input.type() == JoinRelType.INNER) {
        trees.add(tree);
      } else {
        waiting.put(tree, input.on().stream().map(each -> edge(each, false)).toList());
      }
    }
    graph.conditions().forEach(each -> pending.add(edge(each, false)));
    graph.impliedEqualities().forEach(each -> pending.add(edge(each, true)));
  }

  /** All inputs joined, with the columns of the step that the graph was made from. */
  Estimate join(RelDataType rowType) {
    trees.replaceAll(this::withConditionsMet);
    while (trees.size() > 1 || !waiting.isEmpty()) {
      Choice best =
          Collections.min(
              choices(), Comparator.comparing(Choice::isProduct).thenComparingDouble(Choice::rows));
      trees.set(trees.indexOf(best.left), withConditionsMet(make(best)));
      trees.remove(best.right);
      waiting.remove(best.right);
    }
    Tree all = filtered(trees.getFirst(), graph.lastConditions());
    RelNode top = PlanSteps.project(all.estimate.step(), placed(graph.outputs(), all), rowType);
    return all.estimate.then((Project) top);
  }

  private List<Choice> choices() {
    List<Choice> choices = new ArrayList<>();
    for (int place = 0; place < trees.size(); place++) {
      Tree left = trees.get(place);
      for (Tree right : trees.subList(place + 1, trees.size())) {
        List<Edge> on = edgesBetween(left, right);
        double rows = left.estimate.rows() * matches(left, right, on);
        choices.add(new Choice(left, right, JoinRelType.INNER, on, rows));
      }
      waiting.forEach(
          (right, on) -> {
            if (on.stream().allMatch(edge -> (edge.inputs & ~(left.inputs | right.inputs)) == 0)) {
              choices.add(dependent(left, right, on));
            }
          });
    }
    return choices;
  }

  private Choice dependent(Tree left, Tree right, List<Edge> on) {
    JoinRelType type = graph.inputs().get(Long.numberOfTrailingZeros(right.inputs)).type();
    double matches = matches(left, right, on);
    double share =
        switch (type) {
          case SEMI -> Math.min(1, matches);
          case ANTI -> Math.max(0.5, 1 - matches);
          default -> Math.max(1, matches);
        };
    return new Choice(left, right, type, on, left.estimate.rows() * share);
  }

  /** An implied equality is left out where another has the same effect. */
  private List<Edge> edgesBetween(Tree left, Tree right) {
    List<Edge> on = new ArrayList<>();
    for (Edge edge : pending) {
      if ((edge.inputs & ~(left.inputs | right.inputs)) == 0
          && !(edge.isImplied && on.stream().anyMatch(other -> haveOneKey(edge, other)))) {
        on.add(edge);
      }
    }
    return on;
  }

  private boolean haveOneKey(Edge one, Edge other) {
    return !other.keys.isEmpty() && graph.equalTo(one.keys.getFirst()).containsAll(other.keys);
  }

  /** How many rows of the right are expected to match one of the left. */
  private double matches(Tree left, Tree right, List<Edge> on) {
    double rows = right.estimate.rows();
    double combinations = 1;
    double mostCombinations = 1;
    List<Edge> keys = new ArrayList<>();
    for (Edge edge : on) {
      if (!edge.isKeyBetween(left.inputs, right.inputs)) {
        rows *= Estimate.SHARE_PASSING;
      } else if (keys.stream().noneMatch(other -> haveOneKey(edge, other))) {
        keys.add(edge);
        Estimate.Domain one = domainOf(edge.keys.get(0));
        Estimate.Domain other = domainOf(edge.keys.get(1));
        double values = Math.max(one.distinct(), other.distinct());
        combinations *= values;
        // The columns of a key are far from independent: they name a row of the smaller table.
        mostCombinations =
            Math.max(mostCombinations, Math.max(values, Math.min(one.rows(), other.rows())));
      }
    }
    return rows / Math.max(1, Math.min(combinations, mostCombinations));
  }

  private Estimate.Domain domainOf(int column) {
    int owner = graph.ownerOf(column);
    return inputs.get(owner).domains().apply(column - graph.inputs().get(owner).firstColumn());
  }

  private Tree make(Choice choice) {
    boolean swaps =
        choice.type == JoinRelType.INNER
            && choice.right.estimate.rows() > CLEARLY_LARGER * choice.left.estimate.rows();
    Tree left = swaps ? choice.right : choice.left;
    Tree right = swaps ? choice.left : choice.right;
    List<Integer> columns = new ArrayList<>(left.columns);
    columns.addAll(right.columns);
    List<RexNode> on = choice.on.stream().map(Edge::condition).toList();
    Join join =
        PlanSteps.join(
            left.estimate.step(),
            right.estimate.step(),
            choice.type,
            PlanSteps.moved(on, columns::indexOf));
    long both = left.inputs | right.inputs;
    if (choice.type == JoinRelType.INNER) {
      pending.removeIf(edge -> (edge.inputs & ~both) == 0);
    }
    return new Tree(
        both,
        optimizer.sized(join, left.estimate, right.estimate, choice.rows),
        choice.type.projectsRight() ? columns : left.columns);
  }

  /** Applies the conditions that waited for the right side of a left join. */
  private Tree withConditionsMet(Tree tree) {
    List<Edge> met = pending.stream().filter(edge -> (edge.inputs & ~tree.inputs) == 0).toList();
    pending.removeAll(met);
    return filtered(tree, met.stream().map(Edge::condition).toList());
  }

  private static Tree filtered(Tree tree, List<RexNode> conditions) {
    RelNode step = PlanSteps.filter(tree.estimate.step(), placed(conditions, tree));
    double rows = tree.estimate.rows() * Math.pow(Estimate.SHARE_PASSING, conditions.size());
    return new Tree(tree.inputs, tree.estimate.then(step, rows), tree.columns);
  }

  private static List<RexNode> placed(List<RexNode> expressions, Tree tree) {
    List<RexNode> columns = PlanSteps.columns(tree.estimate.step());
    return PlanSteps.substitute(expressions, column -> columns.get(tree.columns.indexOf(column)));
  }

  private Edge edge(RexNode condition, boolean isImplied) {
    List<RexNode> sides = Conjuncts.sides(condition);
    if (sides.stream().anyMatch(side -> graph.inputsOf(side) == 0)) {
      sides = List.of();
    }
    return new Edge(
        condition,
        graph.inputsOf(condition),
        sides.stream().map(graph::inputsOf).toList(),
        sides.stream().map(side -> RelOptUtil.InputFinder.bits(side).nextSetBit(0)).toList(),
        isImplied);
  }
}

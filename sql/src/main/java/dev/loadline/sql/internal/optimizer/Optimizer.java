package dev.loadline.sql.internal.optimizer;

import dev.loadline.sql.internal.plan.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.hint.RelHint;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/** Goes through a plan from the top, estimates each step's rows, and orders its joins. */
public final class Optimizer {

  /** The hint on a join whose options are the rows expected of its left and its right side. */
  public static final String ROWS = "ROWS";

  private static final double UNKNOWN_ROWS = 100;

  private static final Set<SqlKind> BLIND_TO_ORDER =
      EnumSet.of(
          SqlKind.COUNT,
          SqlKind.SUM,
          SqlKind.AVG,
          SqlKind.MIN,
          SqlKind.MAX,
          SqlKind.SINGLE_VALUE,
          SqlKind.LITERAL_AGG,
          SqlKind.GROUPING);

  /** What is known of the tables. */
  public interface Statistics {

    /** For the scan under these conjuncts, which make this step together. */
    Estimate of(RelNode step, TableScan scan, List<RexNode> conjuncts);
  }

  /** Who wants the rows. */
  public enum Purpose {
    /** Where SQL leaves the order of rows open, it may follow the sizes. */
    QUERY,
    /** Its rows are stored, so they must not depend on the sizes, even where SQL would allow it. */
    TRIGGER
  }

  /** A plan, and the rows expected of those of its steps for which there is an estimate. */
  public record Optimized(RelNode plan, Map<RelNode, Double> rows) {}

  private final Statistics statistics;
  private final Purpose purpose;
  private final Map<RelNode, Double> rows;
  private final boolean keepsOrder;

  private Optimizer(
      Statistics statistics, Purpose purpose, Map<RelNode, Double> rows, boolean keepsOrder) {
    this.statistics = statistics;
    this.purpose = purpose;
    this.rows = rows;
    this.keepsOrder = keepsOrder;
  }

  /** Whether the plan leaves anything to choose. A part that reads an outer row does not. */
  public static boolean appliesTo(RelNode plan) {
    return Statement.steps(plan)
            .anyMatch(
                step ->
                    step instanceof Join
                        || step instanceof Correlate
                        || !passingWindows(step).isEmpty())
        && RelOptUtil.getVariablesUsed(plan).isEmpty();
  }

  /** The result has the plan's row type. One thread at a time may work on a statement's plans. */
  public static Optimized optimize(RelNode plan, Statistics statistics, Purpose purpose) {
    Optimizer optimizer = new Optimizer(statistics, purpose, new IdentityHashMap<>(), false);
    return new Optimized(optimizer.optimize(SubqueryJoins.in(plan)).step(), optimizer.rows);
  }

  /** How many of the step's inputs, from the first, run once and read no outer row. */
  static int freeInputs(RelNode step) {
    return step instanceof RepeatUnion
        ? 0
        : step instanceof Correlate ? 1 : step.getInputs().size();
  }

  Estimate optimize(RelNode step) {
    Estimate estimate = estimate(step);
    rows.put(estimate.step(), estimate.rows());
    return estimate;
  }

  /** The join, with its {@link #ROWS}. */
  Estimate sized(Join join, Estimate left, Estimate right, double expected) {
    List<String> sizes = List.of("" + Math.round(left.rows()), "" + Math.round(right.rows()));
    RelNode hinted = join.withHints(List.of(RelHint.builder(ROWS).hintOptions(sizes).build()));
    Estimate estimate = left.beside(right, hinted, expected);
    rows.put(hinted, estimate.rows());
    return estimate;
  }

  private Estimate estimate(RelNode step) {
    if (step instanceof TableScan scan) {
      return statistics.of(scan, scan, List.of());
    }
    if (step instanceof Filter filter && filter.getInput() instanceof TableScan scan) {
      return statistics.of(filter, scan, RelOptUtil.conjunctions(filter.getCondition()));
    }
    List<RexNode> early = passingWindows(step);
    if (!early.isEmpty()) {
      RelNode windows = step.getInput(0);
      for (RexNode conjunct : early) {
        windows = Conjuncts.pushInto(windows, conjunct);
      }
      List<RexNode> late = RelOptUtil.conjunctions(((Filter) step).getCondition());
      late.removeAll(early);
      return estimate(PlanSteps.filter(windows, late));
    }
    if (!keepsOrder && JoinGraph.covers(step, purpose == Purpose.QUERY)) {
      JoinGraph graph = new JoinGraph(step, purpose == Purpose.QUERY);
      if (graph.inputs().size() > 1) {
        return new JoinOrder(graph, this).join(step.getRowType());
      }
    }
    Optimizer below =
        purpose == Purpose.TRIGGER && showsOrder(step)
            ? new Optimizer(statistics, purpose, rows, true)
            : this;
    List<RelNode> steps = new ArrayList<>(step.getInputs());
    List<Estimate> inputs = new ArrayList<>();
    for (int i = 0; i < freeInputs(step); i++) {
      inputs.add(below.optimize(steps.get(i)));
      steps.set(i, inputs.getLast().step());
    }
    return inputs.isEmpty() ? source(step) : above(PlanSteps.withInputs(step, steps), inputs);
  }

  /** Of a filter above windows, the conjuncts that can go below them. */
  private static List<RexNode> passingWindows(RelNode step) {
    return step instanceof Filter filter
            && filter.getInput() instanceof Project windows
            && windows.containsOver()
        ? RelOptUtil.conjunctions(filter.getCondition()).stream()
            .filter(each -> !Fallibility.canFail(each) && Conjuncts.passes(windows, each))
            .toList()
        : List.of();
  }

  private static Estimate source(RelNode step) {
    return new Estimate(step, step instanceof Values list ? list.tuples.size() : UNKNOWN_ROWS);
  }

  private Estimate above(RelNode step, List<Estimate> inputs) {
    Estimate first = inputs.getFirst();
    return switch (step) {
      case Project project -> first.then(project);
      case Filter filter -> first.then(filter, first.rows() * Estimate.SHARE_PASSING);
      case Aggregate groups -> grouped(groups, first);
      case Sort sort when sort.fetch instanceof RexLiteral limit ->
          first.then(sort, Math.min(first.rows(), RexLiteral.numberValue(limit).doubleValue()));
      case Sort sort -> first.then(sort, first.rows());
      case LogicalJoin join -> asWritten(join, first, inputs.get(1));
      case Union union -> new Estimate(union, inputs.stream().mapToDouble(Estimate::rows).sum());
      default -> new Estimate(step, first.rows());
    };
  }

  /** A join that cannot move may still change sides. */
  private Estimate asWritten(Join join, Estimate left, Estimate right) {
    JoinRelType type = join.getJoinType();
    double expected = type.projectsRight() ? Math.max(left.rows(), right.rows()) : left.rows();
    boolean isSymmetric = type == JoinRelType.INNER || type == JoinRelType.FULL;
    if (purpose == Purpose.TRIGGER || !isSymmetric || right.rows() <= 2 * left.rows()) {
      return sized(join, left, right, expected);
    }
    int first = PlanSteps.width(left.step());
    int others = PlanSteps.width(right.step());
    List<RexNode> on =
        PlanSteps.moved(List.of(join.getCondition()), at -> at < first ? at + others : at - first);
    Estimate swapped =
        sized(PlanSteps.join(right.step(), left.step(), type, on), right, left, expected);
    List<RexNode> columns = PlanSteps.columns(swapped.step());
    Collections.rotate(columns, first);
    return swapped.then((Project) PlanSteps.project(swapped.step(), columns, join.getRowType()));
  }

  private static Estimate grouped(Aggregate groups, Estimate input) {
    List<Integer> keys = groups.getGroupSet().asList();
    double combinations = 1;
    for (int i = 0; i < keys.size() && combinations < input.rows(); i++) {
      combinations *= input.domains().apply(keys.get(i)).distinct();
    }
    double count = Math.min(combinations, input.rows());
    return new Estimate(
        groups,
        count,
        column ->
            column < keys.size()
                ? input.domains().apply(keys.get(column))
                : new Estimate.Domain(count, count));
  }

  /** Whether the order of its input can show in which rows or values the step gives. */
  private static boolean showsOrder(RelNode step) {
    return switch (step) {
      case Sort sort -> sort.fetch != null || sort.offset != null;
      case Project project -> project.containsOver();
      case Aggregate groups ->
          groups.getAggCallList().stream()
              .anyMatch(call -> !BLIND_TO_ORDER.contains(call.getAggregation().getKind()));
      case Join join -> !(join instanceof LogicalJoin);
      default -> false;
    };
  }
}

package dev.loadline.sql.internal.optimizer;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;

/** Makes steps as they are given. Calcite's builder would simplify and merge them. */
final class PlanSteps {

  private PlanSteps() {}

  static RexBuilder rex(RelNode step) {
    return step.getCluster().getRexBuilder();
  }

  static int width(RelNode step) {
    return step.getRowType().getFieldCount();
  }

  /** References to all of the step's columns, in a list that may be changed. */
  static List<RexNode> columns(RelNode step) {
    return new ArrayList<>(rex(step).identityProjects(step.getRowType()));
  }

  /** It merges with a filter below it, whose conjuncts come first. */
  static RelNode filter(RelNode input, List<RexNode> conjuncts) {
    if (conjuncts.isEmpty()) {
      return input;
    }
    Set<RexNode> all = new LinkedHashSet<>();
    RelNode rows = input;
    if (input instanceof Filter below) {
      all.addAll(RelOptUtil.conjunctions(below.getCondition()));
      rows = below.getInput();
    }
    all.addAll(conjuncts);
    return LogicalFilter.create(rows, RexUtil.composeConjunction(rex(input), all));
  }

  static RelNode project(RelNode input, List<RexNode> columns) {
    return project(input, columns, RexUtil.createStructType(rex(input).getTypeFactory(), columns));
  }

  /** The columns differ from the row type's at most in whether they can be null. */
  static RelNode project(RelNode input, List<RexNode> columns, RelDataType rowType) {
    List<RexNode> typed = new ArrayList<>();
    for (RelDataTypeField field : rowType.getFieldList()) {
      RexNode column = columns.get(field.getIndex());
      typed.add(
          column.getType().equals(field.getType())
              ? column
              : rex(input).makeAbstractCast(field.getType(), column, false));
    }
    return LogicalProject.create(input, List.of(), typed, rowType, Set.of());
  }

  /** The conjuncts count the left's columns and then the right's. */
  static Join join(RelNode left, RelNode right, JoinRelType type, List<RexNode> conjuncts) {
    List<RexNode> both = columns(left);
    both.addAll(RexUtil.shift(columns(right), width(left)));
    RexNode condition = RexUtil.composeConjunction(rex(left), substitute(conjuncts, both::get));
    return LogicalJoin.create(left, right, List.of(), condition, Set.of(), type);
  }

  /** The expression, with another in place of each column. */
  static RexNode substitute(RexNode expression, IntFunction<RexNode> columns) {
    return expression.accept(
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef column) {
            return columns.apply(column.getIndex());
          }
        });
  }

  static List<RexNode> substitute(List<RexNode> expressions, IntFunction<RexNode> columns) {
    return expressions.stream().map(expression -> substitute(expression, columns)).toList();
  }

  /** The expressions, with each column at another place. */
  static List<RexNode> moved(List<RexNode> expressions, IntUnaryOperator place) {
    return new RexShuttle() {
      @Override
      public RexNode visitInputRef(RexInputRef column) {
        return new RexInputRef(place.applyAsInt(column.getIndex()), column.getType());
      }
    }.apply(expressions);
  }

  static RelNode withInputs(RelNode step, List<RelNode> inputs) {
    return inputs.equals(step.getInputs()) ? step : step.copy(step.getTraitSet(), inputs);
  }
}

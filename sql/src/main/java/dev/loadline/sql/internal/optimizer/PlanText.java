package dev.loadline.sql.internal.optimizer;

import static java.util.Objects.requireNonNull;

import dev.loadline.sql.internal.plan.Statement;
import dev.loadline.sql.internal.plan.Types;
import dev.loadline.sql.internal.scalar.Literals;
import dev.loadline.store.internal.value.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Period;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Intersect;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Minus;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSyntax;
import org.jspecify.annotations.Nullable;

/** A plan in plain words: a line for each step, with the steps that feed it indented below. */
public final class PlanText {

  private static final int LONGEST_EXPRESSION = 400;

  /** Some steps' lines, and how the columns of the topmost are called. */
  private record Part(List<String> lines, List<String> names) {}

  private final Map<RelNode, Double> rows;
  private final boolean hasSeveralTables;
  private final Map<String, Integer> scans = new HashMap<>();
  private final Map<CorrelationId, List<String>> outerRows = new HashMap<>();
  private final RexBuilder rex;

  private PlanText(Optimizer.Optimized optimized) {
    rows = optimized.rows();
    rex = PlanSteps.rex(optimized.plan());
    hasSeveralTables =
        Statement.steps(optimized.plan()).filter(TableScan.class::isInstance).count() > 1;
  }

  public static List<String> lines(Optimizer.Optimized optimized) {
    return new PlanText(optimized).describe(optimized.plan()).lines;
  }

  private Part describe(RelNode step) {
    if (step instanceof TableScan scan) {
      return read(step, scan, null);
    }
    if (step instanceof Filter filter && filter.getInput() instanceof TableScan scan) {
      return read(step, scan, filter.getCondition());
    }
    List<Part> inputs = new ArrayList<>();
    List<String> read = new ArrayList<>();
    for (RelNode input : step.getInputs()) {
      inputs.add(describe(input));
      read.addAll(inputs.getLast().names);
      if (step instanceof Correlate correlate && inputs.size() == 1) {
        outerRows.put(correlate.getCorrelationId(), inputs.getFirst().names);
      }
    }
    List<String> names = names(step, read);
    String words = words(step, read, names);
    if (words.isEmpty()) {
      return new Part(inputs.getFirst().lines, names);
    }
    List<String> lines = new ArrayList<>(List.of(words + size(step)));
    inputs.forEach(input -> input.lines.forEach(line -> lines.add("  " + line)));
    return new Part(lines, names);
  }

  private Part read(RelNode step, TableScan scan, @Nullable RexNode condition) {
    String table = Statement.nameOf(scan.getTable());
    int count = scans.merge(table, 1, Integer::sum);
    String alias = count == 1 ? table : table + "_" + count;
    List<String> columns = scan.getRowType().getFieldNames();
    String line =
        "Read "
            + table
            + (count == 1 ? "" : " as " + alias)
            + (condition == null ? "" : " where " + text(condition, columns))
            + size(step);
    return new Part(
        List.of(line),
        columns.stream().map(name -> hasSeveralTables ? alias + "." + name : name).toList());
  }

  private String size(RelNode step) {
    Double expected = rows.get(step);
    if (expected == null || step instanceof Project) {
      return "";
    }
    long rounded = new BigDecimal(Math.round(expected), new MathContext(2)).longValue();
    return String.format(Locale.ROOT, " (about %,d %s)", rounded, rounded == 1 ? "row" : "rows");
  }

  private List<String> names(RelNode step, List<String> read) {
    return switch (step) {
      case Project project -> texts(project.getProjects(), read);
      case Aggregate groups ->
          Stream.concat(
                  groups.getGroupSet().asList().stream().map(read::get),
                  groups.getAggCallList().stream().map(call -> text(call, read)))
              .toList();
      default ->
          read.size() < PlanSteps.width(step) || step instanceof Uncollect
              ? step.getRowType().getFieldNames()
              : read.subList(0, PlanSteps.width(step));
    };
  }

  /** Nothing for a step that only works out columns, since they show where they are used. */
  private String words(RelNode step, List<String> read, List<String> names) {
    return switch (step) {
      case Project project ->
          project.containsOver()
              ? "Work out the windows "
                  + list(
                      texts(
                          project.getProjects().stream().filter(RexOver::containsOver).toList(),
                          read))
              : "";
      case Filter filter -> "Keep the rows where " + text(filter.getCondition(), read);
      case Aggregate groups -> grouping(groups.getGroupCount(), names);
      case Sort sort -> sorting(sort, read);
      case Join join -> joining(join, read);
      case Correlate ignored -> "For each row of the first, run the second as a subquery";
      case RepeatUnion ignored ->
          "Start with the first, and repeat the second until it gives no rows";
      case Union union -> union.all ? "Take the rows of each" : "Take the distinct rows of all";
      case Intersect ignored -> "Keep the rows that all have";
      case Minus ignored -> "Keep the rows of the first that the others lack";
      case LogicalValues ignored -> "Take the rows that the statement lists";
      case Uncollect ignored -> "Make a row of each element of " + list(read);
      default -> step.getInputs().size() == 1 ? "" : "Make rows";
    };
  }

  private static String grouping(int keys, List<String> names) {
    String by = list(names.subList(0, keys));
    String results = list(names.subList(keys, names.size()));
    if (keys == 0) {
      return "Work out " + (results.isEmpty() ? "one row" : results);
    }
    return results.isEmpty()
        ? "Keep the distinct values of " + by
        : "Group by " + by + ", for " + results;
  }

  private String sorting(Sort sort, List<String> read) {
    List<String> actions = new ArrayList<>();
    List<String> keys =
        sort.getCollation().getFieldCollations().stream()
            .map(
                key ->
                    read.get(key.getFieldIndex()) + (key.direction.isDescending() ? " DESC" : ""))
            .toList();
    actions.add(keys.isEmpty() ? "Take the rows as they come" : "Sort by " + list(keys));
    if (sort.offset != null) {
      actions.add("skip " + text(sort.offset, read));
    }
    if (sort.fetch != null) {
      actions.add("keep the first " + text(sort.fetch, read));
    }
    return String.join(", and ", actions);
  }

  private String joining(Join join, List<String> read) {
    String on = join.getCondition().isAlwaysTrue() ? "" : " on " + text(join.getCondition(), read);
    return switch (join.getJoinType()) {
      case INNER -> on.isEmpty() ? "Pair every row with every other" : "Join" + on;
      case LEFT -> "Left join" + on;
      case RIGHT -> "Right join" + on;
      case FULL -> "Full join" + on;
      case SEMI -> "Keep the rows of the first with a match in the second" + on;
      case ANTI -> "Keep the rows of the first with no match in the second" + on;
      default -> "As-of join" + on;
    };
  }

  private static String text(AggregateCall call, List<String> read) {
    String arguments = list(call.getArgList().stream().map(read::get).toList());
    return switch (call.getAggregation().getKind()) {
      case SINGLE_VALUE -> "the only " + arguments;
      case LITERAL_AGG -> "a match";
      default ->
          "%s(%s%s)"
              .formatted(
                  call.getAggregation().getName().toLowerCase(Locale.ROOT),
                  call.isDistinct() ? "DISTINCT " : "",
                  arguments.isEmpty() ? "*" : arguments);
    };
  }

  private List<String> texts(List<RexNode> expressions, List<String> read) {
    return expressions.stream().map(expression -> text(expression, read)).toList();
  }

  private String text(RexNode expression, List<String> read) {
    String text =
        switch (expression) {
          case RexInputRef column -> read.get(column.getIndex());
          case RexLiteral literal -> text(literal);
          case RexDynamicParam parameter -> "$" + (parameter.getIndex() + 1);
          case RexFieldAccess field
              when field.getReferenceExpr() instanceof RexCorrelVariable row ->
              requireNonNull(outerRows.get(row.id)).get(field.getField().getIndex());
          case RexCall call -> text(call, read);
          default -> expression.toString();
        };
    return text.length() > LONGEST_EXPRESSION
        ? text.substring(0, LONGEST_EXPRESSION) + "..."
        : text;
  }

  private String text(RexCall call, List<String> read) {
    String name = call.getOperator().getName();
    if (call.isA(SqlKind.SEARCH)) {
      return text(RexUtil.expandSearch(rex, null, call), read);
    }
    List<String> operands = new ArrayList<>();
    for (RexNode operand : call.getOperands()) {
      boolean needsBrackets =
          isInfix(call)
              && (operand.isA(SqlKind.SEARCH)
                  || (operand instanceof RexCall inner
                      && isInfix(inner)
                      && inner.getOperator().getLeftPrec() <= call.getOperator().getLeftPrec()));
      operands.add(needsBrackets ? "(" + text(operand, read) + ")" : text(operand, read));
    }
    if (call.isA(SqlKind.CAST)) {
      return operands.getFirst();
    }
    if (name.startsWith("$") && name.endsWith("CAST")) {
      return "%s(%s AS %s)"
          .formatted(name.substring(1), operands.getFirst(), Types.describe(call.getType()));
    }
    if (call.isA(SqlKind.NOT)) {
      return "NOT (" + operands.getFirst() + ")";
    }
    if (call.isA(SqlKind.CASE)) {
      StringBuilder choice = new StringBuilder("CASE");
      for (int at = 0; at + 1 < operands.size(); at += 2) {
        choice.append(" WHEN " + operands.get(at) + " THEN " + operands.get(at + 1));
      }
      return choice + " ELSE " + operands.getLast() + " END";
    }
    if (isInfix(call)) {
      return String.join(" " + name + " ", operands);
    }
    if (call.getOperator().getSyntax() == SqlSyntax.POSTFIX) {
      return operands.getFirst() + " " + name;
    }
    String function = name.replace("$", "").toLowerCase(Locale.ROOT) + "(" + list(operands) + ")";
    return call instanceof RexOver over
        ? function + " OVER (" + window(over, read) + ")"
        : function;
  }

  private String window(RexOver over, List<String> read) {
    List<String> partition = texts(over.getWindow().partitionKeys, read);
    List<String> order =
        over.getWindow().orderKeys.stream()
            .map(key -> text(key.left, read) + (key.getDirection().isDescending() ? " DESC" : ""))
            .toList();
    return ((partition.isEmpty() ? "" : "PARTITION BY " + list(partition))
            + (order.isEmpty() ? "" : " ORDER BY " + list(order)))
        .strip();
  }

  private static boolean isInfix(RexCall call) {
    return call.getOperands().size() > 1
        && (call.getOperator().getSyntax() == SqlSyntax.BINARY
            || call.isA(Set.of(SqlKind.PLUS, SqlKind.MINUS, SqlKind.LIKE)));
  }

  private static String text(RexLiteral literal) {
    if (literal.getValue() instanceof Enum<?> word) {
      return word.name();
    }
    return switch (Literals.value(literal)) {
      case null -> "NULL";
      case Number number -> Values.text(number);
      case Boolean truth -> Values.text(truth);
      case Period months -> "INTERVAL '" + months.getMonths() + "' MONTH";
      case Duration time when time.equals(Duration.ofDays(time.toDays())) ->
          "INTERVAL '" + time.toDays() + "' DAY";
      case Duration time -> "INTERVAL '" + time.toMillis() / 1e3 + "' SECOND";
      case Object other -> "'" + Values.text(other).replace("'", "''") + "'";
    };
  }

  private static String list(List<String> items) {
    return String.join(", ", items);
  }
}

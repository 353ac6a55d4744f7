package dev.loadline.sql.internal.plan;

import static dev.loadline.sql.internal.plan.SubqueryRemoval.columns;
import static dev.loadline.sql.internal.plan.SubqueryRemoval.hasSubquery;
import static dev.loadline.sql.internal.plan.SubqueryRemoval.project;
import static dev.loadline.sql.internal.plan.SubqueryRemoval.where;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.AND;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.COUNT;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.EQUALS;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.GREATER_THAN;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_NULL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_TRUE;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NULL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_TRUE;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.MAX;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.MIN;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.OR;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.SINGLE_VALUE;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalCorrelate;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;

/** A step's rows, which gain columns from which the values of subqueries are worked out. */
final class SubqueryColumns {

  private static final Set<SqlKind> ARITHMETIC =
      EnumSet.of(SqlKind.PLUS, SqlKind.MINUS, SqlKind.TIMES, SqlKind.MINUS_PREFIX, SqlKind.CAST);
  private static final Set<SqlKind> FALLIBLE =
      EnumSet.of(SqlKind.DIVIDE, SqlKind.MOD, SqlKind.OTHER_FUNCTION);

  private final RexBuilder rex;
  private final Set<CorrelationId> row;
  private final Map<RexNode, RexNode> known = new HashMap<>();
  private RelNode step;

  /**
   * @param row the names by which subqueries know the step's row
   */
  SubqueryColumns(RelNode step, Set<CorrelationId> row) {
    this.step = step;
    this.row = new HashSet<>(row);
    rex = step.getCluster().getRexBuilder();
  }

  RelNode step() {
    return step;
  }

  /** The expression without its subqueries, on the rows as they are afterwards. */
  RexNode valueOf(RexNode expression) {
    return valueOf(expression, List.of());
  }

  /** Drops the rows for which the condition is not true. */
  void keepWhere(RexNode condition) {
    if (condition instanceof RexSubQuery query && query.isA(SqlKind.EXISTS)) {
      join(anyRow(SubqueryRemoval.apply(query.rel)), JoinRelType.INNER, List.of());
    } else if (condition instanceof RexSubQuery query && comparison(query) == SqlKind.EQUALS) {
      List<RexNode> values = query.operands.stream().map(this::valueOf).toList();
      join(distinct(SubqueryRemoval.apply(query.rel)), JoinRelType.INNER, values);
    } else {
      RexNode test = valueOf(condition);
      step = where(step, List.of(test));
    }
  }

  /**
   * @param guards all are true where the expression is evaluated
   */
  private RexNode valueOf(RexNode expression, List<RexNode> guards) {
    return expression.accept(
        new RexShuttle() {
          @Override
          public RexNode visitSubQuery(RexSubQuery query) {
            RexNode value = known.get(query);
            if (value == null) {
              value = SubqueryRemoval.as(query.getType(), subquery(query, guards), rex);
            }
            if (guards.isEmpty()) {
              known.put(query, value);
            }
            return value;
          }

          @Override
          public RexNode visitCall(RexCall call) {
            return (call.isA(SqlKind.CASE) || call.isA(SqlKind.COALESCE)) && hasSubquery(call)
                ? branches(call, guards)
                : super.visitCall(call);
          }
        });
  }

  private RexNode branches(RexCall call, List<RexNode> guards) {
    List<RexNode> reached = new ArrayList<>(guards);
    List<RexNode> operands = new ArrayList<>();
    for (RexNode operand : call.getOperands()) {
      if (call.isA(SqlKind.CASE) && operands.size() % 2 == 1) {
        RexNode when = operands.getLast();
        List<RexNode> taken = new ArrayList<>(reached);
        taken.add(call(IS_TRUE, when));
        operands.add(valueOf(operand, taken));
        reached.add(call(IS_NOT_TRUE, when));
      } else {
        operands.add(valueOf(operand, List.copyOf(reached)));
        if (call.isA(SqlKind.COALESCE)) {
          reached.add(call(IS_NULL, operands.getLast()));
        }
      }
    }
    return call.clone(call.getType(), operands);
  }

  private RexNode subquery(RexSubQuery query, List<RexNode> guards) {
    List<RexNode> values = new ArrayList<>();
    for (RexNode operand : query.operands) {
      RexNode value = valueOf(operand, guards);
      values.add(RexOver.containsOver(value) ? column(value) : value);
    }
    RelNode rows = SubqueryRemoval.apply(query.rel);
    if (query.isA(SqlKind.SCALAR_QUERY) && !hasAtMostOneRow(rows)) {
      rows = aggregate(rows, call(SINGLE_VALUE, rows, 0));
    }
    if (!guards.isEmpty() && canFail(rows, values.isEmpty() || isCorrelated(rows))) {
      rows = emptyUnless(rows, outer(column(RexUtil.composeConjunction(rex, guards))));
    }
    return switch (query.getKind()) {
      case SCALAR_QUERY -> join(rows, JoinRelType.LEFT, List.of()).getFirst();
      case EXISTS -> call(IS_NOT_NULL, join(anyRow(rows), JoinRelType.LEFT, List.of()).getFirst());
      case IN, SOME ->
          comparison(query) == SqlKind.EQUALS
              ? isAmong(values, rows)
              : holdsForAny(values.getFirst(), comparison(query), rows);
      default -> throw Errors.unsupported(SqlParserPos.ZERO, "A query that gives a collection");
    };
  }

  private RexNode isAmong(List<RexNode> values, RelNode rows) {
    boolean hasNulls =
        values.stream().anyMatch(value -> value.getType().isNullable())
            || columns(rows).stream().anyMatch(value -> value.getType().isNullable());
    if (isCorrelated(rows) || (hasNulls && values.size() > 1)) {
      List<RexNode> outer = values.stream().map(value -> outer(column(value))).toList();
      RexNode equal = RexUtil.composeConjunction(rex, equalities(outer, columns(rows)));
      RelNode tests = project(rows, List.of(equal));
      List<RexNode> found = totals(tests, call(MAX, tests, 0));
      return orUnknown(call(IS_TRUE, found.get(2)), call(GREATER_THAN, found.get(0), found.get(1)));
    }
    RelNode members = distinct(rows);
    List<RexNode> marked = columns(members);
    marked.add(rex.makeLiteral(true));
    RexNode isFound =
        call(IS_NOT_NULL, join(project(members, marked), JoinRelType.LEFT, values).getLast());
    return hasNulls ? orUnknown(isFound, meetsNull(values.getFirst(), totals(rows))) : isFound;
  }

  /** The least and the greatest of the rows decide it. */
  private RexNode holdsForAny(RexNode value, SqlKind comparison, RelNode rows) {
    List<RexNode> totals = totals(rows, call(MIN, rows, 0), call(MAX, rows, 0));
    SqlOperator operator = RelOptUtil.op(comparison, EQUALS);
    RexNode holds =
        call(OR, call(operator, value, totals.get(2)), call(operator, value, totals.get(3)));
    return orUnknown(call(IS_TRUE, holds), meetsNull(value, totals));
  }

  private RexNode meetsNull(RexNode value, List<RexNode> totals) {
    RexNode hasRows = call(GREATER_THAN, totals.get(0), rex.makeBigintLiteral(BigDecimal.ZERO));
    return call(
        OR,
        call(AND, hasRows, call(IS_NULL, value)),
        call(GREATER_THAN, totals.get(0), totals.get(1)));
  }

  private RexNode orUnknown(RexNode isTrue, RexNode isUnknown) {
    RexNode unknown = rex.makeNullLiteral(rex.getTypeFactory().createSqlType(SqlTypeName.BOOLEAN));
    return call(OR, isTrue, call(AND, isUnknown, unknown));
  }

  /** Joins the number of the rows, the number of their values, and these aggregates. */
  private List<RexNode> totals(RelNode rows, AggregateCall... more) {
    List<AggregateCall> calls = new ArrayList<>(List.of(call(COUNT, rows), call(COUNT, rows, 0)));
    calls.addAll(List.of(more));
    return join(aggregate(rows, calls.toArray(AggregateCall[]::new)), JoinRelType.INNER, List.of());
  }

  /**
   * Joins the rows whose first columns equal the values, and gives their columns.
   *
   * @param type is INNER if there are values and the rows are correlated
   */
  private List<RexNode> join(RelNode rows, JoinRelType type, List<RexNode> values) {
    int first = step.getRowType().getFieldCount();
    List<RexNode> equal = equalities(values, RexUtil.shift(columns(rows), first));
    ImmutableBitSet used = OuterColumns.usedBy(rows, row);
    if (used.isEmpty()) {
      RexNode on = RexUtil.composeConjunction(rex, equal);
      step = LogicalJoin.create(step, rows, List.of(), on, Set.of(), type);
    } else {
      CorrelationId name = step.getCluster().createCorrel();
      RelNode inner = new OuterColumns(row, column -> renamed(column, name)).in(rows);
      step = where(LogicalCorrelate.create(step, inner, List.of(), name, used, type), equal);
    }
    return columns(step).subList(first, step.getRowType().getFieldCount());
  }

  private RexFieldAccess renamed(RexFieldAccess column, CorrelationId name) {
    RexNode outer = rex.makeCorrel(column.getReferenceExpr().getType(), name);
    return (RexFieldAccess) rex.makeFieldAccess(outer, column.getField().getIndex());
  }

  /** The value as a column of the rows. */
  private RexInputRef column(RexNode value) {
    if (value instanceof RexInputRef column) {
      return column;
    }
    List<RexNode> values = columns(step);
    values.add(value);
    step = project(step, values);
    return RexInputRef.of(values.size() - 1, step.getRowType());
  }

  /** The column as a subquery sees it. */
  private RexNode outer(RexInputRef column) {
    RexCorrelVariable outer =
        (RexCorrelVariable) rex.makeCorrel(step.getRowType(), step.getCluster().createCorrel());
    row.add(outer.id);
    return rex.makeFieldAccess(outer, column.getIndex());
  }

  private boolean isCorrelated(RelNode rows) {
    return !OuterColumns.usedBy(rows, row).isEmpty();
  }

  private List<RexNode> equalities(List<RexNode> left, List<RexNode> right) {
    List<RexNode> equalities = new ArrayList<>();
    for (int i = 0; i < left.size(); i++) {
      equalities.add(call(EQUALS, left.get(i), right.get(i)));
    }
    return equalities;
  }

  private RexNode call(SqlOperator operator, RexNode... operands) {
    return rex.makeCall(operator, operands);
  }

  private RelNode anyRow(RelNode rows) {
    return distinct(project(rows, List.of(rex.makeLiteral(true))));
  }

  /** Stops the rows at each step that makes any of nothing, so that no expression meets one. */
  private static RelNode emptyUnless(RelNode rows, RexNode guard) {
    RelNode guarded = SubqueryRemoval.withInputs(rows, input -> emptyUnless(input, guard));
    boolean makesRows =
        rows.getInputs().isEmpty()
            || (rows instanceof Aggregate groups && groups.hasEmptyGroup() && !isSingleValue(rows));
    return makesRows ? where(guarded, List.of(guard)) : guarded;
  }

  /**
   * @param mindsOverflow false where a guard would make a join run once for each value
   */
  private static boolean canFail(RelNode rows, boolean mindsOverflow) {
    return Statement.steps(rows)
        .anyMatch(
            step ->
                isSingleValue(step)
                    || Statement.expressions(step).stream()
                        .anyMatch(
                            call -> call.isA(FALLIBLE) || (mindsOverflow && call.isA(ARITHMETIC))));
  }

  private static boolean isSingleValue(RelNode step) {
    return step instanceof Aggregate total
        && total.getAggCallList().stream().anyMatch(c -> c.getAggregation().equals(SINGLE_VALUE));
  }

  private static boolean hasAtMostOneRow(RelNode rows) {
    return switch (rows) {
      case Aggregate groups -> Aggregate.isSimple(groups) && groups.getGroupCount() == 0;
      case Values values -> values.getTuples().size() <= 1;
      case Sort sort when sort.fetch instanceof RexLiteral limit ->
          RexLiteral.numberValue(limit).doubleValue() <= 1;
      default ->
          (rows instanceof Project || rows instanceof Filter) && hasAtMostOneRow(rows.getInput(0));
    };
  }

  private static SqlKind comparison(RexSubQuery query) {
    return query.getOperator() instanceof SqlQuantifyOperator any
        ? any.comparisonKind
        : query.isA(SqlKind.IN) ? SqlKind.EQUALS : SqlKind.OTHER;
  }

  private static RelNode distinct(RelNode rows) {
    ImmutableBitSet all = ImmutableBitSet.range(rows.getRowType().getFieldCount());
    return LogicalAggregate.create(rows, List.of(), all, null, List.of());
  }

  private static RelNode aggregate(RelNode rows, AggregateCall... calls) {
    return LogicalAggregate.create(rows, List.of(), ImmutableBitSet.of(), null, List.of(calls));
  }

  private static AggregateCall call(SqlAggFunction function, RelNode rows, Integer... arguments) {
    return AggregateCall.create(
        SqlParserPos.ZERO,
        function,
        false,
        false,
        false,
        List.of(),
        List.of(arguments),
        -1,
        null,
        RelCollations.EMPTY,
        true,
        rows,
        null,
        null);
  }
}

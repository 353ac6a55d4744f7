package dev.loadline.sql.internal.operator;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.sql.internal.scalar.Casts;
import dev.loadline.sql.internal.scalar.Evaluation;
import dev.loadline.sql.internal.scalar.Scalar;
import dev.loadline.sql.internal.scalar.Scalars;
import dev.loadline.sql.internal.scalar.SqlArrays;
import dev.loadline.store.Column;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Condition;
import dev.loadline.store.Query;
import dev.loadline.store.Table;
import dev.loadline.store.internal.type.BadValueException;
import dev.loadline.store.internal.type.Conditions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * Tells the store what it can of a filter, so that it skips partitions and ranges of keys. The
 * store's conditions select at least the rows for which the filter is true. Where they are known to
 * select no others, SQL does not test them again.
 */
final class ScanPushdown {

  /** A condition whose values are known once the statement runs. */
  private interface Bound extends Function<Binding, Condition> {}

  /** One run's working out of the conditions. */
  private static final class Binding {
    private final Evaluation evaluation;
    private boolean isExact = true;

    Binding(Evaluation evaluation) {
      this.evaluation = evaluation;
    }

    /** In place of a condition that the store would not test as SQL does. */
    Condition anyRow() {
      isExact = false;
      return Condition.all();
    }
  }

  /**
   * @param isExact whether its rows are just those for which all conjuncts but the {@link #rest}
   *     are true
   */
  record Narrowed(Query query, boolean isExact) {}

  private final Table table;
  private final Scalars scalars;
  private final List<Bound> conditions = new ArrayList<>();
  private final List<Scalar> partitionTests = new ArrayList<>();
  private final List<RexNode> rest = new ArrayList<>();

  ScanPushdown(Table table, List<RexNode> conjuncts, Scalars scalars) {
    this.table = table;
    this.scalars = scalars;
    for (RexNode conjunct : conjuncts) {
      Optional<Bound> bound = whereIs(true, conjunct);
      bound.ifPresent(conditions::add);
      if (bound.isEmpty()) {
        rest.add(conjunct);
      }
      if (bound.isEmpty() && readsOnlyThePartitionColumn(conjunct)) {
        partitionTests.add(scalars.compile(conjunct));
      }
    }
  }

  /** The conjuncts that the store is not told of. */
  List<RexNode> rest() {
    return rest;
  }

  Narrowed narrow(Query all, Evaluation evaluation) {
    Binding binding = new Binding(evaluation);
    // The guard lets a time limit stop the store while it skips rows.
    Query query =
        conditions.isEmpty() ? all : all.where(new Conditions.Guarded(evaluation::checkGuard));
    for (Bound condition : conditions) {
      query = query.where(condition.apply(binding));
    }
    if (partitionTests.isEmpty()) {
      return new Narrowed(query, binding.isExact);
    }
    String column = table.partitionBy().orElseThrow();
    List<Object> values =
        all.distinct(column).stream()
            .map(row -> requireNonNull(row.get(column)))
            .filter(value -> mayMatch(column, value, evaluation))
            .toList();
    return new Narrowed(query.where(Condition.in(column, values)), binding.isExact);
  }

  private boolean readsOnlyThePartitionColumn(RexNode node) {
    List<String> read =
        RelOptUtil.InputFinder.bits(node).asList().stream().map(table.columnNames()::get).toList();
    return read.size() == 1 && table.partitionBy().equals(Optional.of(read.getFirst()));
  }

  private boolean mayMatch(String column, Object value, Evaluation evaluation) {
    @Nullable Object[] row = new Object[table.columns().size()];
    row[table.columnNames().indexOf(column)] = value;
    evaluation.startRow();
    try {
      return partitionTests.stream().allMatch(test -> test.holds(row, evaluation));
    } catch (StatementException e) {
      // The filter raises it again, unless another of its parts rules the rows out first.
      return true;
    }
  }

  /** Selects at least the rows for which the node has this truth value. */
  private Optional<Bound> whereIs(boolean truth, RexNode node) {
    if (!(node instanceof RexCall call)) {
      return columnOf(node).map(column -> binding -> Condition.equal(column.name(), truth));
    }
    List<RexNode> operands = call.getOperands();
    return switch (call.getKind()) {
      case NOT -> whereIs(!truth, operands.getFirst());
      case AND -> truth ? allOf(true, operands) : anyOf(false, operands);
      case OR -> truth ? listed(operands).or(() -> anyOf(true, operands)) : allOf(false, operands);
      case IS_NULL, IS_NOT_NULL ->
          columnOf(operands.getFirst())
              .map(column -> Condition.isNull(column.name()))
              .map(isNull -> truth == call.isA(SqlKind.IS_NULL) ? isNull : isNull.negate())
              .map(condition -> binding -> condition);
      case EQUALS, NOT_EQUALS, LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL ->
          comparison(call).map(c -> binding -> c.select(truth, binding));
      default ->
          truth && call.getOperator().getName().equals("$ANY")
              ? amongElements(operands)
              : Optional.empty();
    };
  }

  private Optional<Bound> allOf(boolean truth, List<RexNode> nodes) {
    List<Optional<Bound>> parts = nodes.stream().map(node -> whereIs(truth, node)).toList();
    return parts.stream().allMatch(Optional::isEmpty)
        ? Optional.empty()
        : Optional.of(
            joined(
                parts.stream().map(part -> part.orElse(Binding::anyRow)).toList(), Condition::and));
  }

  private Optional<Bound> anyOf(boolean truth, List<RexNode> nodes) {
    List<Bound> parts = nodes.stream().flatMap(node -> whereIs(truth, node).stream()).toList();
    return parts.size() < nodes.size()
        ? Optional.empty()
        : Optional.of(joined(parts, Condition::or));
  }

  private static Bound joined(List<Bound> parts, BinaryOperator<Condition> join) {
    return binding -> parts.stream().map(part -> part.apply(binding)).reduce(join).orElseThrow();
  }

  /** A column that equals ANY element of an array which is the same for all rows. */
  private Optional<Bound> amongElements(List<RexNode> operands) {
    RexNode array = operands.get(1);
    if (!SqlKind.EQUALS.name().equals(RexLiteral.stringValue(operands.get(2)))
        || !RelOptUtil.InputFinder.bits(array).isEmpty()) {
      return Optional.empty();
    }
    Scalar elements = scalars.compile(array);
    return columnOf(operands.getFirst())
        .filter(column -> column.type().kind() != ColumnType.Kind.DOUBLE_ARRAY)
        .map(
            column ->
                binding -> {
                  try {
                    Object all =
                        requireNonNullElse(
                            elements.evaluate(new Object[0], binding.evaluation), "{}");
                    return among(
                        column,
                        SqlArrays.list(all, array.getType()).stream()
                            .filter(Objects::nonNull)
                            .map(
                                value ->
                                    new Comparison(column, SqlKind.EQUALS, (row, any) -> value))
                            .toList(),
                        binding);
                  } catch (StatementException e) {
                    // The filter raises it again.
                    return binding.anyRow();
                  }
                });
  }

  private static Condition among(Column column, List<Comparison> equalities, Binding binding) {
    List<Object> values =
        equalities.stream().flatMap(each -> each.value(binding.evaluation).stream()).toList();
    return values.size() < equalities.size()
        ? binding.anyRow()
        : Condition.in(column.name(), values);
  }

  /** Alternatives that each give one column a value, as IN does. */
  private Optional<Bound> listed(List<RexNode> alternatives) {
    List<Comparison> equalities =
        alternatives.stream()
            .filter(node -> node.isA(SqlKind.EQUALS))
            .flatMap(node -> comparison((RexCall) node).stream())
            .toList();
    if (equalities.size() < alternatives.size()
        || equalities.stream().map(Comparison::column).distinct().count() > 1) {
      return Optional.empty();
    }
    return Optional.of(binding -> among(equalities.getFirst().column(), equalities, binding));
  }

  private Optional<Comparison> comparison(RexCall call) {
    RexNode left = call.getOperands().get(0);
    RexNode right = call.getOperands().get(1);
    return comparison(left, call.getKind(), right)
        .or(() -> comparison(right, call.getKind().reverse(), left));
  }

  private Optional<Comparison> comparison(RexNode left, SqlKind kind, RexNode right) {
    return columnOf(left)
        .filter(column -> RelOptUtil.InputFinder.bits(right).isEmpty())
        .filter(column -> column.type().kind() != ColumnType.Kind.DOUBLE_ARRAY)
        .map(column -> new Comparison(column, kind, scalars.compile(right)));
  }

  private Optional<Column> columnOf(RexNode node) {
    return Casts.unwidened(node) instanceof RexInputRef input
        ? Optional.of(table.columns().get(input.getIndex()))
        : Optional.empty();
  }

  /** A column on the left, and on the right something that is the same for all rows. */
  private record Comparison(Column column, SqlKind kind, Scalar constant) {

    Condition select(boolean truth, Binding binding) {
      return value(binding.evaluation)
          .map(value -> select(truth ? kind : kind.negateNullSafe(), value))
          .orElseGet(binding::anyRow);
    }

    private Condition select(SqlKind wanted, Object value) {
      return switch (wanted) {
        case EQUALS -> Condition.equal(column.name(), value);
        case LESS_THAN -> Condition.lessThan(column.name(), value);
        case LESS_THAN_OR_EQUAL -> Condition.atMost(column.name(), value);
        case GREATER_THAN -> Condition.greaterThan(column.name(), value);
        case GREATER_THAN_OR_EQUAL -> Condition.atLeast(column.name(), value);
        default ->
            Condition.equal(column.name(), value)
                .negate()
                .and(Condition.isNull(column.name()).negate());
      };
    }

    /** The constant in the column's type, if the store would compare it as SQL does. */
    Optional<Object> value(Evaluation evaluation) {
      try {
        return Optional.ofNullable(constant.evaluate(Rows.NONE, evaluation))
            .filter(value -> !(value instanceof Double) || column.type().equals(ColumnType.DOUBLE))
            .map(value -> Casts.toColumn(value, column.type()));
      } catch (StatementException | BadValueException e) {
        return Optional.empty();
      }
    }
  }
}

package dev.loadline.sql.internal.expression;

import static java.util.Objects.requireNonNull;

import dev.loadline.sql.internal.plan.Errors;
import dev.loadline.sql.internal.plan.FunctionTable;
import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.sql.internal.plan.StatementParser;
import dev.loadline.sql.internal.plan.Types;
import dev.loadline.sql.internal.scalar.BatchScalar;
import dev.loadline.sql.internal.scalar.Casts;
import dev.loadline.sql.internal.scalar.Formula;
import dev.loadline.store.Column;
import dev.loadline.store.ColumnType;
import dev.loadline.store.ColumnType.Kind;
import dev.loadline.store.internal.type.BadValueException;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.value.Values;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** A compiled expression, with the inputs that it names. It reads no others. */
final class Expression {

  private static final Set<Kind> NUMBERS = Set.of(Kind.INT, Kind.LONG, Kind.DOUBLE, Kind.DECIMAL);

  private final String text;
  private final List<Input> inputs;
  private final Formula formula;
  private final boolean readsTheTime;

  private Expression(String text, NameScope vocabulary) {
    this.text = text;
    SqlNode written = StatementParser.expression(text);
    InputNames names = new InputNames(vocabulary);
    SqlNode numbered = Errors.translating(List.of(), () -> requireNonNull(written.accept(names)));
    inputs = names.inputs();
    formula = Formula.compile(numbered, names.columns());
    readsTheTime = readsTheTime(formula.node());
  }

  private static boolean readsTheTime(RexNode node) {
    return node instanceof RexCall call
        && (FunctionTable.CLOCKS.contains(call.getOperator().getName())
            || call.getOperands().stream().anyMatch(Expression::readsTheTime));
  }

  /** One that is true, false or null. */
  static Expression condition(String text, NameScope vocabulary) {
    Expression condition = new Expression(text, vocabulary);
    if (!SqlTypeUtil.isBoolean(condition.node().getType())) {
      throw condition.wrongType("a condition is true or false. Compare it with something.");
    }
    return condition;
  }

  /** One whose results are of the column's kind. Whether each fits shows only when it is there. */
  static Expression valueOf(Column column, String text, NameScope vocabulary) {
    Expression value = new Expression(text, vocabulary);
    if (value.node() instanceof RexLiteral) {
      value.requireConstantFits(column);
    } else if (value.formula.type().filter(type -> fits(type, column.type())).isEmpty()) {
      throw value.wrongType(
          "%s has the type %s. Convert it with CAST.".formatted(column.name(), column.type()));
    }
    return value;
  }

  String text() {
    return text;
  }

  /** In the order in which {@link #node} numbers them. */
  List<Input> inputs() {
    return inputs;
  }

  RexNode node() {
    return formula.node();
  }

  boolean readsTheTime() {
    return readsTheTime;
  }

  /** The names of the row's columns that it reads. */
  List<String> reads() {
    return inputs.stream().filter(Input::isInRow).map(Input::name).toList();
  }

  /**
   * The result, or a {@link StatementException}. An input that cannot be read throws its own
   * failure.
   */
  @Nullable Object evaluate(EvaluationContext situation) {
    @Nullable Object[] values = new Object[inputs.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = inputs.get(i).read(situation);
    }
    return formula.evaluate(values, situation.operation().time());
  }

  /** As {@link #evaluate}, with a {@link BadValueException} for a result that does not fit. */
  @Nullable Object evaluateAs(ColumnType type, EvaluationContext situation) {
    Object value = evaluate(situation);
    return value == null ? null : Casts.toColumn(value, type);
  }

  boolean holds(EvaluationContext situation) {
    return evaluate(situation) instanceof Boolean truth && truth;
  }

  /** It takes batches of its {@link #inputs}. */
  BatchScalar forBatches(ColumnType result) {
    return formula.forBatches(result);
  }

  /** For a failure of a whole batch. */
  String explain(StatementException failure) {
    return "%s fails: %s Nothing was changed.".formatted(Names.quote(text), failure.reason());
  }

  /** Such as {@code "a / b" fails for a "1", b "0": Division by zero.} */
  String explain(StatementException failure, EvaluationContext situation) {
    return explain(failure, input -> input.read(situation));
  }

  String explain(StatementException failure, Function<Input, @Nullable Object> valueOf) {
    String values =
        inputs.stream()
            .map(input -> Names.printable(input.toString()) + " " + shown(valueOf.apply(input)))
            .collect(Collectors.joining(", "));
    return "%s fails%s: %s"
        .formatted(Names.quote(text), values.isEmpty() ? "" : " for " + values, failure.reason());
  }

  private void requireConstantFits(Column column) {
    Object constant = formula.evaluate(new Object[inputs.size()], Instant.EPOCH);
    try {
      if (constant != null) {
        var unused = Casts.toColumn(constant, column.type());
      }
    } catch (BadValueException e) {
      throw Errors.at(SqlParserPos.ZERO, column.name() + " " + e.getMessage() + ".");
    }
  }

  private StatementException wrongType(String but) {
    return new StatementException(
        "This has the type %s, but %s".formatted(Types.describe(node().getType()), but));
  }

  private static boolean fits(ColumnType from, ColumnType to) {
    return from.kind() == to.kind()
        || (NUMBERS.contains(from.kind()) && NUMBERS.contains(to.kind()))
        || (from.kind() == Kind.DATE && to.kind() == Kind.TIMESTAMP);
  }

  private static String shown(@Nullable Object value) {
    return value == null ? "null" : Names.quote(Values.text(value));
  }
}

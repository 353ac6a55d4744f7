package dev.loadline.sql.internal.scalar;

import dev.loadline.sql.internal.catalog.CatalogFunction;
import dev.loadline.sql.internal.plan.CatalogOperator;
import dev.loadline.sql.internal.plan.Errors;
import dev.loadline.sql.internal.plan.SqlState;
import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.sql.internal.plan.Types;
import dev.loadline.store.internal.type.BadValueException;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Compiles a plan's expressions. One that Loadline cannot run is a {@link StatementException}. */
public final class Scalars {

  private static final @Nullable Object[] NO_ROW = {};

  private final RexBuilder rex;

  public Scalars(RexBuilder rex) {
    this.rex = rex;
  }

  public List<Scalar> compile(List<? extends RexNode> nodes) {
    return nodes.stream().map(this::compile).toList();
  }

  public Scalar compile(RexNode node) {
    return switch (node) {
      case RexInputRef input -> {
        int index = input.getIndex();
        yield (row, evaluation) -> row[index];
      }
      case RexLiteral literal -> constant(Literals.value(literal));
      case RexFieldAccess field when field.getReferenceExpr() instanceof RexCorrelVariable outer ->
          (row, evaluation) -> evaluation.outerValue(outer.id, field.getField().getIndex());
      case RexDynamicParam parameter -> parameter(parameter);
      case RexSubQuery ignored ->
          throw new StatementException("A subquery cannot stand at this place.");
      case RexOver ignored -> throw new StatementException("OVER cannot stand at this place.");
      case RexCall call -> call(call);
      default -> throw Errors.unsupported(SqlParserPos.ZERO, "A field of a row value");
    };
  }

  private Scalar call(RexCall call) {
    if (call.getKind() == SqlKind.SEARCH) {
      return compile(RexUtil.expandSearch(rex, null, call));
    }
    List<Scalar> operands = compile(call.getOperands());
    Optional<Scalar> logic = Logic.of(call, operands);
    if (logic.isPresent()) {
      return logic.get();
    }
    if (call.getOperator() instanceof CatalogOperator function) {
      CatalogFunction.Body body = function.bodyFor(call, rex.getTypeFactory());
      return strict(
          call, withNullsMarked(operands, Math.min(1, operands.size())), x -> lookUp(body, x));
    }
    if (call.getKind() == SqlKind.CAST && call.getOperands().getFirst() instanceof RexLiteral) {
      // Text that is no date or number is then found with the statement, not on its first row.
      Scalar cast = strict(call, operands, Casts::added);
      return constant(cast.evaluate(NO_ROW, new Evaluation(Instant.EPOCH, () -> {})));
    }
    return switch (Types.isList(call.getType()) && call.getOperator().getName().equals("ARRAY")
        ? "$LIST"
        : call.getOperator().getName()) {
      case "CAST" -> strict(call, operands, Casts::added);
      case "$CAST" -> strict(call, operands.subList(0, 1), Casts::written);
      case "$TRY_CAST" -> strict(call, operands.subList(0, 1), Casts::writtenOrNull);
      case "CONCAT" -> strict(call, withNullsMarked(operands, 0), Texts::concat);
      case "CONCAT_WS" -> strict(call, withNullsMarked(operands, 1), Texts::concatWith);
      case "$LIST" ->
          strict(
              call, withNullsMarked(operands, 0), x -> SqlArrays.of(x.withNulls(), call.getType()));
      case "$OR_EMPTY" ->
          strict(
              call,
              withNullsMarked(operands, 0),
              x -> Objects.requireNonNullElse(x.withNulls().getFirst(), "{}"));
      case "$ANY" ->
          new AnyElement(
              operands.get(0),
              operands.get(1),
              call.getOperands().get(1).getType(),
              SqlKind.valueOf(RexLiteral.stringValue(call.getOperands().get(2))));
      default -> strict(call, operands, builtin(call));
    };
  }

  private static @Nullable Object lookUp(CatalogFunction.Body function, Arguments arguments) {
    try {
      return function.apply(arguments.withNulls());
    } catch (NoSuchElementException e) {
      throw new StatementException(String.valueOf(e.getMessage())).as(SqlState.UNDEFINED_OBJECT);
    }
  }

  private static Builtin builtin(RexCall call) {
    return Vectors.of(call)
        .or(() -> Dates.of(call))
        .or(() -> Times.of(call))
        .or(() -> Numbers.of(call))
        .or(() -> Patterns.of(call))
        .or(() -> Texts.of(call))
        .orElseThrow(
            () -> Errors.unsupported(call.getParserPosition(), call.getOperator().getName()));
  }

  private static Scalar strict(RexCall call, List<Scalar> operands, Builtin function) {
    RelDataType type = call.getType();
    UnaryOperator<Object> toType = Casts.losslessTo(type);
    SqlParserPos place = call.getParserPosition();
    return (row, evaluation) -> {
      Object[] values = new Object[operands.size()];
      for (int i = 0; i < values.length; i++) {
        Object value = operands.get(i).evaluate(row, evaluation);
        if (value == null) {
          return null;
        }
        values[i] = value;
      }
      try {
        Object result = function.apply(new Arguments(values, type, evaluation));
        return result == null ? null : toType.apply(result);
      } catch (StatementException e) {
        throw Errors.at(place, e.reason()).as(e.state().orElse(SqlState.DATA_EXCEPTION));
      } catch (BadValueException e) {
        throw Errors.at(place, e.getMessage() + ".").as(SqlState.INVALID_TEXT_REPRESENTATION);
      } catch (ArithmeticException | DateTimeException e) {
        throw Errors.at(place, "The result is out of the range of " + Types.describe(type) + ".")
            .as(SqlState.NUMERIC_VALUE_OUT_OF_RANGE);
      }
    };
  }

  /** Its value has one type, and this place may ask for another. */
  private static Scalar parameter(RexDynamicParam parameter) {
    UnaryOperator<Object> toType = Casts.losslessTo(parameter.getType());
    return (row, evaluation) -> {
      Object value = evaluation.parameter(parameter.getIndex());
      try {
        return value == null ? null : toType.apply(value);
      } catch (BadValueException e) {
        throw new StatementException(
            "Parameter $%s: %s.".formatted(parameter.getIndex() + 1, e.getMessage()));
      }
    };
  }

  private static Scalar constant(@Nullable Object value) {
    return (row, evaluation) -> value;
  }

  /** For a function that takes nulls from this operand on. */
  private static List<Scalar> withNullsMarked(List<Scalar> operands, int first) {
    List<Scalar> marked = new ArrayList<>(operands);
    marked
        .subList(first, marked.size())
        .replaceAll(
            each ->
                (row, evaluation) ->
                    Objects.requireNonNullElse(each.evaluate(row, evaluation), Arguments.NULL));
    return marked;
  }
}

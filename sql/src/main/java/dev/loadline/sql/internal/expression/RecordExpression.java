package dev.loadline.sql.internal.expression;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.dataset.ChannelContext;
import dev.loadline.processor.internal.expression.BadRow;
import dev.loadline.processor.internal.expression.BatchExpression;
import dev.loadline.processor.internal.expression.ParsedColumn;
import dev.loadline.processor.internal.expression.RecordColumns;
import dev.loadline.processor.internal.expression.RowErrors;
import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.sql.internal.scalar.BatchScalar;
import dev.loadline.sql.internal.scalar.Evaluation;
import dev.loadline.sql.internal.scalar.RowSelection;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.type.BadValueException;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.value.Values;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One of a channel's expressions. A record on which it fails is a bad row. */
abstract class RecordExpression implements BatchExpression {

  private final Table table;
  private final Expression expression;
  private final ColumnType type;
  private final String blamed;
  private final BatchScalar batches;

  /** An error names the blamed column, or columns. */
  RecordExpression(Table table, Expression expression, ColumnType type, String blamed) {
    this.table = table;
    this.expression = expression;
    this.type = type;
    this.blamed = blamed;
    batches = expression.forBatches(type);
  }

  @Override
  public List<String> reads() {
    return expression.reads();
  }

  @Override
  public boolean takes(Table other, ColumnType result) {
    return table.columns().equals(other.columns()) && type.equals(result);
  }

  @Override
  public boolean readsTheTime() {
    return expression.readsTheTime();
  }

  @Override
  public Vector evaluate(
      RecordColumns records, ChannelContext context, int[] rows, int count, RowErrors errors) {
    RowSelection readable = new RowSelection(rows, count);
    Vector[] inputs = new Vector[expression.inputs().size()];
    for (int i = 0; i < inputs.length; i++) {
      ParsedColumn input = read(expression.inputs().get(i), records, context);
      inputs[i] = input.values();
      readable = withoutBad(readable, input.errors(), errors);
    }
    Batch batch = new Batch(records.size(), inputs.length, i -> inputs[i], null);
    BatchScalar.Results results;
    try {
      results =
          batches.evaluate(batch, readable, new Evaluation(context.operation().time(), () -> {}));
    } catch (StatementException e) {
      throw new LoadException(ErrorCode.CHANNEL_FAILED, expression.explain(e));
    }
    results
        .failures()
        .forEach(
            (row, failure) ->
                errors.add(
                    row,
                    failure instanceof StatementException wrong
                        ? badRow(wrong, input -> valueOf(input, inputs, row))
                        : BadRow.inCell(blamed, (BadValueException) failure)));
    return results.values();
  }

  /** For users' code that has a record of its own. */
  @Nullable Object evaluate(Row record, ChannelContext context) {
    EvaluationContext situation = EvaluationContext.of(record, context);
    try {
      return expression.evaluateAs(type, situation);
    } catch (StatementException e) {
      throw badRow(e, input -> input.read(situation));
    }
  }

  private static ParsedColumn read(Input input, RecordColumns records, ChannelContext context) {
    if (input.isInRow()) {
      return records.column(input.name());
    }
    Object value = null;
    RowErrors errors = new RowErrors();
    try {
      value = input.read(EvaluationContext.of(Row.of(), context));
    } catch (LoadException e) {
      for (int row = 0; row < records.size(); row++) {
        errors.add(row, e);
      }
    }
    return new ParsedColumn(Vector.constant(input.type(), value, records.size()), errors);
  }

  private static RowSelection withoutBad(RowSelection selection, RowErrors bad, RowErrors errors) {
    if (bad.isEmpty()) {
      return selection;
    }
    return selection.where(
        row -> {
          RuntimeException error = bad.at(row);
          if (error != null) {
            errors.add(row, error);
          }
          return error == null;
        });
  }

  private @Nullable Object valueOf(Input input, Vector[] inputs, int row) {
    return inputs[expression.inputs().indexOf(input)].get(row);
  }

  /** The error's value is that of each input, with commas between them. */
  private BadRow badRow(StatementException failure, Function<Input, @Nullable Object> values) {
    String all =
        expression.inputs().stream()
            .map(input -> Values.text(values.apply(input)))
            .collect(Collectors.joining(", "));
    return new BadRow(
        LoadError.of(ErrorCode.BAD_VALUE, expression.explain(failure, values))
            .inCell(blamed, Names.shortened(all)));
  }
}

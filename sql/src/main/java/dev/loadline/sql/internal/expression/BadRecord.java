package dev.loadline.sql.internal.expression;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.internal.fetch.BadRow;
import dev.loadline.sql.SqlException;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.value.Values;
import java.util.stream.Collectors;

/** Turns an expression's failure on a record into a bad row. */
final class BadRecord {

  private BadRecord() {}

  /** The error's value is that of each input, with commas between them. */
  static BadRow of(
      String column, Expression expression, SqlException failure, Situation situation) {
    String values =
        expression.inputs().stream()
            .map(input -> Values.text(input.read(situation)))
            .collect(Collectors.joining(", "));
    return new BadRow(
        LoadError.of(ErrorCode.BAD_VALUE, expression.explain(failure, situation))
            .inCell(column, Names.shortened(values)));
  }
}

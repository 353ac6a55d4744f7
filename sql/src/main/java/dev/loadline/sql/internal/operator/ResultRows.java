package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.plan.Errors;
import dev.loadline.sql.internal.plan.Statement;
import dev.loadline.sql.internal.plan.Types;
import dev.loadline.sql.internal.scalar.Casts;
import dev.loadline.sql.internal.scalar.Encoding;
import dev.loadline.sql.internal.scalar.Times;
import dev.loadline.store.Column;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.type.BadValueException;
import dev.loadline.store.internal.type.MapRow;
import java.time.temporal.TemporalAmount;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/** A statement's rows as users get them: with unique names, and in the types of columns. */
public final class ResultRows {

  private final List<Statement.Output> outputs;
  private final List<Column> columns = new ArrayList<>();

  /** Throws a {@link StatementException} if no column type fits one of the results. */
  public ResultRows(Statement statement) {
    outputs = statement.outputs();
    List<String> names =
        SqlValidatorUtil.uniquify(
            outputs.stream().map(Statement.Output::name).toList(),
            (name, attempt, size) -> name + "_" + (attempt + 2),
            false);
    for (Statement.Output output : outputs) {
      columns.add(
          new Column(names.get(columns.size()), typeOf(output), output.type().isNullable()));
    }
  }

  private static ColumnType typeOf(Statement.Output output) {
    if (SqlTypeUtil.isNull(output.type()) || SqlTypeUtil.isInterval(output.type())) {
      return ColumnType.STRING;
    }
    return Types.columnType(output.type())
        // Rounding up can take a digit more than Calcite allows for.
        .map(
            type ->
                type.kind() == ColumnType.Kind.DECIMAL
                    ? ColumnType.decimal(Types.MOST_DIGITS, type.scale())
                    : type)
        .orElseThrow(
            () ->
                Errors.at(
                    output.place(),
                    "A result cannot have the type %s.".formatted(Types.describe(output.type()))));
  }

  public List<Column> columns() {
    return List.copyOf(columns);
  }

  public Row row(@Nullable Object[] values) {
    Map<String, @Nullable Object> row = new LinkedHashMap<>();
    for (int i = 0; i < values.length; i++) {
      row.put(columns.get(i).name(), cell(values[i], i));
    }
    return new MapRow(row);
  }

  /** The plan's batch, with all of its columns made. */
  public Batch batch(Batch rows) {
    Batch result = new Batch(rows.size(), columns.size(), place -> cells(rows, place), null);
    return result.materialized();
  }

  private Vector cells(Batch rows, int place) {
    Encoding encoding = Encoding.of(outputs.get(place).type());
    if (encoding.family() == Encoding.Family.COLUMN) {
      return rows.column(place);
    }
    Vector cells = new Vector(columns.get(place).type(), rows.size());
    for (int row = 0; row < rows.size(); row++) {
      cells.value(cell(encoding.get(rows.column(place), row), place));
    }
    return cells;
  }

  private @Nullable Object cell(@Nullable Object value, int place) {
    try {
      if (value == null) {
        return null;
      }
      return value instanceof TemporalAmount
          ? Times.text(value)
          : Casts.toColumn(value, columns.get(place).type());
    } catch (BadValueException e) {
      throw Errors.at(
          outputs.get(place).place(), e.getMessage() + ". CAST it to a type that it fits.");
    }
  }
}

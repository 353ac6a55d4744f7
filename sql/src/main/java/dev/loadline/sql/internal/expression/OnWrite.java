package dev.loadline.sql.internal.expression;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.trigger.RowTrigger;
import dev.loadline.sql.SqlException;
import dev.loadline.store.Column;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.internal.value.BadValueException;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.value.Values;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A table's {@code onWrite}. Each expression sees the incoming row, and not the others' results.
 */
public final class OnWrite implements RowTrigger {

  private final Table table;
  private final Map<Column, Expression> expressions = new LinkedHashMap<>();

  public OnWrite(Table table, Map<String, String> texts) {
    this.table = table;
    texts.forEach(
        (name, text) -> {
          Column column = table.column(name);
          expressions.put(column, Expression.valueOf(column, text, Vocabulary.ofOnWrite(table)));
        });
  }

  @Override
  public Set<String> columns() {
    return expressions.keySet().stream().map(Column::name).collect(Collectors.toSet());
  }

  @Override
  public Row onWrite(Optional<Row> before, Row incoming, OperationContext context) {
    Situation situation = new Situation(incoming, before, Optional.empty(), context);
    Map<String, @Nullable Object> values = incoming.toMap();
    expressions.forEach(
        (column, expression) -> {
          try {
            values.put(column.name(), expression.evaluateAs(column.type(), situation));
          } catch (SqlException e) {
            throw failure(column, incoming, expression.explain(e, situation));
          } catch (BadValueException e) {
            throw failure(column, incoming, e.getMessage() + ".");
          }
        });
    return Row.from(values);
  }

  private LoadException failure(Column column, Row row, String reason) {
    String key =
        Names.list(table.key().stream().map(k -> k + "=" + Values.text(row.get(k))).toList());
    String message =
        "onWrite cannot set %s in the row %s of %s. %s Nothing was changed."
            .formatted(column.name(), key, table, reason);
    return new LoadException(
        LoadError.of(ErrorCode.TRIGGER_FAILED, message).inCell(column.name(), null));
  }
}

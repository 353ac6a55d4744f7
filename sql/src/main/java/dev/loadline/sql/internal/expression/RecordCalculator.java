package dev.loadline.sql.internal.expression;

import dev.loadline.processor.dataset.Calculator;
import dev.loadline.processor.dataset.ChannelContext;
import dev.loadline.processor.internal.definition.ReadsColumns;
import dev.loadline.sql.SqlException;
import dev.loadline.store.Column;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One entry of a channel's {@code calculate}. */
public final class RecordCalculator implements Calculator, ReadsColumns {

  private final Column target;
  private final Expression expression;

  public RecordCalculator(
      Table table, Map<String, ColumnType> scopeKeys, String column, String text) {
    target = table.column(column);
    expression = Expression.valueOf(target, text, Vocabulary.ofRecords(table, scopeKeys));
  }

  @Override
  public List<String> reads() {
    return expression.reads();
  }

  @Override
  public @Nullable Object calculate(Row record, ChannelContext context) {
    Situation situation = Situation.of(record, context);
    try {
      return expression.evaluateAs(target.type(), situation);
    } catch (SqlException e) {
      throw BadRecord.of(target.name(), expression, e, situation);
    }
  }
}

package dev.loadline.sql.internal.expression;

import dev.loadline.processor.dataset.ChannelContext;
import dev.loadline.processor.dataset.RowFilter;
import dev.loadline.processor.internal.definition.ReadsColumns;
import dev.loadline.sql.SqlException;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.internal.value.Names;
import java.util.List;
import java.util.Map;

/** A channel's {@code where} or {@code deleteWhere}. */
public final class RecordFilter implements RowFilter, ReadsColumns {

  private final Expression condition;

  public RecordFilter(Table table, Map<String, ColumnType> scopeKeys, String text) {
    condition = Expression.condition(text, Vocabulary.ofRecords(table, scopeKeys));
  }

  @Override
  public List<String> reads() {
    return condition.reads();
  }

  @Override
  public boolean test(Row record, ChannelContext context) {
    Situation situation = Situation.of(record, context);
    try {
      return condition.holds(situation);
    } catch (SqlException e) {
      String inputs = Names.list(condition.inputs().stream().map(Input::toString).toList());
      throw BadRecord.of(inputs, condition, e, situation);
    }
  }
}

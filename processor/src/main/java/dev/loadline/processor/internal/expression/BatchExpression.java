package dev.loadline.processor.internal.expression;

import dev.loadline.processor.dataset.ChannelContext;
import dev.loadline.processor.internal.dataset.builtin.ReadsColumns;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Table;
import dev.loadline.store.internal.batch.Vector;

/** A built-in filter or calculator that runs a batch at a time, on several threads at once. */
public interface BatchExpression extends ReadsColumns {

  /** False if it was made for other columns, or another result. It then counts as Java code. */
  boolean takes(Table table, ColumnType result);

  boolean readsTheTime();

  /**
   * Gives a value for each record, by position. A filter's are booleans, of which null is false,
   * and a calculator's have its column's type. What it throws is an error of every selected record.
   *
   * @param rows the first {@code count} are the selected positions, which rise. No other's value
   *     need mean anything
   * @param errors takes those of the selected records
   */
  Vector evaluate(
      RecordColumns records, ChannelContext context, int[] rows, int count, RowErrors errors);
}

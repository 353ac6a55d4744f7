package dev.loadline.processor.trigger;

import dev.loadline.store.Condition;
import dev.loadline.store.Query;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.Tables;
import java.util.List;

/**
 * The open operation, as one trigger sees it: its declared tables, with what earlier steps and the
 * trigger itself have changed. It, its queries and their cursors work until the trigger returns.
 * Write from one thread at a time.
 */
public interface Transaction extends Tables {

  Table table(String table);

  /** Rows that earlier steps inserted, and the new form of those that they changed. */
  Query added(String table);

  /** Rows that earlier steps removed, and the old form of those that they changed. */
  Query removed(String table);

  /**
   * The values of the table's partition column under which earlier steps wrote or removed rows.
   * Costs nothing to ask, whatever the size of the load.
   */
  List<Object> changedPartitions(String table);

  /** Inserts the row, or replaces the one with its key. Columns that it lacks are null. */
  void upsert(String table, Row row);

  /** Removes the row with these key values, if there is one. */
  void delete(String table, Object... key);

  void deleteWhere(String table, Condition condition);

  /** Removes the selected rows and upserts these. Only the difference is stored. */
  void replace(String table, Condition condition, Iterable<Row> rows);
}

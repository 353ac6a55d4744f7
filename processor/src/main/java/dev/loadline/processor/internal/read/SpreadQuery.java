package dev.loadline.processor.internal.read;

import dev.loadline.store.Aggregate;
import dev.loadline.store.Condition;
import dev.loadline.store.Query;
import dev.loadline.store.Row;
import java.util.Iterator;
import java.util.List;

/**
 * A query whose condition the segments know too, so that distant ones filter and count their own
 * rows.
 *
 * @param rows the same query on the view
 */
record SpreadQuery(AllSegments view, String table, Query rows) implements Query {

  @Override
  public Query where(Condition condition) {
    return view.narrowedTo(condition).query(table);
  }

  @Override
  public Iterator<Row> iterator() {
    return rows.iterator();
  }

  @Override
  public long count() {
    return view.count(table);
  }

  @Override
  public List<Row> aggregate(List<String> groupBy, Aggregate... aggregates) {
    return rows.aggregate(groupBy, aggregates);
  }
}

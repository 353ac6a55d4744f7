package dev.loadline.app.internal.http;

import dev.loadline.store.Table;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.query.StoredRows;
import dev.loadline.store.internal.value.Values;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The first rows of a query in key order, with the columns in the table's order. */
final class RowPage implements Batches {

  private final Table table;
  private final FirstRows first;
  private final int[] ids;
  private @Nullable Batch last;

  RowPage(Table table, StoredRows rows, long limit) {
    this.table = table;
    first = new FirstRows(rows.batches(), limit);
    ids = table.columnNames().stream().mapToInt(rows.layout()::idOf).toArray();
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = first.next();
    if (batch == null) {
      return null;
    }
    last = batch.pick(ids);
    return last;
  }

  /** Once all have been read: the last row's key, if more rows follow it. */
  Optional<List<String>> keyBeforeMore() {
    Batch rows = last;
    if (rows == null || !first.hasMore()) {
      return Optional.empty();
    }
    return Optional.of(
        table.key().stream()
            .map(name -> rows.column(table.columnNames().indexOf(name)))
            .map(column -> Values.text(column.get(rows.size() - 1)))
            .toList());
  }
}

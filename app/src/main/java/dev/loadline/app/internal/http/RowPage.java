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
  private final Batches all;
  private final int[] ids;
  private long room;
  private @Nullable Batch last;
  private boolean isCut;

  RowPage(Table table, StoredRows rows, long limit) {
    this.table = table;
    all = rows.batches();
    ids = table.columnNames().stream().mapToInt(rows.layout()::idOf).toArray();
    room = limit;
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = room == 0 ? null : all.next();
    if (batch == null) {
      return null;
    }
    isCut = batch.size() > room;
    last = batch.slice(0, (int) Math.min(room, batch.size())).pick(ids);
    room -= last.size();
    return last;
  }

  /** Once all have been read: the last row's key, if more rows follow it. */
  Optional<List<String>> keyBeforeMore() {
    Batch rows = last;
    if (rows == null || !(isCut || all.next() != null)) {
      return Optional.empty();
    }
    return Optional.of(
        table.key().stream()
            .map(name -> rows.column(table.columnNames().indexOf(name)))
            .map(column -> Values.text(column.get(rows.size() - 1)))
            .toList());
  }
}

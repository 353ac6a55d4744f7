package dev.loadline.store.internal.batch;

import dev.loadline.store.Row;
import dev.loadline.store.internal.codec.TableLayout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row of a table's batch. Users' code may keep it, so it gets those of materialized batches. */
public final class BatchRow extends Row {

  private final TableLayout table;
  private final Batch batch;
  private final int row;

  public BatchRow(TableLayout table, Batch batch, int row) {
    this.table = table;
    this.batch = batch;
    this.row = row;
  }

  @Override
  public List<String> columns() {
    return table.table().columnNames();
  }

  @Override
  public @Nullable Object get(String column) {
    return column(column).get(row);
  }

  public TableLayout table() {
    return table;
  }

  public Batch batch() {
    return batch;
  }

  public int place() {
    return row;
  }

  Vector column(String name) {
    return batch.column(table.idOf(name));
  }
}

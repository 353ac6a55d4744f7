package dev.loadline.store.internal.codec;

import dev.loadline.store.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Moves rows between two layouts of one table, with the cells that both have. For one thread. */
public final class RowRecoder {

  private final TableLayout from;
  private final RowBuilder builder;
  private final List<String> shared;

  public RowRecoder(TableLayout from, TableLayout to) {
    this.from = from;
    builder = new RowBuilder(to);
    shared =
        from.table().columnNames().stream().filter(to.table().columnNames()::contains).toList();
  }

  public Entry recode(Entry entry) {
    if (entry.deleted()) {
      return entry;
    }
    Row row = from.row(entry);
    return builder.encode(
        new Row() {
          @Override
          public List<String> columns() {
            return shared;
          }

          @Override
          public @Nullable Object get(String column) {
            return row.get(column);
          }
        });
  }
}

package dev.loadline.store.internal.query;

import dev.loadline.store.Condition;
import dev.loadline.store.Query;
import dev.loadline.store.Row;
import dev.loadline.store.Tables;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.view.View;
import java.util.Optional;

/**
 * A view, read as typed tables.
 *
 * @param guard runs before each use, and before each batch or single row that a query looks at; it
 *     throws to stop, and may be run by any thread
 */
public record ViewTables(Catalog catalog, View view, Runnable guard) implements Tables {

  public ViewTables(Catalog catalog, View view) {
    this(catalog, view, () -> {});
  }

  @Override
  public Query query(String table) {
    guard.run();
    return new TableQuery(this, catalog.layout(table), Condition.all());
  }

  @Override
  public Optional<Row> find(String table, Object... key) {
    guard.run();
    TableLayout layout = catalog.layout(table);
    byte[] bytes = layout.key(key);
    return Optional.ofNullable(view.findRow(layout.partitionOf(Entry.deletionOf(bytes)), bytes))
        .map(entry -> layout.row(entry.detached()));
  }
}

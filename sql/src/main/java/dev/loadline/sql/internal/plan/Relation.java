package dev.loadline.sql.internal.plan;

import dev.loadline.store.Column;
import dev.loadline.store.Table;
import java.util.List;

/** Named columns that a statement may select from. */
public record Relation(String name, List<Column> columns, List<String> key) {

  public static Relation of(Table table) {
    return new Relation(table.name(), table.columns(), table.key());
  }
}

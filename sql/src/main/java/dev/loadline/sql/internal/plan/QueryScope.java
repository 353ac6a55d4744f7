package dev.loadline.sql.internal.plan;

import dev.loadline.sql.internal.catalog.CatalogTable;
import dev.loadline.sql.internal.catalog.SystemCatalog;
import dev.loadline.sql.internal.plan.FromColumns.Entry;
import dev.loadline.sql.internal.plan.FromColumns.Item;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.sql.SqlIdentifier;
import org.jspecify.annotations.Nullable;

/**
 * What names mean at one place in a statement.
 *
 * @param tables the columns of the dataset's tables and of WITH's, by their names in lower case
 * @param depth how many queries lie around the place
 */
record QueryScope(
    @Nullable QueryScope outer,
    FromColumns from,
    Map<String, Optional<List<Entry>>> tables,
    int depth) {

  static QueryScope of(List<Relation> relations, List<CatalogTable> catalog) {
    Map<String, Optional<List<Entry>>> tables = new HashMap<>();
    for (CatalogTable table : catalog) {
      Optional<List<Entry>> columns =
          Optional.of(
              table.attributes().stream()
                  .map(each -> new Entry(each.name(), null, List.of()))
                  .toList());
      tables.put(table.schema() + "." + table.name(), columns);
      if (table.schema().equals(SystemCatalog.PG_CATALOG)) {
        tables.put(table.name(), columns);
      }
    }
    for (Relation relation : relations) {
      String name = relation.name().toLowerCase(Locale.ROOT);
      Optional<List<Entry>> columns =
          Optional.of(
              relation.columns().stream()
                  .map(column -> new Entry(column.name(), column.type(), List.of()))
                  .toList());
      tables.put(name, columns);
      tables.put(SystemCatalog.PUBLIC + "." + name, columns);
    }
    return new QueryScope(null, FromColumns.NONE, tables, 0);
  }

  QueryScope withTable(String name, @Nullable List<Entry> columns) {
    Map<String, Optional<List<Entry>>> more = new HashMap<>(tables);
    more.put(name.toLowerCase(Locale.ROOT), Optional.ofNullable(columns));
    return new QueryScope(outer, from, more, depth);
  }

  /** The scope within a SELECT that stands here. */
  QueryScope deeper() {
    return new QueryScope(outer, from, tables, depth + 1);
  }

  /** With these names in view, hiding others. */
  QueryScope seeing(FromColumns inner) {
    return new QueryScope(this, inner, tables, depth);
  }

  @Nullable List<Entry> table(SqlIdentifier name) {
    return tables
        .getOrDefault(name.toString().toLowerCase(Locale.ROOT), Optional.empty())
        .orElse(null);
  }

  /** Null unless the name surely means one column. The validator explains any other. */
  @Nullable Entry column(SqlIdentifier name) {
    List<Entry> found = List.of();
    boolean goesOn = false;
    if (name.names.size() == 1) {
      found = FromColumns.named(from.columns(), name.names.getFirst());
      goesOn = found.isEmpty() && from.isKnown();
    } else if (name.names.size() == 2) {
      List<Item> named =
          from.tables().stream()
              .filter(table -> table.alias().equalsIgnoreCase(name.names.getFirst()))
              .toList();
      goesOn = named.isEmpty();
      if (named.size() == 1) {
        found = FromColumns.named(FromColumns.columnsOf(named.getFirst()), name.names.getLast());
      }
    }
    if (goesOn && outer != null) {
      return outer.column(name);
    }
    return found.size() == 1 ? found.getFirst() : null;
  }
}

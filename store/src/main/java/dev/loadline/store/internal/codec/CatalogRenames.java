package dev.loadline.store.internal.codec;

import dev.loadline.store.Table;
import dev.loadline.store.internal.type.SchemaEdits;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Gives a catalog's tables and columns their new names. No id changes, and so no stored row. */
final class CatalogRenames {

  /** Stands before a retired name that a rename has taken, so that the two are not confused. */
  private static final String TAKEN = "#";

  private final List<TableLayout> layouts;
  private final Map<String, String> formerNames;

  CatalogRenames(List<TableLayout> layouts, Map<String, String> formerNames) {
    this.layouts = new ArrayList<>(layouts);
    this.formerNames = new TreeMap<>(formerNames);
  }

  /** A rename applies while its old name is stored, and its new one is declared and is not. */
  Catalog apply(SchemaEdits edits, Collection<Table> declared) {
    Map<String, Table> wanted =
        declared.stream().collect(Collectors.toMap(Table::name, table -> table));
    Set<String> stored =
        layouts.stream().map(layout -> layout.table().name()).collect(Collectors.toSet());
    for (TableLayout layout : List.copyOf(layouts)) {
      String old = layout.table().name();
      String name = newName(edits.namesOf(old), wanted.keySet(), stored);
      Table next = wanted.get(name);
      if (next == null) {
        continue;
      }
      Map<String, String> columns = new HashMap<>();
      Set<String> storedColumns = new HashSet<>(layout.table().columnNames());
      for (String column : layout.table().columnNames()) {
        String now = newName(edits.namesOf(old, column), next.columnNames(), storedColumns);
        if (!now.equals(column)) {
          columns.put(column, now);
          formerNames.put(name + "." + column, now);
        }
      }
      if (!name.equals(old)) {
        formerNames.put(old, name);
      }
      if (!name.equals(old) || !columns.isEmpty()) {
        layouts.replaceAll(each -> renamed(each, old, name, columns));
      }
    }
    return new Catalog(layouts, formerNames);
  }

  /** Adds the name that it gives to those that are taken. */
  private static String newName(
      List<String> chain, Collection<String> declared, Set<String> taken) {
    return chain.stream()
        .skip(1)
        .filter(declared::contains)
        .findFirst()
        .filter(taken::add)
        .orElse(chain.getFirst());
  }

  /** The table's retired layouts follow it, since its rows' past is found by name. */
  private static TableLayout renamed(
      TableLayout layout, String old, String name, Map<String, String> columns) {
    Optional<String> label = Catalog.labelOf(layout);
    if (label.orElse(layout.table().name()).equals(old)) {
      return layout.renamed(
          label.isPresent() ? Catalog.retiredName(layout.id(), name) : name,
          column ->
              columns.getOrDefault(
                  column, columns.containsValue(column) ? TAKEN + layout.idOf(column) : column));
    }
    return label.equals(Optional.of(name))
        ? layout.renamed(Catalog.retiredName(layout.id(), TAKEN + name), column -> column)
        : layout;
  }
}

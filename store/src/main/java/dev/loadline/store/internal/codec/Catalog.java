package dev.loadline.store.internal.codec;

import dev.loadline.store.Column;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Table;
import dev.loadline.store.internal.type.SchemaEdits;
import dev.loadline.store.internal.type.Widening;
import dev.loadline.store.internal.value.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * The layouts of a dataset's tables under one schema version. A table's id is its place here, and
 * is never used again. A table that is dropped, or whose rows need other bytes, leaves its layout
 * behind as a retired one. That has the table's present names, so any newer catalog can read older
 * rows.
 */
public final class Catalog {

  public static final Catalog EMPTY = new Catalog(List.of(), Map.of());

  /** Starts the name of a table that users do not see, and that may go without a conflict. */
  public static final String HIDDEN_PREFIX = "#hidden ";

  private static final String RETIRED_PREFIX = HIDDEN_PREFIX + "retired ";

  private final List<TableLayout> byId;
  private final Map<String, String> formerNames;
  private final Map<String, TableLayout> byName = new LinkedHashMap<>();

  public Catalog(List<TableLayout> byId, Map<String, String> formerNames) {
    this.formerNames = Collections.unmodifiableMap(new TreeMap<>(formerNames));
    this.byId = List.copyOf(byId);
    byId.forEach(layout -> byName.put(layout.table().name(), layout));
  }

  public static boolean isHidden(String table) {
    return table.startsWith(HIDDEN_PREFIX);
  }

  public List<TableLayout> layouts() {
    return byId;
  }

  /**
   * Each {@code Table} and {@code Table.Column} that has gone, with its new name, or "" if it was
   * dropped.
   */
  public Map<String, String> formerNames() {
    return formerNames;
  }

  /** What a column of any table has been renamed to, unless some table still has that name. */
  public String presentNameOf(String column) {
    Set<String> seen = new HashSet<>();
    String name = column;
    while (seen.add(name) && !formerNames.isEmpty() && !hasColumn(name)) {
      String ending = "." + name;
      name =
          formerNames.entrySet().stream()
              .filter(former -> former.getKey().endsWith(ending) && !former.getValue().isEmpty())
              .map(Map.Entry::getValue)
              .findFirst()
              .orElse(name);
    }
    return name;
  }

  /**
   * Whether this catalog's form of a table is more than additions away from a declared one, because
   * one of the two has had an edit that the other has not.
   */
  public boolean isAnEditAwayFrom(Table declared, SchemaEdits edits) {
    String name = declared.name();
    TableLayout own = byName.get(name);
    if (own == null) {
      return formerNames.containsKey(name)
          || edits.earlierNamesOf(name).stream().anyMatch(byName::containsKey);
    }
    return declared.columns().stream()
        .anyMatch(
            column ->
                own.table()
                    .findColumn(column.name())
                    .map(same -> !same.type().equals(column.type()))
                    .orElseGet(
                        () ->
                            formerNames.containsKey(name + "." + column.name())
                                || !Collections.disjoint(
                                    edits.earlierNamesOf(name, column.name()),
                                    own.table().columnNames())));
  }

  private boolean hasColumn(String column) {
    return byName.values().stream()
        .anyMatch(
            layout ->
                !isHidden(layout.table().name()) && layout.table().findColumn(column).isPresent());
  }

  /**
   * The name of the table that a retired layout was of. Empty for any other, and for a hidden
   * table's.
   */
  public static Optional<String> labelOf(TableLayout layout) {
    String name = layout.table().name();
    int label =
        name.startsWith(RETIRED_PREFIX) ? name.indexOf(' ', RETIRED_PREFIX.length()) + 1 : 0;
    return label > 0 ? Optional.of(name.substring(label)) : Optional.empty();
  }

  static String retiredName(int id, String table) {
    return RETIRED_PREFIX + id + " " + table;
  }

  /** The table that has taken a retired one's name, if that can hold its rows. */
  public Optional<TableLayout> successorOf(int id) {
    Table old = layout(id).table();
    return labelOf(layout(id))
        .map(byName::get)
        .filter(
            now ->
                now.table().key().equals(old.key())
                    && now.table().partitionBy().equals(old.partitionBy()))
        .filter(
            now ->
                old.key().stream()
                    .allMatch(
                        key ->
                            Widening.allows(
                                old.column(key).type(), now.table().column(key).type())));
  }

  /** With the renames that apply. */
  public Catalog renamedBy(SchemaEdits edits, Collection<Table> declared) {
    return edits.renamed().isEmpty()
        ? this
        : new CatalogRenames(byId, formerNames).apply(edits, declared);
  }

  /** The layouts that no table has any more, and under which no row is stored. */
  public List<TableLayout> retired() {
    return byId.stream().filter(layout -> isRetired(layout.id())).toList();
  }

  public boolean isRetired(int id) {
    return byId.get(id).table().name().startsWith(RETIRED_PREFIX);
  }

  /** Counts from 1; the empty catalog's is 0. */
  public int schemaVersion() {
    return byId.isEmpty() ? 0 : byId.getFirst().schemaVersion();
  }

  public TableLayout layout(int id) {
    return byId.get(id);
  }

  /** The table's layout, or an {@link IllegalArgumentException} that suggests the nearest name. */
  public TableLayout layout(String table) {
    TableLayout layout = byName.get(table);
    if (layout == null) {
      List<String> known = byName.keySet().stream().filter(name -> !isHidden(name)).toList();
      throw new IllegalArgumentException(
          "There is no table " + Names.quote(table) + "." + Names.hint(table, known));
    }
    return layout;
  }

  /** The ways in which these tables would lose or misread rows that were stored under this. */
  public List<String> conflictsWith(Collection<Table> declared, SchemaEdits edits) {
    List<String> conflicts = new ArrayList<>();
    for (TableLayout layout : byId) {
      Table stored = layout.table();
      if (isHidden(stored.name()) || edits.drops(stored.name())) {
        continue;
      }
      declared.stream()
          .filter(table -> table.name().equals(stored.name()))
          .findFirst()
          .ifPresentOrElse(
              table -> compare(stored, table, edits, conflicts),
              () -> conflicts.add("table " + stored + " is stored, but not declared"));
    }
    return conflicts;
  }

  /** The catalog for tables that have no {@link #conflictsWith} this one. */
  public Catalog evolve(Collection<Table> declared, int schemaVersion) {
    List<TableLayout> layouts = new ArrayList<>(byId);
    // Those that are still declared are put back below.
    layouts.replaceAll(layout -> retired(layout, schemaVersion));
    Map<String, String> former = new TreeMap<>(formerNames);
    byName.keySet().stream().filter(name -> !isHidden(name)).forEach(name -> former.put(name, ""));
    for (Table table : declared) {
      TableLayout stored = byName.get(table.name());
      Set<String> names = new LinkedHashSet<>(table.key());
      if (stored != null) {
        stored.columnsById().forEach(column -> names.add(column.name()));
      }
      names.forEach(column -> former.put(table.name() + "." + column, ""));
      names.retainAll(table.columnNames());
      names.addAll(table.columnNames());
      former.remove(table.name());
      names.forEach(column -> former.remove(table.name() + "." + column));
      if (stored != null && keepsItsBytes(stored.table(), table)) {
        layouts.set(
            stored.id(), new TableLayout(stored.id(), schemaVersion, table, List.copyOf(names)));
      } else {
        layouts.add(new TableLayout(layouts.size(), schemaVersion, table, List.copyOf(names)));
      }
    }
    return new Catalog(layouts, former);
  }

  private static boolean keepsItsBytes(Table stored, Table declared) {
    return stored.columns().stream()
        .allMatch(
            old ->
                declared.findColumn(old.name()).map(Column::type).equals(Optional.of(old.type())));
  }

  private static TableLayout retired(TableLayout layout, int schemaVersion) {
    String name = layout.table().name();
    if (labelOf(layout).isPresent()) {
      return layout.under(schemaVersion);
    }
    return isHidden(name)
        ? retire(layout.id(), schemaVersion)
        : layout.renamed(retiredName(layout.id(), name), column -> column).under(schemaVersion);
  }

  private static TableLayout retire(int id, int schemaVersion) {
    Table table =
        Table.named(RETIRED_PREFIX + id).column("None", ColumnType.INT).key("None").build();
    return new TableLayout(id, schemaVersion, table, table.columnNames());
  }

  private static void compare(
      Table stored, Table declared, SchemaEdits edits, List<String> conflicts) {
    if (!stored.key().equals(declared.key())) {
      conflicts.add(differs("the key of " + stored, stored.key(), declared.key()));
    }
    if (!stored.partitionBy().equals(declared.partitionBy())) {
      conflicts.add(
          differs(
              "the partition column of " + stored,
              stored.partitionBy().orElse("none"),
              declared.partitionBy().orElse("none")));
    }
    for (Column column : stored.columns()) {
      String name = stored + "." + column.name();
      Optional<Column> now = declared.findColumn(column.name());
      if (now.isEmpty() && !edits.drops(stored.name(), column.name())) {
        conflicts.add("column " + name + " is stored, but not declared");
      } else if (now.isPresent() && !Widening.allows(column.type(), now.get().type())) {
        conflicts.add(differs("the type of " + name, column.type(), now.get().type()));
      }
    }
  }

  private static String differs(String what, Object stored, Object declared) {
    return what + " is stored as " + stored + ", but declared as " + declared;
  }
}

package dev.loadline.processor.internal.journal;

import dev.loadline.processor.dataset.DatasetException;
import dev.loadline.store.Column;
import dev.loadline.store.Condition;
import dev.loadline.store.Query;
import dev.loadline.store.Tables;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.query.ViewTables;
import dev.loadline.store.internal.view.View;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the next schema does to the tables that a stored one has. */
public record SchemaDifference(Catalog stored, Catalog next) {

  /** A table as it is stored, or one of its columns if {@code column} is not null. */
  public record Place(String table, @Nullable String column) {}

  /**
   * One change, in words.
   *
   * @param lost what it deletes, if anything
   * @param required what must hold no null, if anything. For a column that is new, its whole table
   */
  public record Item(String description, @Nullable Place lost, @Nullable Place required) {}

  public List<Item> items() {
    List<Item> items = new ArrayList<>();
    Set<Integer> known = new HashSet<>();
    for (TableLayout old : stored.layouts()) {
      String name = old.table().name();
      if (!Catalog.isHidden(name)) {
        Optional<TableLayout> now = presentOf(old);
        now.ifPresent(layout -> known.add(layout.id()));
        now.ifPresentOrElse(
            layout -> compare(old, layout, items),
            () -> items.add(new Item("drops table " + name, new Place(name, null), null)));
      }
    }
    next.layouts().stream()
        .filter(layout -> !known.contains(layout.id()) && !Catalog.isHidden(layout.table().name()))
        .forEach(layout -> items.add(new Item("adds table " + layout.table(), null, null)));
    return items;
  }

  /** The next layout of a stored table; empty if that is dropped. */
  public Optional<TableLayout> presentOf(TableLayout old) {
    return next.isRetired(old.id())
        ? next.successorOf(old.id())
        : Optional.of(next.layout(old.id()));
  }

  /**
   * Whether it has another id or any other name, so that a reader of its changes needs it whole.
   */
  public boolean reshapes(TableLayout old) {
    TableLayout same = next.layout(old.id());
    return !same.table().name().equals(old.table().name())
        || IntStream.range(0, old.columnsById().size())
            .anyMatch(id -> !nameOf(old, id).equals(nameOf(same, id)));
  }

  /**
   * Throws a {@link DatasetException} if a segment's rows have a null where the next schema allows
   * none.
   */
  public void requireFits(View rows, int segment) {
    for (Item item : items()) {
      Place place = item.required;
      long nulls = place == null ? 0 : count(new ViewTables(stored, rows), place, true);
      if (nulls > 0) {
        throw new DatasetException(
            "The dataset %s, but %s of segment %s's rows have null there. Nothing was changed in that segment. Start without the notNull, and correct those rows first."
                .formatted(item.description, nulls, segment));
      }
    }
  }

  /** A table's rows, or those that have null, or have a value, in a column. */
  public static long count(Tables tables, Place place, boolean nulls) {
    Query rows = tables.query(place.table);
    String column = place.column;
    if (column == null) {
      return rows.count();
    }
    return rows.where(nulls ? Condition.isNull(column) : Condition.isNull(column).negate()).count();
  }

  private void compare(TableLayout old, TableLayout now, List<Item> items) {
    String table = old.table().name();
    if (!now.table().name().equals(table)) {
      items.add(new Item("renames table %s to %s".formatted(table, now.table()), null, null));
    }
    Set<String> added = new LinkedHashSet<>(now.table().columnNames());
    for (Column column : old.columnsById()) {
      Place place = new Place(table, column.name());
      String name = table + "." + column.name();
      Column after =
          now.table()
              .findColumn(nameOf(next.layout(old.id()), old.idOf(column.name())))
              .orElse(null);
      if (after == null) {
        items.add(new Item("drops column " + name, place, null));
        continue;
      }
      added.remove(after.name());
      if (!after.name().equals(column.name())) {
        items.add(new Item("renames column %s to %s".formatted(name, after.name()), null, null));
      }
      if (!after.type().equals(column.type())) {
        items.add(
            new Item(
                "widens %s from %s to %s".formatted(name, column.type(), after.type()),
                null,
                null));
      }
      if (column.nullable() && !after.nullable()) {
        items.add(new Item("makes " + name + " notNull", null, place));
      }
    }
    for (String column : added) {
      boolean required = !now.table().column(column).nullable();
      items.add(
          new Item(
              "adds column %s.%s%s".formatted(now.table(), column, required ? " as notNull" : ""),
              null,
              required ? new Place(table, null) : null));
    }
  }

  private static String nameOf(TableLayout layout, int column) {
    return layout.columnsById().get(column).name();
  }
}

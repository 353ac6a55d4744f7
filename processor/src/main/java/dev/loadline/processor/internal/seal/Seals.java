package dev.loadline.processor.internal.seal;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.dataset.NamedTrigger;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Condition;
import dev.loadline.store.Query;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.Tables;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.Entries;
import dev.loadline.store.internal.layer.KeyRange;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.layer.SortedRun;
import dev.loadline.store.internal.query.ViewTables;
import dev.loadline.store.internal.transaction.StoreTransaction;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.value.Values;
import dev.loadline.store.internal.view.Change;
import dev.loadline.store.internal.view.Difference;
import dev.loadline.store.internal.view.View;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What one segment's seals freeze: in each table that has a sealed column in its key, the rows with
 * a sealed value there. What triggers write to reference tables is not held back, since only one
 * segment has the seal, and the copies must stay alike. It looks up only the values that it meets,
 * and is for use while the seals do not change.
 */
public final class Seals {
  private record Value(String column, Object value) {}

  private final Definition dataset;
  private final Catalog catalog;
  private final View rows;
  private final Set<String> columns = new HashSet<>();
  private final Map<Value, Optional<Seal>> known = new ConcurrentHashMap<>();
  private final Set<String> spared = new HashSet<>();
  private final List<Seal> assumed = new ArrayList<>();
  private final Set<String> tablesHeld = new HashSet<>();
  private final Set<Seal> reached = new HashSet<>();

  public Seals(Definition dataset, Catalog catalog, View rows) {
    this.dataset = dataset;
    this.catalog = catalog;
    this.rows = rows;
    if (rows.layers(Partition.firstOf(catalog.layout(Seal.TABLE.name()).id())).hasRows()) {
      Query all = tables().query(Seal.TABLE.name());
      for (Iterator<Row> rest = all.iterator(); rest.hasNext(); ) {
        String column = rest.next().getString("Column");
        columns.add(column);
        rest = all.where(Condition.greaterThan("Column", column)).iterator();
      }
    }
  }

  public Seals(Definition dataset, StoreTransaction transaction) {
    this(dataset, transaction.catalog(), transaction.view());
  }

  /** The tables that a seal of this column freezes rows of. */
  public static List<Table> tablesKeyedBy(String column, Definition dataset) {
    return dataset.tables().values().stream()
        .filter(table -> table.key().contains(column))
        .toList();
  }

  /** Lets these triggers fill those of their tables that are empty: nobody has signed those off. */
  public Seals sparingFirstRunsOf(Collection<String> triggers) {
    for (NamedTrigger trigger : dataset.triggers().values()) {
      if (triggers.contains(trigger.name())) {
        trigger.outputs().stream()
            .filter(table -> tables().query(table).isEmpty())
            .forEach(spared::add);
      }
    }
    return this;
  }

  /** Takes the value as sealed, if it is not yet. */
  public void assume(String column, Object value, Seal.Origin origin) {
    if (find(column, value).isEmpty()) {
      Seal seal = new Seal(column, Values.text(value), origin);
      columns.add(column);
      known.put(new Value(column, value), Optional.of(seal));
      assumed.add(seal);
    }
  }

  /** The assumed seals that have kept a change back. */
  public List<Seal> needed() {
    return assumed.stream().filter(reached::contains).toList();
  }

  /** The tables in which changes have been kept back. */
  public Set<String> tablesHeld() {
    return tablesHeld;
  }

  /** Any thread may ask. */
  public boolean freezes(TableLayout table, Entry row) {
    return sealOf(table, heldColumns(table), row).isPresent();
  }

  /** Selects the table's frozen rows. It reads all seals. */
  public Condition frozenRows(TableLayout table) {
    Condition frozen = Condition.none();
    for (String column : heldColumns(table)) {
      ColumnType type = table.table().column(column).type();
      List<Object> values =
          Seal.allIn(tables()).stream()
              .filter(seal -> seal.column().equals(column))
              .flatMap(seal -> seal.valueAs(type).stream())
              .toList();
      frozen = values.isEmpty() ? frozen : frozen.or(Condition.in(column, values));
    }
    return frozen;
  }

  /** The changes, which are not applied yet, less what they would do to frozen rows. */
  public List<Change> hold(List<Change> changes, Scratch scratch) {
    if (columns.isEmpty()) {
      return changes;
    }
    List<Change> allowed = new ArrayList<>();
    for (Change change : changes) {
      TableLayout table = catalog.layout(change.partition().table());
      List<String> sealed = heldColumns(table);
      if (holds(table, sealOf(table, sealed, change.partition()))) {
        continue;
      }
      if (goesByPartition(table, sealed)) {
        allowed.add(change);
        continue;
      }
      Entries entries =
          change instanceof Change.Write write
              ? write.entries().all()
              : rows.layers(change.partition())
                  .entries(KeyRange.ALL)
                  .map(row -> row.deleted() ? null : row.asDeletion());
      SortedRun rest =
          SortedRun.of(
              entries.filter(row -> !holds(table, sealOf(table, sealed, row))), table, scratch);
      if (rest.entries() > 0) {
        allowed.add(new Change.Write(change.partition(), rest));
      }
    }
    return allowed;
  }

  /**
   * Throws a {@link LoadException} if the transaction leaves a frozen row other than it found it.
   */
  public void requireUnchangedBy(StoreTransaction transaction) {
    if (columns.isEmpty()) {
      return;
    }
    for (Partition partition : transaction.view().patches().keySet()) {
      TableLayout table = catalog.layout(partition.table());
      List<String> sealed = sealedColumns(table);
      if (goesByPartition(table, sealed) && sealOf(table, sealed, partition).isEmpty()) {
        continue;
      }
      Difference changed = transaction.difference(partition);
      for (Difference.Pair pair = changed.next(); pair != null; pair = changed.next()) {
        Optional<Seal> seal = sealOf(table, sealed, pair.either());
        if (seal.isPresent()) {
          throw refusal(seal.get(), table.table());
        }
      }
    }
  }

  private static LoadException refusal(Seal seal, Table table) {
    return new LoadException(
        LoadError.of(
                ErrorCode.SEALED,
                "%s, and this command would change its rows of %s. Nothing was changed. To allow that, first run: loadline unseal --scope %s"
                    .formatted(seal.description(), table, Names.printable(seal.name())))
            .inCell(seal.column(), seal.value()));
  }

  private boolean holds(TableLayout table, Optional<Seal> seal) {
    if (seal.isPresent()) {
      reached.add(seal.get());
      tablesHeld.add(table.table().name());
    }
    return seal.isPresent();
  }

  private List<String> sealedColumns(TableLayout layout) {
    return Catalog.isHidden(layout.table().name())
        ? List.of()
        : layout.table().key().stream().filter(columns::contains).toList();
  }

  private List<String> heldColumns(TableLayout layout) {
    String name = layout.table().name();
    return dataset.isReference(name) || spared.contains(name) ? List.of() : sealedColumns(layout);
  }

  private static boolean goesByPartition(TableLayout table, List<String> sealed) {
    return table.table().partitionBy().stream().toList().containsAll(sealed);
  }

  private Optional<Seal> sealOf(TableLayout table, List<String> sealed, Partition partition) {
    return table
        .table()
        .partitionBy()
        .filter(sealed::contains)
        .flatMap(column -> find(column, table.valueOf(partition)));
  }

  private Optional<Seal> sealOf(TableLayout table, List<String> sealed, Entry row) {
    for (String column : sealed) {
      Optional<Seal> seal =
          find(column, Objects.requireNonNull(table.read(row, table.idOf(column))));
      if (seal.isPresent()) {
        return seal;
      }
    }
    return Optional.empty();
  }

  private Optional<Seal> find(String column, Object value) {
    return known.computeIfAbsent(
        new Value(column, value), first -> Seal.find(tables(), column, value));
  }

  private Tables tables() {
    return new ViewTables(catalog, rows);
  }
}

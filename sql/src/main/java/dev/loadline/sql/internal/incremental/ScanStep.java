package dev.loadline.sql.internal.incremental;

import static java.util.Objects.requireNonNull;

import dev.loadline.processor.internal.dataset.builtin.TriggerTables;
import dev.loadline.processor.internal.dataset.builtin.TriggerTables.Version;
import dev.loadline.sql.internal.plan.Statement;
import dev.loadline.store.Condition;
import dev.loadline.store.Query;
import dev.loadline.store.Table;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.query.StoredRows;
import dev.loadline.store.internal.transaction.TableChange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.util.ImmutableBitSet;

/** A table's rows. */
final class ScanStep extends DeltaStep {
  private final Table table;
  private final List<String> columns;
  private final int partitionColumn;

  ScanStep(Statement statement, TableScan scan, ImmutableBitSet needed) {
    super(statement, scan, needed, List.of());
    table = requireNonNull(statement.tables().get(Statement.nameOf(scan.getTable())));
    columns = table.columnNames();
    partitionColumn = table.partitionBy().map(columns::indexOf).orElse(-1);
  }

  @Override
  Delta workOutChanges(TriggerFiring firing) {
    TriggerTables tables = firing.tables();
    if (tables.change(table.name()) instanceof TableChange.ByRows(var removed, var added)) {
      int[] ids = ids(tables.layout(table.name()));
      return Delta.of(picked(removed, ids), picked(added, ids));
    }
    return Delta.ofRegion(
        this,
        firing,
        partitionColumn < 0
            ? KeySet.ALL
            : KeySet.of(
                partitionColumn,
                table.columns().get(partitionColumn).type(),
                tables.changedPartitions(table.name())));
  }

  @Override
  boolean followsSeriesOn(String changed) {
    return true;
  }

  @Override
  TableChange.ByRows followSeries(TriggerFiring firing, SeriesDeltas series) {
    TableLayout layout = firing.tables().layout(table.name());
    int[] ids = Arrays.copyOf(ids(layout), columns.size() + 1);
    ids[columns.size()] = layout.types().size();
    TableChange.ByRows rows = series.rowsOfTable();
    return new TableChange.ByRows(picked(rows.removed(), ids), picked(rows.added(), ids));
  }

  private static List<Batch> picked(List<Batch> batches, int[] ids) {
    List<Batch> picked = new ArrayList<>(batches.size());
    batches.forEach(batch -> picked.add(batch.pick(ids).materialized()));
    return picked;
  }

  @Override
  List<Batches> read(TriggerFiring firing, Version version, KeySet wanted) {
    TableLayout layout = firing.tables().layout(table.name());
    int[] ids = ids(layout);
    Optional<Batches> found =
        wanted.isAll()
            ? Optional.empty()
            : firing
                .tables()
                .lookUp(table.name(), version)
                .rows(
                    id -> wanted.cells(columns.indexOf(layout.columnsById().get(id).name())),
                    wanted.size());
    List<Batches> parts = new ArrayList<>();
    for (Batches part : found.map(List::of).orElseGet(() -> scan(firing, version, wanted))) {
      parts.add(part.map(batch -> batch.pick(ids)));
    }
    boolean exact =
        (wanted.width() == 1 && wanted.has(partitionColumn))
            || (found.isPresent() && isTheKey(wanted, ids, layout));
    return exact ? parts : wanted.select(parts);
  }

  private static boolean isTheKey(KeySet wanted, int[] ids, TableLayout layout) {
    long keyColumns = 0;
    for (int column : wanted.columns()) {
      keyColumns |= ids[column] < layout.keySize() ? 1L << ids[column] : -1;
    }
    return wanted.width() == layout.keySize() && Long.bitCount(keyColumns) == wanted.width();
  }

  private List<Batches> scan(TriggerFiring firing, Version version, KeySet wanted) {
    Query query = firing.tables().query(table.name(), version);
    if (wanted.has(partitionColumn)) {
      query =
          query.where(
              Condition.in(
                  columns.get(partitionColumn),
                  wanted.values(partitionColumn, table.columns().get(partitionColumn).type())));
    }
    return ((StoredRows) query).parts();
  }

  private int[] ids(TableLayout layout) {
    int[] ids = new int[columns.size()];
    Arrays.setAll(ids, column -> layout.idOf(columns.get(column)));
    return ids;
  }

  @Override
  Set<String> partitionedLike(int column) {
    return column == partitionColumn ? Set.of(table.name()) : Set.of();
  }

  @Override
  Optional<ImmutableBitSet> uniqueKey() {
    return Optional.of(ImmutableBitSet.of(table.key().stream().map(columns::indexOf).toList()));
  }

  @Override
  boolean keepsOrder() {
    return true;
  }
}

package dev.loadline.store.internal.transaction;

import dev.loadline.store.Condition;
import dev.loadline.store.Row;
import dev.loadline.store.Tables;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.block.BlockWriter;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.RowBuilder;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.Entries;
import dev.loadline.store.internal.layer.KeyRange;
import dev.loadline.store.internal.layer.Layers;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.layer.SortedBatches;
import dev.loadline.store.internal.layer.SortedRun;
import dev.loadline.store.internal.query.Filter;
import dev.loadline.store.internal.query.ViewTables;
import dev.loadline.store.internal.view.Change;
import dev.loadline.store.internal.view.Difference;
import dev.loadline.store.internal.view.DifferenceView;
import dev.loadline.store.internal.view.Overlay;
import dev.loadline.store.internal.view.Patch;
import dev.loadline.store.internal.view.View;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes that only this transaction reads. It changes nothing beneath it: its {@link Change}s are
 * applied to the transaction that it is nested in, or to the store, or are dropped.
 */
public final class StoreTransaction {

  private final Catalog catalog;
  private final Scratch scratch;
  private final Overlay overlay;
  private final Map<TableLayout, RowBuilder> builders = new HashMap<>();

  public StoreTransaction(Catalog catalog, View base, Scratch scratch) {
    this.catalog = catalog;
    this.scratch = scratch;
    overlay = new Overlay(base, catalog, scratch);
  }

  /** A transaction on top of this one, which must not be written while the new one is in use. */
  public StoreTransaction nested() {
    return new StoreTransaction(catalog, overlay, scratch);
  }

  public Catalog catalog() {
    return catalog;
  }

  public Scratch scratch() {
    return scratch;
  }

  /** The tables with this transaction's writes. See {@link ViewTables} for the guard. */
  public Tables tables(Runnable guard) {
    return new ViewTables(catalog, overlay, guard);
  }

  /** The rows with this transaction's writes. */
  public Overlay view() {
    return overlay;
  }

  /** The rows as they were when it began. */
  public View base() {
    return overlay.base();
  }

  /** The tables as they were when it began. */
  public Tables before() {
    return new ViewTables(catalog, overlay.base());
  }

  /** The rows that it inserted, and the new form of those that it changed. */
  public Tables added(Runnable guard) {
    return new ViewTables(catalog, new DifferenceView(overlay, Difference.Pair::after), guard);
  }

  /** The rows that it removed, and the old form of those that it changed. */
  public Tables removed(Runnable guard) {
    return new ViewTables(catalog, new DifferenceView(overlay, Difference.Pair::before), guard);
  }

  /** The partitions in which it wrote or removed rows, in order. */
  public List<Partition> changedPartitions(TableLayout table) {
    return List.copyOf(overlay.patches(table.id()).keySet());
  }

  /** About how many of the partition's rows it wrote or removed. It reads none. */
  long rowsTouched(Partition partition) {
    Patch patch = overlay.patches().get(partition);
    return patch == null
        ? 0
        : patch.writes()
            + (patch.dropsBase() ? overlay.base().layers(partition).estimatedRows() : 0);
  }

  /** How it has changed a partition. Only rows that it wrote or removed can count as unchanged. */
  public Difference difference(Partition partition) {
    return overlay.difference(partition);
  }

  public void upsert(TableLayout table, Row row) {
    Entry entry = builders.computeIfAbsent(table, RowBuilder::new).encode(row);
    overlay.put(table.partitionOf(entry), entry);
  }

  public void delete(TableLayout table, Object... key) {
    Entry deletion = Entry.deletionOf(table.key(key));
    overlay.put(table.partitionOf(deletion), deletion);
  }

  public void apply(Change change) {
    overlay.apply(change);
  }

  /** The changes that would remove the selected rows. Whole partitions are dropped unread. */
  public List<Change> removalOf(TableLayout table, Condition condition, Runnable guard) {
    Filter filter = new Filter(table, condition, guard);
    List<Change> changes = new ArrayList<>();
    for (Partition partition : filter.partitions(overlay)) {
      Layers layers = overlay.layers(partition);
      if (!filter.takesWholePartitions()) {
        addWrite(changes, partition, deletionsOf(filter.batches(partition, layers), table));
      } else if (!layers.oldestFirst().isEmpty()) {
        changes.add(new Change.Drop(partition));
      }
    }
    return changes;
  }

  /** How many rows the change would remove. */
  public long rowsRemovedBy(Change change) {
    Layers layers = overlay.layers(change.partition());
    return switch (change) {
      case Change.Drop ignored -> layers.countRows(catalog.layout(change.partition().table()));
      case Change.Write write when write.entries().deletions() == 0 -> 0;
      case Change.Write write -> {
        BlockSchema schema = BlockSchema.of(catalog.layout(change.partition().table()));
        Batches deletions = keysOf(write, schema).map(batch -> batch.filter(batch::isDeleted));
        yield layers.rowsWithKeysOf(deletions, schema).countRows();
      }
    };
  }

  /** The rows that the change would overwrite or remove. A drop's blocks are not packed again. */
  public SortedRun rowsReplacedBy(Change change) {
    Layers layers = overlay.layers(change.partition());
    BlockSchema schema = BlockSchema.of(catalog.layout(change.partition().table()));
    return SortedRun.ofRows(
        switch (change) {
          case Change.Drop ignored -> layers.withDeletions(schema, KeyRange.ALL);
          case Change.Write write ->
              SortedBatches.of(
                  layers.rowsWithKeysOf(keysOf(write, schema), schema), schema.keySize());
        },
        schema,
        scratch);
  }

  /** The fewest changes that have this transaction's effect. */
  public List<Change> netChanges() {
    List<Change> changes = new ArrayList<>();
    for (Partition partition : overlay.patches().keySet()) {
      if (overlay.layers(partition).oldestFirst().isEmpty()) {
        if (overlay.base().layers(partition).hasRows()) {
          changes.add(new Change.Drop(partition));
        }
      } else {
        Entries entries = difference(partition).entries(StoreTransaction::rowOrDeletion);
        addWrite(
            changes, partition, SortedRun.of(entries, catalog.layout(partition.table()), scratch));
      }
    }
    return changes;
  }

  private static Batches keysOf(Change.Write write, BlockSchema schema) {
    return write.entries().batches(schema, KeyRange.ALL).batches();
  }

  /** It decodes only the rows' keys. */
  private SortedRun deletionsOf(Batches rows, TableLayout table) {
    SortedRun.Builder run = new SortedRun.Builder(scratch);
    BlockWriter writer = new BlockWriter(BlockSchema.of(table), run);
    rows.forEach(batch -> writer.add(deletionsOf(batch, table)));
    writer.flush();
    return run.build();
  }

  private static Batch deletionsOf(Batch rows, TableLayout table) {
    boolean[] all = new boolean[rows.size()];
    Arrays.fill(all, true);
    long[] zeros = new long[rows.size()];
    return new Batch(
        rows.size(),
        rows.width(),
        id ->
            id < table.keySize()
                ? rows.column(id)
                : new Vector(table.types().get(id), zeros, zeros, null, all),
        all);
  }

  private static void addWrite(List<Change> changes, Partition partition, SortedRun run) {
    if (run.entries() > 0) {
      changes.add(new Change.Write(partition, run));
    }
  }

  private static Entry rowOrDeletion(Difference.Pair pair) {
    return pair.after() != null ? pair.after() : pair.either().asDeletion();
  }
}

package dev.loadline.processor.internal.history.backup;

import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.history.recovery.SegmentStores;
import dev.loadline.processor.internal.history.recovery.TemporaryStore;
import dev.loadline.processor.internal.history.snapshot.Backup;
import dev.loadline.processor.internal.history.snapshot.StoredSnapshot;
import dev.loadline.processor.internal.journal.CommitReader;
import dev.loadline.processor.internal.journal.Schema;
import dev.loadline.processor.internal.journal.Staleness;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.processor.internal.port.JournalRecord;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.rocks.Snapshot;
import dev.loadline.store.internal.view.Recoding;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** A backup's segments as temporary stores. */
final class OldSegments implements AutoCloseable {

  /** One segment's share of a table. */
  record Share(TableLayout layout, Snapshot rows) {

    List<Partition> partitions() {
      return rows.partitions(layout.id());
    }

    Batches batches(Partition partition, TableLayout as) {
      return new Recoding(layout, as).batches(rows.layers(partition));
    }
  }

  private final Definition dataset;
  private final List<TemporaryStore> stores = new ArrayList<>();
  private final List<Catalog> catalogs = new ArrayList<>();
  private final List<Snapshot> snapshots = new ArrayList<>();

  OldSegments(Definition dataset) {
    this.dataset = dataset;
  }

  /** Unpacks one more. */
  void add(Backup.Part part, SegmentStores into) {
    stores.add(into.unpack(part.store()));
    SegmentStore store = stores.getLast().store();
    StoredSnapshot tail = part.tail();
    if (tail != null) {
      Iterator<JournalRecord> records =
          tail.pieces().map(bytes -> new JournalRecord(store.place().offset(), bytes)).iterator();
      store.foldNext(
          new CommitReader(records, store.place()), store.folded().orElseThrow().journal());
    }
    snapshots.add(store.snapshot());
    catalogs.add(store.schema().catalog().renamedBy(dataset.edits(), dataset.tables().values()));
  }

  List<Schema> schemas() {
    return stores.stream().map(each -> each.store().schema()).toList();
  }

  /** With the dataset's renames. */
  List<Catalog> catalogs() {
    return catalogs;
  }

  List<Snapshot> snapshots() {
    return snapshots;
  }

  Scratch scratch() {
    return stores.getFirst().store().scratch();
  }

  /** Of a reference table, only the first copy. */
  List<Share> sharesOf(String table) {
    List<Share> shares = new ArrayList<>();
    for (int segment = 0; segment < stores.size(); segment++) {
      for (TableLayout layout : catalogs().get(segment).layouts()) {
        if (layout.table().name().equals(table)
            && (shares.isEmpty() || layout.partitionId() >= 0 || Catalog.isHidden(table))) {
          shares.add(new Share(layout, snapshots.get(segment)));
        }
      }
    }
    return shares;
  }

  /** The triggers that have derived these rows in every segment, and those that are out of date. */
  Schema triggersIn(Schema declared) {
    Map<String, String> agreed = new TreeMap<>(schemas().getFirst().triggers());
    Map<String, Staleness.Failure> failed = new TreeMap<>();
    Set<String> changed = new TreeSet<>();
    for (Schema schema : schemas()) {
      agreed.entrySet().retainAll(schema.triggers().entrySet());
      failed.putAll(schema.staleness().failed());
      changed.addAll(schema.staleness().changed());
    }
    if (snapshots.stream().map(SegmentStore::jointCommitsIn).distinct().count() > 1) {
      // Some rows were derived from other reference rows than those that are imported.
      agreed.clear();
    }
    return new Schema(
        declared.segments(),
        declared.catalog(),
        agreed,
        new Staleness(failed, changed),
        schemas().getFirst().adopted());
  }

  @Override
  public void close() {
    snapshots.forEach(Snapshot::close);
    stores.forEach(TemporaryStore::close);
  }
}

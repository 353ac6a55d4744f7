package dev.loadline.store.internal.transaction;

import dev.loadline.store.Condition;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.block.RowCodec;
import dev.loadline.store.internal.bytes.ByteSink;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.Entries;
import dev.loadline.store.internal.layer.KeyRange;
import dev.loadline.store.internal.layer.Layers;
import dev.loadline.store.internal.layer.SortedRun;
import dev.loadline.store.internal.parallel.WorkerPool;
import dev.loadline.store.internal.query.Filter;
import dev.loadline.store.internal.view.Change;
import dev.loadline.store.internal.view.Difference;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Works out the net changes that put some rows of a table in the place of others. It applies none.
 * Batches have the table's columns by id, all of them made. Each method throws a {@link
 * DuplicateKeyException} if two rows would have one key.
 *
 * @param guard runs before each batch, and throws to stop
 * @param frozen tells the keys whose stored rows have not followed earlier changes, and so prove no
 *     duplicate. Any thread may ask
 */
public record TableRewrite(
    StoreTransaction transaction,
    TableLayout table,
    WorkerPool workerPool,
    Runnable guard,
    Predicate<Entry> frozen) {
  /** Up to so many rows are sorted as entries. */
  private static final int FEW_ROWS = 256;

  private static final int BLOCKS_IN_A_PART = 4;

  /** The rows, which all meet the condition, in the place of the stored ones that do. */
  public List<Change> replacing(Condition stale, Batches rows) {
    Filter filter = new Filter(table, stale, guard);
    SortedMap<Partition, SortedRun> fresh = sorted(List.of(), rows);
    var partitions = new TreeSet<>(fresh.keySet());
    partitions.addAll(filter.partitions(transaction.view()));
    List<Change> changes = new ArrayList<>();
    for (Partition partition : partitions) {
      Layers stored = transaction.view().layers(partition);
      SortedRun run = fresh.get(partition);
      if (!stored.hasRows()) {
        write(changes, partition, run);
      } else if (run == null && filter.takesWholePartitions()) {
        changes.add(new Change.Drop(partition));
      } else {
        Function<KeyRange, Batches> old =
            range -> filter.candidates(partition, stored, range).batches().map(filter::matching);
        write(changes, partition, compared(old, run, TableRewrite::rowOrDeletion));
      }
    }
    return changes;
  }

  /** The added rows in the place of the removed ones, which must be stored. Those are not read. */
  public List<Change> exchanging(Batches removed, Supplier<Batches> added) {
    List<Batch> fewRemoved = new ArrayList<>(1);
    if (!takeFew(removed, fewRemoved)) {
      SortedMap<Partition, SortedRun> old = sorted(fewRemoved, removed);
      return exchangingMany(old, sorted(List.of(), added.get()));
    }
    Batches arriving = added.get();
    List<Batch> fewAdded = new ArrayList<>(1);
    return takeFew(arriving, fewAdded)
        ? exchangingFew(fewRemoved, fewAdded)
        : exchangingMany(sorted(fewRemoved, () -> null), sorted(fewAdded, arriving));
  }

  /** Whether the cursor ends after few rows. */
  private static boolean takeFew(Batches rows, List<Batch> taken) {
    int count = 0;
    for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
      taken.add(batch);
      count += batch.size();
      if (count > FEW_ROWS) {
        return false;
      }
    }
    return true;
  }

  private List<Change> exchangingFew(List<Batch> removed, List<Batch> added) {
    List<Entry> old = entries(removed);
    List<Entry> fresh = entries(added);
    SortedMap<Partition, List<Entry>> net = new TreeMap<>();
    for (int i = 0, j = 0; i < old.size() || j < fresh.size(); ) {
      int order =
          i == old.size() ? 1 : j == fresh.size() ? -1 : old.get(i).compareKey(fresh.get(j));
      var pair =
          new Difference.Pair(order <= 0 ? old.get(i++) : null, order >= 0 ? fresh.get(j++) : null);
      if (pair.differs()) {
        Partition partition = table.partitionOf(pair.either());
        net.computeIfAbsent(partition, first -> new ArrayList<>()).add(checked(partition, pair));
      }
    }
    List<Change> changes = new ArrayList<>(net.size());
    net.forEach(
        (partition, entries) -> {
          Iterator<Entry> rest = entries.iterator();
          write(changes, partition, packed(() -> rest.hasNext() ? rest.next() : null));
        });
    return changes;
  }

  private List<Entry> entries(List<Batch> batches) {
    List<Entry> entries = new ArrayList<>();
    for (Batch batch : batches) {
      ByteSink cells = new ByteSink(16 * batch.size() * batch.width());
      for (int row = 0; row < batch.size(); row++) {
        entries.add(RowCodec.toEntry(batch, row, table.keySize(), cells));
      }
    }
    entries.sort(Entry::compareKey);
    for (int i = 1; i < entries.size(); i++) {
      if (entries.get(i).sameKeyAs(entries.get(i - 1))) {
        throw new DuplicateKeyException(table.row(entries.get(i)));
      }
    }
    return entries;
  }

  private List<Change> exchangingMany(
      Map<Partition, SortedRun> removed, Map<Partition, SortedRun> added) {
    var partitions = new TreeSet<>(removed.keySet());
    partitions.addAll(added.keySet());
    List<Change> changes = new ArrayList<>();
    for (Partition partition : partitions) {
      SortedRun old = removed.get(partition);
      SortedRun fresh = added.get(partition);
      write(
          changes,
          partition,
          transaction.view().layers(partition).hasRows()
              ? compared(range -> within(old, range), fresh, pair -> checked(partition, pair))
              : fresh);
    }
    return changes;
  }

  /** The pair's change, unless it brings a key that a row which stays has. */
  private Entry checked(Partition partition, Difference.Pair pair) {
    if (pair.before() == null
        && transaction.view().findRow(partition, pair.either().key()) != null
        && !frozen.test(pair.either())) {
      throw new DuplicateKeyException(table.row(pair.either()));
    }
    return rowOrDeletion(pair);
  }

  private static Entry rowOrDeletion(Difference.Pair pair) {
    return pair.after() != null ? pair.after() : pair.either().asDeletion();
  }

  /** Compares some blocks at a time, on all cores. */
  private SortedRun compared(
      Function<KeyRange, Batches> old,
      @Nullable SortedRun fresh,
      Function<Difference.Pair, @Nullable Entry> change) {
    List<KeyRange> ranges =
        fresh == null
            ? List.of(KeyRange.ALL)
            : KeyRange.cutAt(
                fresh.lastKeys().stream().map(KeyRange::justAfter).toList(), BLOCKS_IN_A_PART);
    return SortedRun.joined(
        workerPool.map(
            ranges,
            range -> {
              guard.run();
              return packed(
                  Difference.between(old.apply(range), within(fresh, range), table.keySize())
                      .entries(change));
            }));
  }

  private Batches within(@Nullable SortedRun run, KeyRange range) {
    return run == null ? () -> null : run.batches(BlockSchema.of(table), range).batches();
  }

  private SortedMap<Partition, SortedRun> sorted(List<Batch> first, Batches rest) {
    try (UniqueRows rows = new UniqueRows(table, transaction.scratch(), workerPool)) {
      first.forEach(rows::add);
      rest.forEach(rows::add);
      return rows.sorted();
    }
  }

  private SortedRun packed(Entries entries) {
    return SortedRun.of(entries, table, transaction.scratch());
  }

  private static void write(List<Change> changes, Partition partition, @Nullable SortedRun run) {
    if (run != null && run.entries() > 0) {
      changes.add(new Change.Write(partition, run));
    }
  }
}

package dev.loadline.processor.internal.past;

import dev.loadline.processor.internal.journal.Staleness;
import dev.loadline.processor.internal.journal.fold.JournalIndex;
import dev.loadline.processor.internal.read.ConditionCodec;
import dev.loadline.processor.internal.read.PartitionsQuery;
import dev.loadline.processor.internal.read.SegmentCopy;
import dev.loadline.processor.internal.read.SegmentQuery;
import dev.loadline.processor.internal.read.UnchangedQuery;
import dev.loadline.store.Condition;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.Layers;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.layer.SortedRun;
import dev.loadline.store.internal.query.Filter;
import dev.loadline.store.internal.view.Recoding;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A segment just before an entry of its journal, in its present layouts. A partition that nothing
 * has changed since is read from the present copy, and any other is rebuilt.
 */
final class PastCopy implements SegmentCopy {
  private final SegmentPast past;
  private final SegmentCopy present;
  private final long entry;
  private final Map<Integer, Recoding> recodings = new HashMap<>();
  private final Map<Integer, List<Partition>> storedPartitions = new HashMap<>();
  private final Map<Partition, Boolean> changed = new HashMap<>();
  private final Map<Partition, SortedRun> rebuilt = new HashMap<>();

  PastCopy(SegmentPast past, long entry) {
    this.past = past;
    this.entry = entry;
    present = past.present();
  }

  @Override
  public Catalog catalog() {
    return present.catalog();
  }

  @Override
  public Staleness staleness() {
    return present.staleness();
  }

  /** What is not about rows is the present's to answer. */
  @Override
  @SuppressWarnings("unchecked")
  public <A> A ask(SegmentQuery<A> question) {
    return switch (question) {
      case PartitionsQuery(int table) -> (A) partitions(table);
      case UnchangedQuery since ->
          (A)
              (since.entry() == UnchangedQuery.NOW || since.entry() == entry
                  ? OptionalLong.of(entry)
                  : OptionalLong.empty());
      default -> present.ask(question);
    };
  }

  @Override
  public Layers layers(Partition partition, Condition wanted) {
    synchronized (past) {
      if (!hasChanged(partition)) {
        return present.layers(partition, wanted);
      }
      if (!isAtHand(partition)) {
        rebuild(partition, wanted);
      }
      SortedRun rows = rebuilt.get(partition);
      return rows == null ? Layers.NONE : new Layers(List.of(rows));
    }
  }

  @Override
  public OptionalLong count(Partition partition, Condition wanted) {
    return hasChanged(partition) ? OptionalLong.empty() : present.count(partition, wanted);
  }

  /**
   * Those of the table's partitions that the condition admits, and that may differ in the other.
   */
  List<Partition> partitionsChangedUntil(PastCopy other, TableLayout table, Condition wanted) {
    synchronized (past) {
      long from = Math.min(entry, other.entry);
      long to = Math.max(entry, other.entry);
      Recoding recoding = recodingOf(table.id());
      boolean moved =
          recoding.from().id() != table.id()
              || other.recodingOf(table.id()).from().id() != table.id();
      JournalIndex index = past.indexFrom(from);
      return admitted(
              table,
              wanted,
              () ->
                  Stream.concat(
                          partitions(table.id()).stream(), other.partitions(table.id()).stream())
                      .distinct()
                      .toList())
          .stream()
          .filter(partition -> moved || index.isTouched(partition, from, to))
          .toList();
    }
  }

  /** The present copy and the rebuilt rows belong to the {@link Past}. */
  @Override
  public void close() {}

  /** It asks for all partitions only if the condition does not list some. */
  private static List<Partition> admitted(
      TableLayout table, Condition wanted, Supplier<List<Partition>> all) {
    return new Filter(table, new ConditionCodec(table).writableParts(wanted)).partitions(all);
  }

  private List<Partition> partitions(int table) {
    synchronized (past) {
      return storedPartitions(table).stream().map(recodingOf(table)::partition).toList();
    }
  }

  /** By the layout of that time. Some may have had no rows. */
  private List<Partition> storedPartitions(int table) {
    return storedPartitions.computeIfAbsent(
        table,
        key -> {
          int stored = recodingOf(table).from().id();
          SortedSet<Partition> all = new TreeSet<>(past.indexFrom(entry).partitions(stored));
          if (stored == table) {
            all.addAll(present.ask(new PartitionsQuery(table)));
          } else {
            SegmentPast.Origin oldest = past.origins().getLast();
            all.addAll(oldest.partitions(stored));
            all.addAll(past.indexFrom(oldest.place().entry()).partitions(stored));
          }
          return List.copyOf(all);
        });
  }

  private Recoding recodingOf(int table) {
    return recodings.computeIfAbsent(
        table, id -> new Recoding(past.layoutBefore(entry, id), catalog().layout(id)));
  }

  private boolean hasChanged(Partition partition) {
    synchronized (past) {
      return changed.computeIfAbsent(
          partition,
          key ->
              recodingOf(partition.table()).from().id() != partition.table()
                  || past.indexFrom(entry).isTouched(partition, entry, past.end()));
    }
  }

  private boolean isAtHand(Partition partition) {
    return rebuilt.computeIfAbsent(
            partition, key -> past.shared().cache().find(keyOf(partition), past).orElse(null))
        != null;
  }

  /** With the others that the read will want, since one commit may have changed them all. */
  private void rebuild(Partition first, Condition wanted) {
    int table = first.table();
    Recoding recoding = recodingOf(table);
    SortedSet<Partition> missing =
        new TreeSet<>(admitted(recoding.to(), wanted, () -> partitions(table)));
    missing.removeIf(partition -> !hasChanged(partition) || isAtHand(partition));
    missing.add(first);
    List<Partition> stored =
        recoding.from().id() == table
            ? List.copyOf(missing)
            : storedPartitions(table).stream()
                .filter(old -> missing.contains(recoding.partition(old)))
                .toList();
    Scratch scratch = past.shared().scratch();
    try {
      Map<Partition, SortedRun> rows =
          new PartitionRebuild(past, entry, recoding, stored).into(scratch);
      Map<PartitionCache.Key, SortedRun> keyed = new HashMap<>();
      for (Partition partition : missing) {
        SortedRun run = rows.getOrDefault(partition, SortedRun.joined(List.of()));
        keyed.put(keyOf(partition), run);
        rebuilt.put(partition, run);
      }
      past.shared().cache().add(keyed, scratch, past);
    } catch (RuntimeException | Error e) {
      scratch.close();
      throw e;
    }
  }

  private PartitionCache.Key keyOf(Partition partition) {
    return new PartitionCache.Key(past.segment(), entry, partition);
  }
}

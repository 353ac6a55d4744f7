package dev.loadline.processor.internal.past;

import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.layer.SortedRun;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;

/**
 * Partitions as they were at earlier points. Those that were rebuilt together share a scratch, and
 * leave together once they are the least recently used and no read holds them. Thread-safe.
 */
final class PartitionCache implements AutoCloseable {
  private static final long MOST_BYTES = 1L << 30;
  private static final int MOST_GROUPS = 64;

  /** The partition as it was just before an entry of the segment's journal. */
  record Key(int segment, long entry, Partition partition) {}

  private static final class Group {
    final Scratch scratch;
    final Map<Key, SortedRun> rows;
    final long bytes;
    final Set<Object> holders = new HashSet<>();

    Group(Scratch scratch, Map<Key, SortedRun> rows) {
      this.scratch = scratch;
      this.rows = rows;
      bytes = rows.values().stream().mapToLong(SortedRun::packedBytes).sum();
    }
  }

  /** The least recently used first. */
  private final SequencedSet<Group> groups = new LinkedHashSet<>();

  /** The rows stay readable until the holder is released. */
  synchronized Optional<SortedRun> find(Key key, Object holder) {
    for (Group group : groups.reversed()) {
      SortedRun rows = group.rows.get(key);
      if (rows != null) {
        group.holders.add(holder);
        groups.addLast(group);
        return Optional.of(rows);
      }
    }
    return Optional.empty();
  }

  /** Takes over the scratch that the rows lie in. */
  synchronized void add(Map<Key, SortedRun> rows, Scratch scratch, Object holder) {
    Group group = new Group(scratch, rows);
    group.holders.add(holder);
    groups.addLast(group);
    evict();
  }

  synchronized void release(Object holder) {
    groups.forEach(group -> group.holders.remove(holder));
    evict();
  }

  @Override
  public synchronized void close() {
    groups.forEach(group -> group.scratch.close());
    groups.clear();
  }

  private void evict() {
    long bytes = groups.stream().mapToLong(group -> group.bytes).sum();
    for (Group group : List.copyOf(groups)) {
      if (group.holders.isEmpty() && (bytes > MOST_BYTES || groups.size() > MOST_GROUPS)) {
        groups.remove(group);
        bytes -= group.bytes;
        group.scratch.close();
      }
    }
  }
}

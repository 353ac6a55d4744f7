package dev.loadline.store.internal.layer;

import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.KeyHash;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Entries written one at a time, by one thread. It keeps each key's older entries, so that a
 * trigger can write to a table while it reads it. Keys are found by their hashes, and are sorted
 * only when a cursor needs them.
 */
public final class Memtable {
  private final Map<Slot, Slot> slots = new HashMap<>(64);
  private final List<Slot> unsorted = new ArrayList<>();

  /** Each is over twice as long as the next, so they stay few. Cursors share them. */
  private final List<Slot[]> sorted = new ArrayList<>();

  private long writes;

  /** Says whether the key is new here. */
  public boolean put(Entry entry) {
    Slot fresh = new Slot(entry.bytes(), entry.from(), entry.keyEnd());
    Slot known = slots.putIfAbsent(fresh, fresh);
    Slot slot = known == null ? fresh : known;
    slot.newest = new Version(++writes, entry, slot.newest);
    if (known == null) {
      unsorted.add(fresh);
    }
    return known == null;
  }

  /** The entries as they are now. */
  public Layer freeze() {
    long seen = writes;
    int keys = slots.size();
    return new Layer() {
      @Override
      public long estimatedRows() {
        return keys;
      }

      @Override
      public Entries from(byte[] key) {
        return cursor(new Slot(key, 0, key.length), seen);
      }

      @Override
      public @Nullable Entry find(byte[] key) {
        Slot slot = slots.get(new Slot(key, 0, key.length));
        return slot == null ? null : slot.asOf(seen);
      }
    };
  }

  /** Several threads may read at once, and the first of them sorts. */
  private synchronized Entries cursor(Slot from, long seen) {
    if (!unsorted.isEmpty()) {
      while (!sorted.isEmpty() && sorted.getLast().length <= 2 * unsorted.size()) {
        unsorted.addAll(Arrays.asList(sorted.removeLast()));
      }
      unsorted.sort(null);
      sorted.add(unsorted.toArray(new Slot[0]));
      unsorted.clear();
    }
    List<Entries> cursors = new ArrayList<>(sorted.size());
    sorted.forEach(run -> cursors.add(cursor(run, from, seen)));
    return Merge.all(cursors);
  }

  private static Entries cursor(Slot[] run, Slot from, long seen) {
    int found = Arrays.binarySearch(run, from);
    return new Entries() {
      private int index = found >= 0 ? found : -found - 1;

      @Override
      public @Nullable Entry next() {
        Entry entry = null;
        while (entry == null && index < run.length) {
          entry = run[index++].asOf(seen);
        }
        return entry;
      }
    };
  }

  private record Version(long number, Entry entry, @Nullable Version older) {}

  /**
   * A key with its entries. Being comparable, keys with one hash cannot slow the map to a crawl.
   */
  private static final class Slot implements Comparable<Slot> {
    private final byte[] bytes;
    private final int from;
    private final int to;
    private @Nullable Version newest;

    Slot(byte[] bytes, int from, int to) {
      this.bytes = bytes;
      this.from = from;
      this.to = to;
    }

    @Nullable Entry asOf(long writes) {
      Version version = newest;
      while (version != null && version.number > writes) {
        version = version.older;
      }
      return version == null ? null : version.entry;
    }

    @Override
    public int compareTo(Slot other) {
      return Arrays.compareUnsigned(bytes, from, to, other.bytes, other.from, other.to);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Slot slot
          && Arrays.equals(bytes, from, to, slot.bytes, slot.from, slot.to);
    }

    @Override
    public int hashCode() {
      return KeyHash.of(bytes, from, to);
    }
  }
}

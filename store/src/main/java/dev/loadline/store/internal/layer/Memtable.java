package dev.loadline.store.internal.layer;

import dev.loadline.store.internal.codec.Entry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Entries written one at a time, by one thread. Its layers never change, so that a trigger can
 * write to a table while it reads it. Keys are sorted only when a cursor needs them.
 */
public final class Memtable {

  private final EntryVersions versions = new EntryVersions();
  private final List<Entry> unsorted = new ArrayList<>();

  /** Each key's first entry. Each run is over twice as long as the next, so they stay few. */
  private final List<Entry[]> sorted = new ArrayList<>();

  /** Says whether the key is new here. */
  public boolean put(Entry entry) {
    Entry first = versions.put(entry);
    if (first != null) {
      unsorted.add(first);
    }
    return first != null;
  }

  /** The entries as they are now. */
  public Layer freeze() {
    int seen = versions.writes();
    int keys = versions.keys();
    return new Layer() {
      @Override
      public long estimatedRows() {
        return keys;
      }

      @Override
      public Entries from(byte[] key) {
        return cursor(Entry.deletionOf(key), seen);
      }

      @Override
      public @Nullable Entry find(byte[] key) {
        return versions.find(key, seen);
      }
    };
  }

  /** Several threads may read at once, and the first of them sorts. */
  private synchronized Entries cursor(Entry from, int seen) {
    if (!unsorted.isEmpty()) {
      while (!sorted.isEmpty() && sorted.getLast().length <= 2 * unsorted.size()) {
        unsorted.addAll(Arrays.asList(sorted.removeLast()));
      }
      unsorted.sort(Entry::compareKey);
      sorted.add(unsorted.toArray(new Entry[0]));
      unsorted.clear();
    }
    List<Entries> cursors = new ArrayList<>(sorted.size());
    sorted.forEach(run -> cursors.add(cursor(run, from, seen)));
    return Merge.all(cursors);
  }

  private Entries cursor(Entry[] run, Entry from, int seen) {
    int found = Arrays.binarySearch(run, from, Entry::compareKey);
    return new Entries() {
      private int index = found >= 0 ? found : -found - 1;

      @Override
      public @Nullable Entry next() {
        Entry entry = null;
        while (entry == null && index < run.length) {
          entry = versions.asOf(run[index++], seen);
        }
        return entry;
      }
    };
  }
}

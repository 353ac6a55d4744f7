package dev.loadline.store.internal.rocks;

import dev.loadline.store.internal.block.EntryFinder;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.layer.EntryVersions;
import dev.loadline.store.internal.rocks.BlockCache.Source;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * All the deltas of some generations, so that a look-up need not ask RocksDB, whether or not the
 * key has one. A generation comes in with its first delta or never. The one that was written
 * longest ago goes when room is needed. Thread-safe.
 */
final class DeltaCache {

  private static final int OBJECT_BYTES = 256;

  /** Its lock guards the rows. */
  private static final class Deltas {
    final EntryVersions rows = new EntryVersions();

    /** Guarded by the cache's lock. */
    long countedBytes;
  }

  private final SequencedMap<Source, Deltas> generations = new LinkedHashMap<>();
  private final long mostBytes;
  private long bytes;

  DeltaCache(long mostBytes) {
    this.mostBytes = mostBytes;
  }

  /** The generation's first so many deltas, if they are here. */
  synchronized @Nullable EntryFinder finder(Source source, long writes) {
    Deltas deltas = generations.get(source);
    if (deltas == null) {
      return null;
    }
    return key -> {
      synchronized (deltas) {
        return deltas.rows.find(key, writes);
      }
    };
  }

  /** Takes the deltas that follow so many earlier ones, before any snapshot can see them. */
  void add(Source source, long earlier, List<Entry> entries) {
    Deltas deltas = earlier == 0 ? new Deltas() : get(source);
    boolean added = false;
    try {
      // A write that has failed may have left more here than the store has.
      if (deltas != null && deltas.rows.writes() == earlier) {
        for (int i = 0; i < entries.size() && deltas.rows.heapBytes() <= mostBytes; i++) {
          synchronized (deltas) {
            deltas.rows.put(entries.get(i));
          }
        }
        added = deltas.rows.writes() == earlier + entries.size();
      }
    } finally {
      if (added && deltas != null) {
        keep(source, deltas);
      } else {
        drop(source);
      }
    }
  }

  synchronized void drop(Source source) {
    Deltas gone = generations.remove(source);
    bytes -= gone == null ? 0 : gone.countedBytes;
  }

  synchronized void dropOpening(long opening) {
    generations.keySet().stream()
        .filter(each -> each.opening() == opening)
        .toList()
        .forEach(this::drop);
  }

  private synchronized @Nullable Deltas get(Source source) {
    return generations.get(source);
  }

  private synchronized void keep(Source source, Deltas deltas) {
    drop(source);
    deltas.countedBytes = OBJECT_BYTES + deltas.rows.heapBytes();
    generations.put(source, deltas);
    bytes += deltas.countedBytes;
    while (bytes > mostBytes) {
      drop(generations.firstEntry().getKey());
    }
  }
}

package dev.loadline.store.internal.layer;

import dev.loadline.store.internal.codec.Entry;
import java.util.Arrays;
import java.util.Iterator;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * Entries written one at a time, by one thread. It keeps each key's older entries, so that a
 * trigger can write to a table while it reads it.
 */
public final class Memtable {

  private final ConcurrentNavigableMap<byte[], Version> newest =
      new ConcurrentSkipListMap<>(Arrays::compareUnsigned);
  private long writes;

  public void put(Entry entry) {
    long number = ++writes;
    newest.compute(entry.key(), (key, older) -> new Version(number, entry, older));
  }

  /** The entries as they are now. */
  public Layer freeze() {
    long seen = writes;
    return new Layer() {
      @Override
      public Entries from(byte[] key) {
        Iterator<Version> versions = newest.tailMap(key).values().iterator();
        return () -> {
          Entry entry = null;
          while (entry == null && versions.hasNext()) {
            entry = asOf(seen, versions.next());
          }
          return entry;
        };
      }

      @Override
      public @Nullable Entry find(byte[] key) {
        return asOf(seen, newest.get(key));
      }
    };
  }

  private static @Nullable Entry asOf(long writes, @Nullable Version newest) {
    Version version = newest;
    while (version != null && version.number > writes) {
      version = version.older;
    }
    return version == null ? null : version.entry;
  }

  private record Version(long number, Entry entry, @Nullable Version older) {}
}

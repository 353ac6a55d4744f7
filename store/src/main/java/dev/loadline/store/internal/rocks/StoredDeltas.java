package dev.loadline.store.internal.rocks;

import dev.loadline.store.internal.block.EntryFinder;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.layer.Entries;
import dev.loadline.store.internal.layer.KeyRange;
import dev.loadline.store.internal.layer.Layer;
import dev.loadline.store.internal.rocks.RocksHandles.Family;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows and deletions written over a generation's blocks, one RocksDB key each. A deletion is a
 * value like any other, so that seeks never wade through RocksDB's own tombstones.
 *
 * @param cached the same deltas, if they are in the heap
 */
record StoredDeltas(
    Snapshot snapshot, long generation, long estimatedRows, @Nullable EntryFinder cached)
    implements Layer {

  private static final int FIRST_PAGE = 4;
  private static final int LARGEST_PAGE = 512;

  static byte[] encode(Entry entry) {
    byte[] value = new byte[1 + entry.end() - entry.keyEnd()];
    value[0] = (byte) (entry.deleted() ? 1 : 0);
    System.arraycopy(entry.bytes(), entry.keyEnd(), value, 1, value.length - 1);
    return value;
  }

  static Entry decode(byte[] key, byte[] value) {
    byte[] bytes = Arrays.copyOf(key, key.length + value.length - 1);
    System.arraycopy(value, 1, bytes, key.length, value.length - 1);
    return new Entry(bytes, Keys.GENERATION_BYTES, key.length, bytes.length, value[0] != 0);
  }

  @Override
  public @Nullable Entry find(byte[] key) {
    if (cached != null) {
      return cached.find(key);
    }
    byte[] stored = Keys.row(generation, key);
    byte[] value = snapshot.get(Family.DELTAS, stored);
    return value == null ? null : decode(stored, value);
  }

  @Override
  public Entries from(byte[] key) {
    return new Entries() {
      private int limit = FIRST_PAGE;
      private List<RocksHandles.Pair> page = read(Keys.row(generation, key));
      private int index;

      @Override
      public @Nullable Entry next() {
        if (index == limit) {
          limit = Math.min(LARGEST_PAGE, 4 * limit);
          page = read(KeyRange.justAfter(page.getLast().key()));
          index = 0;
        }
        if (index == page.size()) {
          return null;
        }
        RocksHandles.Pair pair = page.get(index++);
        return decode(pair.key(), pair.value());
      }

      private List<RocksHandles.Pair> read(byte[] from) {
        return snapshot.scan(Family.DELTAS, from, Keys.generation(generation + 1), limit);
      }
    };
  }
}

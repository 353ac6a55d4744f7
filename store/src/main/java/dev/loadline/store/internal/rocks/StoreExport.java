package dev.loadline.store.internal.rocks;

import dev.loadline.store.internal.StoreException;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.rocks.RocksHandles.Family;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;

/**
 * Writes out all that a store holds, as items. They name no generation and nothing of RocksDB's
 * files, so rows that have not changed give the same bytes again, whatever was compacted.
 *
 * <pre>
 * item: [kind:1][key's length:4][key][value's length:4][value]
 *
 * kind  key                     value
 * P     a partition's key       nothing; its blocks follow
 * B     the block's last key    a block's first part
 * B     that, and a column      one of its chunks
 * Q     a partition's key       nothing; its deltas follow
 * D     the row's key           the delta
 * N     the note's key          the note
 * </pre>
 *
 * All blocks come before all deltas, so that scattered updates change one stretch of the items.
 */
public final class StoreExport {

  static final byte PARTITION = 'P';
  static final byte BLOCK = 'B';
  static final byte PATCHED_PARTITION = 'Q';
  static final byte DELTA = 'D';
  static final byte NOTE = 'N';

  private static final int PAIRS_AT_A_TIME = 32;
  private static final byte[] NOTHING = {};

  private static final int PAGE_BYTES = 2 << 20;

  private final Snapshot store;
  private final Consumer<byte[]> items;
  private long bytes;

  /** The kind of item that the page ends at, the partition's key, and the next key of that kind. */
  private byte kind = BLOCK;

  private byte[] partition = NOTHING;
  private byte[] key = NOTHING;

  private StoreExport(Snapshot store, Consumer<byte[]> items) {
    this.store = store;
    this.items = items;
  }

  /** One item, as it is read back. */
  @SuppressWarnings("ArrayRecordComponent")
  record Item(byte kind, byte[] key, byte[] value) {}

  static List<Item> itemsOf(byte[] wholeItems) {
    List<Item> items = new ArrayList<>();
    for (ByteBuffer in = ByteBuffer.wrap(wholeItems); in.hasRemaining(); ) {
      items.add(new Item(in.get(), field(in), field(in)));
    }
    return items;
  }

  /** No row's key starts with another, so a key that starts with a block's is a chunk's. */
  static boolean isChunkOf(byte[] blockKey, byte[] key) {
    return blockKey.length > 0 && Arrays.mismatch(blockKey, key) == blockKey.length;
  }

  private static byte[] field(ByteBuffer in) {
    int length = in.remaining() < Integer.BYTES ? -1 : in.getInt();
    if (length < 0 || length > in.remaining()) {
      throw new StoreException("The snapshot has an item that is cut short.");
    }
    byte[] field = new byte[length];
    in.get(field);
    return field;
  }

  /** RocksDB checks what is read, so a damaged store throws and is not copied. */
  public static void write(Snapshot store, Consumer<byte[]> items) {
    byte[] next = NOTHING;
    do {
      next = writePage(store, next, items);
    } while (next.length > 0);
  }

  /**
   * Writes some megabytes of the items, and says where the next page starts in this snapshot, as
   * [kind:1][length:4][partition's key][next key]. That is empty for the first, and after the last.
   */
  public static byte[] writePage(Snapshot store, byte[] from, Consumer<byte[]> items) {
    StoreExport export = new StoreExport(store, items);
    if (from.length > 0) {
      ByteBuffer place = ByteBuffer.wrap(from);
      export.kind = place.get();
      int keyStart = place.getInt() + place.position();
      export.partition =
          Arrays.copyOfRange(from, place.position(), Math.min(keyStart, from.length));
      export.key = Arrays.copyOfRange(from, keyStart, from.length);
    }
    if (export.partitions(PARTITION, Family.BLOCKS, BLOCK, DELTA)
        && export.partitions(PATCHED_PARTITION, Family.DELTAS, DELTA, NOTE)
        && export.notes()) {
      return NOTHING;
    }
    return ByteBuffer.allocate(1 + Integer.BYTES + export.partition.length + export.key.length)
        .put(export.kind)
        .putInt(export.partition.length)
        .put(export.partition)
        .put(export.key)
        .array();
  }

  /** Like the next two, it returns false if the page is full before the end. */
  private boolean partitions(byte heading, Family family, byte own, byte following) {
    if (kind != own) {
      return true;
    }
    byte[] first = partition.length > 0 ? partition : Keys.partition(Partition.firstOf(0));
    for (RocksHandles.Pair pointer :
        pairs(Family.DEFAULT, first, Keys.partition(Partition.firstOf(Integer.MAX_VALUE)))) {
      Generation generation = Generation.decode(pointer.value());
      if (family == Family.BLOCKS || generation.deltaWrites() > 0) {
        partition = pointer.key();
        if (key.length == 0) {
          add(heading, pointer.key(), 0, NOTHING);
        }
        if (!range(
            family,
            Keys.generation(generation.number()),
            Keys.generation(generation.number() + 1))) {
          return false;
        }
      }
    }
    kind = following;
    partition = NOTHING;
    return true;
  }

  private boolean notes() {
    byte[] first = Keys.note(NOTHING);
    return range(Family.DEFAULT, first, new byte[] {(byte) (first[0] + 1)});
  }

  /** The items' keys leave out {@code prefix}. */
  private boolean range(Family family, byte[] prefix, byte[] end) {
    for (RocksHandles.Pair pair : pairs(family, key.length > 0 ? key : prefix, end)) {
      if (bytes >= PAGE_BYTES) {
        key = pair.key();
        return false;
      }
      add(kind, pair.key(), prefix.length, pair.value());
    }
    key = NOTHING;
    return true;
  }

  private Iterable<RocksHandles.Pair> pairs(Family family, byte[] from, byte[] to) {
    return () ->
        new Iterator<>() {
          private List<RocksHandles.Pair> some = store.scan(family, from, to, PAIRS_AT_A_TIME);
          private int next;

          @Override
          public boolean hasNext() {
            if (next == PAIRS_AT_A_TIME) {
              byte[] last = some.getLast().key();
              some = store.scan(family, Arrays.copyOf(last, last.length + 1), to, PAIRS_AT_A_TIME);
              next = 0;
            }
            return next < some.size();
          }

          @Override
          public RocksHandles.Pair next() {
            return some.get(next++);
          }
        };
  }

  private void add(byte kind, byte[] key, int keyFrom, byte[] value) {
    int keyBytes = key.length - keyFrom;
    bytes += keyBytes + value.length;
    items.accept(
        ByteBuffer.allocate(1 + 2 * Integer.BYTES + keyBytes + value.length)
            .put(kind)
            .putInt(keyBytes)
            .put(key, keyFrom, keyBytes)
            .putInt(value.length)
            .put(value)
            .array());
  }
}

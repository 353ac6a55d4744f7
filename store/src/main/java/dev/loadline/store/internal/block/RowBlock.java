package dev.loadline.store.internal.block;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.bytes.BigEndian;
import dev.loadline.store.internal.bytes.ByteSink;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.value.BinarySearch;
import java.util.Arrays;
import java.util.List;

/**
 * A block packed by row, as a few rows are: a column's chunk would be larger than its cells. All of
 * format 1's blocks are of this kind.
 *
 * <pre>
 * packed: [{@link Block.Header}][body length:4][body, plain or LZ4]
 * body:   ([key length:varint][1 + length of the other cells, or 0 if deleted:varint][cells])...
 * </pre>
 */
final class RowBlock implements Block {

  private static final int BODY_START = Header.BYTES + Integer.BYTES;
  private static final byte PLAIN = 0;
  private static final byte LZ4 = 1;
  private static final int SMALLEST_COMPRESSED = 1024;

  private final byte[] body;
  private final int[] starts;

  RowBlock(byte[] packed, Header header) {
    if (packed.length < BODY_START) {
      throw new IllegalArgumentException("it is cut short");
    }
    int length = BigEndian.intAt(packed, Header.BYTES);
    if (header.entries() < 1 || header.entries() > length) {
      throw new IllegalArgumentException("its counts are impossible");
    }
    body = body(packed, length);
    starts = new int[header.entries()];
    int at = body.length - length;
    int deletions = 0;
    for (int i = 0; i < starts.length; i++) {
      starts[i] = at;
      Entry entry = entryAt(at);
      if (entry.keyEnd() <= entry.from() || entry.end() < entry.keyEnd()) {
        throw new IllegalArgumentException("an entry has an impossible length");
      }
      deletions += entry.deleted() ? 1 : 0;
      at = entry.end();
    }
    if (at != body.length || deletions != header.deletions()) {
      throw new IllegalArgumentException("its entries do not match its counts");
    }
  }

  static byte[] pack(List<Entry> entries, int schemaVersion) {
    int room = 2 * Long.BYTES;
    int deletions = 0;
    for (Entry entry : entries) {
      room += entry.size() + 2;
      deletions += entry.deleted() ? 1 : 0;
    }
    ByteSink body = new ByteSink(room);
    for (Entry entry : entries) {
      body.putVarint(entry.keyEnd() - entry.from());
      body.putVarint(entry.deleted() ? 0 : 1 + entry.end() - entry.keyEnd());
      body.put(entry.bytes(), entry.from(), entry.end());
    }
    boolean compress = body.size() >= SMALLEST_COMPRESSED;
    byte[] stored = compress ? Lz4.compress(body.array(), body.size()) : body.array();
    int storedLength = compress ? stored.length : body.size();
    ByteSink packed = new ByteSink(BODY_START + storedLength + Long.BYTES);
    new Header(schemaVersion, entries.size(), deletions).write(compress ? LZ4 : PLAIN, packed);
    packed.putLow(body.size(), Integer.BYTES);
    packed.put(stored, 0, storedLength);
    return packed.toArray();
  }

  @Override
  public int size() {
    return starts.length;
  }

  @Override
  public int load() {
    return body.length + Integer.BYTES * starts.length;
  }

  @Override
  public Entry get(int index) {
    return entryAt(starts[index]);
  }

  @Override
  public int indexOf(byte[] key) {
    return key.length == 0
        ? 0
        : BinarySearch.firstOf(starts.length, index -> get(index).compareKey(key) >= 0);
  }

  @Override
  public List<Entry> entries(int from, int to) {
    Entry[] entries = new Entry[to - from];
    Arrays.setAll(entries, index -> get(from + index));
    return Arrays.asList(entries);
  }

  @Override
  public Batch batch(BlockSchema schema, int from, int to) {
    return BlockDamage.checked(() -> RowCodec.toBatch(entries(from, to), schema));
  }

  /** An array that ends with the body. */
  private static byte[] body(byte[] packed, int length) {
    int stored = packed.length - BODY_START;
    byte[] body =
        switch (packed[0]) {
          case PLAIN -> packed;
          case LZ4 -> Lz4.decompress(packed, BODY_START, stored, length);
          default -> throw new IllegalArgumentException("its codec is " + packed[0]);
        };
    if ((packed[0] == PLAIN ? stored : body.length) != length) {
      throw new IllegalArgumentException("its length is wrong");
    }
    return body;
  }

  private Entry entryAt(int start) {
    int keyLength = ByteSink.varintAt(body, start);
    int at = start + ByteSink.varintSize(keyLength);
    int rest = ByteSink.varintAt(body, at);
    int from = at + ByteSink.varintSize(rest);
    int keyEnd = from + keyLength;
    return new Entry(body, from, keyEnd, keyEnd + Math.max(0, rest - 1), rest == 0);
  }
}

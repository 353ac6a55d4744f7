package dev.loadline.store.internal.layer;

import dev.loadline.store.internal.bytes.BigEndian;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.KeyHash;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Copies of entries, found by their keys' hashes as they were after any number of writes. It has no
 * object for an entry, so the collector has little to do. While nobody writes, any thread may read.
 *
 * <pre>
 * record:  [link:4][write's number:4][key's length:4][entry's length, or -1 if deleted:4][cells]
 * link:    in a key's first record, the address of its newest; in any other, that of the one before
 * address: [chunk:16 bits][offset:16 bits]
 * slot:    [the key's hash:32 bits][its first record's address:32 bits], or 0 if it is free
 * </pre>
 */
public final class EntryVersions {

  private static final int NUMBER = 4;
  private static final int KEY_LENGTH = 8;
  private static final int LENGTH = 12;
  private static final int HEADER_BYTES = 16;
  private static final int OFFSET_BITS = 16;
  private static final int FIRST_CHUNK_BYTES = 1 << 9;

  /** No record is in chunk 0, so that no address is 0. */
  private byte[][] chunks = {{}, {}};

  private int lastChunk;
  private int used;
  private long chunkBytes;
  private long[] slots = new long[16];
  private int keys;
  private int writes;

  public int writes() {
    return writes;
  }

  public long heapBytes() {
    return chunkBytes + (long) Long.BYTES * slots.length;
  }

  int keys() {
    return keys;
  }

  /** Gives its copy of the entry if that is the key's first. */
  public @Nullable Entry put(Entry entry) {
    int hash = KeyHash.seeded(entry.bytes(), entry.from(), entry.keyEnd());
    int slot = slotOf(hash, entry.bytes(), entry.from(), entry.keyEnd());
    int first = (int) slots[slot];
    int address = append(entry);
    if (first != 0) {
      setLink(address, field(first, 0));
      setLink(first, address);
      return null;
    }
    setLink(address, address);
    slots[slot] = (long) hash << 32 | Integer.toUnsignedLong(address);
    if (++keys > slots.length / 2) {
      grow();
    }
    return entryAt(address);
  }

  /** The key's row or deletion after so many writes. */
  public @Nullable Entry find(byte[] key, long seen) {
    int first = (int) slots[slotOf(KeyHash.seeded(key, 0, key.length), key, 0, key.length)];
    return first == 0 ? null : newest(field(first, 0), field(first, NUMBER), seen);
  }

  /** The same, for the key of an entry that {@link #put} gave. */
  @Nullable Entry asOf(Entry first, long seen) {
    int header = first.from() - HEADER_BYTES;
    return newest(
        BigEndian.intAt(first.bytes(), header),
        BigEndian.intAt(first.bytes(), header + NUMBER),
        seen);
  }

  private @Nullable Entry newest(int latest, int firstNumber, long seen) {
    if (firstNumber > seen) {
      return null;
    }
    int address = latest;
    while (field(address, NUMBER) > seen) {
      address = field(address, 0);
    }
    return entryAt(address);
  }

  /** The key's slot, or the free one that it would get. */
  private int slotOf(int hash, byte[] key, int from, int to) {
    int mask = slots.length - 1;
    int slot = hash & mask;
    for (; slots[slot] != 0; slot = (slot + 1) & mask) {
      if ((int) (slots[slot] >> 32) == hash) {
        int address = (int) slots[slot];
        int start = offset(address) + HEADER_BYTES;
        if (Arrays.equals(
            chunk(address), start, start + field(address, KEY_LENGTH), key, from, to)) {
          break;
        }
      }
    }
    return slot;
  }

  private void grow() {
    long[] grown = new long[2 * slots.length];
    for (long taken : slots) {
      if (taken != 0) {
        int slot = (int) (taken >> 32) & (grown.length - 1);
        while (grown[slot] != 0) {
          slot = (slot + 1) & (grown.length - 1);
        }
        grown[slot] = taken;
      }
    }
    slots = grown;
  }

  private int append(Entry entry) {
    int size = HEADER_BYTES + entry.size();
    if (size > chunks[lastChunk].length - used) {
      addChunk(size);
    }
    byte[] chunk = chunks[lastChunk];
    int address = lastChunk << OFFSET_BITS | used;
    BigEndian.putInt(chunk, used + NUMBER, ++writes);
    BigEndian.putInt(chunk, used + KEY_LENGTH, entry.keyEnd() - entry.from());
    BigEndian.putInt(chunk, used + LENGTH, entry.deleted() ? -1 : entry.size());
    System.arraycopy(entry.bytes(), entry.from(), chunk, used + HEADER_BYTES, entry.size());
    used += size;
    return address;
  }

  /** A record that is larger than any offset has a chunk of its own. */
  private void addChunk(int leastBytes) {
    int usual = Math.clamp(chunkBytes, FIRST_CHUNK_BYTES, 1 << OFFSET_BITS);
    byte[] chunk = new byte[Math.max(leastBytes, usual)];
    if (lastChunk + 1 == chunks.length) {
      chunks = Arrays.copyOf(chunks, 2 * chunks.length);
    }
    chunks[++lastChunk] = chunk;
    chunkBytes += chunk.length;
    used = 0;
  }

  private Entry entryAt(int address) {
    int from = offset(address) + HEADER_BYTES;
    int keyEnd = from + field(address, KEY_LENGTH);
    int length = field(address, LENGTH);
    return new Entry(chunk(address), from, keyEnd, length < 0 ? keyEnd : from + length, length < 0);
  }

  private int field(int address, int place) {
    return BigEndian.intAt(chunk(address), offset(address) + place);
  }

  private void setLink(int address, int link) {
    BigEndian.putInt(chunk(address), offset(address), link);
  }

  private byte[] chunk(int address) {
    return chunks[address >>> OFFSET_BITS];
  }

  private static int offset(int address) {
    return address & ((1 << OFFSET_BITS) - 1);
  }
}

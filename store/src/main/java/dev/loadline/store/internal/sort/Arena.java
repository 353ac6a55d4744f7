package dev.loadline.store.internal.sort;

import dev.loadline.store.internal.codec.Entry;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Entries packed into a few arrays, so that a million rows are not a million objects.
 *
 * <pre>
 * address: [page:13 bits][offset:18 bits]
 * entry:   [key length:4][whole length:4][key][rest]
 * </pre>
 */
final class Arena {

  /** Small enough that the garbage collector does not treat a page as a huge object. */
  private static final int OFFSET_BITS = 18;

  private static final int PAGE_BYTES = 1 << OFFSET_BITS;
  private static final int MOST_PAGES = 1 << (31 - OFFSET_BITS);
  private static final int HEADER_BYTES = 8;
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private byte[][] pages = {new byte[1024]};
  private int used;
  private int[] addresses = new int[16];
  private int size;
  private long filledPagesBytes;

  void add(byte[] bytes, int keyLength, int length) {
    byte[] page = pages[pages.length - 1];
    if (HEADER_BYTES + length > page.length - used) {
      filledPagesBytes += page.length;
      page =
          new byte[Math.max(HEADER_BYTES + length, (int) Math.min(PAGE_BYTES, 4L * page.length))];
      pages = Arrays.copyOf(pages, pages.length + 1);
      pages[pages.length - 1] = page;
      used = 0;
    }
    if (size == addresses.length) {
      addresses = Arrays.copyOf(addresses, 2 * size);
    }
    addresses[size++] = (pages.length - 1) << OFFSET_BITS | used;
    INT.set(page, used, keyLength);
    INT.set(page, used + 4, length);
    System.arraycopy(bytes, 0, page, used + HEADER_BYTES, length);
    used += HEADER_BYTES + length;
  }

  /**
   * The heap that the entries take, with the gaps at the pages' ends, and that sorting will take.
   */
  long bytes() {
    return filledPagesBytes + used + (long) size * RadixSort.BYTES_PER_ENTRY;
  }

  /** Whether another entry might get no address. */
  boolean isFull() {
    return pages.length == MOST_PAGES;
  }

  /** The entries' addresses, in the order in which they were added. */
  int[] addresses() {
    return Arrays.copyOf(addresses, size);
  }

  Entry get(int address) {
    byte[] page = pages[address >>> OFFSET_BITS];
    int at = address & (PAGE_BYTES - 1);
    int from = at + HEADER_BYTES;
    return new Entry(
        page, from, from + (int) INT.get(page, at), from + (int) INT.get(page, at + 4), false);
  }

  /** Eight bytes of an entry's key from {@code depth} on, with zeros after its end. */
  static long keyBytes(Entry entry, int depth) {
    int from = entry.from() + depth;
    if (from + Long.BYTES <= entry.keyEnd()) {
      return (long) LONG.get(entry.bytes(), from);
    }
    long bytes = 0;
    for (int i = from; i < from + Long.BYTES; i++) {
      bytes = bytes << 8 | (i < entry.keyEnd() ? entry.bytes()[i] & 0xFF : 0);
    }
    return bytes;
  }
}

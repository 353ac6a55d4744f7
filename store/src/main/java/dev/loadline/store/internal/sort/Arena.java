package dev.loadline.store.internal.sort;

import dev.loadline.store.internal.codec.BigEndian;
import dev.loadline.store.internal.codec.Entry;
import java.util.Arrays;

/**
 * Rows and their origins packed into a few arrays, so that a million rows are not a million
 * objects.
 *
 * <pre>
 * address: [page:13 bits][offset:18 bits]
 * entry:   [key length:4][whole length:4][a {@link Tagged} row]
 * </pre>
 */
final class Arena {
  static final int ADDRESS_BITS = 31;

  /** Small enough that the garbage collector does not treat a page as a huge object. */
  private static final int OFFSET_BITS = 18;

  private static final int PAGE_BYTES = 1 << OFFSET_BITS;
  private static final int MOST_PAGES = 1 << (ADDRESS_BITS - OFFSET_BITS);
  private static final int HEADER_BYTES = 8;
  private static final int CACHE_LINE = 64;
  private static final int LONGEST_FETCH = 8 * CACHE_LINE;

  private byte[][] pages = {new byte[1024]};
  private int used;
  private int[] addresses = new int[16];
  private int size;
  private long filledPagesBytes;
  private byte[] firstKey = {};
  private int sharedKeyBytes;

  /** Adds a row, whose key is sorted behind its own bytes from {@code lead} to {@code leadEnd}. */
  void add(Entry row, int lead, int leadEnd, int record, int line) {
    int keyLength = leadEnd - lead + row.keyEnd() - row.from();
    int length = leadEnd - lead + row.size() + Tagged.TAG_BYTES;
    byte[] page = pageWithRoom(HEADER_BYTES + length);
    int from = used + HEADER_BYTES;
    BigEndian.putInt(page, used, keyLength);
    BigEndian.putInt(page, used + 4, length);
    if (lead < leadEnd) {
      System.arraycopy(row.bytes(), lead, page, from, leadEnd - lead);
    }
    System.arraycopy(row.bytes(), row.from(), page, from + leadEnd - lead, row.size());
    Tagged.putTag(page, from + length, record, line, row.deleted());
    noteKey(page, from, from + keyLength);
    if (size == addresses.length) {
      addresses = Arrays.copyOf(addresses, 2 * size);
    }
    addresses[size++] = (pages.length - 1) << OFFSET_BITS | used;
    used = from + length;
  }

  private byte[] pageWithRoom(int bytes) {
    byte[] page = pages[pages.length - 1];
    if (bytes > page.length - used) {
      filledPagesBytes += page.length;
      page = new byte[Math.max(bytes, (int) Math.min(PAGE_BYTES, 4L * page.length))];
      pages = Arrays.copyOf(pages, pages.length + 1);
      pages[pages.length - 1] = page;
      used = 0;
    }
    return page;
  }

  private void noteKey(byte[] page, int from, int to) {
    if (size == 0) {
      firstKey = Arrays.copyOfRange(page, from, to);
      sharedKeyBytes = firstKey.length;
      return;
    }
    int end = Math.min(to, from + sharedKeyBytes);
    int mismatch = Arrays.mismatch(firstKey, 0, sharedKeyBytes, page, from, end);
    if (mismatch >= 0) {
      sharedKeyBytes = mismatch;
    }
  }

  /** How many bytes all keys start with. */
  int sharedKeyBytes() {
    return sharedKeyBytes;
  }

  /** The heap that the entries take, with the gaps at the pages' ends. */
  long entryBytes() {
    return filledPagesBytes + used;
  }

  /** As {@link #entryBytes}, with what sorting will take. */
  long bytes() {
    return entryBytes() + (long) size * RadixSort.BYTES_PER_ENTRY;
  }

  /** Whether another entry might get no address. */
  boolean isFull() {
    return pages.length == MOST_PAGES;
  }

  /** The entries' addresses, in the order in which they were added, which is rising. */
  int[] addresses() {
    return Arrays.copyOf(addresses, size);
  }

  Entry get(int address) {
    byte[] page = pages[address >>> OFFSET_BITS];
    int at = address & (PAGE_BYTES - 1);
    int from = at + HEADER_BYTES;
    return new Entry(
        page, from, from + BigEndian.intAt(page, at), from + BigEndian.intAt(page, at + 4), false);
  }

  /** Reads a byte from each cache line of these entries, which has the processor fetch them. */
  int fetch(int[] wanted, int from, int to) {
    int reach = (int) Math.min(entryBytes() / size, LONGEST_FETCH);
    int sum = 0;
    for (int offset = 0; offset < reach + CACHE_LINE; offset += CACHE_LINE) {
      for (int i = from; i < to; i++) {
        byte[] page = pages[wanted[i] >>> OFFSET_BITS];
        sum +=
            page[
                Math.min(
                    (wanted[i] & (PAGE_BYTES - 1)) + Math.min(offset, reach), page.length - 1)];
      }
    }
    return sum;
  }

  /** Eight bytes of an entry's key from {@code depth} on, with zeros after its end. */
  static long keyBytes(Entry entry, int depth) {
    int from = entry.from() + depth;
    int left = entry.keyEnd() - from;
    if (left <= 0) {
      return 0;
    }
    // The tag comes after the key, so there are eight bytes to read.
    long bytes = BigEndian.longAt(entry.bytes(), from);
    return left >= Long.BYTES ? bytes : bytes & ~(-1L >>> (8 * left));
  }
}

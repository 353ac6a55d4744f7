package dev.loadline.store.internal.sort;

import dev.loadline.store.internal.codec.Entry;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * A stable sort of an arena's entries by key. It skips what a range's keys share, sorts on the next
 * eight bytes, and does the same within each tie. No key may be the start of another.
 */
final class RadixSort {

  /** Heap that sorting takes for each entry. */
  static final int BYTES_PER_ENTRY = 2 * Long.BYTES + 3 * Integer.BYTES;

  private static final int SMALL_RANGE = 32;

  private final Arena arena;
  private final int[] addresses;
  private final long[] digits;
  private final int[] spareAddresses;
  private final long[] spareDigits;
  private final Deque<Range> unsorted = new ArrayDeque<>();

  /** Entries whose keys are equal in their first {@code depth} bytes. */
  private record Range(int from, int to, int depth) {}

  private RadixSort(Arena arena) {
    this.arena = arena;
    addresses = arena.addresses();
    digits = new long[addresses.length];
    spareAddresses = new int[addresses.length];
    spareDigits = new long[addresses.length];
  }

  /** The entries' addresses in key order. */
  static int[] sort(Arena arena) {
    RadixSort sort = new RadixSort(arena);
    sort.schedule(0, sort.addresses.length, 0);
    while (!sort.unsorted.isEmpty()) {
      sort.sortRange(sort.unsorted.pop());
    }
    return sort.addresses;
  }

  private void schedule(int from, int to, int depth) {
    if (to - from > SMALL_RANGE) {
      unsorted.push(new Range(from, to, depth));
    } else if (to - from > 1) {
      insertionSort(from, to);
    }
  }

  private void sortRange(Range range) {
    int depth = sharedLength(range);
    long differing = 0;
    boolean keysGoOn = false;
    for (int i = range.from; i < range.to; i++) {
      Entry entry = arena.get(addresses[i]);
      digits[i] = Arena.keyBytes(entry, depth);
      differing |= digits[i] ^ digits[range.from];
      keysGoOn |= entry.keyEnd() - entry.from() > depth + Long.BYTES;
    }
    for (int shift = 0; shift < Long.SIZE; shift += 8) {
      if ((differing >>> shift & 0xFF) != 0) {
        distribute(range, shift);
      }
    }
    for (int from = range.from, to = from + 1; keysGoOn && to <= range.to; to++) {
      if (to == range.to || digits[to] != digits[from]) {
        schedule(from, to, depth + Long.BYTES);
        from = to;
      }
    }
  }

  private int sharedLength(Range range) {
    Entry first = arena.get(addresses[range.from]);
    int shared = first.keyEnd() - first.from();
    for (int i = range.from + 1; i < range.to && shared > range.depth; i++) {
      Entry other = arena.get(addresses[i]);
      int length = Math.min(shared, other.keyEnd() - other.from());
      shared = range.depth;
      while (shared < length
          && first.bytes()[first.from() + shared] == other.bytes()[other.from() + shared]) {
        shared++;
      }
    }
    return shared;
  }

  private void distribute(Range range, int shift) {
    int[] next = new int[257];
    for (int i = range.from; i < range.to; i++) {
      next[1 + (int) (digits[i] >>> shift & 0xFF)]++;
    }
    next[0] = range.from;
    for (int digit = 1; digit < next.length; digit++) {
      next[digit] += next[digit - 1];
    }
    for (int i = range.from; i < range.to; i++) {
      int place = next[(int) (digits[i] >>> shift & 0xFF)]++;
      spareDigits[place] = digits[i];
      spareAddresses[place] = addresses[i];
    }
    System.arraycopy(spareDigits, range.from, digits, range.from, range.to - range.from);
    System.arraycopy(spareAddresses, range.from, addresses, range.from, range.to - range.from);
  }

  private void insertionSort(int from, int to) {
    for (int i = from + 1; i < to; i++) {
      int address = addresses[i];
      Entry entry = arena.get(address);
      int place = i;
      while (place > from && arena.get(addresses[place - 1]).compareKey(entry) > 0) {
        addresses[place] = addresses[place - 1];
        place--;
      }
      addresses[place] = address;
    }
  }
}

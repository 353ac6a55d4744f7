package dev.loadline.store.internal.codec;

import dev.loadline.store.internal.bytes.BigEndian;
import dev.loadline.store.internal.value.BinarySearch;
import java.util.Arrays;
import java.util.function.IntPredicate;

/**
 * Searches sorted keys by their heads: the eight bytes after a prefix that they all share, as one
 * number. Most of a search then stays in one small array.
 */
public final class KeyHeads {

  private KeyHeads() {}

  /** Padded with zeros, and with its sign flipped so that it sorts as the bytes do. */
  public static long of(byte[] key, byte[] prefix) {
    return BigEndian.leading(key, prefix.length, key.length) ^ Long.MIN_VALUE;
  }

  /**
   * The first of so many keys that is this one or later.
   *
   * @param heads those of the first key, and of one more after each stride
   * @param isNotBefore tells that of any key, by its index
   */
  public static int indexOf(
      byte[] key, byte[] prefix, long[] heads, int stride, int size, IntPredicate isNotBefore) {
    int outside =
        Arrays.compareUnsigned(
            key, 0, Math.min(key.length, prefix.length), prefix, 0, prefix.length);
    if (outside != 0 || size == 0) {
      return outside < 0 ? 0 : size;
    }
    long head = of(key, prefix);
    int count = Math.ceilDiv(size, stride);
    int below = countBelow(heads, count, head);
    int from = Math.max(0, stride * (below - 1) + 1);
    if (below < count && heads[below] == head) {
      below = head == Long.MAX_VALUE ? count : countBelow(heads, count, head + 1);
    }
    int to = Math.min(size, stride * below);
    return from == to
        ? from
        : from + BinarySearch.firstOf(to - from, at -> isNotBefore.test(from + at));
  }

  private static int countBelow(long[] heads, int count, long head) {
    int low = 0;
    for (int left = count; left > 1; left -= left / 2) {
      low += heads[low + left / 2 - 1] < head ? left / 2 : 0;
    }
    return low + (heads[low] < head ? 1 : 0);
  }
}

package dev.loadline.store.internal.block;

import dev.loadline.store.internal.codec.KeyHeads;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;

/**
 * The head of every sixteenth key of a block, so that only the last steps of a search put a row's
 * key together.
 */
final class KeySamples {

  private static final int STRIDE = 16;

  private final int size;
  private final byte[] prefix;
  private final long[] heads;

  KeySamples(int size, IntFunction<byte[]> keys) {
    this.size = size;
    byte[] first = keys.apply(0);
    prefix = Arrays.copyOf(first, Math.max(0, Arrays.mismatch(first, keys.apply(size - 1))));
    heads = new long[Math.ceilDiv(size, STRIDE)];
    Arrays.setAll(heads, sample -> KeyHeads.of(keys.apply(STRIDE * sample), prefix));
  }

  int heapBytes() {
    return 64 + prefix.length + Long.BYTES * heads.length;
  }

  /** The first row whose key is this one or later, which the test tells of any row. */
  int indexOf(byte[] key, IntPredicate isNotBefore) {
    return KeyHeads.indexOf(key, prefix, heads, STRIDE, size, isNotBefore);
  }
}

package dev.loadline.store.internal.block;

import dev.loadline.store.internal.bytes.ByteSink;
import java.nio.ByteBuffer;

/**
 * Where each of some items ends, when they lie back to back. It stores how far each end is from
 * where the mean length would put it, so items of one length take no room. The mean is rounded down
 * to 16 binary places.
 *
 * <pre>
 * [length of all:4][{@link PackedLongs}]
 * </pre>
 */
final class PackedEnds {

  private static final int FRACTION_BITS = 16;

  private final int total;
  private final long mean;
  private final PackedLongs deviations;

  PackedEnds(ByteBuffer in, int count) {
    total = in.getInt();
    mean = ((long) total << FRACTION_BITS) / count;
    deviations = new PackedLongs(in, count);
  }

  /** It overwrites the ends, of which there is at least one. */
  static void write(ByteSink out, long[] ends, int count) {
    long total = ends[count - 1];
    long mean = (total << FRACTION_BITS) / count;
    for (int i = 0; i < count; i++) {
      ends[i] -= (mean * (i + 1)) >> FRACTION_BITS;
    }
    out.putLow(total, Integer.BYTES);
    PackedLongs.write(out, ends, count, null);
  }

  int total() {
    return total;
  }

  /** The start of an item, which is the end of the one before. */
  int start(int index) {
    long start = index == 0 ? 0 : deviations.get(index - 1) + ((mean * index) >> FRACTION_BITS);
    if (start < 0 || start > total) {
      throw new IllegalArgumentException("a value lies outside its column");
    }
    return (int) start;
  }
}

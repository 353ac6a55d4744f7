package dev.loadline.store.internal.block;

import dev.loadline.store.internal.bytes.BigEndian;
import dev.loadline.store.internal.bytes.ByteSink;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Whole numbers as offsets from the least, in as few bits as the greatest needs. Any one can be
 * read in place, with one load of eight bytes: a chunk ends in padding for that.
 *
 * <pre>
 * [bits:1][least:8][offsets, highest bit first, up to a whole byte]
 * </pre>
 */
final class PackedLongs {

  static final int PADDING = Long.BYTES;

  /** With more bits, a number could reach into a ninth byte. */
  private static final int MOST_UNALIGNED_BITS = 56;

  private final byte[] bytes;
  private final int start;
  private final int bits;
  private final long least;

  /** Reads past so many numbers. */
  @SuppressWarnings("ByteBufferBackingArray") // It wraps a whole array.
  PackedLongs(ByteBuffer in, int count) {
    bytes = in.array();
    bits = in.get();
    least = in.getLong();
    start = in.position();
    if (bits < 0 || (bits > MOST_UNALIGNED_BITS && bits != Long.SIZE) || count < 0) {
      throw new IllegalArgumentException("it has numbers of " + bits + " bits");
    }
    in.position(Math.toIntExact(start + ((long) count * bits + 7) / 8));
  }

  /** The numbers that {@code skipped} marks come back as any others. */
  static void write(ByteSink out, long[] numbers, int count, boolean @Nullable [] skipped) {
    write(out, numbers, count, least(numbers, count, skipped), greatest(numbers, count, skipped));
  }

  /** Numbers outside the bounds come back as any others. */
  static void write(ByteSink out, long[] numbers, int count, long least, long greatest) {
    int needed = least > greatest ? 0 : Long.SIZE - Long.numberOfLeadingZeros(greatest - least);
    int bits = needed > MOST_UNALIGNED_BITS ? Long.SIZE : needed;
    out.putTagged(bits, least, Long.BYTES);
    if (bits == 0) {
      return;
    }
    int length = Math.toIntExact(((long) count * bits + 7) / 8);
    out.reserve(length + Long.BYTES);
    byte[] bytes = out.array();
    int at = out.size();
    long pending = 0;
    int filled = 0;
    for (int i = 0; i < count; i++) {
      pending |= (numbers[i] - least) << (Long.SIZE - bits) >>> filled;
      BigEndian.putLong(bytes, at, pending);
      filled += bits;
      at += filled >>> 3;
      pending = bits == Long.SIZE ? 0 : pending << (filled & ~7);
      filled &= 7;
    }
    out.truncate(out.size() + length);
  }

  static long least(long[] numbers, int count, boolean @Nullable [] skipped) {
    long least = Long.MAX_VALUE;
    for (int i = 0; i < count; i++) {
      // Nulls fall at random, so they are passed over without a branch.
      long skips = skipped == null ? 0 : -asNumber(skipped[i]);
      least = Math.min(least, (numbers[i] & ~skips) | (Long.MAX_VALUE & skips));
    }
    return least;
  }

  static long greatest(long[] numbers, int count, boolean @Nullable [] skipped) {
    long greatest = Long.MIN_VALUE;
    for (int i = 0; i < count; i++) {
      long skips = skipped == null ? 0 : -asNumber(skipped[i]);
      greatest = Math.max(greatest, (numbers[i] & ~skips) | (Long.MIN_VALUE & skips));
    }
    return greatest;
  }

  private static long asNumber(boolean flag) {
    return flag ? 1 : 0;
  }

  /** Writes them as numbers of one bit or none, and says whether any is set. */
  static boolean writeFlags(ByteSink out, boolean @Nullable [] flags, int count) {
    long set = 0;
    for (int i = 0; flags != null && i < count; i++) {
      set += asNumber(flags[i]);
    }
    if (flags == null || set == 0 || set == count) {
      out.putTagged(0, set == 0 ? 0 : 1, Long.BYTES);
      return set > 0;
    }
    out.putTagged(1, 0, Long.BYTES);
    for (int first = 0; first < count; first += Byte.SIZE) {
      long eight = 0;
      for (int i = first; i < first + Byte.SIZE; i++) {
        eight = eight << 1 | (i < count ? asNumber(flags[i]) : 0);
      }
      out.put((int) eight);
    }
    return true;
  }

  long get(int index) {
    if (bits == 0) {
      return least;
    }
    long position = (long) index * bits;
    long word = BigEndian.longAt(bytes, start + (int) (position >>> 3));
    return least + (word << (position & 7) >>> (Long.SIZE - bits));
  }

  long[] decode(int from, int to) {
    long[] numbers = new long[to - from];
    if (bits == 0) {
      Arrays.fill(numbers, least);
      return numbers;
    }
    byte[] source = bytes;
    int width = bits;
    int shift = Long.SIZE - width;
    long base = least;
    long position = (long) Byte.SIZE * start + (long) from * width;
    int i = 0;
    // One load holds 57 bits that begin at any bit.
    for (;
        4 * width <= MOST_UNALIGNED_BITS && i + 4 <= numbers.length;
        i += 4, position += 4L * width) {
      long word = BigEndian.longAt(source, (int) (position >>> 3)) << (position & 7);
      numbers[i] = base + (word >>> shift);
      numbers[i + 1] = base + (word << width >>> shift);
      numbers[i + 2] = base + (word << (2 * width) >>> shift);
      numbers[i + 3] = base + (word << (3 * width) >>> shift);
    }
    for (; i < numbers.length; i++, position += width) {
      numbers[i] =
          base + (BigEndian.longAt(source, (int) (position >>> 3)) << (position & 7) >>> shift);
    }
    return numbers;
  }

  long[] select(int[] places) {
    long[] numbers = new long[places.length];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = get(places[i]);
    }
    return numbers;
  }

  /** Null if none of all the flags is set. */
  boolean @Nullable [] selectFlags(int[] places) {
    boolean[] flags = bits == 0 && least == 0 ? null : new boolean[places.length];
    for (int i = 0; flags != null && i < flags.length; i++) {
      flags[i] = get(places[i]) != 0;
    }
    return flags;
  }

  /** Null if none of all the flags is set. */
  boolean @Nullable [] decodeFlags(int from, int to) {
    if (bits == 0 && least == 0) {
      return null;
    }
    boolean[] flags = new boolean[to - from];
    for (int i = from; i < to; i++) {
      flags[i - from] = get(i) != 0;
    }
    return flags;
  }
}

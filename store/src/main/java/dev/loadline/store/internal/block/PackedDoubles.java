package dev.loadline.store.internal.block;

import dev.loadline.store.internal.bytes.ByteSink;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Doubles, given and taken as their bits. Most were once decimal text, and are stored as that
 * text's digits if dividing these by one power of ten gives every bit back.
 *
 * <pre>
 * [decimal places, or -1 for the bits themselves:1][{@link PackedLongs}]
 * </pre>
 */
final class PackedDoubles {

  private static final int BITS = -1;
  private static final double[] POWERS = {
    1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12
  };

  private final int places;
  private final PackedLongs numbers;

  PackedDoubles(ByteBuffer in, int count) {
    places = in.get();
    numbers = new PackedLongs(in, count);
  }

  /** It overwrites as many {@code digits} as there are doubles. */
  static void write(
      ByteSink out, long[] doubles, int count, boolean @Nullable [] skipped, long[] digits) {
    int places = 0;
    for (int stop = scale(doubles, count, digits, places);
        stop < count;
        stop = scale(doubles, count, digits, places)) {
      do {
        if (++places == POWERS.length) {
          out.put(BITS);
          PackedLongs.write(out, doubles, count, skipped);
          return;
        }
      } while (bits(digits(doubles[stop], places), places) != doubles[stop]);
    }
    out.put(places);
    PackedLongs.write(out, digits, count, skipped);
  }

  long get(int index) {
    return places == BITS ? numbers.get(index) : bits(numbers.get(index), places);
  }

  long[] decode(int from, int to) {
    long[] decoded = numbers.decode(from, to);
    for (int i = 0; places != BITS && i < decoded.length; i++) {
      decoded[i] = bits(decoded[i], places);
    }
    return decoded;
  }

  /** Fills in the digits, up to the first double that has more places, whose index it gives. */
  private static int scale(long[] doubles, int count, long[] digits, int places) {
    for (int i = 0; i < count; i++) {
      digits[i] = digits(doubles[i], places);
      if (bits(digits[i], places) != doubles[i]) {
        return i;
      }
    }
    return count;
  }

  private static long digits(long bits, int places) {
    return (long) Math.rint(Double.longBitsToDouble(bits) * POWERS[places]);
  }

  private static long bits(long digits, int places) {
    return Double.doubleToRawLongBits((double) digits / POWERS[places]);
  }
}

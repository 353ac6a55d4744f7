package dev.loadline.store.internal.block;

import dev.loadline.store.internal.bytes.BigEndian;
import dev.loadline.store.internal.bytes.ByteSink;
import java.util.Arrays;

/**
 * Bytes that lie within sixteen of the least, as digits do, in four bits each and highest first.
 */
final class HalfBytes {

  static final int NO_BASE = -1;

  private static final long ONES = 0x01010101_01010101L;

  private HalfBytes() {}

  /** The least of the bytes, or {@link #NO_BASE} unless all are ASCII and within reach of it. */
  static int baseOf(byte[] bytes, int length) {
    int least = Byte.MAX_VALUE;
    int greatest = 0;
    for (int from = 0; from < length && greatest - least < 16; from += 256) {
      for (int at = from, to = Math.min(length, from + 256); at < to; at++) {
        least = Math.min(least, bytes[at]);
        greatest = Math.max(greatest, bytes[at]);
      }
    }
    return least >= 0 && greatest - least < 16 ? least : NO_BASE;
  }

  static int packedLength(int length) {
    return Integer.BYTES * Math.ceilDiv(length, Long.BYTES);
  }

  /** It overwrites the seven bytes that follow these. */
  static void write(ByteSink out, byte[] bytes, int length, int base) {
    Arrays.fill(bytes, length, length + Long.BYTES - 1, (byte) base);
    out.reserve(packedLength(length));
    byte[] packed = out.array();
    for (int from = 0, at = out.size(); from < length; from += Long.BYTES, at += Integer.BYTES) {
      long halves = BigEndian.longAt(bytes, from) - base * ONES;
      long pairs = (halves | halves >>> 4) & 0x00FF00FF_00FF00FFL;
      long fours = (pairs | pairs >>> 8) & 0x0000FFFF_0000FFFFL;
      BigEndian.putInt(packed, at, (int) (fours | fours >>> 16));
    }
    out.truncate(out.size() + packedLength(length));
  }

  /** The bytes, and some more after them. */
  static byte[] read(byte[] packed, int from, int length, int base) {
    if (length < 0 || base > Byte.MAX_VALUE || base < 0 || length / 2 > packed.length - from) {
      throw new IllegalArgumentException("its counts are impossible");
    }
    byte[] bytes = new byte[Math.addExact(length, ByteSink.SHORT)];
    for (int at = 0; at < length; at += Long.BYTES) {
      long all = BigEndian.intAt(packed, from + at / 2) & 0xFFFFFFFFL;
      long fours = (all | all << 16) & 0x0000FFFF_0000FFFFL;
      long pairs = (fours | fours << 8) & 0x00FF00FF_00FF00FFL;
      BigEndian.putLong(bytes, at, ((pairs | pairs << 4) & (0x0F * ONES)) + base * ONES);
    }
    return bytes;
  }
}

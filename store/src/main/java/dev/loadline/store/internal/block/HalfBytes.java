package dev.loadline.store.internal.block;

import dev.loadline.store.internal.bytes.BigEndian;
import dev.loadline.store.internal.bytes.ByteSink;
import java.util.Arrays;

/** Digits, and the signs of numbers, dates and times, in four bits each and highest first. */
final class HalfBytes {

  /** From here on come {@code + , - . /}, the digits and the colon. */
  private static final long BASE = '+';

  private static final long ONES = 0x01010101_01010101L;

  private HalfBytes() {}

  /** Whether all of at least eight bytes can be packed. */
  static boolean fit(byte[] bytes, int length) {
    for (int at = 0; at < length; at += Long.BYTES) {
      // The last word overlaps the one before. A byte that borrows has its high bits set.
      long word = BigEndian.longAt(bytes, Math.min(at, length - Long.BYTES));
      if (((word - BASE * ONES) & ~(0x0F * ONES)) != 0) {
        return false;
      }
    }
    return true;
  }

  static int packedLength(int length) {
    return Integer.BYTES * Math.ceilDiv(length, Long.BYTES);
  }

  /** It overwrites the seven bytes that follow these. */
  static void write(ByteSink out, byte[] bytes, int length) {
    Arrays.fill(bytes, length, length + Long.BYTES - 1, (byte) BASE);
    out.reserve(packedLength(length));
    byte[] packed = out.array();
    for (int from = 0, at = out.size(); from < length; from += Long.BYTES, at += Integer.BYTES) {
      long halves = BigEndian.longAt(bytes, from) - BASE * ONES;
      long pairs = (halves | halves >>> 4) & 0x00FF00FF_00FF00FFL;
      long fours = (pairs | pairs >>> 8) & 0x0000FFFF_0000FFFFL;
      BigEndian.putInt(packed, at, (int) (fours | fours >>> 16));
    }
    out.truncate(out.size() + packedLength(length));
  }

  /** The bytes, and some more after them. */
  static byte[] read(byte[] packed, int from, int length) {
    if (length < 0 || length / 2 > packed.length - from) {
      throw new IllegalArgumentException("its counts are impossible");
    }
    byte[] bytes = new byte[Math.addExact(length, ByteSink.SHORT)];
    for (int at = 0; at < length; at += Long.BYTES) {
      long all = BigEndian.intAt(packed, from + at / 2) & 0xFFFFFFFFL;
      long fours = (all | all << 16) & 0x0000FFFF_0000FFFFL;
      long pairs = (fours | fours << 8) & 0x00FF00FF_00FF00FFL;
      BigEndian.putLong(bytes, at, ((pairs | pairs << 4) & (0x0F * ONES)) + BASE * ONES);
    }
    return bytes;
  }
}

package dev.loadline.connectors.internal.csv;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Finds the next line break or sign, looking at eight bytes at a time. */
final class ByteSearch {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x01010101_01010101L;
  private static final long TOP_BITS = 0x80808080_80808080L;

  private final long first;
  private final long second;
  private final long third;

  /** Each sign is an ASCII character, or {@link Syntax#NONE}. */
  ByteSearch(int first, int second, int third) {
    this.first = repeated(first);
    this.second = repeated(second);
    this.third = repeated(third);
  }

  /** There must be a line feed ahead, and seven more bytes after it. */
  int firstFrom(byte[] bytes, int from) {
    for (int at = from; ; at += Long.BYTES) {
      long word = (long) WORD.get(bytes, at);
      // A byte that equals a sign becomes zero, and borrows. Only later bytes can be marked
      // wrongly.
      long borrowed =
          (word ^ first) - ONES
              | (word ^ second) - ONES
              | (word ^ third) - ONES
              | (word ^ '\n' * ONES) - ONES
              | (word ^ '\r' * ONES) - ONES;
      long found = borrowed & ~word & TOP_BITS;
      if (found != 0) {
        return at + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
  }

  private static long repeated(int sign) {
    return (sign == Syntax.NONE ? '\n' : sign) * ONES;
  }
}

package dev.loadline.connectors.internal.csv;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * A bit for each byte of a piece that starts like a delimiter, a quote or an escape, or is a
 * control character up to the carriage return. All are found at once, eight bytes at a time, so
 * that finding a cell's end does not wait for the cell before it.
 */
final class ScanStops {

  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x01010101_01010101L;
  private static final long TOP_BITS = 0x80808080_80808080L;
  private static final long LOW_BITS = ~TOP_BITS;

  /** Multiplying by it brings the top bits of eight bytes together in the highest one. */
  private static final long TOGETHER = 0x00020408_10204081L;

  /** So many bits of a {@link #window} always count. */
  private static final int WINDOW = Long.SIZE - Byte.SIZE;

  private final byte[] bits;
  private final boolean isAscii;

  ScanStops(TextPiece piece, SyntaxChar delimiter, SyntaxChar quote, SyntaxChar escape) {
    byte[] bytes = piece.bytes();
    int words = piece.length() / Long.BYTES + 1;
    byte[] found = new byte[words + Long.BYTES];
    long first = lowBitsOf(delimiter);
    long second = lowBitsOf(quote);
    long third = lowBitsOf(escape);
    long ruledOut = (delimiter.firstByte() | quote.firstByte() | escape.firstByte()) < 0 ? 0 : -1;
    long all = 0;
    for (int i = 0; i < words; i++) {
      long word = (long) WORD.get(bytes, i * Long.BYTES);
      long low = word & LOW_BITS;
      // Each sum carries into a byte's top bit unless that byte is the one that it looks for.
      long others =
          ((low ^ first) + LOW_BITS)
              & ((low ^ second) + LOW_BITS)
              & ((low ^ third) + LOW_BITS)
              & (low + (0x7F - '\r') * ONES);
      found[i] = (byte) (((~(others | (word & ruledOut)) & TOP_BITS) * TOGETHER) >>> 56);
      all |= word;
    }
    bits = found;
    isAscii = (all & TOP_BITS) == 0;
  }

  /** If not, the piece may still be, since a few bytes after it count too. */
  boolean isAscii() {
    return isAscii;
  }

  /** The bits of the bytes from this one on, lowest first. The highest few may be left out. */
  long window(int from) {
    return (long) WORD.get(bits, from >>> 3) >>> (from & 7);
  }

  /** The next stop. The line feed that follows the piece is one. */
  int firstFrom(int from) {
    for (int at = from; ; at += WINDOW) {
      long window = window(at);
      if (window != 0) {
        return at + Long.numberOfTrailingZeros(window);
      }
    }
  }

  private static long lowBitsOf(SyntaxChar sign) {
    return (sign.firstByte() & 0x7F) * ONES;
  }
}

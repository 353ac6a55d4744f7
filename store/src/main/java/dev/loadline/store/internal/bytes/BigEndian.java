package dev.loadline.store.internal.bytes;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads and writes whole numbers in byte arrays, each in one step. */
public final class BigEndian {
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private BigEndian() {}

  public static int intAt(byte[] bytes, int at) {
    return (int) INT.get(bytes, at);
  }

  public static long longAt(byte[] bytes, int at) {
    return (long) LONG.get(bytes, at);
  }

  /** Up to eight of the bytes between these places, from the top down, and then zeros. */
  public static long leading(byte[] bytes, int from, int to) {
    int count = Math.max(0, Math.min(to - from, Long.BYTES));
    if (from <= bytes.length - Long.BYTES) {
      return longAt(bytes, from) & ~(-1L >>> (4 * count) >>> (4 * count));
    }
    long word = 0;
    for (int i = 0; i < count; i++) {
      word |= (bytes[from + i] & 0xFFL) << (Long.SIZE - Byte.SIZE * (i + 1));
    }
    return word;
  }

  public static void putInt(byte[] bytes, int at, int number) {
    INT.set(bytes, at, number);
  }

  public static void putLong(byte[] bytes, int at, long number) {
    LONG.set(bytes, at, number);
  }
}

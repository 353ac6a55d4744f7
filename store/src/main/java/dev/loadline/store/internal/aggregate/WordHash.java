package dev.loadline.store.internal.aggregate;

import dev.loadline.store.internal.bytes.BigEndian;
import dev.loadline.store.internal.codec.Cells;
import java.security.SecureRandom;

/** Hashes keys a long at a time. Every bit of a hash depends on every bit of the key. */
public final class WordHash {
  /** Differs between processes, so that no data can be made to collide in a table. */
  public static final long SECRET = new SecureRandom().nextLong();

  private static final long ODD = 0x9E3779B97F4A7C15L;

  private WordHash() {}

  public static long mix(long hash, long word) {
    long mixed = (hash ^ word) * ODD;
    return (mixed ^ mixed >>> Integer.SIZE) * ODD;
  }

  public static long of(long seed, byte[] bytes, int from, int to) {
    long hash = seed + to - from;
    if (to - from < Long.BYTES) {
      return mix(hash, Cells.shiftIn(0, bytes, from, to) << Byte.SIZE);
    }
    for (int at = from; at < to - Long.BYTES; at += Long.BYTES) {
      hash = mix(hash, BigEndian.longAt(bytes, at));
    }
    return mix(hash, BigEndian.longAt(bytes, to - Long.BYTES));
  }
}

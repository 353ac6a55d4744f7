package dev.loadline.store.internal.codec;

import dev.loadline.store.internal.bytes.BigEndian;
import java.util.SplittableRandom;

/** Hashes a key eight bytes at a time, for tables in memory. The hash is never stored. */
public final class KeyHash {

  private static final long ODD = 0x9E3779B97F4A7C15L;

  private static final long SEED = new SplittableRandom().nextLong();

  private KeyHash() {}

  public static int of(byte[] bytes, int from, int to) {
    return of(0, bytes, from, to);
  }

  /** Differs from one process to the next, so that no producer can slow a large table down. */
  public static int seeded(byte[] bytes, int from, int to) {
    return of(SEED, bytes, from, to);
  }

  private static int of(long seed, byte[] bytes, int from, int to) {
    long hash = seed + to - from;
    if (to - from < Long.BYTES) {
      return (int) mix(hash, Cells.shiftIn(0, bytes, from, to));
    }
    for (int at = from; at < to - Long.BYTES; at += Long.BYTES) {
      hash = mix(hash, BigEndian.longAt(bytes, at));
    }
    return (int) mix(hash, BigEndian.longAt(bytes, to - Long.BYTES));
  }

  /** Of a key that is two words. */
  public static int of(long first, long second) {
    return (int) mix(mix(0, first), second);
  }

  private static long mix(long hash, long word) {
    long mixed = hash ^ word;
    return Long.rotateLeft((mixed ^ mixed >>> 32) * ODD, 32);
  }
}

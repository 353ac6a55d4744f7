package dev.loadline.store.internal.rocks;

import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.KeyHash;
import dev.loadline.store.internal.layer.Block;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A block with a hash table of its keys. A binary search would wait for memory at each of its
 * steps, since a cached block is seldom in the processor's cache.
 */
final class HashedBlock {

  /** The objects around a block, which outweigh a tiny one. */
  private static final int OBJECT_BYTES = 384;

  private final Block block;
  private final byte[] lastKey;
  private final int mask;

  /** 0 is free. Otherwise the mask's bits are 1 + an entry's index, and the others its hash's. */
  private final int[] slots;

  /** The lowest key that is known to lead here, which the block need not hold. */
  private volatile byte[] from;

  HashedBlock(Block block, byte[] ledHere) {
    this.block = block;
    lastKey = block.last().key();
    from = block.get(0).compareKey(ledHere) < 0 ? block.get(0).key() : ledHere;
    slots = new int[2 * Integer.highestOneBit(block.size() + block.size() / 2)];
    mask = slots.length - 1;
    for (int index = 0; index < block.size(); index++) {
      Entry entry = block.get(index);
      int hash = KeyHash.of(entry.bytes(), entry.from(), entry.keyEnd());
      int slot = hash & mask;
      while (slots[slot] != 0) {
        slot = (slot + 1) & mask;
      }
      slots[slot] = (hash & ~mask) | (index + 1);
    }
  }

  byte[] lastKey() {
    return lastKey;
  }

  long weight() {
    return OBJECT_BYTES + block.bytes() + (long) Integer.BYTES * slots.length + 2L * lastKey.length;
  }

  @Nullable Entry find(byte[] key) {
    int hash = KeyHash.of(key, 0, key.length);
    for (int slot = hash & mask; slots[slot] != 0; slot = (slot + 1) & mask) {
      if (((slots[slot] ^ hash) & ~mask) == 0) {
        Entry entry = block.get((slots[slot] & mask) - 1);
        if (entry.compareKey(key) == 0) {
          return entry;
        }
      }
    }
    return null;
  }

  /** Whether no earlier block can hold the key. */
  boolean reachesDownTo(byte[] key) {
    return Arrays.compareUnsigned(from, key) <= 0;
  }

  /** Takes on what another reading of this block knows. */
  void widenTo(HashedBlock same) {
    if (!reachesDownTo(same.from)) {
      from = same.from;
    }
  }
}

package dev.loadline.store.internal.rocks;

import dev.loadline.store.internal.block.Block;
import dev.loadline.store.internal.block.EntryFinder;
import dev.loadline.store.internal.block.HashedRows;
import dev.loadline.store.internal.codec.Entry;
import java.util.Arrays;

/** A block that has been read whole, with the keys that are known to lead to it. */
final class CachedBlock {

  /** The objects around a block, which outweigh a tiny one. */
  private static final int OBJECT_BYTES = 384;

  /** Hashing a block takes about as long as it saves in a look-up of one row in 32. */
  private static final int ROWS_FOR_EACH_LOOK_UP = 32;

  private final Block block;
  private final byte[] lastKey;

  /** Changed only by the cache, under its lock. */
  private long weight;

  private volatile EntryFinder lookup;

  /** Threads may lose one another's counts, which only puts off the hashing. */
  private int lookUps;

  /** The lowest key that is known to lead here, which the block need not hold. */
  private volatile byte[] from;

  CachedBlock(Block block, byte[] lastKey, byte[] ledHere) {
    this.block = block;
    this.lastKey = lastKey;
    lookup = block;
    weight = OBJECT_BYTES + block.load() + 2L * lastKey.length;
    Entry first = block.get(0);
    from = first.compareKey(ledHere) < 0 ? first.key() : ledHere;
  }

  Block block() {
    return block;
  }

  EntryFinder lookup() {
    return lookup;
  }

  /** Counts a look-up, and says once that there have been enough to pay for {@link HashedRows}. */
  boolean turnsHot() {
    return ++lookUps == 2 + block.size() / ROWS_FOR_EACH_LOOK_UP;
  }

  void lookUpIn(HashedRows rows) {
    lookup = rows;
    weight += rows.heapBytes();
  }

  byte[] lastKey() {
    return lastKey;
  }

  long weight() {
    return weight;
  }

  /** Whether no earlier block can hold the key. */
  boolean reachesDownTo(byte[] key) {
    return Arrays.compareUnsigned(from, key) <= 0;
  }

  /** Takes on what another reading of this block knows. */
  void widenTo(CachedBlock same) {
    if (!reachesDownTo(same.from)) {
      from = same.from;
    }
  }
}

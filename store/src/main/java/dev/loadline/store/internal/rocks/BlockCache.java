package dev.loadline.store.internal.rocks;

import dev.loadline.store.internal.layer.Block;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Unpacked blocks, found by any key between their first and last. A generation's blocks never
 * change, so nothing is invalidated; the oldest block goes when room is needed.
 */
final class BlockCache {

  /** A generation of one opening of a store, and a row's key in it. */
  @SuppressWarnings("ArrayRecordComponent")
  record Place(long opening, long generation, byte[] key) implements Comparable<Place> {

    @Override
    public int compareTo(Place other) {
      int order = compareGeneration(other);
      return order != 0 ? order : Arrays.compareUnsigned(key, other.key);
    }

    private int compareGeneration(Place other) {
      return opening != other.opening
          ? Long.compare(opening, other.opening)
          : Long.compare(generation, other.generation);
    }
  }

  /** A block, and the lowest key that is known to lead to it, which it need not hold. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Cached(Block block, byte[] from) {}

  /** The objects around a block, which outweigh a tiny one. */
  private static final int OBJECT_BYTES_PER_BLOCK = 256;

  private final ConcurrentNavigableMap<Place, Cached> byLastKey = new ConcurrentSkipListMap<>();
  private final Queue<Place> oldestFirst = new ArrayDeque<>();
  private final AtomicLong openings = new AtomicLong();
  private long freeBytes;

  BlockCache(long bytes) {
    freeBytes = bytes;
  }

  long newOpening() {
    return openings.incrementAndGet();
  }

  @Nullable Block get(Place place) {
    Map.Entry<Place, Cached> found = byLastKey.ceilingEntry(place);
    return found != null
            && found.getKey().compareGeneration(place) == 0
            && Arrays.compareUnsigned(found.getValue().from, place.key) <= 0
        ? found.getValue().block
        : null;
  }

  /** Keeps the block that a look-up of this place has read. */
  synchronized void put(Place lookedUp, Block block) {
    Place place = new Place(lookedUp.opening, lookedUp.generation, block.last().key());
    byte[] from = block.get(0).compareKey(lookedUp.key) < 0 ? block.get(0).key() : lookedUp.key;
    if (byLastKey.put(place, new Cached(block, from)) == null) {
      oldestFirst.add(place);
      freeBytes -= weight(block);
    }
    while (freeBytes < 0) {
      freeBytes += weight(Objects.requireNonNull(byLastKey.remove(oldestFirst.remove())).block);
    }
  }

  private static long weight(Block block) {
    return (long) block.bytes() + OBJECT_BYTES_PER_BLOCK;
  }
}

package dev.loadline.store.internal.rocks;

import dev.loadline.store.internal.block.HashedRows;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Unpacked blocks, found by any key that leads to them. A generation's blocks never change, so
 * nothing is invalidated. They go when it is retired, and the oldest when room is needed.
 */
final class BlockCache {

  /** A generation of one opening of a store. */
  record Source(long opening, long generation) {}

  private final Map<Source, BlockIndex> indexes = new ConcurrentHashMap<>();
  private final SequencedMap<CachedBlock, Source> oldestFirst = new LinkedHashMap<>();
  private final AtomicLong openings = new AtomicLong();
  private final ScanCache scans;
  private long freeBytes;

  BlockCache(long bytes) {
    freeBytes = bytes;
    scans = new ScanCache(bytes);
  }

  ScanCache scans() {
    return scans;
  }

  long newOpening() {
    return openings.incrementAndGet();
  }

  /** The first kept block whose last key is not before this one. An earlier one may not be kept. */
  @Nullable CachedBlock ceiling(Source source, byte[] key) {
    BlockIndex index = indexes.get(source);
    return index == null ? null : index.ceiling(key);
  }

  synchronized void put(Source source, CachedBlock block) {
    if (indexes.computeIfAbsent(source, first -> new BlockIndex()).add(block)) {
      oldestFirst.put(block, source);
      freeBytes -= block.weight();
    }
    while (freeBytes < 0) {
      evict(oldestFirst.firstEntry().getKey());
    }
  }

  /** Frees a retired generation's room, without which the blocks that follow are never hashed. */
  synchronized void drop(Source source) {
    scans.drop(source);
    BlockIndex index = indexes.get(source);
    if (index != null) {
      index.all().reversed().forEach(this::evict);
    }
  }

  /** Hashes a kept block's rows, if there is room to spare. Other blocks are worth more. */
  void hash(Source source, CachedBlock block) {
    if (!hasRoomFor(block.weight())) {
      return;
    }
    HashedRows rows = new HashedRows(block.block());
    synchronized (this) {
      if (hasRoomFor(rows.heapBytes()) && block.equals(ceiling(source, block.lastKey()))) {
        freeBytes -= rows.heapBytes();
        block.lookUpIn(rows);
      }
    }
  }

  private synchronized boolean hasRoomFor(long bytes) {
    return freeBytes >= bytes;
  }

  private void evict(CachedBlock block) {
    Source source = Objects.requireNonNull(oldestFirst.remove(block));
    BlockIndex index = Objects.requireNonNull(indexes.get(source));
    index.remove(block);
    if (index.isEmpty()) {
      indexes.remove(source);
    }
    freeBytes += block.weight();
  }
}

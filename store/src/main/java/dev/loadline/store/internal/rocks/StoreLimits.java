package dev.loadline.store.internal.rocks;

/**
 * What a node's stores may use, and when they take the slower way.
 *
 * @param sortBytes heap for sorting loads, beyond which sorted runs spill
 * @param blockBytes heap for packed rows that await their commit, beyond which they go to a file
 * @param cacheBytes heap for unpacked blocks that reads by key have needed, and half as much again
 *     for deltas
 * @param batchBlockBytes blocks that a write batch may carry, beyond which they are staged as a
 *     file
 * @param batchDeltaBytes deltas that a write batch may carry, beyond which partitions are rewritten
 * @param freeDeltas deltas that a partition may gather, however few rows it has, before a fold
 */
public record StoreLimits(
    long sortBytes,
    long blockBytes,
    long cacheBytes,
    long batchBlockBytes,
    long batchDeltaBytes,
    long freeDeltas) {

  public static StoreLimits forHeap(long heapBytes) {
    return new StoreLimits(
        Math.min(heapBytes / 4, 1L << 30),
        Math.min(heapBytes / 8, 512L << 20),
        Math.min(heapBytes / 8, 256L << 20),
        1L << 20,
        16L << 20,
        4096);
  }
}

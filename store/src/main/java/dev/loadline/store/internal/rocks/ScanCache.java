package dev.loadline.store.internal.rocks;

import java.lang.ref.SoftReference;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What scans of large partitions have fetched: the generations' listings, and their blocks' chunks,
 * still packed. Once it is full it takes no more chunks, since a scan that is larger than the cache
 * would evict each before its next use. It starts afresh when it has turned away many times its
 * size. The collector may take it too.
 */
final class ScanCache {
  private static final int REFUSED_SIZES = 16;

  private final long mostBytes;
  private final Map<BlockCache.Source, SoftReference<BlockListing>> listings = new HashMap<>();
  private long heldBytes;
  private long refusedBytes;

  ScanCache(long bytes) {
    mostBytes = bytes;
  }

  synchronized BlockListing listing(BlockCache.Source source) {
    BlockListing listing = kept(source);
    if (listing == null) {
      if (listings.containsKey(source)) {
        clear();
      }
      listing = new BlockListing();
      listings.put(source, new SoftReference<>(listing));
    }
    return listing;
  }

  /**
   * Whether the listing may keep a chunk. An eighth of the room is left for the listings
   * themselves.
   */
  synchronized boolean admits(BlockCache.Source source, BlockListing listing, long bytes) {
    if (heldBytes + bytes <= mostBytes - mostBytes / 8) {
      return count(source, listing, bytes);
    }
    refusedBytes += bytes;
    if (refusedBytes > REFUSED_SIZES * mostBytes) {
      clear();
    }
    return false;
  }

  /** Counts what the listing has taken on, and says whether it is still one of the cache's. */
  synchronized boolean count(BlockCache.Source source, BlockListing listing, long bytes) {
    if (heldBytes + bytes > mostBytes) {
      clear();
    }
    boolean isKept = listing.equals(kept(source));
    if (isKept) {
      heldBytes += bytes;
      listing.countedBytes += bytes;
    }
    return isKept;
  }

  synchronized void drop(BlockCache.Source source) {
    BlockListing listing = kept(source);
    if (listing != null) {
      heldBytes -= listing.countedBytes;
      listings.remove(source);
    }
  }

  private @Nullable BlockListing kept(BlockCache.Source source) {
    SoftReference<BlockListing> listing = listings.get(source);
    return listing == null ? null : listing.get();
  }

  private void clear() {
    listings.clear();
    heldBytes = 0;
    refusedBytes = 0;
  }
}

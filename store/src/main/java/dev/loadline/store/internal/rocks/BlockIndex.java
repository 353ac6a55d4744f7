package dev.loadline.store.internal.rocks;

import dev.loadline.store.internal.codec.KeyHeads;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some blocks of one generation, in the order of their last keys, and with those keys' heads. */
final class BlockIndex {

  private final List<CachedBlock> blocks = new ArrayList<>();
  private long[] heads = new long[1];
  private byte[] prefix = {};

  synchronized @Nullable CachedBlock ceiling(byte[] key) {
    int place = placeOf(key);
    return place < blocks.size() ? blocks.get(place) : null;
  }

  /** False if it has the block already. That one then learns what leads to this one. */
  synchronized boolean add(CachedBlock block) {
    byte[] key = block.lastKey();
    int place = placeOf(key);
    if (place < blocks.size() && Arrays.equals(blocks.get(place).lastKey(), key)) {
      blocks.get(place).widenTo(block);
      return false;
    }
    shortenPrefixFor(key);
    if (blocks.size() == heads.length) {
      heads = Arrays.copyOf(heads, 2 * heads.length);
    }
    System.arraycopy(heads, place, heads, place + 1, blocks.size() - place);
    heads[place] = KeyHeads.of(key, prefix);
    blocks.add(place, block);
    return true;
  }

  synchronized void remove(CachedBlock block) {
    int place = placeOf(block.lastKey());
    blocks.remove(place);
    System.arraycopy(heads, place + 1, heads, place, blocks.size() - place);
  }

  synchronized List<CachedBlock> all() {
    return List.copyOf(blocks);
  }

  synchronized boolean isEmpty() {
    return blocks.isEmpty();
  }

  private void shortenPrefixFor(byte[] key) {
    int shared = Arrays.mismatch(prefix, key);
    if (blocks.isEmpty()) {
      prefix = key;
    } else if (shared >= 0 && shared < prefix.length) {
      prefix = Arrays.copyOf(prefix, shared);
      for (int place = 0; place < blocks.size(); place++) {
        heads[place] = KeyHeads.of(blocks.get(place).lastKey(), prefix);
      }
    }
  }

  private int placeOf(byte[] key) {
    return KeyHeads.indexOf(
        key,
        prefix,
        heads,
        1,
        blocks.size(),
        at -> Arrays.compareUnsigned(blocks.get(at).lastKey(), key) >= 0);
  }
}

package dev.loadline.store.internal.layer;

import dev.loadline.store.internal.codec.Entry;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A layer made of blocks that are found by their last keys. */
public abstract class BlockLayer implements Layer {

  /** The only block that can hold the key: the first whose last key is not before it. */
  protected abstract @Nullable Block blockFor(byte[] key);

  /** Keeps the block unpacked for the next look-up, unlike scans, which would flush a cache. */
  @Override
  public abstract @Nullable Entry find(byte[] key);

  @Override
  public final Entries from(byte[] key) {
    return new Entries() {
      private @Nullable Block block = blockFor(key);
      private int index = block == null ? 0 : block.indexOf(key);

      @Override
      public @Nullable Entry next() {
        if (block != null && index == block.size()) {
          block = blockFor(justAfter(block.last().key()));
          index = 0;
        }
        return block == null ? null : block.get(index++);
      }
    };
  }

  /** The smallest key that sorts after this one. */
  public static byte[] justAfter(byte[] key) {
    return Arrays.copyOf(key, key.length + 1);
  }
}

package dev.loadline.store.internal.block;

import dev.loadline.store.internal.codec.Entry;
import org.jspecify.annotations.Nullable;

/** Finds entries by their keys. */
public interface EntryFinder {

  /** The row or the deletion with this key. */
  @Nullable Entry find(byte[] key);
}

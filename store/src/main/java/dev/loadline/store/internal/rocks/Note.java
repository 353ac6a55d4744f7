package dev.loadline.store.internal.rocks;

import java.util.Arrays;

/** What a {@link MetadataEntry} has left in the store. */
@SuppressWarnings("ArrayRecordComponent")
public record Note(byte[] key, byte[] value) {
  /** The least key after this one. */
  public byte[] nextKey() {
    return Arrays.copyOf(key, key.length + 1);
  }
}

package dev.loadline.store.internal.codec;

import java.util.Arrays;

/**
 * A row, or the deletion of one, as a slice of an array that never changes: the key's cells from
 * {@code from} to {@code keyEnd}, then the other cells up to {@code end}.
 */
@SuppressWarnings("ArrayRecordComponent")
public record Entry(byte[] bytes, int from, int keyEnd, int end, boolean deleted) {

  public static Entry deletionOf(byte[] key) {
    return new Entry(key, 0, key.length, key.length, true);
  }

  public byte[] key() {
    return Arrays.copyOfRange(bytes, from, keyEnd);
  }

  public int size() {
    return end - from;
  }

  public int compareKey(Entry other) {
    return Arrays.compareUnsigned(bytes, from, keyEnd, other.bytes, other.from, other.keyEnd);
  }

  public int compareKey(byte[] key) {
    return Arrays.compareUnsigned(bytes, from, keyEnd, key, 0, key.length);
  }

  public boolean keyStartsWith(byte[] prefix) {
    return keyEnd - from >= prefix.length
        && Arrays.equals(bytes, from, from + prefix.length, prefix, 0, prefix.length);
  }

  public boolean sameRowAs(Entry other) {
    return Arrays.equals(bytes, from, end, other.bytes, other.from, other.end);
  }

  public Entry asDeletion() {
    return new Entry(bytes, from, keyEnd, keyEnd, true);
  }

  /** A copy that does not keep the block around it in memory. */
  public Entry detached() {
    return new Entry(Arrays.copyOfRange(bytes, from, end), 0, keyEnd - from, size(), deleted);
  }
}

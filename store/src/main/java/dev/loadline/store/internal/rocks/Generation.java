package dev.loadline.store.internal.rocks;

import java.nio.ByteBuffer;

/**
 * What a partition points to, stored as four 8-byte numbers. Its blocks never change.
 *
 * @param deltaWrites how many deltas were written over the blocks, counting a key once for each
 */
record Generation(long number, long blockRows, long blockBytes, long deltaWrites) {

  static Generation decode(byte[] bytes) {
    ByteBuffer fields = ByteBuffer.wrap(bytes);
    return new Generation(fields.getLong(), fields.getLong(), fields.getLong(), fields.getLong());
  }

  byte[] encode() {
    return ByteBuffer.allocate(4 * Long.BYTES)
        .putLong(number)
        .putLong(blockRows)
        .putLong(blockBytes)
        .putLong(deltaWrites)
        .array();
  }

  Generation withMoreDeltas(long writes) {
    return new Generation(number, blockRows, blockBytes, deltaWrites + writes);
  }
}

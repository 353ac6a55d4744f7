package dev.loadline.store.internal.sort;

import dev.loadline.store.internal.codec.BigEndian;
import dev.loadline.store.internal.codec.Cells;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.TableLayout;

/**
 * A row, or the deletion of one, as it is sorted: grouped by partition, and tagged with its origin.
 *
 * <pre>
 * key:  [partition cell, unless the row's key starts with it][row's key]
 * rest: [row's other cells][record:4][line:4][deleted:1]
 * </pre>
 */
final class Tagged {
  static final int TAG_BYTES = 9;

  private Tagged() {}

  static void putTag(byte[] bytes, int end, int record, int line, boolean deleted) {
    BigEndian.putInt(bytes, end - TAG_BYTES, record);
    BigEndian.putInt(bytes, end - TAG_BYTES + 4, line);
    bytes[end - 1] = (byte) (deleted ? 1 : 0);
  }

  static int record(Entry tagged) {
    return BigEndian.intAt(tagged.bytes(), tagged.end() - TAG_BYTES);
  }

  static Origin origin(Entry tagged) {
    return new Origin(
        record(tagged), BigEndian.intAt(tagged.bytes(), tagged.end() - TAG_BYTES + 4));
  }

  static Entry row(Entry tagged, TableLayout layout) {
    byte[] bytes = tagged.bytes();
    int from = layout.partitionsFollowKeyOrder() ? tagged.from() : Cells.end(bytes, tagged.from());
    return new Entry(
        bytes, from, tagged.keyEnd(), tagged.end() - TAG_BYTES, bytes[tagged.end() - 1] != 0);
  }
}

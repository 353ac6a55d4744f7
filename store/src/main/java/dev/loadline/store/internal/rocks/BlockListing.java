package dev.loadline.store.internal.rocks;

import dev.loadline.store.internal.layer.KeyRange;
import dev.loadline.store.internal.layer.Layers;
import dev.loadline.store.internal.value.BinarySearch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A generation's blocks from the first on, as far as scans have come. It cuts the generation into
 * parts, and spares later scans a seek for each block. Any thread may use it.
 */
final class BlockListing {
  /** A larger first part is a block of rows, or the directory of very many columns. */
  static final int LARGEST_DIRECTORY = 4096;

  /**
   * @param directory null if it is too large to keep
   * @param rows how many this block and those before it have
   * @param chunks those that are kept, by column
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Listed(
      byte[] lastKey, byte @Nullable [] directory, long rows, Map<Integer, byte[]> chunks) {
    long heapBytes() {
      return 256L + lastKey.length + (directory == null ? 0 : directory.length);
    }
  }

  private final List<Listed> blocks = new ArrayList<>();
  private boolean isComplete;

  /** The {@link ScanCache}'s, under its lock. */
  long countedBytes;

  /**
   * The first block with which the rows come to so many, or null if they never do.
   *
   * @param reader gives the block after one, or the first for null
   */
  @Nullable Listed reaching(long rows, Function<@Nullable Listed, @Nullable Listed> reader) {
    while (true) {
      Listed last;
      synchronized (this) {
        last = blocks.isEmpty() ? null : blocks.getLast();
        if (last != null && last.rows >= rows) {
          return blocks.get(BinarySearch.firstOf(blocks.size(), i -> blocks.get(i).rows >= rows));
        }
        if (isComplete) {
          return null;
        }
      }
      // Outside the lock, since the reader is one query's, which may be stopped or slow.
      Listed next = reader.apply(last);
      synchronized (this) {
        if (next == null) {
          isComplete = true;
        } else if (blocks.isEmpty() || blocks.getLast().rows < next.rows) {
          blocks.add(next);
        }
      }
    }
  }

  /** Whether it is known that no block has this key or a later one. */
  synchronized boolean endsBefore(byte[] key) {
    return isComplete
        && (blocks.isEmpty() || Arrays.compareUnsigned(blocks.getLast().lastKey, key) < 0);
  }

  /** The block that follows a cut: before the first, or {@link KeyRange#justAfter} a last key. */
  synchronized @Nullable Listed startingAt(byte[] cut) {
    int at =
        BinarySearch.firstOf(
            blocks.size(), i -> Arrays.compareUnsigned(blocks.get(i).lastKey, cut) >= 0);
    return at < blocks.size()
            && Arrays.equals(
                cut, at == 0 ? Layers.START : KeyRange.justAfter(blocks.get(at - 1).lastKey))
        ? blocks.get(at)
        : null;
  }
}

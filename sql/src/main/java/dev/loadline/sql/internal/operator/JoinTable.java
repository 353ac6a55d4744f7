package dev.loadline.sql.internal.operator;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.batch.VectorForm;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a join holds, chained by their keys' buckets. A chain is in the rows' order, and
 * may have rows of other keys. Any thread may read it.
 *
 * <p>Integer keys that lie close together are their own bucket numbers. Then nothing is hashed or
 * compared, and keys that come in order read the table in order.
 */
final class JoinTable {

  /** The end of a chain. Rows count from 0. */
  static final int NONE = -1;

  /** The heap that it takes for a row, besides the cells. */
  static final int BYTES_PER_ROW = 32;

  private static final int STRETCH = 1 << 16;
  private static final int FETCHED_AT_ONCE = 256;
  private static final int MOST_BUCKETS_A_ROW = 6;

  private final Batch rows;
  private final Vector[] keys;
  private final BitSet nullsMatch;
  private final @Nullable Grid grid;
  private final int buckets;

  /**
   * Each bucket's first row plus one, or 0. A hash's low bits fill the bits above those, and a key
   * whose bucket has other ones takes the next.
   */
  private final int[] heads;

  private final int rowBits;
  private final int[] next;
  private final boolean hasChains;

  /** Threads that race make the same. */
  private volatile int @Nullable [] keyEnds;

  /** The least value of each key column, and how many values its range has. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Grid(long[] least, long[] widths, int cells) {}

  /**
   * @param batches materialized, with columns of these types
   * @param nullsMatch the keys in which null equals null
   */
  JoinTable(
      List<Batch> batches,
      List<ColumnType> types,
      int[] keyColumns,
      BitSet nullsMatch,
      Execution run) {
    int size = batches.stream().mapToInt(Batch::size).sum();
    this.nullsMatch = nullsMatch;
    // With one vector for a column, results share its text and copy none.
    List<Vector> columns =
        each(
            types.size(),
            size,
            run,
            id ->
                LongVectors.concat(
                    batches.stream().map(batch -> batch.column(id)).toList(), types.get(id)));
    rows = new Batch(size, types.size(), columns::get, null).materialized();
    keys = KeyHashes.columns(rows, keyColumns);
    grid = nullsMatch.isEmpty() ? gridOf(keys, size) : null;
    buckets = grid == null ? 4 * Integer.highestOneBit(size | 1) : grid.cells;
    heads = new int[buckets + 1];
    rowBits = Integer.SIZE - Integer.numberOfLeadingZeros(size);
    next = new int[size];
    List<int[]> stretches =
        each(
            Math.ceilDiv(size, STRETCH),
            size,
            run,
            i -> codesOf(keys, i * STRETCH, Math.min(size, (i + 1) * STRETCH)));
    for (int stretch = stretches.size() - 1; stretch >= 0; stretch--) {
      link(stretches.get(stretch), stretch * STRETCH);
    }
    hasChains = anyLinked(next);
  }

  private static boolean anyLinked(int[] next) {
    int all = NONE;
    for (int row : next) {
      all &= row;
    }
    return all != NONE;
  }

  private void link(int[] codes, int firstRow) {
    int rowMask = (1 << rowBits) - 1;
    for (int i = codes.length - 1; i >= 0; i--) {
      if (grid == null && i % FETCHED_AT_ONCE == FETCHED_AT_ONCE - 1) {
        // Reading the coming buckets in a loop of their own overlaps their cache misses.
        for (int ahead = i + 1 - FETCHED_AT_ONCE; ahead <= i; ahead++) {
          next[firstRow + ahead] = heads[firstBucketOf(codes[ahead])];
        }
      }
      int bucket = grid == null ? bucketOf(codes[i]) : codes[i];
      next[firstRow + i] = (heads[bucket] & rowMask) - 1;
      int tag = grid == null ? codes[i] << rowBits : 0;
      heads[bucket] = codes[i] == 0 ? 0 : tag | (firstRow + i + 1);
    }
  }

  /** The bucket that has the hash's chain, or would get it. */
  private int bucketOf(int hash) {
    int bucket = firstBucketOf(hash);
    while (hash != 0 && isOthers(heads[bucket], hash)) {
      bucket = (bucket & (buckets - 1)) + 1;
    }
    return bucket;
  }

  private int firstBucketOf(int hash) {
    return hash == 0 ? 0 : 1 + (hash >>> (Integer.numberOfLeadingZeros(buckets) + 1));
  }

  private boolean isOthers(int head, int hash) {
    return head != 0 && (head ^ hash << rowBits) >>> rowBits != 0;
  }

  private static <R> List<R> each(int count, int rows, Execution run, Function<Integer, R> work) {
    List<Integer> numbers = IntStream.range(0, count).boxed().toList();
    return rows > STRETCH ? run.map(numbers, work) : numbers.stream().map(work).toList();
  }

  /** All rows, which may be more than a batch has elsewhere. */
  Batch rows() {
    return rows;
  }

  Vector[] keys() {
    return keys;
  }

  /** For each of so many keys, the first row of its chain. */
  int[] firstRows(Vector[] wanted, int count) {
    int[] codes = codesOf(wanted, 0, count);
    int[] first = new int[count];
    // This loop does nothing else, so that the processor overlaps its cache misses.
    for (int i = 0; i < count; i++) {
      first[i] = heads[grid == null ? firstBucketOf(codes[i]) : codes[i]];
    }
    int rowMask = (1 << rowBits) - 1;
    for (int i = 0; i < count; i++) {
      int head =
          grid == null && isOthers(first[i], codes[i]) ? heads[bucketOf(codes[i])] : first[i];
      first[i] = (head & rowMask) - 1;
    }
    return first;
  }

  /** Where each key's rows lie together: the row after those with this row's key. */
  int endOfKey(int row) {
    int[] ends = keyEnds;
    if (ends == null) {
      ends = new int[next.length];
      for (int at = ends.length - 1; at >= 0; at--) {
        boolean goesOn = next[at] == at + 1 && KeyHashes.equal(keys, at, keys, at + 1);
        ends[at] = goesOn ? ends[at + 1] : at + 1;
      }
      keyEnds = ends;
    }
    return ends[row];
  }

  /** False if no chain has more than one row. */
  boolean hasChains() {
    return hasChains;
  }

  int nextRow(int row) {
    return next[row];
  }

  /** The rows with one key. */
  Batches rowsWith(Vector[] key) {
    int first = firstRows(key, 1)[0];
    return new Batches() {
      private int row = first;

      @Override
      public @Nullable Batch next() {
        int[] found = new int[4];
        int count = 0;
        for (; row != NONE && count < Batch.MOST_ROWS; row = next[row]) {
          if (KeyHashes.equal(key, 0, keys, row)) {
            found = count < found.length ? found : Arrays.copyOf(found, 4 * count);
            found[count++] = row;
          }
        }
        return count == 0 ? null : rows.select(found, count);
      }
    };
  }

  /** Keeps those of the first pairs from {@link #firstRows}' chains whose keys are equal. */
  int keepEqual(Vector[] wanted, int[] wantedRows, int[] ownRows, int count) {
    int kept = count;
    for (int i = 0; grid == null && i < keys.length; i++) {
      kept = KeyHashes.keepEqual(wanted[i], wantedRows, keys[i], ownRows, kept);
    }
    return kept;
  }

  /** Each row's bucket in a grid, or else its hash. It is 0 for a key that matches nothing. */
  private int[] codesOf(Vector[] cells, int from, int to) {
    int[] found = new int[to - from];
    if (grid == null) {
      long[] hashes = KeyHashes.of(cells, from, to);
      for (int i = 0; i < found.length; i++) {
        int hash = (int) (hashes[i] >>> Integer.SIZE);
        found[i] = hash == 0 ? 1 : hash;
      }
    }
    for (int key = 0; grid != null && key < cells.length; key++) {
      long[] values = cells[key].values();
      long least = grid.least[key];
      long width = grid.widths[key];
      for (int i = 0; i < found.length; i++) {
        long offset = values[from + i] - least;
        found[i] =
            Long.compareUnsigned(offset, width) < 0
                ? (int) Math.min(buckets, found[i] * width + offset)
                : buckets;
      }
    }
    for (int i = 0; grid != null && i < found.length; i++) {
      found[i] = found[i] == buckets ? 0 : found[i] + 1;
    }
    for (int key = 0; key < cells.length; key++) {
      boolean[] nulls = nullsMatch.get(key) ? null : cells[key].nulls();
      for (int i = 0; nulls != null && i < found.length; i++) {
        found[i] = nulls[from + i] ? 0 : found[i];
      }
    }
    return found;
  }

  private static @Nullable Grid gridOf(Vector[] keys, int size) {
    long most = Math.min((long) MOST_BUCKETS_A_ROW * size + 256, 1 << 30);
    long[] least = new long[keys.length];
    long[] widths = new long[keys.length];
    long cells = 1;
    for (int key = 0; key < keys.length; key++) {
      if (keys[key].form() != VectorForm.INTEGER || size == 0) {
        return null;
      }
      long[] values = keys[key].values();
      long low = Long.MAX_VALUE;
      long high = Long.MIN_VALUE;
      for (int row = 0; row < size; row++) {
        low = Math.min(low, values[row]);
        high = Math.max(high, values[row]);
      }
      if (Long.compareUnsigned(high - low, most / cells) >= 0) {
        return null;
      }
      least[key] = low;
      widths[key] = high - low + 1;
      cells *= widths[key];
    }
    return new Grid(least, widths, (int) cells);
  }
}

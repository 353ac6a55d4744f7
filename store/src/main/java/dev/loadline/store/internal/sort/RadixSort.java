package dev.loadline.store.internal.sort;

import dev.loadline.store.internal.batch.BatchList;
import dev.loadline.store.internal.batch.SortOrder;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.batch.VectorForm;
import dev.loadline.store.internal.parallel.WorkerPool;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;

/**
 * A stable sort of rows by their first columns. It looks at one {@linkplain SortOrder#word word} of
 * a range's keys, sorts on only those bits in which they differ, and does the same within each tie.
 *
 * <pre>
 * item: [0][up to 32 bits of the word][address:31 bits]
 * </pre>
 */
public final class RadixSort {

  /** Heap that sorting takes for each row. */
  public static final int BYTES_PER_ROW = 2 * Long.BYTES + 2 * Integer.BYTES;

  private static final int KEY_BITS = 32;
  private static final int MOST_BITS_A_PASS = 12;
  private static final int SMALL_RANGE = 16;
  private static final int WORTH_COUNTING = 1024;
  private static final int FEWEST_FOR_A_THREAD = 1 << 15;

  private final BatchList rows;
  private final Vector[][] keys;
  private final Runnable guard;
  private final int[] addresses;
  private final BitSet repeats = new BitSet();
  private final Deque<Range> unsorted = new ArrayDeque<>();

  /** One for each row of the range at hand. */
  private long[] items = {};

  private long[] spare = {};

  /** Rows whose keys are equal before this word of this column, by rising address. */
  private record Range(int from, int to, int column, int depth) {

    int size() {
      return to - from;
    }
  }

  private RadixSort(BatchList rows, int[] addresses, int keySize, Runnable guard) {
    this.rows = rows;
    this.addresses = addresses;
    this.guard = guard;
    keys = new Vector[keySize][];
    Arrays.setAll(keys, rows::column);
  }

  /** The guard runs between passes, and may throw. */
  public static SortedRows sort(BatchList rows, int keySize, Runnable guard) {
    RadixSort sort = new RadixSort(rows, rows.addresses(), keySize, guard);
    sort.sortAll(0, sort.addresses.length, 0);
    return new SortedRows(rows, sort.addresses, sort.repeats);
  }

  /**
   * Goes on with rows that are sorted by their columns before {@code column}. It reorders their
   * addresses in place, and shares the sets of equal rows out among the threads.
   */
  public static SortedRows sortTies(
      SortedRows sorted, int column, int keySize, WorkerPool workerPool, Runnable guard) {
    int size = sorted.addresses().length;
    BitSet ties = sorted.repeats();
    int share = Math.max(FEWEST_FOR_A_THREAD, size / (4 * workerPool.size()));
    List<Range> shares = new ArrayList<>();
    for (int from = 0; from < size; from = shares.getLast().to) {
      shares.add(new Range(from, ties.nextClearBit(Math.min(size, from + share)), column, 0));
    }
    Function<Range, BitSet> sortShare =
        range -> {
          RadixSort sort = new RadixSort(sorted.rows(), sorted.addresses(), keySize, guard);
          for (int from = range.from, to; from < range.to; from = to) {
            to = ties.nextClearBit(from + 1);
            sort.sortAll(from, to, column);
          }
          return sort.repeats;
        };
    BitSet repeats = new BitSet();
    workerPool.map(shares, sortShare).forEach(repeats::or);
    return new SortedRows(sorted.rows(), sorted.addresses(), repeats);
  }

  private void sortAll(int from, int to, int column) {
    schedule(from, to, column, 0);
    if (!unsorted.isEmpty() && items.length < to - from) {
      items = new long[to - from];
      spare = new long[to - from];
    }
    while (!unsorted.isEmpty()) {
      sortRange(unsorted.pop());
    }
  }

  private void schedule(int from, int to, int column, int depth) {
    if (to - from <= 1) {
      return;
    }
    if (column == keys.length) {
      repeats.set(from + 1, to);
    } else if (to - from > SMALL_RANGE) {
      unsorted.push(new Range(from, to, column, depth));
    } else {
      insertionSort(from, to, column);
    }
  }

  private void sortRange(Range range) {
    guard.run();
    long differing = readWords(range);
    if (differing == 0) {
      scheduleNextWord(range.from, range.to, range);
      return;
    }
    int sharedBytes = Long.numberOfLeadingZeros(differing) / 8;
    if (isText(range) && sharedBytes > 1 && (differing & 0xFF) == 0 && goesOn(items[0])) {
      // With the bytes that all share passed over, one word may tell the texts apart.
      schedule(range.from, range.to, range.column, range.depth + sharedBytes);
      return;
    }
    long used = differing;
    while (Long.bitCount(used) > KEY_BITS) {
      used &= used - 1;
    }
    for (int i = 0; i < range.size(); i++) {
      items[i] =
          Long.compress(items[i], used) << BatchList.ADDRESS_BITS | addresses[range.from + i];
    }
    sortItems(range.size(), Long.bitCount(used));
    for (int i = 0; i < range.size(); i++) {
      addresses[range.from + i] = (int) items[i] & Integer.MAX_VALUE;
    }
    scheduleTies(range, used == differing);
  }

  /** Puts each row's word in place of its item, and gives the bits in which they differ. */
  private long readWords(Range range) {
    long first = word(range, range.from);
    long differing = 0;
    for (int i = 0; i < range.size(); i++) {
      items[i] = word(range, range.from + i);
      differing |= items[i] ^ first;
    }
    return differing;
  }

  private long word(Range range, int index) {
    int address = addresses[index];
    return SortOrder.word(
        keys[range.column][BatchList.batchOf(address)], BatchList.rowOf(address), range.depth);
  }

  private void sortItems(int count, int keyBits) {
    if (count < WORTH_COUNTING) {
      Arrays.sort(items, 0, count);
      return;
    }
    int passes = Math.ceilDiv(keyBits, MOST_BITS_A_PASS);
    for (int pass = 0; pass < passes; pass++) {
      guard.run();
      int bits = Math.ceilDiv(keyBits, passes);
      distribute(count, BatchList.ADDRESS_BITS + pass * bits, (1 << bits) - 1);
    }
  }

  private void distribute(int count, int shift, int mask) {
    long[] from = items;
    long[] to = spare;
    int[] next = new int[mask + 2];
    for (int i = 0; i < count; i++) {
      next[1 + ((int) (from[i] >>> shift) & mask)]++;
    }

    for (int digit = 0; digit <= mask; digit++) {
      next[digit + 1] += next[digit];
    }
    for (int i = 0; i < count; i++) {
      to[next[(int) (from[i] >>> shift) & mask]++] = from[i];
    }
    items = to;
    spare = from;
  }

  private void scheduleTies(Range range, boolean wholeWord) {
    for (int from = range.from, to = from + 1; to <= range.to; to++) {
      if (to == range.to
          || (items[to - range.from] ^ items[from - range.from]) >>> BatchList.ADDRESS_BITS != 0) {
        if (!wholeWord) {
          schedule(from, to, range.column, range.depth);
        } else if (to - from > 1) {
          scheduleNextWord(from, to, range);
        }
        from = to;
      }
    }
  }

  /** For rows that are equal in the range's word. */
  private void scheduleNextWord(int from, int to, Range range) {
    if (isText(range) && goesOn(word(range, from))) {
      schedule(from, to, range.column, range.depth + SortOrder.WORD_TEXT);
    } else if (range.depth == 0 && keys[range.column][0].form().hasExtra()) {
      schedule(from, to, range.column, 1);
    } else {
      schedule(from, to, range.column + 1, 0);
    }
  }

  private boolean isText(Range range) {
    return keys[range.column][0].form() == VectorForm.TEXT;
  }

  private static boolean goesOn(long textWord) {
    return (textWord & 0xFF) > SortOrder.WORD_TEXT;
  }

  private void insertionSort(int from, int to, int column) {
    boolean anyEqual = false;
    for (int i = from + 1; i < to; i++) {
      int address = addresses[i];
      int place = i;
      int order;
      while (place > from && (order = compare(addresses[place - 1], address, column)) >= 0) {
        if (order == 0) {
          anyEqual = true;
          break;
        }
        addresses[place] = addresses[place - 1];
        place--;
      }
      addresses[place] = address;
    }
    for (int i = from + 1; anyEqual && i < to; i++) {
      repeats.set(i, compare(addresses[i - 1], addresses[i], column) == 0);
    }
  }

  private int compare(int left, int right, int column) {
    return SortOrder.compare(
        rows.batchAt(left),
        BatchList.rowOf(left),
        rows.batchAt(right),
        BatchList.rowOf(right),
        column,
        keys.length);
  }
}

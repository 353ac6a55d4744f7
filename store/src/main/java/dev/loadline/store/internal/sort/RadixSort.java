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
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * A stable sort of rows by their first columns. It looks at one {@linkplain SortOrder#word word} of
 * a range's keys, sorts on only those bits in which they differ, and does the same within each tie.
 *
 * <pre>
 * item: [0][as many bits of the word as fit][address, in as many bits as the greatest needs]
 * </pre>
 */
public final class RadixSort {

  /** Heap that sorting takes for each row. */
  public static final int BYTES_PER_ROW = 2 * Long.BYTES + 2 * Integer.BYTES;

  private static final int MOST_BITS_A_PASS = 12;
  private static final int SMALL_RANGE = 16;
  private static final int WORTH_COUNTING = 256;
  private static final int FEWEST_FOR_A_THREAD = 1 << 15;

  private final BatchList rows;
  private final Vector[][] keys;
  private final WorkerPool workerPool;
  private final Runnable guard;
  private final int addressBits;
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

  private RadixSort(
      BatchList rows, int[] addresses, int keySize, WorkerPool workerPool, Runnable guard) {
    this.rows = rows;
    this.workerPool = workerPool;
    addressBits =
        Integer.SIZE
            - Integer.numberOfLeadingZeros(BatchList.address(rows.batches().size(), 0) - 1);
    this.addresses = addresses;
    this.guard = guard;
    keys = new Vector[keySize][];
    Arrays.setAll(keys, rows::column);
  }

  /** The guard runs between passes, and may throw. */
  public static SortedRows sort(
      BatchList rows, int keySize, WorkerPool workerPool, Runnable guard) {
    RadixSort sort = new RadixSort(rows, rows.addresses(), keySize, workerPool, guard);
    sort.schedule(0, sort.addresses.length, 0, 0);
    return sort.finish();
  }

  /**
   * Goes on with rows that are sorted by their columns before {@code column}. It reorders their
   * addresses in place.
   */
  public static SortedRows sortTies(
      SortedRows sorted, int column, int keySize, WorkerPool workerPool, Runnable guard) {
    RadixSort sort = new RadixSort(sorted.rows(), sorted.addresses(), keySize, workerPool, guard);
    int size = sorted.addresses().length;
    BitSet ties = sorted.repeats();
    int share = Math.max(FEWEST_FOR_A_THREAD, size / (4 * workerPool.size()));
    List<Range> shares = new ArrayList<>();
    for (int from = 0; from < size; from = shares.getLast().to) {
      shares.add(new Range(from, ties.nextClearBit(Math.min(size, from + share)), column, 0));
    }
    sort.shareOut(
        shares,
        (own, range) -> {
          for (int from = range.from, to; from < range.to; from = to) {
            to = ties.nextClearBit(from + 1);
            own.schedule(from, to, column, 0);
          }
        });
    return sort.finish();
  }

  /** The threads share each pass over a large range, and then take whole small ones. */
  private SortedRows finish() {
    List<Range> small = new ArrayList<>();
    while (!unsorted.isEmpty()) {
      Range range = unsorted.pop();
      if (workerPool.size() > 1
          && addresses.length >= 2 * FEWEST_FOR_A_THREAD
          && sharesOf(range.size()) == 1) {
        small.add(range);
      } else {
        sortRange(range);
      }
    }
    if (!small.isEmpty()) {
      int each = Math.ceilDiv(small.size(), 4 * workerPool.size());
      List<List<Range>> shares = new ArrayList<>();
      for (int from = 0; from < small.size(); from += each) {
        shares.add(small.subList(from, Math.min(small.size(), from + each)));
      }
      shareOut(shares, (own, ranges) -> own.unsorted.addAll(ranges));
    }
    return new SortedRows(rows, addresses, repeats);
  }

  /** Each share is scheduled in a sort of its own, on any thread. */
  private <T> void shareOut(List<T> shares, BiConsumer<RadixSort, T> scheduling) {
    Function<T, BitSet> sortShare =
        share -> {
          RadixSort own = new RadixSort(rows, addresses, keys.length, WorkerPool.ALONE, guard);
          scheduling.accept(own, share);
          return own.finish().repeats();
        };
    workerPool.map(shares, sortShare).forEach(repeats::or);
  }

  /** One pass over a share of the items. */
  private interface Pass {
    void run(int share, int from, int to);
  }

  private int sharesOf(int count) {
    return Math.clamp(count / FEWEST_FOR_A_THREAD, 1, workerPool.size());
  }

  private void run(int count, Pass pass) {
    int shares = sharesOf(count);
    if (shares == 1) {
      pass.run(0, 0, count);
    } else {
      int each = Math.ceilDiv(count, shares);
      workerPool.forEach(
          shares, share -> pass.run(share, share * each, Math.min(count, (share + 1) * each)));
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
    if (items.length < range.size()) {
      items = new long[range.size()];
      spare = new long[range.size()];
    }
    long differing = readWords(range);
    if (differing == 0) {
      scheduleNextWord(range.from, range.to, range);
      return;
    }
    int sharedBytes = Long.numberOfLeadingZeros(differing) / 8;
    // A shared byte that is not zero is no padding, so every text has it.
    if (isText(range)
        && sharedBytes > 1
        && goesOn(items[0] | differing)
        && (byte) (items[0] >>> (Long.SIZE - Byte.SIZE * sharedBytes)) != 0) {
      // With the bytes that all share passed over, one word may tell the texts apart.
      schedule(range.from, range.to, range.column, range.depth + sharedBytes);
      return;
    }
    long used = differing;
    while (Long.bitCount(used) >= Long.SIZE - addressBits) {
      used &= used - 1;
    }
    long mask = used;
    run(range.size(), (share, from, to) -> makeItems(mask, range.from, from, to));
    sortItems(range.size(), Long.bitCount(used));
    run(range.size(), (share, from, to) -> takeAddresses(range.from, from, to));
    scheduleTies(range, used == differing);
  }

  private void makeItems(long used, int first, int from, int to) {
    for (int i = from; i < to; i++) {
      items[i] = Long.compress(items[i], used) << addressBits | addresses[first + i];
    }
  }

  private void takeAddresses(int first, int from, int to) {
    for (int i = from; i < to; i++) {
      addresses[first + i] = (int) (items[i] & ((1L << addressBits) - 1));
    }
  }

  /** Puts each row's word in place of its item, and gives the bits in which they differ. */
  private long readWords(Range range) {
    long[] byShare = new long[sharesOf(range.size())];
    run(range.size(), (share, from, to) -> byShare[share] = readWords(range, from, to));
    long differing = 0;
    for (long bits : byShare) {
      differing |= bits;
    }
    return differing;
  }

  private long readWords(Range range, int from, int to) {
    long first = word(range, range.from);
    long differing = 0;
    for (int i = from; i < to; i++) {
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
    // A pass has no more counts to clear than items to move.
    int mostBits =
        Math.min(MOST_BITS_A_PASS, Integer.SIZE - 1 - Integer.numberOfLeadingZeros(count));
    int passes = Math.ceilDiv(keyBits, mostBits);
    for (int pass = 0; pass < passes; pass++) {
      guard.run();
      int bits = Math.ceilDiv(keyBits, passes);
      distribute(count, addressBits + pass * bits, (1 << bits) - 1);
    }
  }

  private void distribute(int count, int shift, int mask) {
    long[] source = items;
    long[] target = spare;
    int[][] next = new int[sharesOf(count)][];
    run(count, (share, from, to) -> next[share] = countDigits(source, from, to, shift, mask));
    for (int digit = 0, at = 0; digit <= mask; digit++) {
      for (int[] share : next) {
        int size = share[digit];
        share[digit] = at;
        at += size;
      }
    }
    run(count, (share, from, to) -> move(source, from, to, shift, next[share], target));
    items = target;
    spare = source;
  }

  private static int[] countDigits(long[] items, int from, int to, int shift, int mask) {
    int[] counts = new int[mask + 1];
    for (int i = from; i < to; i++) {
      counts[(int) (items[i] >>> shift) & mask]++;
    }
    return counts;
  }

  private static void move(long[] items, int from, int to, int shift, int[] next, long[] target) {
    for (int i = from; i < to; i++) {
      target[next[(int) (items[i] >>> shift) & (next.length - 1)]++] = items[i];
    }
  }

  private void scheduleTies(Range range, boolean wholeWord) {
    for (int from = range.from, to = from + 1; to <= range.to; to++) {
      if (to == range.to
          || (items[to - range.from] ^ items[from - range.from]) >>> addressBits != 0) {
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

package dev.loadline.store.internal.sort;

import dev.loadline.store.internal.batch.BatchList;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.batch.VectorForm;
import dev.loadline.store.internal.block.BlockWriter;
import dev.loadline.store.internal.bytes.ByteSink;
import dev.loadline.store.internal.parallel.WorkerPool;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Brings rows that lie all over the memory into the order of their blocks, a column at a time.
 * Fetching each cell from its place would wait for memory every time. So a column is read from
 * start to end and dealt out to the blocks, and each block is then put in order within the cache.
 *
 * <p>Threads deal out shares of the batches. The cells that one share has for one block are a
 * <i>bucket</i>, and buckets lie back to back, by block and then by share. Rows that are in no
 * block go to one more.
 */
final class BlockScatter {

  /** Heap that it takes for each row, besides a copy of one column's short texts. */
  static final int BYTES_PER_ROW = Long.BYTES + Integer.BYTES + Character.BYTES;

  /** Longer values take more time to copy than to find, so they are fetched from their places. */
  static final int LONGEST_MEAN_TEXT = 64;

  private static final int MOST_SHARES = 16;
  private static final int MOST_ROWS = BlockWriter.rowsInABlock(1);
  private static final int PLACE_BITS = Integer.numberOfTrailingZeros(MOST_ROWS);

  /** So many fit in an int beside a place. */
  static final int MOST_BLOCKS = (1 << (Integer.SIZE - PLACE_BITS)) - 1;

  private final BatchList rows;
  private final int[] addresses;
  private final List<BlockCutter.Stretch> blocks;
  private final WorkerPool workerPool;
  private final int shares;

  /** By batch and row: {@code [its block and 1, or 0:19 bits][its place there:13 bits]}. */
  private final int[][] targets;

  /** By share and then as in {@link #targets}: where the bucket starts. */
  private final int[][] starts;

  /** For each dealt cell, its row's place in the block. */
  private final char[] places;

  private final long[] values;
  private long[] extras = {};
  private boolean[] nulls = {};
  private byte[] texts = {};

  /** As in {@link #targets}, where each block's texts start, and then where the last ones end. */
  private int[] textsOfBlocks = {};

  /** The column that has been dealt out: its id, and its vector in each batch. */
  private int id;

  private Vector[] parts = {};
  private boolean isDealt;
  private boolean isConstant;
  private boolean hasNulls;

  /** One thread's arrays for a block's column. */
  static final class Room {
    private final long[] values = new long[MOST_ROWS];
    private final long[] extras = new long[MOST_ROWS];
    private final boolean[] nulls = new boolean[MOST_ROWS];
    private final ByteSink texts = new ByteSink(0);
  }

  BlockScatter(
      BatchList rows, int[] addresses, List<BlockCutter.Stretch> blocks, WorkerPool workerPool) {
    this.rows = rows;
    this.addresses = addresses;
    this.blocks = blocks;
    this.workerPool = workerPool;
    shares = Math.min(4 * workerPool.size(), MOST_SHARES);
    targets = new int[rows.batches().size()][];
    workerPool.forEach(targets.length, at -> targets[at] = new int[rows.batches().get(at).size()]);
    workerPool.forEach(blocks.size(), this::markTargets);
    starts = new int[shares][blocks.size() + 1];
    deal(starts, (batch, counts) -> count(targets[batch], counts));
    int size = toStarts(starts, 0);
    places = new char[size];
    values = new long[size];
    deal(cursors(), (batch, next) -> dealPlaces(targets[batch], next));
  }

  /** Makes this the column that {@link #column} gives. */
  void select(int column) {
    id = column;
    parts = rows.column(id);
    VectorForm form = parts[0].form();
    hasNulls = Arrays.stream(parts).anyMatch(part -> part.nulls() != null);
    isConstant = !form.hasBytes() && Arrays.stream(parts).allMatch(this::repeatsTheFirst);
    isDealt = !form.hasBytes() || dealTexts();
    if (!form.hasBytes() && !isConstant) {
      deal(
          cursors(),
          (batch, next) -> dealLongs(parts[batch].values(), targets[batch], next, values));
    }
    if (form.hasExtra()) {
      extras = extras.length == 0 ? new long[values.length] : extras;
      deal(
          cursors(),
          (batch, next) -> dealLongs(parts[batch].extras(), targets[batch], next, extras));
    }
    if (hasNulls && isDealt) {
      nulls = nulls.length == 0 ? new boolean[values.length] : nulls;
      deal(cursors(), (batch, next) -> dealNulls(parts[batch].nulls(), targets[batch], next));
    }
  }

  /**
   * A block's rows in order. The vector holds until the room is used again or another column is
   * selected.
   */
  Vector column(int block, Room room) {
    BlockCutter.Stretch stretch = blocks.get(block);
    if (!isDealt) {
      return rows.gather(addresses, stretch.from(), stretch.to()).column(id);
    }
    int from = starts[0][block + 1];
    int to = from + stretch.rows();
    if (isConstant) {
      Arrays.fill(room.values, 0, to - from, parts[0].values()[0]);
    } else {
      order(values, from, to, room.values);
    }
    if (parts[0].form().hasBytes()) {
      takeTexts(block, to - from, room);
    }
    if (parts[0].form().hasExtra()) {
      order(extras, from, to, room.extras);
    }
    for (int at = from; hasNulls && at < to; at++) {
      room.nulls[places[at]] = nulls[at];
    }
    return new Vector(
        parts[0].type(),
        to - from,
        room.values,
        room.extras,
        room.texts.array(),
        hasNulls ? room.nulls : null);
  }

  /** One sweep brings them into the cache, where reading them in order would wait for each. */
  private void takeTexts(int block, int count, Room room) {
    int start = textsOfBlocks[block + 1];
    room.texts.truncate(0);
    room.texts.put(texts, start, textsOfBlocks[block + 2]);
    long shift = Vector.span(start, start);
    for (int row = 0; row < count; row++) {
      room.values[row] -= shift;
    }
  }

  private void order(long[] dealt, int from, int to, long[] ordered) {
    for (int at = from; at < to; at++) {
      ordered[places[at]] = dealt[at];
    }
  }

  private void markTargets(int block) {
    int from = blocks.get(block).from();
    for (int place = 0, size = blocks.get(block).rows(); place < size; place++) {
      int address = addresses[from + place];
      targets[BatchList.batchOf(address)][BatchList.rowOf(address)] =
          (block + 1) << PLACE_BITS | place;
    }
  }

  /** Does something to each batch, with its share's numbers for the buckets. */
  private void deal(int[][] byShare, BatchStep step) {
    workerPool.forEach(
        shares,
        share -> {
          // Its own copy, since the shares' arrays may lie in one line of the cache.
          int[] numbers = byShare[share].clone();
          for (int batch = share * targets.length / shares;
              batch < (share + 1) * targets.length / shares;
              batch++) {
            step.take(batch, numbers);
          }
          byShare[share] = numbers;
        });
  }

  private interface BatchStep {
    void take(int batch, int[] byBlock);
  }

  private int[][] cursors() {
    return starts.clone();
  }

  /**
   * Turns the buckets' sizes into their starts, with a gap after each, and gives the end of all.
   */
  private int toStarts(int[][] sizes, int gap) {
    int at = 0;
    for (int block = 0; block <= blocks.size(); block++) {
      for (int[] share : sizes) {
        int size = share[block];
        share[block] = at;
        at += size + gap;
      }
    }
    return at;
  }

  private static void count(int[] targets, int[] counts) {
    for (int target : targets) {
      counts[target >>> PLACE_BITS]++;
    }
  }

  private void dealPlaces(int[] targets, int[] next) {
    for (int target : targets) {
      places[next[target >>> PLACE_BITS]++] = (char) (target & (MOST_ROWS - 1));
    }
  }

  private static void dealLongs(long[] part, int[] targets, int[] next, long[] dealt) {
    for (int row = 0; row < targets.length; row++) {
      dealt[next[targets[row] >>> PLACE_BITS]++] = part[row];
    }
  }

  private void dealNulls(boolean @Nullable [] part, int[] targets, int[] next) {
    for (int row = 0; row < targets.length; row++) {
      nulls[next[targets[row] >>> PLACE_BITS]++] = part != null && part[row];
    }
  }

  private boolean repeatsTheFirst(Vector part) {
    long first = parts[0].values()[0];
    long[] own = part.values();
    long differing = 0;
    for (int row = 0; row < part.size(); row++) {
      differing |= own[row] ^ first;
    }
    return differing == 0;
  }

  /** Deals out texts and their spans, unless they are too long. */
  private boolean dealTexts() {
    int[][] textStarts = new int[shares][blocks.size() + 1];
    LongAdder bytes = new LongAdder();
    deal(
        textStarts,
        (batch, sizes) -> bytes.add(measure(parts[batch].values(), targets[batch], sizes)));
    if (bytes.sum() > Math.min((long) LONGEST_MEAN_TEXT * values.length, Integer.MAX_VALUE / 2)) {
      return false;
    }
    int length = toStarts(textStarts, ByteSink.SHORT);
    texts = texts.length < length ? new byte[length] : texts;
    textsOfBlocks = Arrays.copyOf(textStarts[0], blocks.size() + 2);
    textsOfBlocks[blocks.size() + 1] = length;
    // A share's first numbers are its places in the values, and the others those in the texts.
    int[][] both = new int[shares][];
    Arrays.setAll(
        both,
        share ->
            IntStream.concat(Arrays.stream(starts[share]), Arrays.stream(textStarts[share]))
                .toArray());
    deal(both, (batch, next) -> dealTexts(parts[batch], targets[batch], next));
    return true;
  }

  private static long measure(long[] spans, int[] targets, int[] sizes) {
    long bytes = 0;
    for (int row = 0; row < targets.length; row++) {
      int length = Vector.end(spans[row]) - Vector.start(spans[row]);
      sizes[targets[row] >>> PLACE_BITS] += length;
      bytes += length;
    }
    return bytes;
  }

  private void dealTexts(Vector part, int[] targets, int[] next) {
    long[] spans = part.values();
    byte[] source = part.bytes();
    byte[] dealt = texts;
    int half = next.length / 2;
    for (int row = 0; row < targets.length; row++) {
      int block = targets[row] >>> PLACE_BITS;
      int start = next[half + block];
      int end =
          ByteSink.copy(source, Vector.start(spans[row]), Vector.end(spans[row]), dealt, start);
      next[half + block] = end;
      values[next[block]++] = Vector.span(start, end);
    }
  }
}

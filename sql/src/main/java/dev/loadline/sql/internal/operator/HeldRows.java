package dev.loadline.sql.internal.operator;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.BatchList;
import dev.loadline.store.internal.batch.Batches;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The batches that one step keeps in memory, counted against the budget. A step takes at most half
 * of it, which leaves room for those that read its rows. So that it gets on when others have taken
 * the rest, a thirty-second of the budget is always its own.
 */
final class HeldRows implements AutoCloseable {

  private static final int FEW_ROWS = 64;
  private static final long MOST_BYTES = 1 << 30;

  private final QueryMemory.Share share;
  private final List<Batch> batches = new ArrayList<>();
  private long rows;
  private long bytes;
  private boolean full;

  /** How many of the last batches have few rows. */
  private int small;

  HeldRows(Execution run) {
    share = run.newShare();
  }

  /** These columns of the parts' rows, as one cursor of batches that are fit to be held. */
  static Batches read(List<Batches> parts, int[] columns, Execution run) {
    List<Batches> picked =
        parts.stream().map(part -> part.map(batch -> batch.pick(columns).detached())).toList();
    return run.inOrder(picked, IntStream.range(0, columns.length).toArray())
        .map(Batch::materialized);
  }

  /**
   * Takes a materialized batch, even if that leaves it {@linkplain #isFull full}.
   *
   * @param workingBytes what the step will need besides, for these rows
   */
  void add(Batch batch, long workingBytes) {
    batches.add(batch);
    rows += batch.size();
    bytes += batch.heapBytes() + workingBytes;
    small = batch.size() < FEW_ROWS ? small + 1 : 0;
    if (small == FEW_ROWS) {
      joinSmall();
    }
    full =
        bytes > Math.min(share.limit() / 2, MOST_BYTES)
            || batches.size() == BatchList.MOST_BATCHES
            || (!share.tryHold(bytes - share.used()) && bytes > share.limit() / 32);
  }

  private void joinSmall() {
    List<Batch> last = batches.subList(batches.size() - small, batches.size());
    long before = last.stream().mapToLong(Batch::heapBytes).sum();
    if (last.stream().mapToLong(Batch::rowBytes).sum() < Math.min(before, pageBytes())) {
      Batch joined = BatchList.joined(last).materialized();
      last.clear();
      batches.add(joined);
      bytes += joined.heapBytes() - before;
    }
    small = 0;
  }

  /** Whether the step has to let go of them before it adds more. */
  boolean isFull() {
    return full;
  }

  long rows() {
    return rows;
  }

  List<Batch> batches() {
    return batches;
  }

  /** The batches, as parts of some thousands of rows. */
  List<Batches> asParts() {
    List<Batches> parts = new ArrayList<>();
    long inPart = 0;
    for (int from = 0, to = 1; to <= batches.size(); to++) {
      inPart += batches.get(to - 1).size();
      if (inPart >= Batch.MOST_ROWS || to == batches.size()) {
        parts.add(Batches.of(List.copyOf(batches.subList(from, to))));
        from = to;
        inPart = 0;
      }
    }
    return parts;
  }

  /** The batches as one cursor, at whose end this is closed. */
  Batches drain() {
    return closedAfter(List.of(Batches.of(List.copyOf(batches)))).getFirst();
  }

  /** Counts the rows in another form, which takes no more room. */
  void replace(Batch all, long workingBytes) {
    batches.clear();
    bytes = all.heapBytes() + workingBytes;
    share.tryHold(bytes - share.used());
  }

  /** The size of a spilled batch, of which a step may have some tens in memory uncounted. */
  long pageBytes() {
    return Math.clamp(share.limit() / 1024, 4 << 10, 1 << 20);
  }

  void clear() {
    batches.clear();
    share.clear();
    rows = 0;
    bytes = 0;
    small = 0;
    full = false;
  }

  /** The same parts. Once all have been read to their ends, this is closed. */
  List<Batches> closedAfter(List<Batches> parts) {
    return Releasing.after(parts, this::close);
  }

  @Override
  public void close() {
    clear();
    share.close();
  }
}

package dev.loadline.sql.internal.operator;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.BatchList;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.sort.RadixSort;
import dev.loadline.store.internal.sort.SortedRows;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A stable sort of any number of rows. What the budget has no room for goes to the spill file as
 * sorted runs, which are merged at the end. One thread adds the rows.
 */
final class Sorter implements AutoCloseable {

  /** The pages of rows that stay in memory. */
  static final long PAGE_BYTES = 4 << 20;

  private static final int RUNS_MERGED_AT_ONCE = 32;
  private static final int PAGES_IN_A_PART = 4;

  private final List<SortKey> keys;
  private final long limit;
  private final Execution run;
  private final HeldRows held;
  private List<SpillFile.Run> runs = new ArrayList<>();
  private @Nullable Batch last;

  Sorter(List<SortKey> keys, Execution run) {
    this(keys, Long.MAX_VALUE, run);
  }

  /** Only the first {@code limit} rows are wanted. More may come. */
  Sorter(List<SortKey> keys, long limit, Execution run) {
    this.keys = keys;
    this.limit = limit;
    this.run = run;
    held = new HeldRows(run);
  }

  /** Takes a materialized batch. */
  void add(Batch batch) {
    long working = (long) RadixSort.BYTES_PER_ROW * batch.size();
    for (SortKey key : keys) {
      Vector cells = batch.column(key.column());
      working += 2L * Long.BYTES * batch.size() + (key.descending() ? cells.spannedBytes() : 0);
    }
    held.add(batch, working);
    if (held.isFull()) {
      PagedRows sorted = sortHeld(held.pageBytes());
      runs.add(spill(sorted.batches(0, sorted.pages())));
    } else if (held.rows() / 2 >= limit) {
      dropExcess();
    }
  }

  /** Keeps only as many of the rows in memory as the limit wants. */
  void dropExcess() {
    if (held.rows() >= limit) {
      PagedRows best = sortHeld(PAGE_BYTES);
      best.batches(0, best.pages()).forEach(page -> held.add(page.materialized(), 0));
      Batch page = held.batches().getLast();
      last = page.slice(page.size() - 1, page.size()).materialized();
    }
  }

  /** A row after which no other can be within the limit, once there is one. */
  @Nullable Batch last() {
    return last;
  }

  boolean hasSpilled() {
    return !runs.isEmpty();
  }

  /** All rows as they came, unless it {@link #hasSpilled}. */
  HeldRows held() {
    return held;
  }

  /** The sorted rows, as parts. Reading them to the end closes it. */
  List<Batches> finish() {
    if (hasSpilled()) {
      return held.closedAfter(List.of(merged()));
    }
    List<Batch> batches = List.copyOf(held.batches());
    PagedRows sorted = sorted(batches, PAGE_BYTES);
    List<Batches> parts = new ArrayList<>();
    for (int page = 0; page < sorted.pages(); page += PAGES_IN_A_PART) {
      parts.add(sorted.batches(page, Math.min(sorted.pages(), page + PAGES_IN_A_PART)));
    }
    return held.closedAfter(parts);
  }

  /** The sorted rows by way of the spill file, in small batches and with no memory held. */
  Batches merged() {
    return merged(held.pageBytes());
  }

  Batches merged(long pageBytes) {
    PagedRows rest = sortHeld(held.pageBytes());
    runs.add(spill(rest.batches(0, rest.pages())));
    while (runs.size() > RUNS_MERGED_AT_ONCE) {
      List<List<SpillFile.Run>> groups = new ArrayList<>();
      for (int from = 0; from < runs.size(); from += RUNS_MERGED_AT_ONCE) {
        groups.add(runs.subList(from, Math.min(runs.size(), from + RUNS_MERGED_AT_ONCE)));
      }
      runs = run.map(groups, group -> spill(new RunMerge(group, keys, held.pageBytes())));
    }
    return new RunMerge(runs, keys, pageBytes);
  }

  private SpillFile.Run spill(Batches rows) {
    SpillFile.Run spilled = run.newSpill();
    rows.forEach(spilled::add);
    return spilled;
  }

  private PagedRows sortHeld(long pageBytes) {
    PagedRows sorted = sorted(List.copyOf(held.batches()), pageBytes);
    held.clear();
    return sorted;
  }

  private PagedRows sorted(List<Batch> batches, long pageBytes) {
    int leading = Math.min(1, keys.size());
    int[] addresses =
        sortTies(
                sort(batches, keys.subList(0, leading), run),
                batches,
                keys.subList(leading, keys.size()),
                run)
            .addresses();
    return PagedRows.inMemory(
        batches, addresses, (int) Math.min(limit, addresses.length), pageBytes);
  }

  /** The order of materialized batches' rows. */
  static SortedRows sort(List<Batch> batches, List<SortKey> keys, Execution run) {
    List<Batch> ranks = ranks(batches, keys, run);
    return RadixSort.sort(new BatchList(ranks), widthOf(ranks), run.workerPool(), run::checkGuard);
  }

  /** Orders the rows that are equal so far by more keys. It changes the addresses in place. */
  static SortedRows sortTies(
      SortedRows sorted, List<Batch> batches, List<SortKey> keys, Execution run) {
    if (keys.isEmpty() || sorted.repeats().isEmpty()) {
      return sorted;
    }
    List<Batch> ranks = ranks(batches, keys, run);
    return RadixSort.sortTies(
        new SortedRows(new BatchList(ranks), sorted.addresses(), sorted.repeats()),
        0,
        widthOf(ranks),
        run.workerPool(),
        run::checkGuard);
  }

  private static int widthOf(List<Batch> batches) {
    return batches.isEmpty() ? 0 : batches.getFirst().width();
  }

  /** For each batch, columns that the store's sort puts into the keys' order. */
  private static List<Batch> ranks(List<Batch> batches, List<SortKey> keys, Execution run) {
    List<Function<Batch, Vector>> columns = new ArrayList<>();
    for (SortKey key : keys) {
      if (batches.stream().anyMatch(batch -> batch.column(key.column()).nulls() != null)) {
        columns.add(key::nullRanks);
      }
      columns.add(key::ranks);
    }
    Function<Batch, Batch> ranked =
        batch ->
            new Batch(batch.size(), columns.size(), id -> columns.get(id).apply(batch), null)
                .materialized();
    return batches.stream().mapToLong(Batch::size).sum() > Batch.MOST_ROWS
        ? run.map(batches, ranked)
        : batches.stream().map(ranked).toList();
  }

  @Override
  public void close() {
    held.close();
  }
}

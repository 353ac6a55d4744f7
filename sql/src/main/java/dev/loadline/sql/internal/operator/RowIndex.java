package dev.loadline.sql.internal.operator;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.value.BinarySearch;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Finds rows by their keys, in memory or past the budget in the spill file. Any thread may use it.
 */
interface RowIndex {

  /** Each look-up in the spill file reads a page or two. */
  long PAGE_BYTES = 16 << 10;

  /** The rows with the key, which has one row and no null, in the order in which they came. */
  Batches rowsWith(Vector[] key);

  static RowIndex of(JoinInput input, Batches rows, Execution run) {
    HeldRows held = new HeldRows(run);
    if (!HashJoin.fill(held, rows)) {
      return spilled(input, Batches.concat(List.of(held.drain(), rows)), run);
    }
    JoinTable table = new JoinTable(held.batches(), input.types(), input.keys(), new BitSet(), run);
    held.replace(table.rows(), (long) JoinTable.BYTES_PER_ROW * held.rows());
    return table::rowsWith;
  }

  /** The rows lie in the order of their keys, and each page's last key stays in memory. */
  private static RowIndex spilled(JoinInput input, Batches rows, Execution run) {
    int[] keys = input.keys();
    List<SortKey> ofKey = IntStream.range(0, keys.length).mapToObj(SortKey::ascending).toList();
    List<Batch> lastKeys = new ArrayList<>();
    PagedRows pages;
    try (Sorter sorter =
        new Sorter(IntStream.of(keys).mapToObj(SortKey::ascending).toList(), run)) {
      rows.forEach(sorter::add);
      UnaryOperator<Batch> noted =
          page -> {
            lastKeys.add(page.pick(keys).slice(page.size() - 1, page.size()).detached());
            return page;
          };
      pages = PagedRows.spilled(sorter.merged(PAGE_BYTES).map(noted), run);
    }
    return key -> {
      Batch wanted = new Batch(1, key.length, id -> key[id], null);
      IntUnaryOperator order = page -> SortKey.compare(ofKey, lastKeys.get(page), 0, wanted, 0);
      int from = BinarySearch.firstOf(pages.pages(), page -> order.applyAsInt(page) >= 0);
      int to = BinarySearch.firstOf(pages.pages(), page -> order.applyAsInt(page) > 0);
      return pages
          .batches(from, Math.min(to + 1, pages.pages()))
          .map(
              page -> {
                Vector[] own = KeyHashes.columns(page, keys);
                return page.filter(row -> KeyHashes.equal(own, row, key, 0));
              });
    };
  }
}

package dev.loadline.sql.internal.operator;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A join whose right side is too large for the budget. Both sides go to the spill file, split by
 * their keys' hashes, and are joined a partition at a time. Rows carry their numbers, by which the
 * result is sorted into the order that it has in memory.
 */
final class SpilledJoin {

  private static final int BITS = 6;
  private static final int PARTITIONS = 1 << BITS;

  /** The table's buckets go by the highest bits of a hash, and these come after them. */
  private static final int FIRST_SHIFT = 32;

  private static final int MOST_SPLITS = 4;

  private final JoinPlan plan;
  private final Execution run;
  private final Sorter result;

  private SpilledJoin(JoinPlan plan, Execution run) {
    this.plan = plan;
    this.run = run;
    List<SortKey> order = new ArrayList<>();
    order.add(SortKey.ascending(plan.left().width() - 1));
    if (plan.keepsRight()) {
      order.add(SortKey.ascending(plan.left().width() + plan.right().width() - 1));
    }
    result = new Sorter(order, run);
  }

  /** The step's rows. The left side is opened once the right one has been read. */
  static List<Batches> of(JoinPlan plan, Supplier<Batches> left, Batches right, Execution run) {
    SpilledJoin join = new SpilledJoin(plan.numbered(), run);
    List<SpillFile.Run> rightParts = join.split(numbered(right), plan.right(), 0);
    List<SpillFile.Run> leftParts = join.split(numbered(left.get()), plan.left(), 0);
    join.joinAll(leftParts, rightParts, 0);
    int[] places = join.plan.places(plan.type().projectsRight());
    return join.result.finish().stream().map(part -> part.map(rows -> rows.pick(places))).toList();
  }

  private static Batches numbered(Batches rows) {
    AtomicLong count = new AtomicLong();
    return rows.map(
        batch -> {
          long first = count.getAndAdd(batch.size());
          long[] numbers = LongStream.range(first, first + batch.size()).toArray();
          return batch.with(Vector.ofLongs(numbers));
        });
  }

  private List<SpillFile.Run> split(Batches rows, JoinInput side, int depth) {
    List<SpillFile.Run> parts = Stream.generate(run::newSpill).limit(PARTITIONS).toList();
    Batches batches = new Coalescing(rows);
    for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
      long[] hashes = KeyHashes.of(KeyHashes.columns(batch, side.keys()), 0, batch.size());
      int[] counts = new int[PARTITIONS];
      for (int row = 0; row < hashes.length; row++) {
        hashes[row] = hashes[row] >>> (FIRST_SHIFT - BITS * depth) & (PARTITIONS - 1);
        counts[(int) hashes[row]]++;
      }
      int[][] members = new int[PARTITIONS][];
      Arrays.setAll(members, part -> new int[counts[part]]);
      for (int row = hashes.length - 1; row >= 0; row--) {
        members[(int) hashes[row]][--counts[(int) hashes[row]]] = row;
      }
      for (int part = 0; part < PARTITIONS; part++) {
        parts.get(part).add(batch.select(members[part], members[part].length));
      }
    }
    return parts;
  }

  private void joinAll(List<SpillFile.Run> left, List<SpillFile.Run> right, int depth) {
    long all = right.stream().mapToLong(SpillFile.Run::rows).sum();
    run.map(
        IntStream.range(0, PARTITIONS).boxed().toList(),
        part -> {
          // One with most of the rows has a key that is that frequent, which no hash would split.
          boolean maySplit = depth < MOST_SPLITS && right.get(part).rows() < all / 2;
          if (!join(left.get(part), right.get(part), maySplit)) {
            joinAll(
                split(left.get(part).batches(), plan.left(), depth + 1),
                split(right.get(part).batches(), plan.right(), depth + 1),
                depth + 1);
          }
          return part;
        });
  }

  /**
   * Takes the left rows past as many tables as the right rows need. If they need several and may be
   * split instead, it does nothing and gives false.
   */
  private boolean join(SpillFile.Run left, SpillFile.Run right, boolean maySplit) {
    if (left.rows() == 0 && !plan.keepsRight()) {
      return true;
    }
    Batches rightRows = right.batches();
    List<BitSet> matched = new ArrayList<>();
    long unread = right.rows();
    do {
      try (HeldRows held = new HeldRows(run)) {
        HashJoin.fill(held, rightRows);
        unread -= held.rows();
        if (unread > 0 && maySplit) {
          return false;
        }
        probe(left, plan.table(held.batches(), run), matched, unread == 0);
      }
    } while (unread > 0);
    return true;
  }

  private void probe(SpillFile.Run left, JoinTable table, List<BitSet> matched, boolean isLast) {
    AtomicInteger batches = new AtomicInteger();
    Supplier<BitSet> ofNextBatch =
        () -> {
          if (batches.get() == matched.size()) {
            matched.add(new BitSet());
          }
          return matched.get(batches.getAndIncrement());
        };
    boolean[] ofRight = new boolean[plan.keepsRight() ? table.rows().size() : 0];
    JoinProbe.Matches matches = new JoinProbe.Matches(ofNextBatch, ofRight, isLast);
    new JoinProbe(plan, table, new Coalescing(left.batches()), matches, run).forEach(this::add);
    JoinProbe.unmatchedRight(plan, table, ofRight).forEach(this::add);
  }

  private void add(Batch joined) {
    Batch rows = joined.detached();
    synchronized (result) {
      result.add(rows);
    }
  }
}

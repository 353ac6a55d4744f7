package dev.loadline.sql.internal.operator;

import dev.loadline.store.internal.aggregate.GroupCounts;
import dev.loadline.store.internal.aggregate.GroupStates;
import dev.loadline.store.internal.aggregate.GroupTable;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The groups of some consecutive rows. When the budget has no room for them, they go to the spill
 * file, shared out by their keys' hashes, and the rows that follow start afresh. Each share is
 * later merged by itself. A spilled group carries a number for its place in the order of first
 * rows.
 */
final class SpillingGroups {
  private static final int HASH_BITS = 5;
  private static final int DEEPEST = 6;

  /**
   * What all of a step's groups may take besides the budget, so that each spill is worth making.
   */
  private static final long UNCOUNTED_BYTES = 1 << 20;

  /** A place is [which of the consecutive stretches of rows][the group's number in it:40 bits]. */
  private static final int NUMBER_BITS = 40;

  /** What becomes of some groups. It may be called on any thread. */
  interface Results {
    Batch of(GroupStates groups, int from, int to);
  }

  private final Supplier<GroupStates> factory;
  private final Execution run;
  private final QueryMemory.Share memory;
  private final long uncounted;
  private final int depth;
  private final List<SpillFile.Run> shares = new ArrayList<>(0);
  private GroupStates groups;
  private long spilled;

  /** The places of groups that have come from the spill file. */
  private long[] places = {};

  /** It is one of so many that the same rows are added to. */
  SpillingGroups(Supplier<GroupStates> factory, Execution run, int siblings) {
    this(factory, run, UNCOUNTED_BYTES / siblings, 0);
  }

  private SpillingGroups(Supplier<GroupStates> factory, Execution run, long uncounted, int depth) {
    this.factory = factory;
    this.run = run;
    this.depth = depth;
    memory = run.newShare();
    this.uncounted = Math.min(uncounted, memory.limit());
    groups = factory.get();
  }

  /** Where the next batch is to be added. */
  GroupStates current() {
    long more = groups.heapBytes() + 8L * places.length - uncounted - memory.used();
    if (more > 0 && (groups.size() < 2 || depth == DEEPEST)) {
      memory.hold(more);
    } else if (more > 0 && !memory.tryHold(more)) {
      spill();
    }
    return groups;
  }

  /**
   * Merges those of consecutive rows for as long as the memory lasts, two at a time on all cores.
   */
  static List<SpillingGroups> merged(List<SpillingGroups> inOrder, Execution run) {
    inOrder.forEach(SpillingGroups::current);
    List<SpillingGroups> left = inOrder;
    while (left.size() > 1 && left.stream().allMatch(each -> each.shares.isEmpty())) {
      List<SpillingGroups> round = left;
      List<Integer> firsts =
          IntStream.iterate(0, i -> i < round.size(), i -> i + 2).boxed().toList();
      Function<Integer, SpillingGroups> pair =
          i -> i + 1 < round.size() ? round.get(i).absorb(round.get(i + 1)) : round.get(i);
      left =
          round.getFirst().memory.used() == 0
              ? firsts.stream().map(pair).toList()
              : run.map(firsts, pair);
    }
    return left;
  }

  private SpillingGroups absorb(SpillingGroups later) {
    later
        .groups
        .states()
        .forEach(
            states -> {
              run.checkGuard();
              current().merge(states);
            });
    later.reset();
    current();
    return this;
  }

  /** The results of all groups in the order of their first rows, as parts. */
  static List<Batches> finish(List<SpillingGroups> inOrder, Results results, Execution run) {
    List<SpillingGroups> all = merged(inOrder, run);
    SpillingGroups first = all.getFirst();
    if (all.size() == 1 && first.shares.isEmpty()) {
      return first.parts(results);
    }
    int width = results.of(first.groups, 0, 0).width();
    Sorter sorter = new Sorter(List.of(SortKey.ascending(width)), run);
    mergeShares(all, results, sorter);
    int[] columns = IntStream.range(0, width).toArray();
    return sorter.finish().stream().map(part -> part.map(batch -> batch.pick(columns))).toList();
  }

  private static void mergeShares(List<SpillingGroups> all, Results results, Sorter out) {
    all.forEach(SpillingGroups::spill);
    SpillingGroups first = all.getFirst();
    for (int share = 0; share < 1 << HASH_BITS; share++) {
      SpillingGroups merged =
          new SpillingGroups(first.factory, first.run, UNCOUNTED_BYTES, first.depth + 1);
      for (int i = 0; i < all.size(); i++) {
        long stretch = (long) i << NUMBER_BITS;
        all.get(i)
            .shares
            .get(share)
            .batches()
            .forEach(states -> merged.mergeSpilled(states, stretch));
      }
      if (merged.shares.isEmpty()) {
        merged
            .groups
            .inBatches((from, to) -> merged.withPlaces(results.of(merged.groups, from, to), from))
            .forEach(batch -> out.add(batch.materialized()));
      } else {
        mergeShares(List.of(merged), results, out);
      }
      merged.memory.close();
    }
  }

  private void mergeSpilled(Batch states, long stretch) {
    int known = current().size();
    int[] ids = groups.merge(states);
    if (groups.size() > places.length) {
      places = Arrays.copyOf(places, GroupCounts.capacity(places.length, groups.size()));
    }
    long[] own = states.column(states.width() - 1).values();
    for (int row = 0; row < ids.length; row++) {
      if (ids[row] >= known) {
        places[ids[row]] = stretch + own[row];
      }
    }
  }

  private void spill() {
    while (shares.size() < 1 << HASH_BITS) {
      shares.add(run.newSpill());
    }
    groups
        .inBatches((from, to) -> withPlaces(groups.states(from, to), from))
        .forEach(this::shareOut);
    spilled += groups.size();
    reset();
  }

  private void shareOut(Batch states) {
    long[] hashes = GroupTable.hashes(states.columns(0, groups.keyCount()), states.size());
    for (int i = 0; i < shares.size(); i++) {
      int share = i;
      shares
          .get(i)
          .add(
              states.filter(
                  row -> hashes[row] << (HASH_BITS * depth) >>> (Long.SIZE - HASH_BITS) == share));
    }
  }

  /** The rows of the groups from this one on, with their places as one more column. */
  private Batch withPlaces(Batch rows, int from) {
    long[] own = new long[rows.size()];
    Arrays.setAll(own, row -> depth == 0 ? spilled + from + row : places[from + row]);
    return rows.with(Vector.ofLongs(own));
  }

  private void reset() {
    groups = factory.get();
    places = new long[0];
    memory.clear();
  }

  /** The memory is given back once all parts have been read. */
  private List<Batches> parts(Results results) {
    int step = groups.groupsInABatch();
    List<Batches> parts = new ArrayList<>();
    AtomicInteger unread = new AtomicInteger(Math.ceilDiv(groups.size(), step));
    for (int start = 0; start < groups.size(); start += step) {
      int from = start;
      int to = Math.min(groups.size(), from + step);
      AtomicBoolean given = new AtomicBoolean();
      parts.add(
          () -> {
            if (given.getAndSet(true)) {
              return null;
            }
            run.checkGuard();
            Batch batch = results.of(groups, from, to);
            if (unread.decrementAndGet() == 0) {
              reset();
            }
            return batch;
          });
    }
    return parts;
  }
}

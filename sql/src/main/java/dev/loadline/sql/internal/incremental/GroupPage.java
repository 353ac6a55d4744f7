package dev.loadline.sql.internal.incremental;

import dev.loadline.processor.internal.dataset.builtin.TriggerMemory;
import dev.loadline.store.internal.aggregate.GroupTable;
import dev.loadline.store.internal.aggregate.GroupedAccumulator;
import dev.loadline.store.internal.aggregate.MergeableAccumulator;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The groups of an aggregate in one partition, or in all, as the engine's accumulators hold them. A
 * group that has lost its last row keeps its number.
 */
final class GroupPage implements TriggerMemory.Page {
  private final GroupCalls calls;
  private final GroupTable table;
  private final GroupedAccumulator[] accumulators;
  private long[] rowCounts = new long[16];

  GroupPage(GroupCalls calls) {
    this.calls = calls;
    table = new GroupTable(calls.keyTypes());
    accumulators = calls.newAccumulators();
    if (calls.isGlobal()) {
      groupsOf(new Vector[0], 1);
    }
  }

  /** Each row's group, which is new if its key is. */
  int[] groupsOf(Batch rows) {
    return groupsOf(KeySet.cells(rows, calls.keyColumns()), rows.size());
  }

  private int[] groupsOf(Vector[] keys, int rows) {
    int before = table.size();
    int[] groups = table.add(keys, rows);
    if (table.size() > before) {
      if (table.size() > rowCounts.length) {
        rowCounts = Arrays.copyOf(rowCounts, Math.max(table.size(), 2 * rowCounts.length));
      }
      for (GroupedAccumulator accumulator : accumulators) {
        accumulator.grow(table.size());
      }
    }
    return groups;
  }

  void add(Batch rows, int[] groups) {
    for (int row = 0; row < rows.size(); row++) {
      rowCounts[groups[row]]++;
    }
    for (int i = 0; i < accumulators.length; i++) {
      calls.feed(i, rows, groups, accumulators[i]::add);
    }
  }

  /** See {@link GroupedAccumulator#subtract}. */
  void subtract(Batch rows, int[] groups, IntConsumer inDoubt) {
    for (int row = 0; row < rows.size(); row++) {
      rowCounts[groups[row]]--;
    }
    for (int i = 0; i < accumulators.length; i++) {
      GroupedAccumulator accumulator = accumulators[i];
      calls.feed(
          i,
          rows,
          groups,
          (own, arguments, count) -> accumulator.subtract(own, arguments, count, inDoubt));
    }
  }

  void clear(int group) {
    rowCounts[group] = 0;
    for (GroupedAccumulator accumulator : accumulators) {
      accumulator.clear(group);
    }
  }

  boolean canMerge() {
    return Stream.of(accumulators).allMatch(MergeableAccumulator.class::isInstance);
  }

  /** Takes in the rows that another page has had. */
  void merge(GroupPage other) {
    for (int from = 0; from < other.table.size(); from += Batch.MOST_ROWS) {
      int to = Math.min(other.table.size(), from + Batch.MOST_ROWS);
      int[] groups = groupsOf(other.keys(IntStream.range(from, to).toArray()), to - from);
      for (int group = from; group < to; group++) {
        rowCounts[groups[group - from]] += other.rowCounts[group];
      }
      for (int i = 0; i < accumulators.length; i++) {
        ((MergeableAccumulator) accumulators[i])
            .merge(
                groups, ((MergeableAccumulator) other.accumulators[i]).state(from, to), to - from);
      }
    }
  }

  boolean hasRows(int group) {
    return rowCounts[group] > 0;
  }

  /** Whether the aggregate has a row for the group. */
  boolean exists(int group) {
    return hasRows(group) || calls.isGlobal();
  }

  /** The aggregate's rows for these groups, as they are now. */
  Batch results(int[] groups, @Nullable Object partition) {
    return calls.results(keys(groups), partition, accumulators, groups);
  }

  /** The groups' keys, as columns of the aggregate's input. */
  KeySet inputKeys(int[] groups) {
    return KeySet.of(calls.keyColumns(), table, groups);
  }

  /** The aggregate's rows with these keys. The page must not change while they are read. */
  List<Batches> rows(KeySet wanted, @Nullable Object partition) {
    int[] places = calls.keyPlaces();
    IntStream candidates = IntStream.range(0, table.size());
    if (places.length > 0 && Arrays.stream(places).allMatch(wanted::has)) {
      Vector[] keys = Arrays.stream(places).mapToObj(wanted::cells).toArray(Vector[]::new);
      candidates =
          Arrays.stream(table.find(keys, wanted.size())).filter(group -> group >= 0).distinct();
    }
    int[] groups = candidates.filter(this::exists).toArray();
    List<Batches> parts = new ArrayList<>();
    for (int from = 0; from < groups.length; from += Batch.MOST_ROWS) {
      int[] some =
          Arrays.copyOfRange(groups, from, Math.min(groups.length, from + Batch.MOST_ROWS));
      Supplier<Batches> part = () -> Batches.of(List.of(results(some, partition)));
      parts.add(Batches.concat(List.of(part).iterator()));
    }
    return wanted.select(parts);
  }

  private Vector[] keys(int[] groups) {
    Vector[] keys = new Vector[table.types().size()];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = table.key(i, groups, groups.length);
    }
    return keys;
  }

  @Override
  public long heapBytes() {
    long bytes = table.heapBytes() + 8L * rowCounts.length;
    for (GroupedAccumulator accumulator : accumulators) {
      bytes += accumulator.heapBytes();
    }
    return bytes;
  }
}

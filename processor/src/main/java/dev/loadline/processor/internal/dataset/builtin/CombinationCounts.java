package dev.loadline.processor.internal.dataset.builtin;

import dev.loadline.store.internal.aggregate.GroupTable;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.codec.TableLayout;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How many rows have each combination of some columns' values. One with a null does not count. */
public final class CombinationCounts implements TriggerMemory.Page {
  private final GroupTable table;
  private final int[] columns;
  private long[] counts = new long[16];

  /** The columns go by their ids in the layout. */
  public CombinationCounts(TableLayout layout, int[] columns) {
    this.columns = columns;
    table = new GroupTable(Arrays.stream(columns).mapToObj(layout.types()::get).toList());
  }

  /** Counts the rows in for a sign of 1, and out for -1. It gives each row's combination. */
  public int[] count(Batch rows, int sign) {
    Vector[] cells = new Vector[columns.length];
    Arrays.setAll(cells, i -> rows.column(columns[i]));
    int[] combinations = table.add(cells, rows.size());
    if (table.size() > counts.length) {
      counts = Arrays.copyOf(counts, Math.max(table.size(), 2 * counts.length));
    }
    for (int combination : combinations) {
      counts[combination] += sign;
    }
    return combinations;
  }

  public boolean isThere(int combination) {
    return counts[combination] > 0;
  }

  /** Those that some row has. */
  public Batches all() {
    int[] there = IntStream.range(0, table.size()).filter(this::isThere).toArray();
    Iterator<Supplier<Batches>> parts =
        IntStream.iterate(0, from -> from < there.length, from -> from + Batch.MOST_ROWS)
            .mapToObj(
                from ->
                    Arrays.copyOfRange(there, from, Math.min(there.length, from + Batch.MOST_ROWS)))
            .<Supplier<Batches>>map(some -> () -> values(some))
            .iterator();
    return Batches.concat(parts);
  }

  /** A column for each of those that it counts. */
  public Batches values(int[] combinations) {
    Vector[] cells = new Vector[columns.length];
    Arrays.setAll(cells, i -> table.key(i, combinations, combinations.length));
    return Batches.of(List.of(Batch.of(cells, null)))
        .map(
            rows ->
                rows.filter(row -> Stream.of(cells).noneMatch(column -> column.isNull(row)))
                    .materialized());
  }

  @Override
  public long heapBytes() {
    return table.heapBytes() + 8L * counts.length;
  }
}

package dev.loadline.store.internal.query;

import dev.loadline.store.Aggregate;
import dev.loadline.store.Row;
import dev.loadline.store.internal.codec.ByteSink;
import dev.loadline.store.internal.codec.Cells;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.value.MapRow;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.value.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Groups rows and accumulates each group's aggregates. */
final class Grouping {

  private final TableLayout layout;
  private final int[] groupColumns;
  private final List<String> names = new ArrayList<>();
  private final List<Supplier<Accumulator>> accumulators;
  private final SortedMap<@Nullable Object[], List<Accumulator>> groups =
      new TreeMap<>((left, right) -> Arrays.compare(left, right, Values::compare));

  // Finds a group by its undecoded cells, so that values are decoded once a group.
  private final Map<ByteBuffer, List<Accumulator>> byCells = new HashMap<>();
  private final ByteSink cells = new ByteSink(64);

  Grouping(TableLayout layout, List<String> groupBy, List<Aggregate> aggregates) {
    this.layout = layout;
    groupColumns = groupBy.stream().mapToInt(layout::idOf).toArray();
    accumulators = aggregates.stream().map(each -> Accumulator.factory(layout, each)).toList();
    names.addAll(groupBy);
    aggregates.forEach(aggregate -> names.add(aggregate.name()));
    for (String name : names) {
      if (names.indexOf(name) != names.lastIndexOf(name)) {
        throw new IllegalArgumentException(
            "The result would have two columns named %s. Rename an aggregate with as(...)."
                .formatted(Names.quote(name)));
      }
    }
    if (groupBy.isEmpty()) {
      groups.put(new Object[0], newGroup());
    }
  }

  void add(Entry row) {
    cells.truncate(0);
    for (int column : groupColumns) {
      int start = layout.cellStart(row, column);
      if (start < row.end()) {
        cells.put(row.bytes(), start, Cells.end(row.bytes(), start));
      } else {
        cells.put(0);
      }
    }
    List<Accumulator> group = byCells.get(ByteBuffer.wrap(cells.array(), 0, cells.size()));
    if (group == null) {
      @Nullable Object[] values = new Object[groupColumns.length];
      for (int i = 0; i < values.length; i++) {
        values[i] = layout.read(row, groupColumns[i]);
      }
      group = groups.computeIfAbsent(values, key -> newGroup());
      byCells.put(ByteBuffer.wrap(cells.toArray()), group);
    }
    for (Accumulator accumulator : group) {
      accumulator.add(row);
    }
  }

  List<Row> rows() {
    List<Row> rows = new ArrayList<>();
    groups.forEach(
        (values, group) -> {
          Map<String, @Nullable Object> row = new LinkedHashMap<>();
          for (int i = 0; i < names.size(); i++) {
            row.put(
                names.get(i),
                i < values.length ? values[i] : group.get(i - values.length).result());
          }
          rows.add(new MapRow(row));
        });
    return List.copyOf(rows);
  }

  private List<Accumulator> newGroup() {
    return accumulators.stream().map(Supplier::get).toList();
  }
}

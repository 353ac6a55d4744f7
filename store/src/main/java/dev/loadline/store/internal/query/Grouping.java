package dev.loadline.store.internal.query;

import dev.loadline.store.Row;
import dev.loadline.store.internal.codec.CellIndex;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.RowCells;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.value.MapRow;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Groups rows and accumulates each group's aggregates. */
final class Grouping {

  private final int[] groupColumns;
  private final List<String> names = new ArrayList<>();
  private final List<Supplier<Accumulator>> accumulators;
  private final SortedMap<@Nullable Object[], List<Accumulator>> groups =
      new TreeMap<>((left, right) -> Arrays.compare(left, right, Values::compare));

  private final RowCells cells;
  private final CellIndex<List<Accumulator>> byCells;

  Grouping(TableLayout layout, List<String> groupBy, List<Aggregation> aggregates) {

    groupColumns = groupBy.stream().mapToInt(layout::idOf).toArray();
    accumulators = aggregates.stream().map(each -> Accumulator.factory(layout, each)).toList();
    cells = new RowCells(layout, groupColumns);
    byCells = new CellIndex<>(groupColumns);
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
    cells.moveTo(row);
    for (Accumulator accumulator : byCells.get(cells, this::groupOf)) {
      accumulator.add(row);
    }
  }

  private List<Accumulator> groupOf(RowCells row) {
    @Nullable Object[] values = new Object[groupColumns.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = row.read(groupColumns[i]);
    }
    return groups.computeIfAbsent(values, key -> newGroup());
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

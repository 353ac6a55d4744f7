package dev.loadline.store.internal.query;

import dev.loadline.store.Row;
import dev.loadline.store.internal.aggregate.GroupStates;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.type.Aggregation;
import dev.loadline.store.internal.type.ArrayRow;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Groups rows and accumulates each group's aggregates. */
public final class QueryGrouping {

  private static final int ROW_BYTES = 48;
  private static final int VALUE_BYTES = 48;

  private final int[] groupColumns;
  private final List<String> names = new ArrayList<>();
  private final List<JavaAggregate> aggregates;
  private final GroupStates groups;
  private final ResultSize size;

  public QueryGrouping(TableLayout layout, List<String> groupBy, List<Aggregation> aggregates) {
    size = new ResultSize(layout, "groups");
    groupColumns = groupBy.stream().mapToInt(layout::idOf).toArray();
    this.aggregates = aggregates.stream().map(each -> new JavaAggregate(layout, each)).toList();
    groups =
        new GroupStates(
            Arrays.stream(groupColumns).mapToObj(layout.types()::get).toList(),
            this.aggregates.stream().map(JavaAggregate::newAccumulator).toList());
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
      groups.groupsOf(new Vector[0], 1);
    }
  }

  public void add(Batch batch) {
    int[] rowGroups =
        groups.groupsOf(batch.pick(groupColumns).columns(0, groupColumns.length), batch.size());
    for (int i = 0; i < aggregates.size(); i++) {
      groups.accumulator(i).add(rowGroups, aggregates.get(i).arguments(batch), batch.size());
    }
    size.set(groups.size(), bytes());
  }

  /** The groups so far, for another grouping of the same kind to {@link #merge}. */
  public Batches states() {
    return groups.states();
  }

  public void merge(Batch states) {
    groups.merge(states);
    size.set(groups.size(), bytes());
  }

  /** About how much heap the groups take, together with the rows that are made of them. */
  public long bytes() {
    return 2 * groups.heapBytes() + (ROW_BYTES + (long) VALUE_BYTES * names.size()) * groups.size();
  }

  /** A row for each group, in the order of their keys. */
  public List<Row> rows() {
    int keys = groupColumns.length;
    List<@Nullable Object[]> rows = new ArrayList<>(groups.size());
    for (int group = 0; group < groups.size(); group++) {
      @Nullable Object[] values = new Object[names.size()];
      for (int i = 0; i < values.length; i++) {
        values[i] =
            i < keys
                ? groups.key(i, group, group + 1).get(0)
                : aggregates.get(i - keys).result(groups.accumulator(i - keys), group);
      }
      rows.add(values);
    }
    rows.sort((left, right) -> Arrays.compare(left, 0, keys, right, 0, keys, Values::compare));
    List<String> columns = List.copyOf(names);
    return rows.stream().<Row>map(values -> new ArrayRow(columns, values)).toList();
  }
}

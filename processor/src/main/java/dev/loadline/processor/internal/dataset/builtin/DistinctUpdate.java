package dev.loadline.processor.internal.dataset.builtin;

import dev.loadline.processor.internal.dataset.builtin.TriggerTables.Version;
import dev.loadline.store.Column;
import dev.loadline.store.Condition;
import dev.loadline.store.Row;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.query.StoredRows;
import dev.loadline.store.internal.type.ArrayRow;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One firing of a {@code distinct} trigger, for one partition of its input or for all of it. It
 * keeps {@link CombinationCounts} in memory, so that changed rows tell which combinations come and
 * go.
 *
 * @param slice selects the rows in both tables
 * @param name what the counts go by in the memory
 */
public record DistinctUpdate(
    TriggerTables tables, String from, String into, Condition slice, Object name) {
  private static final TriggerMemory.Page TOO_LARGE = () -> 0;

  /**
   * Follows the changed rows, which are all in the slice. False if there are no counts to follow
   * them with.
   */
  public boolean follow(
      List<Batch> removed, List<Batch> added, Consumer<Row> upsert, Consumer<Row> delete) {
    if (!(tables.memory().get(name) instanceof CombinationCounts counts)) {
      return false;
    }
    tables.memory().drop(name);
    Set<Integer> gone = new TreeSet<>();
    Set<Integer> come = new TreeSet<>();
    // With the old rows out and the new ones not yet in, whatever is missing comes or goes, or
    // both.
    removed.forEach(
        rows ->
            Arrays.stream(counts.count(rows, -1))
                .filter(each -> !counts.isThere(each))
                .forEach(gone::add));
    added.forEach(
        rows ->
            Arrays.stream(counts.count(rows, 0))
                .filter(each -> !counts.isThere(each))
                .forEach(come::add));
    added.forEach(rows -> counts.count(rows, 1));
    tables
        .memory()
        .put(
            name,
            counts,
            () -> {
              added.forEach(rows -> counts.count(rows, -1));
              removed.forEach(rows -> counts.count(rows, 1));
            });
    write(counts, gone, come, delete);
    write(counts, come, gone, upsert);
    return true;
  }

  private void write(
      CombinationCounts counts, Set<Integer> combinations, Set<Integer> but, Consumer<Row> write) {
    int[] changed =
        combinations.stream().filter(each -> !but.contains(each)).mapToInt(each -> each).toArray();
    if (changed.length > 0) {
      List<String> columns = columns();
      counts
          .values(changed)
          .forEach(
              rows -> {
                for (int row = 0; row < rows.size(); row++) {
                  @Nullable Object[] values = new Object[columns.size()];
                  for (int id = 0; id < values.length; id++) {
                    values[id] = rows.column(id).get(row);
                  }
                  write.accept(new ArrayRow(columns, values));
                }
              });
    }
  }

  /** Derives the slice afresh. False if the counts do not fit in memory, and nothing is written. */
  public boolean derive() {
    TriggerMemory memory = tables.memory();
    if (TOO_LARGE.equals(memory.get(name))) {
      return false;
    }
    TableLayout input = tables.layout(from);
    CombinationCounts counts =
        new CombinationCounts(input, columns().stream().mapToInt(input::idOf).toArray());
    Batches rows =
        Batches.concat(((StoredRows) tables.query(from, Version.AFTER).where(slice)).parts());
    for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
      counts.count(batch, 1);
      if (counts.heapBytes() > memory.mostBytes() / 2) {
        memory.put(name, TOO_LARGE);
        return false;
      }
    }
    memory.put(name, counts);
    tables.replace(into, slice, counts.all());
    return true;
  }

  /** By their ids in the output. */
  private List<String> columns() {
    return tables.layout(into).columnsById().stream().map(Column::name).toList();
  }
}

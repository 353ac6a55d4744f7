package dev.loadline.processor.internal.past;

import dev.loadline.processor.command.Scope;
import dev.loadline.store.Column;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.block.RowCodec;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.query.Filter;
import dev.loadline.store.internal.view.Difference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Rows that differ, as a table: the kind of change, the key, and then each other column's old value
 * beside its new one.
 */
public final class RowDiff {
  private static final int ROWS_IN_A_BATCH = 4096;
  private static final int BYTES_IN_A_BATCH = 1 << 20;

  private final TableLayout layout;
  private final Filter filter;
  private final List<Integer> values;
  private final Deque<Supplier<Difference>> parts = new ArrayDeque<>();
  private Difference current = Difference.listed(List.of(), 0);

  /** Throws an {@link IllegalArgumentException} if the scope does not fit the table. */
  RowDiff(TableLayout layout, Scope where) {
    this.layout = layout;
    filter = new Filter(layout, where.condition(where.keys()));
    values =
        layout.table().columnNames().stream()
            .map(layout::idOf)
            .filter(id -> id >= layout.keySize())
            .toList();
  }

  /** Adds what differs between two states' rows, which are in key order. */
  RowDiff between(Batches before, Batches after) {
    parts.add(() -> Difference.between(before, after, layout.keySize()));
    return this;
  }

  public List<Column> columns() {
    List<Column> keys = layout.columnsById().subList(0, layout.keySize());
    AddedColumns added = new AddedColumns(keys);
    List<Column> columns = new ArrayList<>(List.of(added.named("change", ColumnType.STRING)));
    columns.addAll(keys);
    for (int id : values) {
      Column column = layout.columnsById().get(id);
      columns.add(added.named("old_" + column.name(), column.type()));
      columns.add(added.named("new_" + column.name(), column.type()));
    }
    return columns;
  }

  /** They can be read once. */
  public Batches rows() {
    return () -> {
      List<Difference.Pair> pairs = new ArrayList<>();
      Difference.Pair pair;
      for (long bytes = 0;
          pairs.size() < ROWS_IN_A_BATCH && bytes < BYTES_IN_A_BATCH && (pair = next()) != null; ) {
        if (matches(pair.before()) || matches(pair.after())) {
          pairs.add(pair);
          bytes += pair.either().size() + (pair.before() == null ? 0 : pair.before().size());
        }
      }
      return pairs.isEmpty() ? null : batchOf(pairs);
    };
  }

  /** What a key's change is called. */
  static String changeOf(Difference.Pair pair) {
    return pair.before() == null ? "inserted" : pair.after() == null ? "removed" : "updated";
  }

  private Difference.@Nullable Pair next() {
    Difference.Pair pair = current.next();
    while (pair == null && !parts.isEmpty()) {
      current = parts.remove().get();
      pair = current.next();
    }
    return pair;
  }

  private boolean matches(@Nullable Entry row) {
    return row != null && filter.matches(layout.partitionOf(row), row);
  }

  private Batch batchOf(List<Difference.Pair> pairs) {
    Vector changes = new Vector(ColumnType.STRING, pairs.size());
    pairs.forEach(pair -> changes.value(changeOf(pair)));
    Batch before = side(pairs, Difference.Pair::before);
    Batch after = side(pairs, Difference.Pair::after);
    List<Vector> columns = new ArrayList<>(List.of(changes));
    columns.addAll(List.of(after.columns(0, layout.keySize())));
    values.forEach(id -> columns.addAll(List.of(before.column(id), after.column(id))));
    return Batch.of(columns.toArray(Vector[]::new), null);
  }

  /** Where there is no row, it has the key and nulls. */
  private Batch side(List<Difference.Pair> pairs, Function<Difference.Pair, @Nullable Entry> side) {
    return RowCodec.toBatch(
        pairs.stream()
            .map(pair -> Objects.requireNonNullElseGet(side.apply(pair), pair.either()::asDeletion))
            .toList(),
        BlockSchema.of(layout));
  }
}

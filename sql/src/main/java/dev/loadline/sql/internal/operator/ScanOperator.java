package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.scalar.BatchScalar;
import dev.loadline.store.Column;
import dev.loadline.store.Condition;
import dev.loadline.store.Query;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.query.StoredRows;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table, one partition after another and each in key order. A column is decoded when it is
 * asked for.
 */
final class ScanOperator implements Operator {
  private static final int ROWS_BY_NAME = 1024;

  private final Table table;
  private final ScanPushdown pushdown;
  private final @Nullable BatchScalar condition;
  private final @Nullable BatchScalar rest;

  /**
   * @param condition null for none
   * @param rest what the store is not told of it, or null for nothing
   */
  ScanOperator(
      Table table,
      ScanPushdown pushdown,
      @Nullable BatchScalar condition,
      @Nullable BatchScalar rest) {
    this.condition = condition;
    this.rest = rest;
    this.table = table;
    this.pushdown = pushdown;
  }

  @Override
  public List<Batches> open(Execution run) {
    return open(run, List.of());
  }

  @Override
  public List<Batches> open(Execution run, List<ScanHint> hints) {
    ScanPushdown.Narrowed narrowed = pushdown.narrow(run.query(table.name()), run.evaluation());
    Query query = lookingUp(narrowed.query(), hints);
    BatchScalar test = narrowed.isExact() && query instanceof StoredRows ? rest : condition;
    List<Batches> parts = partsOf(query, hints, run);
    return test == null
        ? parts
        : parts.stream().map(part -> Selection.selected(part, test, run)).toList();
  }

  private List<Batches> partsOf(Query query, List<ScanHint> hints, Execution run) {
    if (!(query instanceof StoredRows stored)) {
      return List.of(byName(query.iterator(), run));
    }
    int[] ids = table.columnNames().stream().mapToInt(stored.layout()::idOf).toArray();
    return stored.parts().stream()
        .map(
            part ->
                part.map(
                    batch -> {
                      run.checkGuard();
                      Batch rows = batch.pick(ids);
                      for (ScanHint hint : hints) {
                        rows = hint.keys().narrow(rows, hint.column(), hint.byValue());
                      }
                      return rows;
                    }))
        .toList();
  }

  /** Names the few values that hints have for the partition column and the key's first columns. */
  private Query lookingUp(Query all, List<ScanHint> hints) {
    Query query = all;
    boolean isPrefix = true;
    for (String name : hints.isEmpty() ? List.<String>of() : table.key()) {
      int place = table.columnNames().indexOf(name);
      boolean isPartition = table.partitionBy().equals(Optional.of(name));
      Optional<List<Object>> values =
          isPrefix || isPartition
              ? hints.stream()
                  .filter(hint -> hint.column() == place)
                  .flatMap(hint -> hint.keys().listed(table.columns().get(place)).stream())
                  .min(Comparator.comparingInt(List::size))
              : Optional.empty();
      query = values.isPresent() ? query.where(Condition.in(name, values.get())) : query;
      isPrefix &= isPartition || values.isPresent();
    }
    return query;
  }

  /** For tables that a program passes in, and that are no store's. */
  private Batches byName(Iterator<Row> source, Execution run) {
    return () -> {
      run.checkGuard();
      List<Row> rows = new ArrayList<>();
      while (rows.size() < ROWS_BY_NAME && source.hasNext()) {
        rows.add(source.next());
      }
      return rows.isEmpty()
          ? null
          : new Batch(
              rows.size(),
              table.columns().size(),
              id -> cells(rows, table.columns().get(id)),
              null);
    };
  }

  private static Vector cells(List<Row> rows, Column column) {
    Vector cells = new Vector(column.type(), rows.size());
    rows.forEach(row -> cells.value(row.get(column.name())));
    return cells;
  }
}

package dev.loadline.sql.internal.operator;

import dev.loadline.store.Column;
import dev.loadline.store.Query;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.query.StoredRows;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * Reads a table, one partition after another and each in key order. A column is decoded when it is
 * asked for.
 */
final class ScanOperator implements Operator {
  private static final int ROWS_BY_NAME = 1024;

  private final Table table;
  private final ScanPushdown pushdown;

  ScanOperator(Table table, ScanPushdown pushdown) {
    this.table = table;
    this.pushdown = pushdown;
  }

  @Override
  public List<Batches> open(Execution run) {
    return open(run, List.of());
  }

  @Override
  public List<Batches> open(Execution run, List<ScanHint> hints) {
    Query query = pushdown.narrow(run.query(table.name()), run.evaluation());
    for (ScanHint hint : hints) {
      query = query.where(hint.condition().apply(table.columns().get(hint.column())));
    }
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
                      return batch.pick(ids);
                    }))
        .toList();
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

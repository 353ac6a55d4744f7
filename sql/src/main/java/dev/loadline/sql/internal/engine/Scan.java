package dev.loadline.sql.internal.engine;

import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.util.List;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Reads a table in key order, and decodes only the columns that are needed. */
final class Scan implements Node {

  private final String table;
  private final String[] columns;
  private final int[] needed;
  private final Pushdown pushdown;

  /** Its rows have these columns of the table's, of which those at the needed places are filled. */
  Scan(Table table, List<String> columns, ImmutableBitSet needed, Pushdown pushdown) {
    this.table = table.name();
    this.columns = columns.toArray(String[]::new);
    this.needed = needed.toArray();
    this.pushdown = pushdown;
  }

  @Override
  public boolean push(Run run, Sink sink) {
    for (Row stored : pushdown.narrow(run.query(table), run.evaluation())) {
      run.evaluation().startRow();
      @Nullable Object[] row = new Object[columns.length];
      for (int column : needed) {
        row[column] = stored.get(columns[column]);
      }
      if (!sink.accept(row)) {
        return false;
      }
    }
    return true;
  }
}

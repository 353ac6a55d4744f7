package dev.loadline.processor.internal.projection.json;

import dev.loadline.processor.internal.json.JsonCells;
import dev.loadline.store.Column;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.internal.batch.RowVectors;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.bytes.ByteSink;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes some columns of a table's rows as JSON objects. One thread uses it. */
final class RowJson {
  /** Writes one cell of a column. */
  interface CellFormat {
    void write(Vector cells, int row);
  }

  private final JsonCells out;
  private final RowVectors cells;
  private final CellFormat[] formats;

  /** What comes before each cell. */
  private final byte[][] labels;

  RowJson(JsonCells out, Table table, List<String> names) {
    this(out, table, names, column -> out::value);
  }

  RowJson(JsonCells out, Table table, List<String> names, Function<Column, CellFormat> format) {
    this.out = out;
    List<Column> columns = names.stream().map(table::column).toList();
    cells = new RowVectors(columns);
    formats = columns.stream().map(format).toArray(CellFormat[]::new);
    labels = new byte[names.size()][];
    JsonCells label = new JsonCells(new ByteSink(32));
    for (int i = 0; i < labels.length; i++) {
      label.raw(i == 0 ? "{" : ",");
      label.string(names.get(i));
      label.raw(":");
      labels[i] = label.take();
    }
  }

  void write(@Nullable Row row) {
    if (row == null) {
      out.raw("null");
      return;
    }
    int place = cells.moveTo(row);
    for (int i = 0; i < labels.length; i++) {
      out.raw(labels[i]);
      formats[i].write(cells.column(i), place);
    }
    out.raw("}");
  }
}

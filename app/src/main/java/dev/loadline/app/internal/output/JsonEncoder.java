package dev.loadline.app.internal.output;

import dev.loadline.processor.internal.json.JsonCells;
import dev.loadline.store.Column;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.CellText;
import dev.loadline.store.internal.batch.Vector;
import java.math.BigDecimal;
import java.util.List;

/**
 * Rows as the elements of a JSON array or as lines, with the values that {@code ValueJson} gives
 * them.
 */
public final class JsonEncoder extends RowEncoder {

  private static final long SURELY_EXACT = (long) Math.pow(10, CellText.SURE_DIGITS);

  /** What comes before each cell. */
  private final byte[][] labels;

  private final JsonCells json = new JsonCells(out);
  private final boolean asLines;
  private boolean hasRows;

  public JsonEncoder(List<Column> columns) {
    this(columns, false);
  }

  public static JsonEncoder ofLines(List<Column> columns) {
    return new JsonEncoder(columns, true);
  }

  private JsonEncoder(List<Column> columns, boolean asLines) {
    this.asLines = asLines;
    labels = new byte[columns.size()][];
    for (int i = 0; i < labels.length; i++) {
      out.truncate(0);
      out.put(i == 0 ? '{' : ',');
      json.string(columns.get(i).name());
      out.put(':');
      labels[i] = out.toArray();
    }
  }

  @Override
  void write(Vector[] columns, int row) {
    if (hasRows && !asLines) {
      out.put(',');
    }
    hasRows = true;
    for (int i = 0; i < columns.length; i++) {
      out.put(labels[i], 0, labels[i].length);
      if (asLines && !survivesADouble(columns[i], row)) {
        json.quoted(columns[i], row);
      } else {
        json.value(columns[i], row);
      }
    }
    out.put('}');
    cells.ascii(asLines ? "\n" : "");
  }

  /** Other tools read a file's fractions as doubles. */
  private static boolean survivesADouble(Vector column, int row) {
    long unscaled = column.values()[row];
    return column.type().kind() != ColumnType.Kind.DECIMAL
        || (column.fitsLong(row) && unscaled > -SURELY_EXACT && unscaled < SURELY_EXACT)
        || (column.get(row) instanceof BigDecimal exact
            && exact.stripTrailingZeros().precision() <= CellText.SURE_DIGITS);
  }
}

package dev.loadline.app.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.loadline.store.Column;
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
      escaped(columns.get(i).name());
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
      if (columns[i].isNull(row)) {
        cells.ascii("null");
      } else {
        value(columns[i], row);
      }
    }
    out.put('}');
    cells.ascii(asLines ? "\n" : "");
  }

  private void value(Vector column, int row) {
    long span = column.values()[row];
    switch (column.type().kind()) {
      case STRING -> text(column.bytes(), Vector.start(span), Vector.end(span));
      case DOUBLE -> real(column.realAt(row));
      case INT, LONG, BOOLEAN -> cells.write(column, row);
      case DECIMAL -> {
        if (asLines && !survivesADouble(column, row)) {
          quoted(column, row);
        } else {
          cells.write(column, row);
        }
      }
      case DATE, TIMESTAMP, INSTANT -> quoted(column, row);
      case DOUBLE_ARRAY -> {
        out.put('[');
        for (int at = Vector.start(span); at < Vector.end(span); at += Long.BYTES) {
          cells.ascii(at > Vector.start(span) ? "," : "");
          real(CellText.element(column, at));
        }
        out.put(']');
      }
    }
  }

  /** Other tools read a file's fractions as doubles. */
  private static boolean survivesADouble(Vector decimals, int row) {
    long unscaled = decimals.values()[row];
    return (decimals.fitsLong(row) && unscaled > -SURELY_EXACT && unscaled < SURELY_EXACT)
        || (decimals.get(row) instanceof BigDecimal exact
            && exact.stripTrailingZeros().precision() <= CellText.SURE_DIGITS);
  }

  private void quoted(Vector column, int row) {
    out.put('"');
    cells.write(column, row);
    out.put('"');
  }

  private void real(double number) {
    if (Double.isFinite(number)) {
      cells.real(number);
    } else {
      escaped(Double.toString(number));
    }
  }

  private void text(byte[] utf8, int from, int to) {
    for (int at = from; at < to; at++) {
      if ((utf8[at] & 0xFF) < ' ' || utf8[at] == '"' || utf8[at] == '\\') {
        escaped(new String(utf8, from, to - from, UTF_8));
        return;
      }
    }
    quoted(utf8, from, to);
  }

  private void escaped(String text) {
    byte[] utf8 = JsonStringEncoder.getInstance().quoteAsUTF8(text);
    quoted(utf8, 0, utf8.length);
  }

  private void quoted(byte[] utf8, int from, int to) {
    out.put('"');
    out.put(utf8, from, to);
    out.put('"');
  }
}
